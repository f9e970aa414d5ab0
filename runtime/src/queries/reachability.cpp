#include "navmesh/snap.hpp"
#include "queries/query_state.hpp"

namespace navgraph {

using namespace detail;

namespace {

// A flood fill answers every query until the revision changes, but costs as much as many searches. So A* answers until
// its total cost is about that of one flood fill, after which this returns `out_of_budget`.
Status run_reachability_search(QueryState& state, const QueryContext& context, const NavLocation& from,
                               const NavLocation& to) {
    constexpr std::uint32_t polygons_per_step = 4;
    const QueryView view(context);
    if (state.reachability_revision != Revision(context)) {
        state.reachability_revision = Revision(context);
        state.reachability_step_budget = static_cast<std::uint32_t>(view.mesh->polygons.size() / polygons_per_step);
    }
    if (state.reachability_step_budget == 0) return Status::out_of_budget;
    if (!state.reachability_search.start_search(view, from, to)) return Status::out_of_memory;
    const Status status = state.reachability_search.run_search(view, state.reachability_step_budget);
    state.reachability_step_budget -=
        std::min(state.reachability_step_budget, state.reachability_search.get_step_count() + 1);
    return status;
}

}  // namespace

Status Query::is_reachable(Vec3 start, Vec3 goal, const SnapOptions& options) noexcept {
    if (!is_finite(goal)) return Status::invalid_argument;
    NavLocation from;
    NavLocation to;
    Status status = snap_location(start, make_start_snap_options(options), from);
    if (status == Status::found) status = snap_location(goal, make_goal_snap_options(options, start), to);
    const QueryView view(context_);
    if (status == Status::found) status = state_->check_component_reachability(view, from, to);
    if (status != Status::found || (context_.filter == nullptr && view.overlay == nullptr)) return status;
    if (!state_->flood_fill.is_cached(context_, from.polygon))
        if (status = run_reachability_search(*state_, context_, from, to); status != Status::out_of_budget)
            return status;
    if (!state_->flood_fill.compute_from(context_, from.polygon)) return Status::out_of_memory;
    return state_->flood_fill.contains(to.polygon) ? Status::found : Status::unreachable;
}

// Goals are tried in order of their cost lower bound, until that bound reaches the cost of the best path.
Status Query::find_nearest(Vec3 start, std::span<const Vec3> goals, Path& path, std::uint32_t& goal,
                           const SnapOptions& options) noexcept {
    const Allocator& allocator = context_.graph->allocator;
    path.data().reset(allocator);
    goal = no_index;
    if (goals.empty() || !std::ranges::all_of(goals, is_finite)) return Status::invalid_argument;
    NavLocation from;
    if (const Status status = snap_location(start, make_start_snap_options(options), from); status != Status::found)
        return status;
    QueryState& state = *state_;
    state.request.is_paused = false;
    state.candidates.clear();
    const QueryView view(context_);
    const float cost_per_metre = std::min(view.min_cost, view.min_link_cost);
    Status result = Status::off_graph;
    for (std::uint32_t index = 0; index < goals.size(); ++index) {
        NavLocation to;
        Status status = snap_location(goals[index], make_goal_snap_options(options, start), to);
        if (status == Status::off_graph) continue;
        result = Status::unreachable;
        if (status == Status::found) status = state.check_component_reachability(view, from, to);
        if (status == Status::unreachable) continue;
        if (status != Status::found ||
            !state.candidates.push({distance(from.position, to.position) * cost_per_metre, index, to}))
            return Status::out_of_memory;
    }
    std::ranges::sort(state.candidates, {}, [](const auto& candidate) {
        return Heap::make_key(candidate.cost_lower_bound, candidate.index);
    });

    bool has_flood_fill = false;
    PathData& candidate_path = state.scratch_route.path;
    for (const auto& [cost_lower_bound, index, to] : state.candidates) {
        if (result == Status::found && cost_lower_bound >= path.cost()) break;
        if (has_flood_fill && !state.flood_fill.contains(to.polygon)) continue;
        const Status status = state.planner.plan_path(view, from, to, {candidate_path}, 0,
                                                      result == Status::found ? path.cost() : infinity);
        if (status == Status::unreachable) {
            // A failed search with no cost limit is expensive, so one flood fill identifies the other unreachable
            // goals.
            if (result != Status::found) has_flood_fill = state.flood_fill.compute_from(context_, from.polygon);
            continue;
        }
        if (status == Status::found && result == Status::found && candidate_path.cost >= path.cost()) continue;
        if (status != Status::found || !path.data().waypoints.assign(candidate_path.waypoints)) {
            path.data().reset(allocator);
            return Status::out_of_memory;
        }
        path.data().length = candidate_path.length;
        path.data().cost = candidate_path.cost;
        goal = index;
        result = Status::found;
    }
    return result;
}

}  // namespace navgraph
