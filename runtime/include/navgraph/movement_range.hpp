#pragma once

#include <span>

#include <navgraph/node_graph.hpp>
#include <navgraph/path.hpp>

namespace navgraph {

struct RangeNode {
    NodeId node = 0;
    float cost = 0;
    /// The previous node on the cheapest path, or `no_index` for the start.
    NodeId previous = no_index;
};

/// One side of a grid cell on the boundary of a range, at the height of the cell's node. Seen with x to the right and z
/// up, the range is on its left.
struct OutlineEdge {
    Vec3 from, to;
    NodeId node = 0;
};

/// The result of NodeQuery::find_range. Reusing it avoids allocation. It refers to the NodeGraph that it was computed
/// from.
class MovementRange {
public:
    /// Returns the nodes in range, sorted by id.
    [[nodiscard]] std::span<const RangeNode> nodes() const noexcept { return nodes_; }
    /// Returns null if `node` is out of range.
    [[nodiscard]] const RangeNode* find(NodeId node) const noexcept;
    /// Replaces `path` with the path to `node`, without a search. Returns `unreachable` if `node` is out of range.
    [[nodiscard]] Status path_to(NodeId node, Path& path) const noexcept;
    [[nodiscard]] std::span<const OutlineEdge> outline() const noexcept { return outline_; }

    /// For internal use.
    [[nodiscard]] const detail::NodeData* graph() const noexcept { return graph_; }

private:
    friend class NodeQuery;
    void reset(const detail::NodeData& graph) noexcept;

    const detail::NodeData* graph_ = nullptr;
    detail::Array<RangeNode> nodes_{Allocator{}};
    /// The node link through which each node is entered.
    detail::Array<std::uint32_t> links_{Allocator{}};
    detail::Array<OutlineEdge> outline_{Allocator{}};
};

}  // namespace navgraph
