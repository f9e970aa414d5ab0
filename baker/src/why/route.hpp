#pragma once

#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {

/// One blocked section of a route.
struct RouteStep {
    /// Oriented in the direction of travel. It has no violations for an off-mesh link or for a gap that the probe could
    /// not cross.
    BlockedConnection connection;
    /// A one-way off-mesh link that is traversed backwards, or null.
    const OffMeshLink* reversed_link = nullptr;
    /// The input connection that this step starts with, or null.
    BlockedConnection* source_connection = nullptr;
};

/// Returns the route from `start` to `goal` with the least total severity, and the most direct one among equals. It is
/// empty only if the goal is reachable. The widths of the connections that it examines are measured and stored in
/// `connections`.
[[nodiscard]] std::vector<RouteStep> find_least_blocked_route(const detail::NavMeshView& view,
                                                              std::span<BlockedConnection> connections,
                                                              const detail::NavLocation& start,
                                                              const detail::NavLocation& goal, ProfileProbe& probe);

}  // namespace navgraph::baker
