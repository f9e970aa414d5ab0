#pragma once

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// Returns the detail mesh that gives the height of `point`, where a path crosses the edge from `polygon` to `next`.
/// `other_point` is another point on the edge: several detail meshes may meet at a vertex, but only those along the
/// edge apply.
[[nodiscard]] std::uint32_t find_detail_mesh_at_crossing(const NavMeshView& view, std::uint32_t polygon,
                                                         std::uint32_t next, Vec2 point, Vec2 other_point) noexcept;

/// The height recorded for a boundary vertex at which several detail meshes meet.
inline constexpr float ambiguous_height = -infinity;

/// Returns, for each edge, the height of its start vertex or `ambiguous_height` if that vertex is on the mesh boundary,
/// and otherwise infinity. The table speeds up path smoothing.
[[nodiscard]] Result<Array<float>> compute_boundary_vertex_heights(const NavSurface& surface) noexcept;

}  // namespace navgraph::detail
