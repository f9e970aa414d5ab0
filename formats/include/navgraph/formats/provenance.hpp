#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <navgraph/formats/bytes.hpp>

namespace navgraph::formats {

/// A view of a serialized list, which decodes items as they are visited.
template <class Item>
class StoredList {
public:
    StoredList() = default;
    /// Advances `reader` past the list. The reader fails if the list is corrupt.
    explicit StoredList(ByteReader& reader) : size_(reader.read_count()), items_(reader) {
        for (std::uint32_t i = 0; i < size_ && reader.is_ok(); ++i) Item::read(reader);
    }

    [[nodiscard]] std::uint32_t size() const { return size_; }
    template <class Visitor>
    void for_each(Visitor visit) const {
        ByteReader reader = items_;
        for (std::uint32_t i = 0; i < size_; ++i) visit(Item::read(reader));
    }

private:
    std::uint32_t size_ = 0;
    ByteReader items_{{}};
};

struct StoredSource {
    /// The path relative to the level's directory.
    std::string_view path;
    std::uint64_t size = 0;
    /// The result of `hash_bytes` for the whole file.
    std::uint64_t fingerprint = 0;
    static StoredSource read(ByteReader& reader) {
        return {reader.read_string(), reader.read_varint(), reader.read_u64()};
    }
};

struct StoredOverride {
    std::string_view text;
    static StoredOverride read(ByteReader& reader) { return {reader.read_string()}; }
};

struct StoredSetting {
    std::string_view key, value;
    static StoredSetting read(ByteReader& reader) { return {reader.read_string(), reader.read_string()}; }
};

struct StoredWarning {
    std::string_view code, message;
    std::optional<Vec3> position;
    static StoredWarning read(ByteReader& reader) {
        return {reader.read_string(), reader.read_string(),
                reader.read_index(2) == 1 ? std::optional(reader.read_vec3()) : std::nullopt};
    }
};

struct StoredRegion {
    Vec3 position;
    float area = 0;
    static StoredRegion read(ByteReader& reader) { return {reader.read_vec3(), reader.read_f32()}; }
};

/// A sky box, or floor inside a solid, that the baker left out.
struct StoredDroppedItem {
    /// 0 for a sky box and 1 for floor inside a solid.
    std::uint32_t kind = 0;
    std::string_view object;
    StoredRegion region;
    static StoredDroppedItem read(ByteReader& reader) {
        return {reader.read_index(UINT8_MAX), reader.read_string(), StoredRegion::read(reader)};
    }
};

/// One-byte checksums of the level's geometry in consecutive intervals along one axis. They locate a change.
struct StoredSlabs {
    /// The start of the first interval and the length of each, in metres.
    std::int32_t start = 0;
    std::uint32_t thickness = 1;
    std::span<const std::byte> sums;
};

/// The inputs of a bake. Strings are UTF-8 and point into the section; paths use forward slashes.
struct Provenance {
    std::uint32_t algorithm_version = 0;
    std::uint64_t geometry_hash = 0;
    std::uint32_t chunk_count = 0;
    /// The path relative to the graph's directory. It is empty for a graph baked from memory.
    std::string_view level;
    /// Empty unless the settings have several agents.
    std::string_view agent;
    /// The bake's -c option, relative to the graph's directory, and its --set options.
    std::string_view settings_file;
    StoredList<StoredOverride> overrides;
    StoredList<StoredSource> sources;
    /// The effective settings that differ from their defaults.
    StoredList<StoredSetting> settings;
    /// Warnings from importing the level and applying its rules, and warnings from building the graph.
    StoredList<StoredWarning> level_warnings, graph_warnings;
    /// The checksums along x, y and z.
    std::array<StoredSlabs, 3> slabs;
    /// The regions that seeds and `min_island_area` removed: their count, their area in square metres, and the largest
    /// ones.
    std::uint32_t pruned_count = 0;
    float pruned_area = 0;
    StoredList<StoredRegion> largest_pruned;
    /// The number of dropped items, and the first of them. Release 1.0 did not record these.
    std::uint32_t dropped_count = 0;
    StoredList<StoredDroppedItem> largest_dropped;
};

/// Reads the section `tags::provenance` without allocating. Returns `nullopt` if it is empty or corrupt.
[[nodiscard]] std::optional<Provenance> read_provenance(std::span<const std::byte> section) noexcept;

}  // namespace navgraph::formats
