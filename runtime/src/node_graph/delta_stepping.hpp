#pragma once

#include "node_graph/bucket_queue.hpp"
#include "node_graph/link_costs.hpp"

namespace navgraph::detail {

/// The shortest-path search over nodes, used for paths, ranges, flow fields, influence and landmarks. It is
/// label-correcting: nodes are expanded in approximate cost order, and again if their cost falls. The result is exact
/// and independent of time slicing.
class DeltaSteppingSearch {
public:
    enum class Direction : std::uint8_t { from_sources, to_sources, undirected };

    /// Without a `goal`, the search runs until every remaining node costs more than `max_cost`.
    struct SearchParams {
        Direction direction = Direction::from_sources;
        float max_cost = infinity;
        NodeId goal = no_index;
    };

    explicit DeltaSteppingSearch(const NodeData& data) noexcept : data_(&data) {}

    /// Clears the previous search, in time proportional to its size. These methods return false if allocation fails.
    [[nodiscard]] bool reset(const SearchParams& params, const LinkCosts& costs) noexcept;
    [[nodiscard]] bool add_source(NodeId node) noexcept;

    /// Returns `found` on completion, even if the goal was not reached. It may be called again after `out_of_budget`.
    [[nodiscard]] Status run_search(const LinkCosts& costs, std::uint32_t max_steps) noexcept;

    /// To repair a finished search, call `begin_repair`, `invalidate_node` for the affected nodes, `requeue_node` for
    /// their neighbours, and `run_search`.
    void begin_repair(const LinkCosts& costs) noexcept;
    void invalidate_node(NodeId node) noexcept;
    [[nodiscard]] bool requeue_node(NodeId node) noexcept { return queue_.push(costs_[node], {node, costs_[node]}); }

    /// Indexed by node. An unreached node has an infinite cost and the parent `no_index`.
    [[nodiscard]] std::span<const float> get_costs() const noexcept { return costs_; }
    [[nodiscard]] std::span<const NodeId> get_parents() const noexcept { return parents_; }
    /// Returns the nodes with a finite cost. Always available for `from_sources`.
    [[nodiscard]] std::span<NodeId> get_reached_nodes() noexcept { return {reached_.begin(), reached_.size()}; }
    [[nodiscard]] std::uint32_t get_step_count() const noexcept { return step_count_; }

private:
    using Entry = BucketQueue::Entry;
    /// The number of blocks whose links fit in one 64-bit mask.
    static constexpr std::size_t group_size = 64 / AdjacencyBlock::size;
    struct Expansion {
        Entry from;
        const AdjacencyBlock* block = nullptr;
    };

    void reset_queue(const LinkCosts& costs) noexcept;
    [[nodiscard]] IndexRange get_link_range(NodeId node) const noexcept;
    [[nodiscard]] LinkCosts::EnteredEnd get_entered_end(NodeId node) const noexcept;
    /// Computes the costs of the first `AdjacencyBlock::size` of `links`.
    [[nodiscard]] AdjacencyBlock compute_block_costs(const LinkCosts& costs, NodeId node,
                                                     IndexRange links) const noexcept;
    [[nodiscard]] bool expand_nodes(std::span<const Entry> entries, const LinkCosts& costs) noexcept;
    [[nodiscard]] bool relax_group(std::span<const Expansion> group) noexcept;
    [[nodiscard]] bool distribute_relaxed_nodes() noexcept;
    [[nodiscard]] float compute_heuristic(NodeId node) const noexcept;

    const NodeData* data_;
    Array<float> costs_{data_->surface->allocator};
    Array<NodeId> parents_{data_->surface->allocator};
    AppendBuffer<NodeId> reached_{data_->surface->allocator};
    BucketQueue queue_{data_->surface->allocator};
    /// The nodes of the current phase, the nodes whose cost they lowered, and the number of frontier nodes expanded so
    /// far.
    AppendBuffer<Entry> frontier_{data_->surface->allocator}, relaxed_nodes_{data_->surface->allocator};
    std::size_t expanded_count_ = 0;
    SearchParams params_;
    /// Whether `reached_` is maintained, which is worthwhile unless the search covers all nodes.
    bool tracks_reached_ = false;
    std::uint32_t step_count_ = 0;
    NodeLandmarkDistances goal_landmark_distances_{};
    /// 0 if the search has no heuristic.
    float heuristic_per_quantum_ = 0;
};

}  // namespace navgraph::detail
