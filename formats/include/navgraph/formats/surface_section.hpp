#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/world.hpp>

// The "SURF" section: the navmesh. Its convex polygons meet edge to edge and cover the valid positions of the agent's
// centre.
namespace navgraph::formats {

/// Exclusive bound on the magnitude of a fixed-point coordinate.
inline constexpr std::int32_t max_fixed_coordinate = 1 << 30;

/// Attributes that adjacent polygons usually share, deduplicated into a table.
struct PolygonAttributes {
    std::uint32_t detail_mesh = 0;
    std::uint32_t component = 0;
    std::uint32_t stairs = no_index;
    std::uint16_t floor = 0;
    std::uint8_t area = 0;
    friend bool operator==(const PolygonAttributes&, const PolygonAttributes&) = default;
};

inline constexpr std::uint32_t max_polygon_edge_count = 4095;

/// A polygon's edges follow those of the previous one, counter-clockwise when drawn with x to the right and z up.
struct PolygonRecord {
    std::uint32_t attribute_index = 0;
    std::uint32_t edge_count = 0;
};

struct EdgeRecord {
    /// The start vertex.
    std::int32_t x = 0, z = 0;
    /// The opposite half-edge in the adjacent polygon, or `no_index` for a boundary edge.
    std::uint32_t twin = no_index;
};

struct SurfaceCounts {
    std::uint32_t attribute_count = 0, polygon_count = 0, edge_count = 0;
};

[[nodiscard]] std::vector<std::byte> write_surface(std::span<const PolygonAttributes> attribute_table,
                                                   std::span<const PolygonRecord> polygons,
                                                   std::span<const EdgeRecord> edges);

[[nodiscard]] SurfaceCounts read_surface_counts(ByteReader& reader) noexcept;

/// Fills spans sized by `read_surface_counts`. If `reader.is_ok()` afterwards, `attribute_index` and `twin` are valid,
/// and twins refer to each other.
void read_surface(ByteReader& reader, std::span<PolygonAttributes> attribute_table, std::span<PolygonRecord> polygons,
                  std::span<EdgeRecord> edges) noexcept;

/// Reads a zigzag delta and adds it to the fixed-point coordinate `base`.
[[nodiscard]] inline std::int32_t read_delta(ByteReader& reader, std::int32_t base) noexcept {
    const std::int64_t value = base + reader.read_signed_varint();
    return reader.require(value > -max_fixed_coordinate && value < max_fixed_coordinate)
               ? static_cast<std::int32_t>(value)
               : 0;
}

/// Reads a zigzag delta and adds it to the index `base`. Fails unless the result is less than `limit`.
[[nodiscard]] inline std::uint32_t read_index_delta(ByteReader& reader, std::uint32_t base,
                                                    std::size_t limit) noexcept {
    const auto value = static_cast<std::uint64_t>(base + reader.read_signed_varint());
    return reader.require(value < limit) ? static_cast<std::uint32_t>(value) : 0;
}

}  // namespace navgraph::formats
