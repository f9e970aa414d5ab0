#include "pathfinding/hill_detour.hpp"

namespace navgraph::detail {
namespace {

// The lattice has stations along the segment, and lanes across it at half their spacing. A step changes lane by up to
// 2, so it leaves the segment's direction by at most 45 degrees.
constexpr int max_lane_change = 2;
constexpr int max_lane = 8;
constexpr int lane_count = 2 * max_lane + 1;
// In metres.
constexpr float min_station_spacing = 1, max_station_spacing = 4;

}  // namespace

bool HillDetourFinder::find_detour(const SearchView& view, SurfaceProfile& profile) noexcept {
    corners_.clear();
    points_.clear();
    const float segment_length = profile.get_length();
    const int station_count =
        std::max(2, profile.count_intervals(std::clamp(segment_length / 24, min_station_spacing, max_station_spacing)));
    if (!points_.resize(static_cast<std::size_t>(station_count + 1) * lane_count)) return false;
    const auto get_index = [](int station, int lane) {
        return static_cast<std::uint32_t>(station * lane_count + max_lane + lane);
    };
    const Vec2 offset = plan(profile.get_location(1).position - profile.get_location(0).position);
    const Vec2 lane_offset = Vec2{-offset.z, offset.x} * (0.5F / static_cast<float>(station_count));
    // The ends may be vertices, from which rounding decides where a ray goes.
    const float end_margin = compute_epsilon(plan(profile.get_location(0).position)) / (2 * segment_length);
    const auto may_cross = [&](std::uint32_t polygon, std::uint32_t edge) {
        const std::uint32_t neighbour = view.mesh->edges[edge].neighbour;
        return view.get_polygon_cost(neighbour) == view.get_polygon_cost(polygon) &&
               view.get_attributes(neighbour).stairs == view.get_attributes(polygon).stairs;
    };
    const auto is_visible = [&](const NavLocation& from, const NavLocation& to) {
        return raycast_mesh(*view.mesh, from.polygon, plan(from.position), plan(to.position), to.polygon, may_cross)
                   .polygon == to.polygon;
    };

    const auto make_point = [&](const NavLocation& location) {
        const std::uint32_t height_grid = view.get_slope(location.polygon).height_grid;
        const Vec2 point = plan(location.position);
        return LatticePoint{location, height_grid == no_index
                                          ? SurfaceSample{view.project_to_surface(location.polygon, point).y}
                                          : view.data->slopes.estimate_sample(height_grid, point)};
    };

    for (int station = 0; station <= station_count; ++station) {
        const float t = static_cast<float>(station) / static_cast<float>(station_count);
        const NavLocation centre =
            view.resolve_location(profile.get_location(std::clamp(t, end_margin, 1 - end_margin)));
        if (centre.polygon == no_index) return true;
        points_[get_index(station, 0)] = make_point(centre);
        const int last_lane = std::min(max_lane, max_lane_change * std::min(station, station_count - station));
        for (const int side : {-1, 1}) {
            NavLocation location = centre;
            for (int lane = 1; lane <= last_lane; ++lane) {
                const Vec2 point = plan(centre.position) + lane_offset * static_cast<float>(side * lane);
                const RaycastResult end =
                    raycast_mesh(*view.mesh, location.polygon, plan(location.position), point, no_index, may_cross);
                if (end.edge != no_index) break;
                location = {at_height(point, 0), end.polygon};
                points_[get_index(station, side * lane)] = make_point(location);
            }
        }

        if (station == 0) points_[get_index(0, 0)].length = 0;
        for (int lane = -last_lane; station > 0 && lane <= last_lane; ++lane) {
            LatticePoint& point = points_[get_index(station, lane)];
            const int last_previous = std::min(max_lane, lane + max_lane_change);
            for (int previous_lane = std::max(-max_lane, lane - max_lane_change);
                 point.location.polygon != no_index && previous_lane <= last_previous; ++previous_lane) {
                const LatticePoint& previous = points_[get_index(station - 1, previous_lane)];
                const float length = previous.length + point.sample.estimate_step_length(
                                                           plan(point.location.position - previous.location.position),
                                                           previous.sample.height);
                if (length >= point.length || !is_visible(previous.location, point.location)) continue;
                point.length = length;
                point.previous = get_index(station - 1, previous_lane);
            }
        }
    }

    // A point is a corner unless the steps before and after it change lane equally.
    std::uint32_t index = get_index(station_count, 0);
    if (points_[index].length == infinity) return true;
    for (std::uint32_t later_step = 0; index != no_index; index = points_[index].previous) {
        const std::uint32_t previous = points_[index].previous;
        const std::uint32_t step = previous == no_index ? 0 : index - previous;
        const bool is_passed =
            std::exchange(later_step, step) == step && is_visible(points_[previous].location, corners_.back());
        const auto [position, polygon] = points_[index].location;
        if (!is_passed && !corners_.push({view.project_to_surface(polygon, plan(position)), polygon})) return false;
    }
    if (corners_.size() == 2) corners_.clear();
    std::reverse(corners_.begin(), corners_.end());
    return true;
}

}  // namespace navgraph::detail
