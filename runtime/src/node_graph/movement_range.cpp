#include <navgraph/movement_range.hpp>

#include "node_graph/node_query_state.hpp"

namespace navgraph {
namespace {

using namespace detail;

bool add_outline(const NodeData& data, std::span<const float> costs, NodeId node, Array<OutlineEdge>& outline) {
    // Counter-clockwise from the minimum corner. Side i runs from corner i to corner i + 1.
    constexpr std::array<Vec2, 5> corners{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}};
    const Node& current = data.nodes[node];
    unsigned connected_side_mask = 0;
    for (const NodeLink& link : data.get_links(data.get_link_range(node, bidirectional, bidirectional))) {
        if (costs[link.to] == infinity || is_off_mesh(link.kind)) continue;
        const Node& neighbour = data.nodes[link.to];
        if (neighbour.column == current.column) connected_side_mask |= neighbour.row < current.row ? 1U : 4U;
        if (neighbour.row == current.row) connected_side_mask |= neighbour.column > current.column ? 2U : 8U;
    }
    const GridTransform grid(data.surface->world);
    const auto get_corner = [&](std::size_t i) {
        return at_height(grid.get_cell_centre(current.column, current.row) + corners[i] * (grid.get_cell_size() / 2),
                         current.position.y);
    };
    for (std::size_t side = 0; side < 4; ++side)
        if ((connected_side_mask >> side & 1) == 0 && !outline.push({get_corner(side), get_corner(side + 1), node}))
            return false;
    return true;
}

}  // namespace

void MovementRange::reset(const NodeData& graph) noexcept {
    graph_ = &graph;
    detail::reset_array(nodes_, graph.surface->allocator);
    detail::reset_array(links_, graph.surface->allocator);
    detail::reset_array(outline_, graph.surface->allocator);
}

const RangeNode* MovementRange::find(NodeId node) const noexcept {
    const RangeNode* entry = std::ranges::lower_bound(nodes_, node, {}, &RangeNode::node);
    return entry != nodes_.end() && entry->node == node ? entry : nullptr;
}

Status MovementRange::path_to(NodeId node, Path& path) const noexcept {
    PathData& path_data = path.data();
    path_data.reset(nodes_.allocator());
    const RangeNode* const goal = find(node);
    if (goal == nullptr) return Status::unreachable;
    std::uint32_t link = no_index;
    for (const RangeNode* entry = goal; entry != nullptr; entry = find(entry->previous)) {
        if (!path_data.waypoints.push(make_node_waypoint(*graph_, entry->node, link, path_data.length))) {
            path_data.reset(nodes_.allocator());
            return Status::out_of_memory;
        }
        link = links_[static_cast<std::size_t>(entry - nodes_.begin())];
    }
    std::reverse(path_data.waypoints.begin(), path_data.waypoints.end());
    path_data.cost = goal->cost;
    return Status::found;
}

Status NodeQuery::find_range(Vec3 start, float budget, MovementRange& range, const NodeOptions& options) noexcept {
    range.reset(*nodes_);
    NodeId node = 0;
    const Status status = node_at(start, node, options.snap);
    return status == Status::found ? find_range(node, budget, range, options) : status;
}

Status NodeQuery::find_range(NodeId start, float budget, MovementRange& range, const NodeOptions& options) noexcept {
    range.reset(*nodes_);
    if (start >= nodes_->nodes.size() || !(budget >= 0) || !LinkCosts::are_options_valid(*nodes_, options))
        return Status::invalid_argument;
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    const LinkCosts costs(*nodes_, context_, options);
    if (const Status status = state_->search_within_budget(start, budget, costs); status != Status::found)
        return status;

    DeltaSteppingSearch& search = state_->search;
    if (!state_->range_tree.choose_parents(costs, search)) return Status::out_of_memory;
    std::ranges::sort(search.get_reached_nodes());
    for (const NodeId node : search.get_reached_nodes()) {
        const NodeId previous = state_->range_tree.get_parent(node);
        if (!range.nodes_.push({node, std::min(search.get_costs()[node], budget), previous}) ||
            !range.links_.push(previous == no_index ? no_index : costs.find_cheapest_link(previous, node).link) ||
            !add_outline(*nodes_, search.get_costs(), node, range.outline_)) {
            range.reset(*nodes_);
            return Status::out_of_memory;
        }
    }
    return Status::found;
}

}  // namespace navgraph
