#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <navgraph/formats/vec.hpp>

namespace navgraph::detail {

inline constexpr float infinity = HUGE_VALF;

/// Branchless `condition ? first : second`, for unpredictable conditions. Compilers emit a branch for the ternary
/// operator.
template <class Integer>
Integer select(bool condition, Integer first, Integer second) {
    return second ^ ((first ^ second) & (0 - static_cast<Integer>(condition)));
}

/// Rounds down. Out-of-range values are clamped, so the conversion is always defined.
inline std::int32_t floor_to_int(double value) {
    const double clamped = std::min(std::max(-2e9, value), 2e9);
    const auto truncated = static_cast<std::int32_t>(clamped);
    return truncated - (clamped < truncated ? 1 : 0);
}

inline constexpr std::uint32_t size_rank_count = 256;

/// Returns 0 for the largest sizes, and four more for each halving. The top bits of a float approximate its logarithm.
inline std::uint32_t compute_size_rank(float size) {
    constexpr float max_size = 0x1p40F;
    constexpr float min_size = 0x1p-23F;
    return (std::bit_cast<std::uint32_t>(max_size) -
            std::bit_cast<std::uint32_t>(std::min(std::max(min_size, size), max_size))) >>
           21;
}

inline Vec2 find_nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
    const Vec2 direction = b - a;
    const float projection = dot(point - a, direction);
    const float squared_length = dot(direction, direction);
    if (projection <= 0) return a;
    return projection >= squared_length ? b : a + direction * (projection / squared_length);
}

/// Returns the point on the segment from `a` to `b` that minimizes the path length from `from` to `to`.
inline Vec2 find_shortest_crossing(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
    const Vec2 direction = b - a;
    const float from_distance = std::abs(cross(direction, from - a)),
                to_distance = std::abs(cross(direction, to - a)) + 1e-12F;
    return find_nearest_on_segment(from + (to - from) * (from_distance / (from_distance + to_distance)), a, b);
}

inline float squared_distance(Vec2 a, Vec2 b) { return dot(a - b, a - b); }

/// An axis-aligned rectangle in the XZ plane.
struct Rectangle {
    Vec2 low, high;

    [[nodiscard]] bool contains(Vec2 point) const {
        return point.x >= low.x && point.x <= high.x && point.z >= low.z && point.z <= high.z;
    }
    [[nodiscard]] bool intersects(const Rectangle& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z && other.low.z <= high.z;
    }
    [[nodiscard]] Rectangle inflate(float margin) const {
        return {low - Vec2{margin, margin}, high + Vec2{margin, margin}};
    }
    [[nodiscard]] Rectangle merge(const Rectangle& other) const {
        return {{std::min(low.x, other.low.x), std::min(low.z, other.low.z)},
                {std::max(high.x, other.high.x), std::max(high.z, other.high.z)}};
    }
};

inline constexpr Rectangle unbounded_rectangle{{-infinity, -infinity}, {infinity, infinity}};

/// Returns a distance well above the floating-point error at `point`, but negligible for a game.
inline float compute_epsilon(Vec2 point) { return 0.002F + 1e-7F * (std::abs(point.x) + std::abs(point.z)); }

inline bool intersects(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z && a.min.y <= b.max.y &&
           b.min.y <= a.max.y;
}
inline Bounds inflate(const Bounds& box, float margin) {
    return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}

/// Returns the parameter in [0, 1] at which the line through `from` and `to` intersects the segment from `a` to `b`.
inline float compute_crossing_fraction(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
    const float side_a = cross(to - from, a - from);
    const float side_b = cross(to - from, b - from);
    if (side_a != side_b) return std::clamp(side_a / (side_a - side_b), 0.0F, 1.0F);
    return a == b ? 0 : distance(a, find_nearest_on_segment(from, a, b)) / distance(a, b);
}

/// Finds the height of the highest tested triangle at a point. If none contains the point, it uses the nearest triangle
/// edge.
class HeightProbe {
public:
    /// Triangles higher than `max_height` at `point` are ignored.
    HeightProbe(Vec2 point, float max_height) : point_(point), max_height_(max_height) {}

    /// The vertices must be counter-clockwise, like those of polygons.
    void test_triangle(Vec3 a, Vec3 b, Vec3 c) {
        const Vec2 to_a = plan(a) - point_;
        const Vec2 to_b = plan(b) - point_;
        const Vec2 to_c = plan(c) - point_;
        const float weight_a = cross(to_b, to_c);
        const float weight_b = cross(to_c, to_a);
        const float weight_c = cross(to_a, to_b);
        if (std::min(weight_a, std::min(weight_b, weight_c)) >= 0)
            record_hit(a.y, weight_b * (b.y - a.y) + weight_c * (c.y - a.y), weight_a + weight_b + weight_c);
    }

    void test_edge(Vec3 a, Vec3 b) {
        const Vec2 nearest = find_nearest_on_segment(point_, plan(a), plan(b));
        const float squared_gap = squared_distance(nearest, point_);
        if (squared_gap > squared_gap_ || plan(a) == plan(b)) return;
        const float y = a.y + (b.y - a.y) * distance(plan(a), nearest) / distance(plan(a), plan(b));
        if (y > max_height_ || (squared_gap == squared_gap_ && y <= height_)) return;
        height_ = y;
        squared_gap_ = squared_gap;
    }
    void test_triangle_edges(Vec3 a, Vec3 b, Vec3 c) {
        test_edge(a, b);
        test_edge(b, c);
        test_edge(c, a);
    }

    [[nodiscard]] bool is_covered() const { return squared_gap_ == 0; }
    [[nodiscard]] bool has_height() const { return squared_gap_ < infinity; }
    [[nodiscard]] bool has_height_within(float max_distance) const {
        return squared_gap_ <= max_distance * max_distance;
    }
    [[nodiscard]] float get_height() const { return height_; }

private:
    void record_hit(float base_height, float weighted_rise, float weight_sum) {
        const float y = base_height + weighted_rise / weight_sum;
        if (weight_sum > 0 && y <= max_height_ && (squared_gap_ > 0 || y > height_)) {
            height_ = y;
            squared_gap_ = 0;
        }
    }

    Vec2 point_;
    float max_height_;
    float height_ = 0;
    float squared_gap_ = infinity;
};

}  // namespace navgraph::detail
