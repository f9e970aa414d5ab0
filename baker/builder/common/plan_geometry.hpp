#pragma once

#include <span>
#include <vector>

#include <navgraph/baker/scene.hpp>

// Geometry in plan view (the XZ plane). Outlines have the winding of an upward-facing triangle.
namespace navgraph::baker {

/// An edge of an outline.
struct OutlineSegment {
    Vec2 from, to;

    [[nodiscard]] Vec2 get_midpoint() const { return (from + to) * 0.5F; }
    [[nodiscard]] float get_length() const { return distance(from, to); }
    /// Returns a unit vector.
    [[nodiscard]] Vec2 get_outward_normal() const { return Vec2{from.z - to.z, to.x - from.x} * (1 / get_length()); }
    [[nodiscard]] OutlineSegment offset_outward(float offset) const {
        return {from + get_outward_normal() * offset, to + get_outward_normal() * offset};
    }
};

[[nodiscard]] inline OutlineSegment get_outline_segment(std::span<const Vec2> outline, std::size_t i) {
    return {outline[i], outline[i + 1 == outline.size() ? 0 : i + 1]};
}

/// The length of the result is twice the triangle's area.
[[nodiscard]] inline Vec3 compute_normal(const Triangle& triangle) {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}
[[nodiscard]] inline Vec3 compute_centroid(const Triangle& triangle) {
    return (triangle.a + triangle.b + triangle.c) * (1.0F / 3);
}
[[nodiscard]] inline Bounds expand_bounds(Bounds bounds, const Triangle& triangle) {
    return including(including(including(bounds, triangle.a), triangle.b), triangle.c);
}

[[nodiscard]] inline Bounds compute_bounds(std::span<const Triangle> triangles) {
    Bounds bounds = empty_bounds;
    for (const Triangle& triangle : triangles) bounds = expand_bounds(bounds, triangle);
    return bounds;
}

[[nodiscard]] inline bool overlaps_in_plan(const Bounds& a, const Bounds& b, float margin = 0) {
    return a.min.x <= b.max.x + margin && b.min.x <= a.max.x + margin && a.min.z <= b.max.z + margin &&
           b.min.z <= a.max.z + margin;
}
[[nodiscard]] inline bool contains_in_plan(const Bounds& bounds, Vec2 point, float margin = 0) {
    return overlaps_in_plan(bounds, {at_height(point, 0), at_height(point, 0)}, margin);
}

/// Accepts either winding.
[[nodiscard]] inline bool contains_in_plan(const Triangle& triangle, Vec2 point) {
    const Vec2 a = plan(triangle.a) - point, b = plan(triangle.b) - point, c = plan(triangle.c) - point;
    const float u = cross(a, b), v = cross(b, c), w = cross(c, a);
    return (u <= 0 && v <= 0 && w <= 0) || (u >= 0 && v >= 0 && w >= 0);
}

/// Separating axis test: returns whether all `points` are more than `margin` outside one edge of the convex `outline`.
[[nodiscard]] bool is_separated(std::span<const Vec2> points, std::span<const Vec2> outline, float margin);

/// Omits vertices within 5 mm of the line through their neighbours. Returns fewer than three vertices if the points
/// span no area.
[[nodiscard]] std::vector<Vec2> compute_convex_hull(std::vector<Vec2> points);
[[nodiscard]] std::vector<Vec2> compute_convex_hull(std::span<const Triangle> triangles);

}  // namespace navgraph::baker
