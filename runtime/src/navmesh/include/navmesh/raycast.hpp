#pragma once

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// Casts a ray from `from` towards `to` that stops at polygons that are banned or cost more than `max_cost`. It also
/// stops on entering `last_polygon`, which may be `no_index`.
inline RaycastResult raycast_view(const NavMeshView& view, const NavLocation& from, Vec2 to,
                                  std::uint32_t last_polygon = no_index, float max_cost = 3e38F) {
    return raycast_mesh(*view.mesh, from.polygon, plan(from.position), to, last_polygon,
                        [&](std::uint32_t, std::uint32_t edge) {
                            return view.get_polygon_cost(view.mesh->edges[edge].neighbour) <= max_cost;
                        });
}

inline bool has_line_of_sight(const NavMeshView& view, const NavLocation& from, const NavLocation& to,
                              float max_cost = 3e38F) {
    return to.polygon != no_index &&
           raycast_view(view, from, plan(to.position), to.polygon, max_cost).polygon == to.polygon;
}

}  // namespace navgraph::detail
