#pragma once

#include <navgraph/query.hpp>

#include "navmesh/nav_mesh_view.hpp"
#include "navmesh/reachable_components.hpp"

namespace navgraph::detail {

/// Finds the location that `point` snaps to, among polygons that are not banned. `reachable` is scratch memory.
[[nodiscard]] Status snap_to_mesh(const NavMeshView& view, Vec3 point, const SnapOptions& options,
                                  ReachableComponents& reachable, NavLocation& location) noexcept;

/// For a path query, SnapMode::reachable applies only to the goal, and means reachable from the start.
[[nodiscard]] inline SnapOptions make_start_snap_options(SnapOptions options) noexcept {
    if (options.mode == SnapMode::reachable) options.mode = SnapMode::nearest;
    return options;
}
[[nodiscard]] inline SnapOptions make_goal_snap_options(SnapOptions options, Vec3 start) noexcept {
    options.from = start;
    return options;
}

}  // namespace navgraph::detail
