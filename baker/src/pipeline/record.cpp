#include <navgraph/baker/record.hpp>

#include <utility>

#include <navgraph/formats/provenance.hpp>

namespace navgraph::baker {
namespace {

std::vector<Warning> read_warnings(const formats::StoredList<formats::StoredWarning>& stored) {
    std::vector<Warning> warnings;
    stored.for_each([&](const formats::StoredWarning& warning) {
        warnings.push_back({std::string(warning.code), std::string(warning.message), warning.position});
    });
    return warnings;
}

void write_warnings(formats::ByteWriter& writer, const std::vector<Warning>& warnings) {
    writer.write_varint(warnings.size());
    for (const Warning& warning : warnings) {
        writer.write_string(warning.code);
        writer.write_string(warning.message);
        const bool has_position = warning.position && is_finite(*warning.position);
        writer.write_varint(has_position ? 1 : 0);
        if (has_position) writer.write_vec3(*warning.position);
    }
}

}  // namespace

std::vector<Warning> BakeRecord::warnings() const {
    std::vector<Warning> combined = level_warnings;
    combined.append_range(graph_warnings);
    return combined;
}

std::optional<BakeRecord> read_record(std::span<const std::byte> section) {
    const auto stored = formats::read_provenance(section);
    if (!stored) return std::nullopt;
    BakeRecord record;
    record.algorithm_version = stored->algorithm_version;
    record.geometry_hash = stored->geometry_hash;
    record.chunk_count = stored->chunk_count;
    record.level_warnings = read_warnings(stored->level_warnings);
    record.graph_warnings = read_warnings(stored->graph_warnings);
    record.origin.level = stored->level;
    record.origin.agent = stored->agent;
    record.origin.settings_file = stored->settings_file;
    stored->overrides.for_each([&](formats::StoredOverride item) { record.origin.overrides.emplace_back(item.text); });
    stored->sources.for_each([&](const formats::StoredSource& source) {
        record.origin.sources.push_back({std::string(source.path), source.size, source.fingerprint});
    });
    stored->settings.for_each(
        [&](const formats::StoredSetting& setting) { record.settings.emplace_back(setting.key, setting.value); });
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const formats::StoredSlabs& slabs = stored->slabs[axis];
        record.slabs[axis] = {slabs.start, slabs.thickness};
        for (const std::byte sum : slabs.sums) record.slabs[axis].sums.push_back(static_cast<std::uint8_t>(sum));
    }
    record.pruned = {stored->pruned_count, stored->pruned_area};
    stored->largest_pruned.for_each(
        [&](const formats::StoredRegion& region) { record.pruned.largest.push_back({region.position, region.area}); });
    record.dropped.count = stored->dropped_count;
    stored->largest_dropped.for_each([&](const formats::StoredDroppedItem& item) {
        if (item.kind > std::to_underlying(DroppedItem::Kind::enclosed_floor)) return;
        record.dropped.largest.push_back({static_cast<DroppedItem::Kind>(item.kind), std::string(item.object),
                                          item.region.position, item.region.area});
    });
    return record;
}

std::vector<std::byte> write_record(const BakeRecord& record) {
    formats::ByteWriter writer;
    writer.write_varint(record.algorithm_version);
    writer.write_u64(record.geometry_hash);
    writer.write_varint(record.chunk_count);
    writer.write_string(record.origin.level);
    writer.write_string(record.origin.agent);
    writer.write_string(record.origin.settings_file);
    writer.write_varint(record.origin.overrides.size());
    for (const std::string& text : record.origin.overrides) writer.write_string(text);
    writer.write_varint(record.origin.sources.size());
    for (const RecordedSource& source : record.origin.sources) {
        writer.write_string(source.path);
        writer.write_varint(source.size);
        writer.write_u64(source.fingerprint);
    }
    writer.write_varint(record.settings.size());
    for (const auto& [key, value] : record.settings) {
        writer.write_string(key);
        writer.write_string(value);
    }
    write_warnings(writer, record.level_warnings);
    write_warnings(writer, record.graph_warnings);
    for (const RecordedSlabs& slabs : record.slabs) {
        writer.write_signed_varint(slabs.start);
        writer.write_varint(slabs.thickness);
        writer.write_varint(slabs.sums.size());
        writer.write_bytes(std::as_bytes(std::span(slabs.sums)));
    }
    writer.write_varint(record.pruned.count);
    writer.write_f32(record.pruned.area);
    writer.write_varint(record.pruned.largest.size());
    for (const PrunedRegion& region : record.pruned.largest) {
        writer.write_vec3(region.position);
        writer.write_f32(region.area);
    }
    if (record.dropped.count > 0) {
        writer.write_varint(record.dropped.count);
        writer.write_varint(record.dropped.largest.size());
        for (const DroppedItem& item : record.dropped.largest) {
            writer.write_varint(std::to_underlying(item.kind));
            writer.write_string(item.object);
            writer.write_vec3(item.position);
            writer.write_f32(item.area);
        }
    }
    return writer.release_bytes();
}

}  // namespace navgraph::baker
