#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <navgraph/formats/bytes.hpp>

// The "SEAM" section: 2D BSP trees that select the detail mesh where one polygon spans several.
namespace navgraph::formats {

/// A BSP node: a splitting line and two children. BSP nodes are numbered after the detail meshes, and their indices are
/// valid wherever a detail mesh index is.
struct DetailMeshBspRecord {
    /// A point on the splitting line, and the line's direction.
    std::int32_t x = 0, z = 0, direction_x = 0, direction_z = 0;
    /// Each child is a detail mesh or an earlier BSP node.
    std::uint32_t left = 0, right = 0;
};

[[nodiscard]] std::vector<std::byte> write_bsp_nodes(std::span<const DetailMeshBspRecord> bsp_nodes,
                                                     std::uint32_t detail_mesh_count);

/// Fills `bsp_nodes`, sized by the section's leading count. If `reader.is_ok()` afterwards, every index is valid.
void read_bsp_nodes(ByteReader& reader, std::uint32_t detail_mesh_count,
                    std::span<DetailMeshBspRecord> bsp_nodes) noexcept;

}  // namespace navgraph::formats
