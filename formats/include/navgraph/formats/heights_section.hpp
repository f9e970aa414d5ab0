#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <navgraph/formats/bytes.hpp>

// The "HGHT" section: the detail meshes that give polygons their height. A detail mesh is a 2.5D triangle mesh, so it
// does not overlap itself in the XZ plane.
namespace navgraph::formats {

/// Heights are stored as integer millimetres.
inline constexpr double height_unit = 0.001;

/// Maximum extent of a detail mesh along x or z, in fixed-point units.
inline constexpr std::int32_t max_detail_mesh_extent = UINT16_MAX;

struct DetailMeshRecord {
    /// Height range, in multiples of `height_unit`.
    std::int32_t low = 0, high = 0;
    /// If true, the height is `low` wherever no triangle is higher.
    bool has_base_plane = true;
    /// The vertices and triangles follow those of the previous detail mesh.
    std::uint16_t vertex_count = 0, triangle_count = 0;
};

struct HeightVertex {
    std::int32_t x = 0, y = 0, z = 0;
    friend bool operator==(const HeightVertex&, const HeightVertex&) = default;
};

/// Vertex indices local to the detail mesh. Vertices are numbered in order of first use.
using HeightTriangle = std::array<std::uint16_t, 3>;

struct HeightCounts {
    std::uint32_t detail_mesh_count = 0, vertex_count = 0, triangle_count = 0;
};

[[nodiscard]] std::vector<std::byte> write_heights(std::span<const DetailMeshRecord> detail_meshes,
                                                   std::span<const HeightVertex> vertices,
                                                   std::span<const HeightTriangle> triangles);

[[nodiscard]] HeightCounts read_height_counts(ByteReader& reader) noexcept;

/// Fills spans sized by `read_height_counts`. If `reader.is_ok()` afterwards, every index is valid.
void read_heights(ByteReader& reader, std::span<DetailMeshRecord> detail_meshes, std::span<HeightVertex> vertices,
                  std::span<HeightTriangle> triangles) noexcept;

}  // namespace navgraph::formats
