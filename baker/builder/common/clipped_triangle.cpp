#include "builder/common/clipped_triangle.hpp"

#include <utility>

#include <navgraph/assert.hpp>

namespace navgraph::baker {

ClippedTriangle& ClippedTriangle::clip(float Vec3::* axis, Interval range) {
    clip_half_space(axis, range.low, 1);
    clip_half_space(axis, range.high, -1);
    return *this;
}

void ClippedTriangle::clip_half_space(float Vec3::* axis, float limit, float sign) {
    const auto input = vertices_;
    const std::size_t count = std::exchange(count_, 0);
    for (std::size_t i = 0, previous = count - 1; i < count && count_ + 2 <= vertices_.size(); previous = i++) {
        const float from = (input[previous].*axis - limit) * sign;
        const float to = (input[i].*axis - limit) * sign;
        // Interpolate from the inside vertex, so that both triangles of an edge get the same point.
        if (from >= 0 && to < 0)
            vertices_[count_++] = input[previous] + (input[i] - input[previous]) * (from / (from - to));
        if (from < 0 && to >= 0) vertices_[count_++] = input[i] + (input[previous] - input[i]) * (to / (to - from));
        if (to >= 0) vertices_[count_++] = input[i];
    }
}

Vec2 ClippedTriangle::find_nearest_point(Vec2 point) const {
    NAVGRAPH_ASSERT(count_ > 0);
    Vec2 best = plan(vertices_[0]);
    for (std::size_t i = 0, previous = count_ - 1; i < count_; previous = i++) {
        const Vec2 candidate = detail::find_nearest_on_segment(point, plan(vertices_[previous]), plan(vertices_[i]));
        if (detail::squared_distance(candidate, point) < detail::squared_distance(best, point)) best = candidate;
    }
    return best;
}

float ClippedTriangle::compute_distance(Vec2 a, Vec2 b) const {
    if (count_ == 0) return infinity;
    float min_distance = std::min(distance(a, find_nearest_point(a)), distance(b, find_nearest_point(b)));
    bool inside = false;
    for (std::size_t i = 0, previous = count_ - 1; i < count_; previous = i++) {
        const Vec2 from = plan(vertices_[previous]);
        const Vec2 to = plan(vertices_[i]);
        if (segments_intersect(a, b, from, to)) return 0;
        min_distance = std::min(min_distance, distance(to, detail::find_nearest_on_segment(to, a, b)));
        if ((from.z > a.z) != (to.z > a.z) && (cross(to - from, a - from) > 0) == (to.z > from.z)) inside = !inside;
    }
    return inside ? 0 : min_distance;
}

}  // namespace navgraph::baker
