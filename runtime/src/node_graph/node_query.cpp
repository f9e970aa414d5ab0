#include <navgraph/node_query.hpp>

#include "navmesh/raycast.hpp"
#include "navmesh/sweep.hpp"
#include "node_graph/node_query_state.hpp"

namespace navgraph {

using namespace detail;

namespace {

Status write_path(NodeQueryState& state, const LinkCosts& costs, NodeId goal, PathData& path) {
    Array<NodeId>& path_nodes = state.path_nodes;
    for (NodeId node = goal; node != no_index; node = state.search.get_parents()[node])
        if (!path_nodes.push(node)) return Status::out_of_memory;
    std::reverse(path_nodes.begin(), path_nodes.end());
    if (!state.straightener.straighten_path(costs, state.search.get_costs(), path_nodes)) return Status::out_of_memory;
    if (!path.waypoints.resize(path_nodes.size())) return Status::out_of_memory;
    double total_cost = 0;
    for (std::size_t i = 0; i < path_nodes.size(); ++i) {
        const auto step = i + 1 < path_nodes.size() ? costs.find_cheapest_link(path_nodes[i], path_nodes[i + 1])
                                                    : LinkCosts::LinkChoice{no_index, 0};
        path.waypoints[i] = make_node_waypoint(*state.data, path_nodes[i], step.link, path.length);
        total_cost += step.cost;
    }
    path.cost = static_cast<float>(total_cost);
    return Status::found;
}

}  // namespace

NodeId detail::find_nearest_usable_node(const NodeData& data, const NavMeshView& view, const NavLocation& location,
                                        NodeId own_node) noexcept {
    if (are_connected_within(view, location.polygon, data.get_location(view, own_node).polygon,
                             data.get_window(own_node)))
        return own_node;
    NodeId best = no_index;
    float min_distance = infinity;
    const Node& centre = data.nodes[own_node];
    for (std::int32_t ring_count = 1; ring_count <= 3 && best == no_index; ++ring_count)
        for (std::int32_t row = centre.row - ring_count; row <= centre.row + ring_count; ++row)
            for (std::int32_t column = centre.column - ring_count; column <= centre.column + ring_count; ++column)
                for (const NodeId node : data.cell_index.get_nodes(column, row)) {
                    const float separation = distance(data.nodes[node].position, location.position);
                    if (separation >= min_distance || !has_line_of_sight(view, location, data.get_location(view, node)))
                        continue;
                    min_distance = separation;
                    best = node;
                }
    return best;
}

Waypoint detail::make_node_waypoint(const NodeData& data, NodeId node, std::uint32_t link, float& length) noexcept {
    const Node& current = data.nodes[node];
    if (link == no_index)
        return {current.position, current.stairs == no_index ? Travel::walk : Travel::stairs, current.floor,
                current.stairs};
    const NodeLink& node_link = data.get_link(link);
    length += compute_link_length(*data.surface, node_link);
    return {current.position, node_link.kind, current.floor, node_link.connection};
}

Status NodeQueryState::locate_node(const SearchView& view, Vec3 point, const SnapOptions& options,
                                   NavLocation& location, NodeId& node) noexcept {
    if (const Status status = locator.snap_point(view, point, options, location); status != Status::found)
        return status;
    node = find_node(*data, {location.position, view.get_baked_polygon(location.polygon)});
    if (node != no_index && view.has_impassable_polygons) node = find_nearest_usable_node(*data, view, location, node);
    return node == no_index ? Status::off_graph : Status::found;
}

Status NodeQueryState::search_within_budget(NodeId start, float budget, const LinkCosts& costs) noexcept {
    paused_search.reset();
    // The tolerance keeps five steps of 0.8 within a budget of 4, despite rounding in the positions and the sum.
    const Vec3 origin = data->nodes[start].position;
    const float tolerance = budget * 1e-5F + 2e-7F * (std::abs(origin.x) + std::abs(origin.z));
    if (!search.reset({.max_cost = budget + tolerance}, costs) || !search.add_source(start))
        return Status::out_of_memory;
    const Status status = search.run_search(costs, 0);
    step_count = search.get_step_count();
    return status;
}

NodeQuery::NodeQuery(const NodeGraph& nodes) noexcept : nodes_(&nodes.data()), context_{nodes_->graph} {}

NodeQueryState* NodeQuery::get_or_create_state() noexcept {
    if (!state_) state_ = UniquePtr<NodeQueryState>::create(nodes_->surface->allocator, *nodes_);
    return state_.get();
}

Status NodeQuery::node_at(Vec3 point, NodeId& node, const SnapOptions& options) noexcept {
    NavLocation location;
    return get_or_create_state() != nullptr ? state_->locate_node(QueryView(context_), point, options, location, node)
                                            : Status::out_of_memory;
}

Status NodeQuery::find_path(Vec3 start, Vec3 goal, Path& path, const NodeOptions& options) noexcept {
    path.data().reset(nodes_->surface->allocator);
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    state_->paused_search.reset();
    state_->step_count = 0;
    if (!is_finite(goal)) return Status::invalid_argument;
    NodeId from = 0;
    NodeId to = 0;
    Status status = node_at(start, from, make_start_snap_options(options.snap));
    if (status == Status::found) status = node_at(goal, to, make_goal_snap_options(options.snap, start));
    return status == Status::found ? find_path(from, to, path, options) : status;
}

Status NodeQuery::find_path(NodeId start, NodeId goal, Path& path, const NodeOptions& options) noexcept {
    path.data().reset(nodes_->surface->allocator);
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    NodeQueryState& state = *state_;
    state.paused_search.reset();
    state.path_nodes.clear();
    state.step_count = 0;
    if (std::max(start, goal) >= nodes_->nodes.size() || !LinkCosts::are_options_valid(*nodes_, options))
        return Status::invalid_argument;
    if (nodes_->get_component(start) != nodes_->get_component(goal)) {
        if (!state.locator.reachable.compute_from(*nodes_->surface, nodes_->get_component(start)))
            return Status::out_of_memory;
        if (!state.locator.reachable.contains(nodes_->get_component(goal))) return Status::unreachable;
    }
    const QueryView view(context_);
    const bool occupied = start != goal && !options.occupied.empty() && options.occupied[goal] != 0;
    if (occupied || nodes_->get_location(view, goal).polygon == no_index) return Status::unreachable;

    if (!state.search.reset({.goal = goal}, LinkCosts(*nodes_, context_, options)) || !state.search.add_source(start))
        return Status::out_of_memory;
    state.paused_search = {start, goal, options, Revision(context_)};
    return resume_path(path, options.max_steps);
}

Status NodeQuery::resume_path(Path& path, std::uint32_t max_steps) noexcept {
    path.data().reset(nodes_->surface->allocator);
    if (!state_ || !state_->paused_search) return Status::invalid_argument;
    NodeQueryState::PausedSearch search = *state_->paused_search;
    search.options.max_steps = max_steps;
    if (search.revision != Revision(context_)) return find_path(search.start, search.goal, path, search.options);

    const LinkCosts costs(*nodes_, context_, search.options);
    const Status status = state_->search.run_search(costs, max_steps);
    state_->step_count = state_->search.get_step_count();
    if (status != Status::out_of_budget) state_->paused_search.reset();
    if (status != Status::found) return status;
    if (state_->search.get_costs()[search.goal] == infinity) return Status::unreachable;
    return write_path(*state_, costs, search.goal, path.data());
}

std::span<const NodeId> NodeQuery::path_nodes() const noexcept {
    return state_ ? std::span<const NodeId>(state_->path_nodes) : std::span<const NodeId>{};
}

Status NodeQuery::link_cost(NodeId node, std::uint32_t link, float& cost, const NodeOptions& options) const noexcept {
    if (node >= nodes_->nodes.size() || link >= nodes_->get_outgoing_range(node).count ||
        !LinkCosts::are_options_valid(*nodes_, options))
        return Status::invalid_argument;
    const std::uint32_t index = nodes_->get_outgoing_range(node).first + link;
    cost = LinkCosts(*nodes_, context_, options).compute_cost(node, nodes_->get_link(index).to, index);
    return Status::found;
}

std::uint32_t NodeQuery::steps_taken() const noexcept { return state_ ? state_->step_count : 0; }

}  // namespace navgraph
