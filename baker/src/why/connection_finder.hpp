#pragma once

#include <map>

#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {

/// Finds the blocked connections between the components of a navmesh. It probes straight out from the boundary, and
/// searches the navmeshes of two relaxed agents, which follow passages and stairs around bends.
class ConnectionFinder {
public:
    /// All three arguments must outlive the finder.
    ConnectionFinder(const detail::NavSurface& surface, const LevelIndex& index, const Settings& settings);

    /// Returns a superset of the connections that a route between the two components can use. They remain valid for the
    /// finder's lifetime.
    [[nodiscard]] std::span<BlockedConnection> find_connections(std::uint32_t first, std::uint32_t second);

    /// Returns `box` inflated to allow for detours, or nullopt if that covers a quarter of the level or more.
    [[nodiscard]] std::optional<Bounds> compute_search_bounds(const Bounds& box) const;

    struct SearchResult {
        std::vector<BlockedConnection> connections;
        /// For each component, the bounds of its Voronoi region on the relaxed navmeshes.
        std::vector<SimdAabb> region_bounds;
    };

private:
    [[nodiscard]] SearchResult search_within(const std::optional<Bounds>& search_bounds) const;
    /// Returns the bounds of everything that `result` and the off-mesh links connect to `smaller_component` without
    /// passing through `larger_component`.
    [[nodiscard]] SimdAabb compute_connected_bounds(std::uint32_t smaller_component, std::uint32_t larger_component,
                                                    const SearchResult& result) const;
    [[nodiscard]] std::optional<std::vector<BlockedConnection>> search_locally(std::uint32_t smaller_component,
                                                                               std::uint32_t larger_component) const;

    const detail::NavMeshView view_;
    const LevelIndex& index_;
    const Settings& settings_;
    /// An upper bound, in metres, on the length of a probe and on the size of a relaxed agent's polygon.
    float margin_;
    /// The bounds of each component. Like `region_bounds`, they are flattened to height 0.
    std::vector<SimdAabb> component_bounds_;
    /// Keyed by the smaller and the larger component. The value is nullopt if the whole level must be searched.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::optional<std::vector<BlockedConnection>>> local_connections_;
    std::optional<std::vector<BlockedConnection>> global_connections_;
};

/// Returns the shortest paths over `relaxed_view` between the components of `view`. Their violations are not computed
/// yet.
[[nodiscard]] ConnectionFinder::SearchResult find_relaxed_connections(const detail::NavMeshView& view,
                                                                      std::span<const BoundarySample> boundary,
                                                                      const detail::NavMeshView& relaxed_view);

}  // namespace navgraph::baker
