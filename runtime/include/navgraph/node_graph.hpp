#pragma once

#include <cstdint>
#include <span>

#include <navgraph/graph.hpp>
#include <navgraph/query.hpp>

namespace navgraph {
namespace detail {
struct NodeData;
}

/// An index into NodeGraph::nodes().
using NodeId = std::uint32_t;

struct Node {
    Vec3 position;
    /// The node's cell in the lattice.
    std::int32_t column = 0, row = 0;
    std::uint32_t stairs = no_index;
    std::uint16_t floor = 0;
    std::uint8_t area = 0;
};

/// One direction of a link between two nodes.
struct NodeLink {
    NodeId to = 0;
    /// The distance walked, in metres. For a jump, drop or link, it is the distance to the start plus that from the
    /// end.
    float length = 0;
    /// The cost without a filter or obstacles.
    float cost = 0;
    /// `connection` and `kind` have the same meaning as in Waypoint.
    std::uint32_t connection = no_index;
    Travel kind = Travel::walk;
    /// The most expensive area that the link crosses, if that differs from the areas of both ends; otherwise the area
    /// of `to`.
    std::uint8_t area = 0;
    /// True if the link is not a straight line. Query::find_path returns its geometry.
    bool bent = false;
};

/// How the cost of a node link is computed. Bans and blocking obstacles apply in every mode.
enum class StepCost : std::uint8_t {
    /// The distance walked times the area's cost.
    ground,
    /// The area cost of the grid cell entered, the same for orthogonal and diagonal steps, as in a board game.
    square,
    /// The distance alone.
    distance,
};

struct NodeGraphOptions {
    /// Precomputes the cost from every node to a few landmarks (the ALT heuristic), which makes long node paths many
    /// times faster. Ranges, flow fields and influence maps do not use it, and loading is faster without it.
    bool landmarks = true;
    /// The NodeOptions values that the landmarks are computed for. Paths with other values are still optimal, but may
    /// be slow.
    bool four_neighbours = false;
    StepCost step_cost = StepCost::ground;
};

/// The nodes of a graph and their links. A Graph keeps them serialized, so a game that only calls Query::find_path does
/// not decode them. A NodeGraph is immutable, and threads may share it.
class NodeGraph {
public:
    /// Validates and decodes the nodes of `graph`, which must outlive the result.
    static Result<NodeGraph> load(const Graph& graph, const NodeGraphOptions& options = {}) noexcept;

    [[nodiscard]] std::span<const Node> nodes() const noexcept;
    /// Returns the links that leave `node`, which must be a valid id.
    [[nodiscard]] std::span<const NodeLink> links(NodeId node) const noexcept;
    /// Returns the nodes of one grid cell: one for each storey, or for each side of a wall.
    [[nodiscard]] std::span<const NodeId> nodes_in_square(std::int32_t column, std::int32_t row) const noexcept;
    /// Snaps `point`, and finds the node of the connected part of the grid cell that contains it.
    [[nodiscard]] Status node_at(Vec3 point, NodeId& node, const SnapOptions& options = {}) const noexcept;

    /// For internal use.
    [[nodiscard]] const detail::NodeData& data() const noexcept { return *data_; }

private:
    explicit NodeGraph(detail::UniquePtr<detail::NodeData> data) noexcept : data_(std::move(data)) {}

    detail::UniquePtr<detail::NodeData> data_;
};

}  // namespace navgraph
