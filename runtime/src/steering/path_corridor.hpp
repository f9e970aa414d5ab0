#pragma once

#include "pathfinding/path_planner.hpp"

namespace navgraph::detail {

/// A unit's route, as waypoints and the baked polygons under them, and its progress along it. The position follows from
/// the progress, so it does not drift with rounding, and its height comes from its own polygon without a search.
class PathCorridor {
public:
    explicit PathCorridor(const Allocator& allocator) noexcept : route_(allocator) {}

    /// Call `restart` after writing to the route.
    [[nodiscard]] Route& get_route() noexcept { return route_; }
    /// Puts the unit at the route's first waypoint.
    void restart() noexcept;
    void clear() noexcept;

    [[nodiscard]] bool has_route() const noexcept { return next_waypoint_ > 0; }
    [[nodiscard]] std::span<const Waypoint> get_ahead() const noexcept {
        return std::span(route_.path.waypoints).subspan(next_waypoint_);
    }
    /// Returns the waypoint that starts the current segment. There must be a route.
    [[nodiscard]] const Waypoint& get_segment_start() const noexcept {
        return route_.path.waypoints[next_waypoint_ - 1];
    }

    /// Walks up to `distance` metres over the surface, at most to the next waypoint, and subtracts what it walked.
    /// Returns the new location, in a baked polygon.
    NavLocation advance_on_surface(const NavSurface& surface, float& distance) noexcept;
    /// Like `advance_on_surface`, in a straight line to the end of the current off-mesh link.
    Vec3 advance_on_link(float& distance) noexcept;
    /// Makes the current off-mesh link continue from `position`.
    void move_link_start(Vec3 position) noexcept;

    /// Returns whether `box` intersects the surface under the rest of the route, or an end of one of its links.
    [[nodiscard]] bool intersects_ahead(const NavSurface& surface, const Bounds& box) const noexcept;

    /// Reconnects the route to a unit that was pushed from `previous` to `location`, with a short local search. Returns
    /// `unreachable` if the route is no longer a good one, and then leaves it unchanged. `scratch` is overwritten.
    [[nodiscard]] Status repair_route(const SearchView& view, Vec3 previous, const NavLocation& location,
                                      PathPlanner& planner, Route& scratch) noexcept;

private:
    void pass_waypoint() noexcept {
        ++next_waypoint_;
        progress_ = 0;
    }

    Route route_;
    /// 0 if there is no route.
    std::size_t next_waypoint_ = 0;
    /// The metres passed of the current segment: in plan view on the surface, and in 3D on a link.
    double progress_ = 0;
    /// Contains the whole route in plan view.
    Rectangle bounds_;
};

}  // namespace navgraph::detail
