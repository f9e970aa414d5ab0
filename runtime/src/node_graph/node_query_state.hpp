#pragma once

#include "node_graph/delta_stepping.hpp"
#include "node_graph/path_straightener.hpp"
#include "node_graph/range_tree.hpp"
#include "pathfinding/surface_locator.hpp"

namespace navgraph::detail {

struct NodeQueryState {
    explicit NodeQueryState(const NodeData& nodes) noexcept : data(&nodes) {}

    const NodeData* data;
    DeltaSteppingSearch search{*data};
    SurfaceLocator locator{data->surface->allocator};
    Array<NodeId> path_nodes{data->surface->allocator};
    NodePathStraightener straightener{*data};
    RangeTree range_tree{*data};
    std::uint32_t step_count = 0;

    /// A path search that returned `out_of_budget`.
    struct PausedSearch {
        NodeId start, goal;
        NodeOptions options;
        Revision revision;
    };
    std::optional<PausedSearch> paused_search;

    /// Scratch memory for repairing and sampling flow fields.
    Array<NodeId> invalidated_nodes{data->surface->allocator};
    struct SteeringCandidate {
        std::uint64_t rank;
        float goal_distance;
        NodeId node;
    };
    Array<SteeringCandidate> steering_candidates{data->surface->allocator};

    /// Snaps `point` to `location`, and finds the nearest usable `node`.
    [[nodiscard]] Status locate_node(const SearchView& view, Vec3 point, const SnapOptions& options,
                                     NavLocation& location, NodeId& node) noexcept;
    /// Runs `search` over every node that is reachable from `start` at a cost of at most `budget`.
    [[nodiscard]] Status search_within_budget(NodeId start, float budget, const LinkCosts& costs) noexcept;
};

/// Returns `own_node`, unless an obstacle or a ban covers it or separates it from `location`. Then returns the nearest
/// visible node, or `no_index`.
[[nodiscard]] NodeId find_nearest_usable_node(const NodeData& data, const NavMeshView& view,
                                              const NavLocation& location, NodeId own_node) noexcept;

/// Returns the waypoint for leaving `node` along `link` (`no_index` at the goal), and adds the link's length to
/// `length`.
[[nodiscard]] Waypoint make_node_waypoint(const NodeData& data, NodeId node, std::uint32_t link,
                                          float& length) noexcept;

}  // namespace navgraph::detail
