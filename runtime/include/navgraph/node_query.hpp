#pragma once

#include <cstdint>
#include <span>

#include <navgraph/conditions.hpp>
#include <navgraph/node_graph.hpp>

namespace navgraph {
namespace detail {
struct NodeQueryState;
}
class FlowField;
class InfluenceMap;
class MovementRange;
struct FlowSample;
struct InfluenceSource;

struct NodeOptions {
    SnapOptions snap;
    /// Disables diagonal steps.
    bool four_neighbours = false;
    StepCost step_cost = StepCost::ground;
    /// Either empty or one byte per node. A node whose byte is not 0 may be left but not entered.
    std::span<const std::uint8_t> occupied;
    /// Where a node's value is positive, `influence_weight` times that value is added to the area cost there.
    const InfluenceMap* influence = nullptr;
    float influence_weight = 1;
    /// Paths and flow fields pause with `out_of_budget` after expanding this many nodes; 0 means no limit.
    std::uint32_t max_steps = 0;
};

/// Runs queries on a NodeGraph and owns their scratch memory. Each thread needs its own. Calls allocate only when the
/// scratch memory or the result must grow.
class NodeQuery {
public:
    explicit NodeQuery(const NodeGraph& nodes) noexcept;

    /// These behave as in Query. The obstacles must have been created from this NodeGraph.
    Status set_filter(const Filter* filter) noexcept { return context_.set_filter(filter); }
    Status set_obstacles(const Obstacles* obstacles) noexcept;

    /// Like NodeGraph::node_at, but finds a neighbouring node if an obstacle or a ban makes that node unusable.
    [[nodiscard]] Status node_at(Vec3 point, NodeId& node, const SnapOptions& options = {}) noexcept;

    /// Replaces `path` with the cheapest sequence of nodes, including both ends. On any status but `found` it is empty.
    /// Among equally cheap sequences it prefers straight lines. A goal in another component is `unreachable` without a
    /// search.
    [[nodiscard]] Status find_path(Vec3 start, Vec3 goal, Path& path, const NodeOptions& options = {}) noexcept;
    [[nodiscard]] Status find_path(NodeId start, NodeId goal, Path& path, const NodeOptions& options = {}) noexcept;
    /// Behaves like Query::resume_path. The data that the options point to must still exist. A call to `find_range` or
    /// `add_influence` cancels the paused search.
    [[nodiscard]] Status resume_path(Path& path, std::uint32_t max_steps) noexcept;
    /// Returns the nodes of the last path found.
    [[nodiscard]] std::span<const NodeId> path_nodes() const noexcept;

    /// Replaces `range` with every node that can be reached at a cost of at most `budget`.
    [[nodiscard]] Status find_range(Vec3 start, float budget, MovementRange& range,
                                    const NodeOptions& options = {}) noexcept;
    [[nodiscard]] Status find_range(NodeId start, float budget, MovementRange& range,
                                    const NodeOptions& options = {}) noexcept;

    /// Replaces `field` with the path to the nearest of `goals` from every node whose cost is at most `max_cost`. Goals
    /// that are off the graph are ignored; `off_graph` means that all of them are.
    [[nodiscard]] Status build_field(std::span<const Vec3> goals, FlowField& field, const NodeOptions& options = {},
                                     float max_cost = HUGE_VALF) noexcept;
    /// Updates `field`: continues a build that returned `out_of_budget`, and repairs the parts that obstacles have
    /// changed. A changed filter causes a full rebuild. The data that the build's options point to must still exist,
    /// unchanged.
    [[nodiscard]] Status update_field(FlowField& field, std::uint32_t max_steps = 0) noexcept;
    /// Finds the steering target for a unit at `position`. Returns `unreachable` outside the field, and `out_of_budget`
    /// until the field is built.
    [[nodiscard]] Status sample_field(const FlowField& field, Vec3 position, FlowSample& sample) noexcept;

    /// Adds `source` to the nodes within its radius. It uses walking distance regardless of `options.step_cost`.
    [[nodiscard]] Status add_influence(const InfluenceSource& source, InfluenceMap& map,
                                       const NodeOptions& options = {}) noexcept;

    /// Computes the cost of `NodeGraph::links(node)[link]` for this query, which is `banned` if the link is impassable.
    [[nodiscard]] Status link_cost(NodeId node, std::uint32_t link, float& cost,
                                   const NodeOptions& options = {}) const noexcept;

    /// Returns the number of nodes that the last path, range, influence source or field update expanded.
    [[nodiscard]] std::uint32_t steps_taken() const noexcept;

private:
    /// Returns null if allocation fails.
    detail::NodeQueryState* get_or_create_state() noexcept;

    const detail::NodeData* nodes_;
    detail::QueryContext context_;
    detail::UniquePtr<detail::NodeQueryState> state_;
};

}  // namespace navgraph
