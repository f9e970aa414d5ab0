#pragma once

#include <array>

#include <navgraph/node_graph.hpp>

namespace navgraph::detail {

/// A node's links in one cache line. The width is fixed, so loops over them have a constant trip count.
struct AdjacencyBlock {
    static constexpr std::uint32_t size = 8;
    static constexpr std::array<std::uint32_t, size> lane_masks{1, 2, 4, 8, 16, 32, 64, 128};

    /// Unused slots are self-loops.
    [[nodiscard]] static AdjacencyBlock make_empty(NodeId node) {
        AdjacencyBlock block{};
        block.to.fill(node);
        return block;
    }
    /// Returns false if the node has a one-way link or more than `size` links. Such a block must not be used.
    [[nodiscard]] bool is_complete() const { return to[0] != no_index; }

    std::array<NodeId, size> to;
    std::array<float, size> costs;
};

/// Together with the AdjacencyBlock, enough to apply a filter and options to most nodes.
struct UniformCostInfo {
    /// True if the node's block is complete, and all its links and neighbours are in `area` and not on stairs.
    bool is_uniform = false;
    std::uint8_t area = 0;
    /// Bit i is set if link i is diagonal.
    std::uint8_t diagonal_mask = 0;
};

}  // namespace navgraph::detail
