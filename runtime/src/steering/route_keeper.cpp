#include "steering/route_keeper.hpp"

#include "navmesh/sweep.hpp"

namespace navgraph::detail {
namespace {

float compute_distance_to_box(Vec3 point, const Bounds& box) {
    return distance(plan(point), {std::min(std::max(point.x, box.min.x), box.max.x),
                                  std::min(std::max(point.z, box.min.z), box.max.z)});
}

}  // namespace

void RouteKeeper::discard_route() noexcept {
    if (corridor.has_route()) given_path.drop_passed(corridor.get_ahead().size());
    corridor.clear();
    location.polygon = no_index;
    status_ = Status::invalid_argument;
    needs_plan_ = is_route_broken_ = true;
}

void RouteKeeper::review_change(const NavMeshView& view, const Change& change, bool is_obstacle) noexcept {
    if (is_route_broken_) return;
    // An obstacle that leaves the route's side may have been the reason for a corner.
    if (corridor.intersects_ahead(*view.surface, change.bounds)) {
        needs_plan_ = true;
        is_route_broken_ = change.raises_cost;
    }
    if (needs_plan_) return;
    // A goal that was covered, or that was off the graph, may snap elsewhere now.
    const bool is_goal_displaced =
        corridor.has_route()
            ? distance(plan(corridor.get_route().path.waypoints.back().position), plan(goal_)) > fragment_tolerance
            : status_ == Status::off_graph;
    const float margin = status_ == Status::off_graph ? SnapOptions{}.sideways : 0;
    const Vec3 extent{margin, view.surface->world.agent.height / 2, margin};
    needs_plan_ = is_goal_displaced && intersects({goal_ - extent, goal_ + extent}, change.bounds);
    if (needs_plan_ || !change.lowers_cost) return;

    needs_plan_ = std::ranges::any_of(barrier_, [&](const Bounds& box) { return intersects(box, change.bounds); });
    // Obstacles that move lower a cost in every frame, so only a filter is checked for a shorter route elsewhere.
    if (needs_plan_ || is_obstacle || status_ != Status::found || !given_path.empty() || corridor.get_ahead().empty())
        return;
    const float min_cost = std::min(view.min_cost, view.min_link_cost);
    const float max_remaining_cost = planned_cost_ - min_cost * distance(plan(planned_start_), plan(location.position));
    needs_plan_ = heuristic_weight * min_cost *
                      (compute_distance_to_box(location.position, change.bounds) +
                       compute_distance_to_box(goal_, change.bounds)) <
                  max_remaining_cost;
}

void RouteKeeper::review_changes(const QueryContext& context) noexcept {
    const Revision revision(context);
    const Revision previous = std::exchange(revision_, revision);
    if (revision.graph != previous.graph) return discard_route();
    const QueryView view(context);
    const auto review_log = [&](const auto* source, std::uint64_t since_revision, bool is_obstacle) {
        return source != nullptr && source->change_log.for_each_change_since(since_revision, [&](const Change& change) {
            review_change(view, change, is_obstacle);
        });
    };
    if ((revision.filter != previous.filter && !review_log(context.filter, previous.filter, false)) ||
        (revision.obstacles != previous.obstacles && !review_log(context.obstacles, previous.obstacles, true)))
        needs_plan_ = is_route_broken_ = true;
}

Status RouteKeeper::review_target(const Frame& frame) noexcept {
    const float tolerance =
        corridor.get_ahead().empty() ? 0 : frame.options.target_slack * distance(frame.position, goal_);
    const float off_graph_seconds = std::exchange(off_graph_seconds_, std::nullopt).value_or(0);
    if (frame.target == goal_ || (!needs_plan_ && distance(frame.target, goal_) <= tolerance)) return Status::found;
    if (status_ == Status::found && !frame.options.path.allow_partial &&
        off_graph_seconds < frame.options.target_timeout) {
        NavLocation unused;
        const Status status = frame.state.locator.snap_point(QueryView(frame.context), frame.target,
                                                             make_start_snap_options(frame.options.path.snap), unused);
        if (status == Status::off_graph) {
            off_graph_seconds_ = off_graph_seconds + frame.seconds;
            return Status::found;
        }
        if (status != Status::found) return status;
    }
    goal_ = frame.target;
    needs_plan_ = true;
    return Status::found;
}

Status RouteKeeper::plan_route(const Frame& frame, const NavLocation& from) noexcept {
    QueryState& state = frame.state;
    PathOptions options = frame.options.path;
    options.max_steps = 0;
    Route& route = corridor.get_route();
    std::uint32_t step_count = 1;
    Status status = Status::found;
    if (given_path.empty()) {
        status = state.find_path_from(frame.context, from.position, from, goal_, options, route.get_output());
        step_count += state.planner.get_step_count();
    } else {
        status = given_path.plan_route(frame.context, state, from, options, route, step_count);
    }
    if (frame.budget != nullptr) frame.budget->remaining_steps -= std::min(step_count, frame.budget->remaining_steps);

    barrier_.clear();
    const QueryState::Request& request = state.request;
    if ((status == Status::unreachable && request.to.polygon != no_index) ||
        (status == Status::partial && request.search_exhausted)) {
        if (!state.flood_fill.compute_from(frame.context, request.from.polygon) ||
            !state.flood_fill.compute_barrier(QueryView(frame.context), request.to.polygon) ||
            !barrier_.assign(state.flood_fill.get_barrier()))
            status = Status::out_of_memory;
    }
    if (status > Status::partial) route.get_output().clear();
    corridor.restart();
    planned_start_ = from.position;
    planned_cost_ = route.path.cost;
    needs_plan_ = is_route_broken_ = status == Status::out_of_memory;
    return status;
}

Status RouteKeeper::update_route(const Frame& frame, FollowStep& result) noexcept {
    const bool has_changed = !is_current(frame.context);
    if (has_changed) review_changes(frame.context);
    if (const Status status = review_target(frame); status != Status::found) return status;
    const Agent& agent = frame.context.graph->surface.world.agent;
    const float tolerance = compute_epsilon(plan(frame.position));
    const bool was_pushed = distance(plan(frame.position), plan(location.position)) > tolerance ||
                            std::abs(frame.position.y - location.position.y) > agent.height / 2;
    if (!was_pushed && !needs_plan_ && !has_changed) return status_;

    const QueryView view(frame.context);
    QueryState& state = frame.state;
    const NavLocation previous = location;
    NavLocation baked = location, from;
    Status status = was_pushed || location.polygon == no_index
                        ? snap_to_mesh(NavMeshView(*view.surface), frame.position,
                                       make_start_snap_options(frame.options.path.snap), state.locator.reachable, baked)
                        : Status::found;
    if (status == Status::found)
        status = state.locator.find_passable_location(
            view, baked, std::max(frame.options.path.snap.sideways, SnapOptions{}.sideways), from);
    if (status != Status::found) {
        discard_route();
        return status;
    }
    location = {from.position, view.get_baked_polygon(from.polygon)};
    const bool is_displaced = distance(plan(from.position), plan(frame.position)) > tolerance;
    if (is_displaced) result.displacement = from.position - frame.position;

    if ((was_pushed || is_displaced) && !is_route_broken_) {
        if (corridor.has_route()) {
            state.request.is_paused = false;
            status = corridor.repair_route(view, previous.position, from, state.planner, state.scratch_route);
        } else if (previous.polygon == no_index || !can_walk_straight(view, from, view.resolve_location(previous))) {
            // Otherwise the unit is still on the same side of its barrier.
            status = Status::unreachable;
        }
        if (status != Status::found) needs_plan_ = is_route_broken_ = true;
    }
    if (!needs_plan_) return status_;
    if (frame.budget != nullptr && frame.budget->remaining_steps == 0)
        return is_route_broken_ || corridor.get_ahead().empty() ? Status::out_of_budget : status_;
    if (corridor.has_route()) given_path.drop_passed(corridor.get_ahead().size());
    result.replanned = true;
    return status_ = plan_route(frame, from);
}

}  // namespace navgraph::detail
