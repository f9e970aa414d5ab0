#include <navgraph/node_graph.hpp>

#include "navmesh/snap.hpp"
#include "node_graph/node_data.hpp"

namespace navgraph {
namespace {

using namespace detail;
using formats::LinkRecord;
using formats::NodeRecord;

constexpr float fixed_point_scale = 0.001F;

void position_nodes(NodeData& data, std::span<const NodeRecord> records) {
    const NavMeshView view(*data.surface);
    const GridTransform grid(data.surface->world);
    for (std::size_t id = 0; id < records.size(); ++id) {
        const NodeRecord& record = records[id];
        const PolygonAttributes& attributes = view.get_attributes(record.polygon);
        Vec3 position = view.project_to_surface(record.polygon, grid.compute_node_position(*view.mesh, record));
        position.y += static_cast<float>(record.height_offset) * fixed_point_scale;
        data.nodes[id] = {position, record.column, record.row, attributes.stairs, attributes.floor, attributes.area};
        data.polygons[id] = record.polygon;
    }
}

/// Adds both directions of a walked link.
template <class Add>
void add_walked_link(const NodeData& data, const LinkRecord& record, Add add) {
    const Node& from = data.nodes[record.from];
    const Node& to = data.nodes[record.to];
    const std::span<const Area> areas = data.surface->world.areas;
    NodeLink link{.to = record.to, .area = to.area, .bent = record.bent_length > 0};
    link.length =
        link.bent ? static_cast<float>(record.bent_length) * fixed_point_scale : distance(from.position, to.position);
    link.cost = link.length * (areas[from.area].cost + areas[to.area].cost) / 2;
    link.connection = record.via_stairs != no_index ? record.via_stairs : std::min(from.stairs, to.stairs);
    if (link.connection != no_index) link.kind = Travel::stairs;
    NodeLink reverse = link;
    reverse.to = record.from;
    reverse.area = from.area;
    if (record.via_area != no_index) {
        link.area = reverse.area = static_cast<std::uint8_t>(record.via_area);
        link.cost = reverse.cost = static_cast<float>(record.cost) * fixed_point_scale;
    }
    add(record.from, bidirectional, link);
    add(record.to, bidirectional, reverse);
}

template <class Add>
void add_off_mesh_link(const NodeData& data, std::uint32_t index, Add add) {
    const OffMeshLink& off_mesh = data.surface->world.links[index];
    const NodeId from = find_node(data, {off_mesh.from, data.surface->world.link_polygons[index].from});
    const NodeId to = find_node(data, {off_mesh.to, data.surface->world.link_polygons[index].to});
    if (from == no_index || to == no_index) return;
    const float start_distance = distance(data.nodes[from].position, off_mesh.from);
    const float end_distance = distance(data.nodes[to].position, off_mesh.to);
    const std::span<const Area> areas = data.surface->world.areas;
    const float walking_cost =
        start_distance * areas[data.nodes[from].area].cost + end_distance * areas[data.nodes[to].area].cost;
    NodeLink link{
        to,  start_distance + end_distance, walking_cost + off_mesh.cost, index, off_mesh.kind, data.nodes[to].area,
        true};
    add(from, off_mesh.two_way ? bidirectional : outgoing_only, link);
    link.to = from;
    link.area = data.nodes[from].area;
    add(to, off_mesh.two_way ? bidirectional : incoming_only, link);
}

// Nodes are sorted by polygon, row and column, and a neighbour in the same polygon is always the implicit one. So most
// neighbours directly follow the last one found in the same direction.
bool find_implicit_neighbours(const NodeData& data, std::span<const NodeRecord> nodes,
                              std::span<std::array<NodeId, 4>> neighbours) {
    std::array<NodeId, 4> predictions{};
    for (NodeId node = 0; node < nodes.size(); ++node) {
        const NodeRecord& from = nodes[node];
        for (std::size_t direction = 0; direction < formats::forward_offsets.size(); ++direction) {
            NodeId neighbour = std::min(predictions[direction]++, static_cast<NodeId>(nodes.size() - 1));
            if ((from.implicit_edge_mask >> direction & 1) == 0) continue;
            const auto [column_offset, row_offset] = formats::forward_offsets[direction];
            const NodeRecord& to = nodes[neighbour];
            if (to.polygon != from.polygon || to.column != from.column + column_offset ||
                to.row != from.row + row_offset) {
                neighbour = find_implicit_neighbour(*data.surface, nodes, data.cell_index, node, direction);
                if (neighbour == no_index) return false;
                if (nodes[neighbour].polygon == from.polygon) predictions[direction] = neighbour + 1;
            }
            neighbours[node][direction] = neighbour;
        }
    }
    return true;
}

LoadError build_node_links(NodeData& data, std::span<const NodeRecord> nodes, std::span<const LinkRecord> records) {
    const NavSurface& surface = *data.surface;
    for (const LinkRecord& record : records)
        if ((record.via_stairs != no_index && record.via_stairs >= surface.world.stairs.size()) ||
            (record.via_area != no_index && record.via_area >= surface.world.areas.size()))
            return damaged_error;
    Array<std::array<NodeId, 4>> neighbours(surface.allocator);
    if (!neighbours.resize(nodes.size(), {no_index, no_index, no_index, no_index})) return out_of_memory_error;
    if (!find_implicit_neighbours(data, nodes, neighbours)) return damaged_error;
    const bool filled = data.links.build(nodes.size() * link_group_count, [&](auto add_to_row) {
        const auto add = [&](std::size_t node, LinkGroup group, const NodeLink& link) {
            add_to_row(node * link_group_count + group, link);
        };
        for (NodeId node = 0; node < nodes.size(); ++node)
            for (const NodeId neighbour : neighbours[node])
                if (neighbour != no_index) add_walked_link(data, {node, neighbour}, add);
        for (const LinkRecord& record : records) add_walked_link(data, record, add);
        for (std::uint32_t link = 0; link < surface.world.links.size(); ++link) add_off_mesh_link(data, link, add);
    });
    if (!filled) return out_of_memory_error;
    return {};
}

bool build_adjacency_blocks(NodeData& data) {
    if (!data.adjacency_blocks.allocate(data.nodes.size()) || !data.uniform_cost_info.resize(data.nodes.size()))
        return false;
    for (NodeId node = 0; node < data.nodes.size(); ++node) {
        const IndexRange links = data.get_full_link_range(node);
        const bool is_complete = links.count <= AdjacencyBlock::size &&
                                 links.count == data.get_link_range(node, bidirectional, bidirectional).count;
        AdjacencyBlock& block = data.adjacency_blocks[node] = AdjacencyBlock::make_empty(is_complete ? node : no_index);
        const Node current = data.nodes[node];
        // Branchless, because the order of a node's links is unpredictable.
        std::uint32_t diagonal_mask = 0, differences = 0;
        for (std::uint32_t i = 0; const NodeLink& link : data.get_links({links.first, is_complete ? links.count : 0})) {
            const Node& other = data.nodes[link.to];
            diagonal_mask |= (static_cast<std::uint32_t>(other.column != current.column) &
                              static_cast<std::uint32_t>(other.row != current.row))
                             << i;
            differences |= static_cast<std::uint32_t>(link.kind != Travel::walk) | (link.area ^ current.area) |
                           (other.area ^ current.area) | static_cast<std::uint32_t>(link.bent);
            block.to[i] = link.to;
            block.costs[i++] = link.cost;
        }
        // Extra costs are read one full block at a time, so nodes at the end of the link array cannot use the fast
        // path.
        const bool is_uniform =
            is_complete && differences == 0 && links.first + AdjacencyBlock::size <= data.links.get_items().size();
        data.uniform_cost_info[node] = {is_uniform, current.area, static_cast<std::uint8_t>(diagonal_mask)};
    }
    return true;
}

LoadError decode_nodes(NodeData& data) {
    const NavSurface& surface = *data.surface;
    formats::ByteReader reader(data.graph->node_bytes);
    const formats::NodeCounts counts = formats::read_node_counts(reader);
    Array<NodeRecord> nodes(surface.allocator);
    Array<LinkRecord> links(surface.allocator);
    if (!nodes.resize(counts.node_count) || !links.resize(counts.link_record_count)) return out_of_memory_error;
    formats::read_nodes(reader, surface.mesh.polygons.size(), nodes, links);
    if (!reader.is_ok()) return damaged_error;
    if (!data.nodes.resize(counts.node_count) || !data.polygons.resize(counts.node_count) ||
        !data.cell_index.build(nodes))
        return out_of_memory_error;
    position_nodes(data, nodes);
    return build_node_links(data, nodes, links);
}

}  // namespace

Result<NodeGraph> NodeGraph::load(const Graph& graph, const NodeGraphOptions& options) noexcept {
    if (graph.data().node_bytes.empty()) return Error{Error::Code::nodes_forgotten};
    auto data = UniquePtr<NodeData>::create(graph.allocator(), graph.data());
    if (!data) return out_of_memory_error;
    if (const LoadError error = decode_nodes(*data)) return *error;
    if (!build_adjacency_blocks(*data) || (options.landmarks && !build_node_landmarks(*data, graph, options)))
        return out_of_memory_error;
    return NodeGraph(std::move(data));
}

std::span<const Node> NodeGraph::nodes() const noexcept { return data_->nodes; }

std::span<const NodeLink> NodeGraph::links(NodeId node) const noexcept {
    return data_->get_links(data_->get_outgoing_range(node));
}

std::span<const NodeId> NodeGraph::nodes_in_square(std::int32_t column, std::int32_t row) const noexcept {
    return data_->cell_index.get_nodes(column, row);
}

Status NodeGraph::node_at(Vec3 point, NodeId& node, const SnapOptions& options) const noexcept {
    ReachableComponents reachable(data_->surface->allocator);
    NavLocation location;
    const Status status = snap_to_mesh(NavMeshView(*data_->surface), point, options, reachable, location);
    if (status != Status::found) return status;
    node = find_node(*data_, location);
    return node == no_index ? Status::off_graph : Status::found;
}

}  // namespace navgraph
