#pragma once

#include <array>
#include <span>

#include <navgraph/baker/scene.hpp>

#include "builder/common/interval.hpp"

namespace navgraph::baker {

/// A triangle clipped by up to six axis-aligned planes (Sutherland-Hodgman).
class ClippedTriangle {
public:
    explicit ClippedTriangle(const Triangle& triangle) : vertices_{triangle.a, triangle.b, triangle.c} {}

    ClippedTriangle& clip(float Vec3::* axis, Interval range);
    [[nodiscard]] std::span<const Vec3> get_vertices() const { return {vertices_.data(), count_}; }

    /// Returns the plan-view distance to the segment from `a` to `b`, or infinity if the polygon is empty.
    [[nodiscard]] float compute_distance(Vec2 a, Vec2 b) const;
    /// Returns the boundary point nearest to `point` in plan view. The polygon must not be empty.
    [[nodiscard]] Vec2 find_nearest_point(Vec2 point) const;

private:
    void clip_half_space(float Vec3::* axis, float limit, float sign);

    std::array<Vec3, 12> vertices_;
    std::size_t count_ = 3;
};

/// Returns whether segments `ab` and `cd` intersect. Collinear overlap does not count.
[[nodiscard]] inline bool segments_intersect(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    return (cross(b - a, c - a) > 0) != (cross(b - a, d - a) > 0) &&
           (cross(d - c, a - c) > 0) != (cross(d - c, b - c) > 0);
}

}  // namespace navgraph::baker
