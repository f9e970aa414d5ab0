#include "builder/common/plan_geometry.hpp"

#include <algorithm>
#include <utility>

namespace navgraph::baker {

bool is_separated(std::span<const Vec2> points, std::span<const Vec2> outline, float margin) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const OutlineSegment edge = get_outline_segment(outline, i);
        const float scaled_margin = margin * edge.get_length();
        if (std::ranges::all_of(
                points, [&](Vec2 point) { return cross(edge.to - edge.from, point - edge.from) > scaled_margin; }))
            return true;
    }
    return false;
}

// Andrew's monotone chain.
std::vector<Vec2> compute_convex_hull(std::vector<Vec2> points) {
    std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.z); });
    std::vector<Vec2> hull;
    if (points.empty()) return hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const Vec2 point : points) {
            while (hull.size() >= start + 2 && cross(hull.back() - hull.end()[-2], point - hull.back()) >= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    for (std::size_t i = hull.size(); i-- > 0 && hull.size() > 3;) {
        const Vec2 previous = hull[(i + hull.size() - 1) % hull.size()], next = hull[(i + 1) % hull.size()];
        if (cross(next - previous, hull[i] - previous) < 0.005F * distance(previous, next))
            hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return hull;
}

std::vector<Vec2> compute_convex_hull(std::span<const Triangle> triangles) {
    std::vector<Vec2> points;
    for (const Triangle& triangle : triangles)
        points.insert(points.end(), {plan(triangle.a), plan(triangle.b), plan(triangle.c)});
    return compute_convex_hull(std::move(points));
}

}  // namespace navgraph::baker
