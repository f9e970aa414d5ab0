#include <navgraph/query.hpp>

#include "navmesh/nearest_point.hpp"
#include "queries/query_state.hpp"

namespace navgraph {

using detail::NavLocation;
using detail::NavMeshView;
using detail::QueryState;
using detail::QueryView;

Status QueryState::finish_request(const QueryContext& context, Status status, const PathOutput& output) noexcept {
    if (status == Status::unreachable && request.options.allow_partial && !request.search_exhausted) {
        request.partial = request.search_exhausted = true;
        const QueryView view(context);
        const auto is_reached = [&](std::uint32_t polygon) { return flood_fill.contains(polygon); };
        status = flood_fill.compute_from(context, request.from.polygon)
                     ? planner.plan_path(view, request.from,
                                         NearestSurfacePoint(view, request.goal).find_location(is_reached), output,
                                         request.options.max_steps)
                     : Status::out_of_memory;
    }
    request.is_paused = status == Status::out_of_budget;
    return status == Status::found && request.partial ? Status::partial : status;
}

Status QueryState::find_path_from(const QueryContext& context, Vec3 start, const NavLocation& from, Vec3 goal,
                                  const PathOptions& options, const PathOutput& output) noexcept {
    const QueryView view(context);
    output.clear();
    planner.reset_step_count();
    request = {start, goal, options, Revision(context), from, {goal, no_index}};
    NavLocation to;
    Status status = locator.snap_point(view, goal, make_goal_snap_options(options.snap, start), to);
    if (status == Status::found) status = check_component_reachability(view, from, to);

    request.partial = options.allow_partial && (status == Status::unreachable || status == Status::off_graph);
    if (request.partial) {
        if (!locator.reachable.compute_from(*view.surface, view.get_attributes(from.polygon).component))
            return Status::out_of_memory;
        to = NearestSurfacePoint(view, goal).find_location([&](std::uint32_t polygon) {
            return view.get_polygon_cost(polygon) < infinity &&
                   locator.reachable.contains(view.get_attributes(polygon).component);
        });
    } else if (status != Status::found) {
        return status;
    }
    request.to = to;
    // A failed search is the most expensive kind, and units behind one closed door would each repeat it.
    const bool is_cut_off = flood_fill.is_cached(context, from.polygon) && !flood_fill.contains(to.polygon);
    return finish_request(
        context, is_cut_off ? Status::unreachable : planner.plan_path(view, from, to, output, options.max_steps),
        output);
}

Status QueryState::check_component_reachability(const NavMeshView& view, const NavLocation& from,
                                                const NavLocation& to) noexcept {
    const std::uint32_t component = view.get_attributes(from.polygon).component;
    if (view.get_attributes(to.polygon).component == component) return Status::found;
    if (!locator.reachable.compute_from(*view.surface, component)) return Status::out_of_memory;
    return locator.reachable.contains(view.get_attributes(to.polygon).component) ? Status::found : Status::unreachable;
}

QueryState* Query::get_or_create_state() noexcept {
    const Allocator& allocator = context_.graph->allocator;
    if (!state_) state_ = detail::UniquePtr<QueryState>::create(allocator, allocator);
    return state_.get();
}

Status Query::snap_location(Vec3 point, const SnapOptions& options, NavLocation& location) noexcept {
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    return state_->locator.snap_point(QueryView(context_), point, options, location);
}

Status Query::snap(Vec3 point, SurfacePoint& result, const SnapOptions& options) noexcept {
    NavLocation location;
    const Status status = snap_location(point, options, location);
    if (status == Status::found) result = to_surface_point(context_, location);
    return status;
}

Status Query::height_at(Vec3 point, float& height) noexcept {
    // Absorbs rounding at the mesh boundary.
    constexpr float boundary_tolerance = 0.005F;
    SurfacePoint result;
    const Status status = snap(point, result, {.sideways = boundary_tolerance});
    if (status == Status::found) height = result.position.y;
    return status;
}

Status Query::find_path(Vec3 start, Vec3 goal, Path& path, const PathOptions& options) noexcept {
    path.data().reset(context_.graph->allocator);
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    state_->planner.reset_step_count();
    state_->request.is_paused = false;
    if (!is_finite(goal) || !(options.height_tolerance >= 0)) return Status::invalid_argument;
    NavLocation from;
    const Status status = snap_location(start, detail::make_start_snap_options(options.snap), from);
    if (status != Status::found) return status;
    return state_->find_path_from(context_, start, from, goal, options, {path.data(), options.height_tolerance});
}

Status Query::resume_path(Path& path, std::uint32_t max_steps) noexcept {
    path.data().reset(context_.graph->allocator);
    if (!state_ || !state_->request.is_paused) return Status::invalid_argument;
    state_->request.options.max_steps = max_steps;
    const QueryState::Request request = state_->request;
    if (request.revision != detail::Revision(context_))
        return find_path(request.start, request.goal, path, request.options);
    const detail::PathOutput output{path.data(), request.options.height_tolerance};
    return state_->finish_request(context_, state_->planner.resume_path(QueryView(context_), output, max_steps),
                                  output);
}

std::uint32_t Query::steps_taken() const noexcept { return state_ ? state_->planner.get_step_count() : 0; }

}  // namespace navgraph
