#pragma once

#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {

/// Explains why `point`, the query's start or goal as given by `endpoint_name`, is off the navmesh, and finds the
/// nearest walkable position.
[[nodiscard]] Obstacle explain_off_graph(const char* endpoint_name, Vec3 point, const detail::NavMeshView& view,
                                         ProfileProbe& probe);

}  // namespace navgraph::baker
