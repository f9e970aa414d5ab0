#include "steering/path_corridor.hpp"

#include "core/segment_clip.hpp"

namespace navgraph::detail {

void PathCorridor::restart() noexcept {
    next_waypoint_ = route_.path.waypoints.empty() ? 0 : 1;
    progress_ = 0;
    bounds_ = {unbounded_rectangle.high, unbounded_rectangle.low};
    for (const Waypoint& waypoint : route_.path.waypoints)
        bounds_ = bounds_.merge({plan(waypoint.position), plan(waypoint.position)});
}

void PathCorridor::clear() noexcept {
    route_.get_output().clear();
    restart();
}

NavLocation PathCorridor::advance_on_surface(const NavSurface& surface, float& distance) noexcept {
    SurfaceProfile profile(surface, get_segment_start().position, get_ahead()[0].position,
                           route_.spans.get_spans(next_waypoint_));
    const int interval_count = profile.count_intervals();
    const double stride = double{profile.get_length()} / interval_count;
    const auto get_height = [&](int index) {
        return profile.get_location(static_cast<float>(index) / static_cast<float>(interval_count)).position.y;
    };
    // The gradient is that of a whole interval and at most a walkable one, so the unit does not pause at a riser.
    for (int index = stride > 0 ? floor_to_int(progress_ / stride) : interval_count; index < interval_count; ++index) {
        const double gradient = std::min(std::abs(get_height(index + 1) - get_height(index)) / stride,
                                         double{get_max_gradient(surface.world.agent)});
        const double factor = std::sqrt(1 + gradient * gradient);
        const double rest = std::max(0.0, (index + 1) * stride - progress_) * factor;
        if (rest > distance) {
            progress_ += std::exchange(distance, 0.0F) / factor;
            return profile.get_location(static_cast<float>(progress_ / profile.get_length()));
        }
        distance = std::max(0.0F, distance - static_cast<float>(rest));
        progress_ = (index + 1) * stride;
    }
    pass_waypoint();
    return profile.get_location(1);
}

Vec3 PathCorridor::advance_on_link(float& distance) noexcept {
    const Vec3 from = get_segment_start().position, to = get_ahead()[0].position;
    const double link_length = navgraph::distance(from, to);
    if (link_length - progress_ > distance) {
        progress_ += std::exchange(distance, 0.0F);
        return from + (to - from) * static_cast<float>(progress_ / link_length);
    }
    distance = std::max(0.0F, distance - static_cast<float>(link_length - progress_));
    pass_waypoint();
    return to;
}

void PathCorridor::move_link_start(Vec3 position) noexcept {
    route_.path.waypoints[next_waypoint_ - 1].position = position;
    progress_ = 0;
}

bool PathCorridor::intersects_ahead(const NavSurface& surface, const Bounds& box) const noexcept {
    const Rectangle rectangle{plan(box.min), plan(box.max)};
    if (!has_route() || !bounds_.intersects(rectangle)) return false;
    const NavMeshView view(surface);
    const Array<Waypoint>& waypoints = route_.path.waypoints;
    for (std::size_t index = next_waypoint_; index < waypoints.size(); ++index) {
        const Vec3 from = waypoints[index - 1].position, to = waypoints[index].position;
        if (is_off_mesh(waypoints[index - 1].kind) && (intersects({from, from}, box) || intersects({to, to}, box)))
            return true;
        SegmentClip<float> clip = clip_segment(plan(from), plan(to), rectangle);
        if (index == next_waypoint_ && progress_ > 0)
            clip.t_enter = std::max(clip.t_enter, static_cast<float>(progress_ / distance(plan(from), plan(to))));
        if (clip.empty()) continue;
        for (float start = 0; const PolygonSpan& span : route_.spans.get_spans(index)) {
            const HeightRange heights = view.get_height_range(span.polygon);
            if (std::exchange(start, span.end) <= clip.t_exit && span.end >= clip.t_enter && heights.low <= box.max.y &&
                heights.high >= box.min.y)
                return true;
        }
    }
    return false;
}

Status PathCorridor::repair_route(const SearchView& view, Vec3 previous, const NavLocation& location,
                                  PathPlanner& planner, Route& scratch) noexcept {
    // After a longer push, another route may be better.
    constexpr float max_push_distance = 2;
    constexpr std::uint32_t max_step_count = 128;
    const float push_distance = distance(previous, location.position);
    if (get_ahead().empty() || is_off_mesh(get_segment_start().kind) || push_distance > max_push_distance)
        return Status::unreachable;

    // The push may have taken the unit past the nearest waypoints.
    const Array<Waypoint>& waypoints = route_.path.waypoints;
    std::size_t target = next_waypoint_;
    float old_length = distance(previous, waypoints[target].position);
    for (; old_length < 2 * push_distance && target + 1 < waypoints.size() && !is_off_mesh(waypoints[target].kind);
         ++target)
        old_length += distance(waypoints[target].position, waypoints[target + 1].position);
    const NavLocation to =
        view.resolve_location({waypoints[target].position, route_.spans.get_spans(target).back().polygon});
    if (to.polygon == no_index) return Status::unreachable;

    SearchView walking_view = view;
    walking_view.link_costs = nullptr;
    const Status status = planner.plan_path(walking_view, location, to, scratch.get_output(), max_step_count);
    if (status == Status::out_of_memory) return status;
    if (status != Status::found || scratch.path.length > 1.05F * old_length + 2 * push_distance)
        return Status::unreachable;
    if (!scratch.append_route(route_, target)) return Status::out_of_memory;
    clear();
    if (!route_.append_route(scratch)) {
        clear();
        return Status::out_of_memory;
    }
    restart();
    return Status::found;
}

}  // namespace navgraph::detail
