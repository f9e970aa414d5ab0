#include "pathfinding/path_smoother.hpp"

namespace navgraph::detail {
namespace {

/// Finds, by bisection, the point on `portal` that minimizes the cost from `a` to `b`, given the cost per metre on each
/// side.
Vec2 find_cheapest_crossing(const Portal& portal, Vec2 a, float cost_a, Vec2 b, float cost_b) {
    const Vec2 direction = portal.right - portal.left;
    const auto compute_distance_derivative = [&](Vec2 point, Vec2 end) {
        const float separation = distance(point, end);
        return separation > 0 ? dot(point - end, direction) / separation : 0;
    };
    float low = 0;
    float high = 1;
    for (int iteration = 0; iteration < 14; ++iteration) {
        const float t = (low + high) / 2;
        const Vec2 point = portal.left + direction * t;
        (cost_a * compute_distance_derivative(point, a) + cost_b * compute_distance_derivative(point, b) > 0 ? high
                                                                                                             : low) = t;
    }
    if (low == 0) return portal.left;
    return high == 1 ? portal.right : portal.left + direction * low;
}

}  // namespace

// The cheapest path refracts at cost boundaries (Snell's law), which the search crosses only at discrete points. Each
// iteration moves every crossing to its local optimum, so the cost never increases.
bool PathSmoother::refine_cost_boundaries(const SearchView& view) noexcept {
    anchors_.clear();
    for (std::uint32_t portal = 0; portal < leg_.size(); ++portal)
        if (view.get_polygon_cost(leg_[portal].polygon) != view.get_polygon_cost(get_polygon_before(portal + 1)) &&
            !anchors_.push({leg_[portal].crossing, portal}))
            return false;
    if (!anchors_.push({plan(to_.position), static_cast<std::uint32_t>(leg_.size())})) return false;

    constexpr int max_iteration_count = 12;
    constexpr float convergence_tolerance = 0.01F;
    float max_displacement = anchors_.size() > 1 ? infinity : 0;
    for (int iteration = 0;; ++iteration) {
        corners_.clear();
        Corner previous_anchor{plan(from_.position), no_index};
        for (const Corner& anchor : anchors_) {
            if (!run_funnel(portals_, previous_anchor.portal + 1, anchor.portal, previous_anchor.point, anchor.point,
                            corners_))
                return false;
            previous_anchor = anchor;
        }
        if (iteration == max_iteration_count || max_displacement < convergence_tolerance) return true;
        max_displacement = 0;
        Corner* anchor = anchors_.begin();
        for (std::size_t i = 0; i + 1 < corners_.size(); ++i) {
            const std::uint32_t portal = corners_[i].portal;
            if (portal != anchor->portal) continue;
            const Vec2 previous_point = i > 0 ? corners_[i - 1].point : plan(from_.position);
            const Vec2 best =
                find_cheapest_crossing(portals_[portal], previous_point, view.get_polygon_cost(leg_[portal].polygon),
                                       corners_[i + 1].point, view.get_polygon_cost(get_polygon_before(portal + 1)));
            max_displacement = std::max(max_displacement, distance(best, anchor->point));
            corners_[i].point = anchor++->point = best;
        }
    }
}

}  // namespace navgraph::detail
