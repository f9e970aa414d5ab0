#pragma once

#include "builder/mesh/build_mesh.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {

/// Returns the level's off-mesh links whose ends both snap to the navmesh, and warns of the others.
[[nodiscard]] OffMeshLinkSet snap_authored_links(const Level& level, const detail::NavMeshView& view,
                                                 std::vector<Warning>& warnings);

/// Returns the polygons of the level's seeds, and warns of seeds that have no floor.
[[nodiscard]] std::vector<std::uint32_t> snap_seeds(const Level& level, const detail::NavMeshView& view,
                                                    std::vector<Warning>& warnings);

/// Returns the polygons that are directly under a seed. Unlike `snap_seeds`, it ignores floor to the side.
[[nodiscard]] std::vector<std::uint32_t> find_polygons_under_seeds(const Level& level, const detail::NavMeshView& view);

}  // namespace navgraph::baker
