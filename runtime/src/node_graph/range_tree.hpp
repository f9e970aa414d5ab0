#pragma once

#include "node_graph/delta_stepping.hpp"

namespace navgraph::detail {

/// A shortest-path tree in which each node has the parent, among equally cheap ones, that makes its path straightest.
class RangeTree {
public:
    explicit RangeTree(const NodeData& data) noexcept : data_(&data) {}

    /// `search` must be finished. Returns false if allocation fails.
    [[nodiscard]] bool choose_parents(const LinkCosts& costs, DeltaSteppingSearch& search) noexcept;
    /// `node` must have been reached. Returns `no_index` for the start.
    [[nodiscard]] NodeId get_parent(NodeId node) const noexcept { return entries_[entry_indices_[node]].parent; }

private:
    struct Entry {
        NodeId node = 0, parent = no_index;
        /// The node at which the path's last straight section starts, and the number of steps since then.
        NodeId corner = 0;
        std::uint32_t steps_from_corner = 0;
        /// The path's length on the grid, in integer units so that equal lengths compare equal.
        std::uint64_t length = 0;
    };

    /// Returns null if `node` has no entry yet.
    [[nodiscard]] const Entry* find_entry(NodeId node) const noexcept;
    /// Fills `best` for `node` and returns `no_index`, or returns a possible parent that needs its own entry first.
    [[nodiscard]] NodeId try_make_entry(const LinkCosts& costs, const DeltaSteppingSearch& search, NodeId node,
                                        Entry& best) const noexcept;

    const NodeData* data_;
    /// A sparse set: `entry_indices_` is indexed by node and never cleared.
    Array<Entry> entries_{data_->surface->allocator};
    Array<std::uint32_t> entry_indices_{data_->surface->allocator};
    Array<NodeId> pending_nodes_{data_->surface->allocator};
};

}  // namespace navgraph::detail
