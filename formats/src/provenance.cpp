#include <navgraph/formats/provenance.hpp>

namespace navgraph::formats {

std::optional<Provenance> read_provenance(std::span<const std::byte> section) noexcept {
    ByteReader reader(section);
    Provenance provenance{.algorithm_version = reader.read_index(UINT32_MAX),
                          .geometry_hash = reader.read_u64(),
                          .chunk_count = reader.read_index(UINT32_MAX),
                          .level = reader.read_string(),
                          .agent = reader.read_string(),
                          .settings_file = reader.read_string(),
                          .overrides = StoredList<StoredOverride>(reader),
                          .sources = StoredList<StoredSource>(reader),
                          .settings = StoredList<StoredSetting>(reader),
                          .level_warnings = StoredList<StoredWarning>(reader),
                          .graph_warnings = StoredList<StoredWarning>(reader)};
    for (StoredSlabs& checksums : provenance.slabs) {
        checksums = {static_cast<std::int32_t>(reader.read_signed_varint()), reader.read_index(UINT16_MAX),
                     reader.read_bytes(reader.read_index(UINT16_MAX))};
        reader.require(checksums.thickness > 0);
    }
    provenance.pruned_count = reader.read_index(UINT32_MAX);
    provenance.pruned_area = reader.read_f32();
    provenance.largest_pruned = StoredList<StoredRegion>(reader);
    if (reader.get_remaining_size() > 0) {
        provenance.dropped_count = reader.read_index(UINT32_MAX);
        provenance.largest_dropped = StoredList<StoredDroppedItem>(reader);
    }
    // Trailing bytes are reserved for later minor versions.
    return reader.is_ok() ? std::optional(provenance) : std::nullopt;
}

}  // namespace navgraph::formats
