#pragma once

#include <navgraph/node_graph.hpp>

#include "graph/query_view.hpp"
#include "node_graph/adjacency_block.hpp"
#include "node_graph/grid.hpp"
#include "node_graph/raw_arrays.hpp"

namespace navgraph::detail {

/// Each node's links are stored in three groups, in this order. For an incoming link, `to` is its source node.
enum LinkGroup : std::uint8_t { outgoing_only, bidirectional, incoming_only, link_group_count };

/// A node's cost to each landmark, in multiples of NodeData::landmark_quantum. Never negative.
using NodeLandmarkDistances = std::array<std::int16_t, 16>;

/// The contents of a decoded node graph. Every index in it has been validated.
struct NodeData {
    explicit NodeData(const GraphData& source) noexcept : graph(&source) {}

    const GraphData* graph;
    const NavSurface* surface = &graph->surface;
    GridTransform grid{surface->world};
    Array<Node> nodes{surface->allocator};
    /// The baked polygon that contains each node.
    Array<std::uint32_t> polygons{surface->allocator};
    CsrArray<NodeLink> links{surface->allocator};
    /// Each node's links with their baked costs, in the order of `links`.
    AlignedArray<AdjacencyBlock> adjacency_blocks{surface->allocator};
    Array<UniformCostInfo> uniform_cost_info{surface->allocator};
    GridCellIndex cell_index{surface->allocator};
    /// Empty unless NodeGraphOptions::landmarks is set.
    AlignedArray<NodeLandmarkDistances> landmark_distances{surface->allocator};
    float landmark_quantum = 0;
    /// Whether the landmark distances exclude diagonal links, and whether they are exact step counts rather than costs.
    bool landmarks_use_four_neighbours = false, landmarks_count_steps = false;
    /// The minimum over links of length per unit of baked cost. Computed with the landmarks.
    float min_length_per_cost = 0;

    /// Returns the indices, for `get_link`, of the links in groups `first` to `last`.
    [[nodiscard]] IndexRange get_link_range(NodeId node, LinkGroup first, LinkGroup last) const {
        const std::uint32_t* offsets = links.get_offsets() + std::size_t{node} * link_group_count;
        return {offsets[first], offsets[last + 1] - offsets[first]};
    }
    [[nodiscard]] IndexRange get_outgoing_range(NodeId node) const {
        return get_link_range(node, outgoing_only, bidirectional);
    }
    [[nodiscard]] IndexRange get_incoming_range(NodeId node) const {
        return get_link_range(node, bidirectional, incoming_only);
    }
    [[nodiscard]] IndexRange get_full_link_range(NodeId node) const {
        return get_link_range(node, outgoing_only, incoming_only);
    }
    [[nodiscard]] const NodeLink& get_link(std::uint32_t index) const { return links.get_items()[index]; }
    [[nodiscard]] std::span<const NodeLink> get_links(IndexRange range) const {
        return links.get_items().subspan(range.first, range.count);
    }
    [[nodiscard]] std::uint32_t get_component(NodeId node) const {
        return surface->attribute_table[surface->mesh.polygons[polygons[node]].attribute_index].component;
    }
    /// Returns the location of `node` in `view`. `polygon` is `no_index` if it is blocked or banned.
    [[nodiscard]] NavLocation get_location(const NavMeshView& view, NodeId node) const {
        return view.resolve_location({nodes[node].position, polygons[node]});
    }
    /// Returns the 3 x 3 grid cells around `node`. Every open link to it can be walked within them.
    [[nodiscard]] Rectangle get_window(NodeId node) const {
        return grid.get_window(nodes[node].column, nodes[node].row);
    }
};

/// Returns the walked length, plus the distance between the ends of an off-mesh link.
inline float compute_link_length(const NavSurface& surface, const NodeLink& link) {
    if (!is_off_mesh(link.kind)) return link.length;
    return link.length + distance(surface.world.links[link.connection].from, surface.world.links[link.connection].to);
}

/// Returns the end at which the off-mesh link of `link` is entered from node `from`.
[[nodiscard]] std::uint32_t find_entry_link_end(const NodeData& data, NodeId from, const NodeLink& link) noexcept;

/// Returns whether `link`, which belongs to `node`, can be walked in `view` within the windows of its nodes.
/// `is_incoming` is true for the reverse record of a one-way link.
[[nodiscard]] bool is_link_locally_connected(const NodeData& data, const NavMeshView& view, NodeId node,
                                             const NodeLink& link, bool is_incoming) noexcept;

/// Calls `visit(node)` for every node that may have a link through `box`. False positives are possible.
template <class Visitor>
void for_each_node_near(const NodeData& data, const Bounds& box, Visitor visit) {
    const GridTransform& grid = data.grid;
    const std::int32_t first_column = floor_to_int(grid.to_grid_x(box.min.x)) - 1;
    const std::int32_t last_column = floor_to_int(grid.to_grid_x(box.max.x)) + 1;
    const std::int32_t first_row = floor_to_int(grid.to_grid_z(box.min.z)) - 1;
    const std::int32_t last_row = floor_to_int(grid.to_grid_z(box.max.z)) + 1;
    if ((1.0 + last_column - first_column) * (1.0 + last_row - first_row) > static_cast<double>(data.nodes.size())) {
        for (NodeId node = 0; node < data.nodes.size(); ++node) visit(node);
        return;
    }
    for (std::int32_t row = first_row; row <= last_row; ++row)
        for (std::int32_t column = first_column; column <= last_column; ++column)
            for (const NodeId node : data.cell_index.get_nodes(column, row)) visit(node);
}

/// Fills `data.landmark_distances`. Returns false if allocation fails.
[[nodiscard]] bool build_node_landmarks(NodeData& data, const Graph& graph, const NodeGraphOptions& rules) noexcept;

/// Returns the node of the region that contains the baked `location`. Returns `no_index` only for a corrupt graph.
[[nodiscard]] NodeId find_node(const NodeData& data, const NavLocation& location) noexcept;

}  // namespace navgraph::detail
