#include "steering/given_path.hpp"

namespace navgraph::detail {
namespace {

/// Returns the end at which the off-mesh link of `waypoint` is entered on the path to `next`, or `no_index` if the link
/// is closed or belongs to another graph.
std::uint32_t find_given_link_end(const NavMeshView& view, const Waypoint& waypoint, Vec3 next) {
    const std::span<const OffMeshLink> links = view.surface->world.links;
    if (waypoint.connection >= links.size() || links[waypoint.connection].kind != waypoint.kind) return no_index;
    const OffMeshLink& link = links[waypoint.connection];
    const bool is_reversed = distance(waypoint.position, link.to) + distance(link.from, next) <
                             distance(waypoint.position, link.from) + distance(link.to, next);
    const std::uint32_t link_end = 2 * waypoint.connection + static_cast<std::uint32_t>(is_reversed && link.two_way);
    return view.get_link_cost(link_end) < infinity ? link_end : no_index;
}

}  // namespace

bool GivenPath::assign(std::span<const Waypoint> waypoints) noexcept {
    // The unit is already at the start.
    if (waypoints.size() > 1 && !is_off_mesh(waypoints[0].kind)) waypoints = waypoints.subspan(1);
    if (!stops_.reserve(waypoints.size())) return false;
    stops_.clear();
    return std::ranges::all_of(waypoints, [&](const Waypoint& waypoint) { return stops_.push({waypoint}); });
}

void GivenPath::drop_passed(std::size_t ahead_count) noexcept {
    if (stops_.empty()) return;
    Stop* const first = std::find_if(stops_.begin(), stops_.end() - 1,
                                     [&](const Stop& stop) { return stop.later_count < ahead_count; });
    const auto count = static_cast<std::size_t>(stops_.end() - first);
    if (first != stops_.begin()) std::copy(first, stops_.end(), stops_.begin());
    stops_.resize_uninitialized(count);
}

Status GivenPath::plan_route(const QueryContext& context, QueryState& state, NavLocation from,
                             const PathOptions& options, Route& route, std::uint32_t& step_count) noexcept {
    const QueryView view(context);
    SearchView leg_view = view;
    leg_view.link_costs = nullptr;
    Route& leg = state.scratch_route;
    // Returns `unreachable` for a waypoint that must be bypassed.
    const auto append_leg = [&](const NavLocation& to) {
        if (to.polygon == no_index) return Status::unreachable;
        for (;; leg_view.link_costs = view.link_costs) {
            if (state.flood_fill.is_cached(context, from.polygon) && !state.flood_fill.contains(to.polygon))
                return Status::unreachable;
            const Status status = state.planner.plan_path(leg_view, from, to, leg.get_output());
            step_count += state.planner.get_step_count();
            if (status == Status::found) break;
            if (status != Status::unreachable || !state.flood_fill.compute_from(context, from.polygon))
                return Status::out_of_memory;
            if (leg_view.link_costs != nullptr) return Status::unreachable;
        }
        from = to;
        return route.append_route(leg) ? Status::found : Status::out_of_memory;
    };

    route.get_output().clear();
    for (std::size_t index = 0; index + 1 < stops_.size(); ++index) {
        const Waypoint& waypoint = stops_[index].waypoint;
        const std::uint32_t link_end = is_off_mesh(waypoint.kind)
                                           ? find_given_link_end(view, waypoint, stops_[index + 1].waypoint.position)
                                           : no_index;
        NavLocation to;
        Status status = state.locator.snap_point(view, waypoint.position, {.sideways = 0.05F}, to);
        if (status == Status::found) status = append_leg(to);
        if (status == Status::out_of_memory) return status;
        if (link_end != no_index) {
            status = Status::unreachable;
            const NavLocation exit = view.resolve_location(view.surface->get_link_end_location(link_end ^ 1));
            if (exit.polygon != no_index)
                status = append_leg(view.resolve_location(view.surface->get_link_end_location(link_end)));
            if (status == Status::found) {
                route.path.waypoints.back().kind = waypoint.kind;
                route.path.waypoints.back().connection = waypoint.connection;
                if (!route.get_output().append_waypoint({exit.position})) return Status::out_of_memory;
                from = exit;
            }
        }
        if (status == Status::out_of_memory) return status;
        stops_[index].later_count = route.path.waypoints.size();
    }

    const Status status =
        state.find_path_from(context, from.position, from, stops_.back().waypoint.position, options, leg.get_output());
    step_count += state.planner.get_step_count();
    if (status > Status::partial) return status;
    if (!route.append_route(leg)) return Status::out_of_memory;
    for (Stop& stop : std::span(stops_).first(stops_.size() - 1))
        stop.later_count = route.path.waypoints.size() - stop.later_count;
    return status;
}

}  // namespace navgraph::detail
