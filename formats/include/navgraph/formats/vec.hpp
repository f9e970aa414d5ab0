#pragma once

#include <cmath>

namespace navgraph {

/// A position or a direction: metres, Y up, right-handed.
struct Vec3 {
    float x = 0, y = 0, z = 0;
    friend constexpr bool operator==(Vec3, Vec3) = default;
};

/// A position or a direction in the XZ plane.
struct Vec2 {
    float x = 0, z = 0;
    friend constexpr bool operator==(Vec2, Vec2) = default;
};

struct Bounds {
    Vec3 min, max;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec3 a, Vec3 b) { return length(a - b); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
constexpr Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.z * s}; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.z * b.z; }
/// Positive when `b` is to the left of `a`, drawn with x to the right and z up.
constexpr float cross(Vec2 a, Vec2 b) { return a.x * b.z - a.z * b.x; }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec2 a, Vec2 b) { return length(a - b); }

constexpr Vec2 plan(Vec3 a) { return {a.x, a.z}; }
constexpr Vec3 at_height(Vec2 a, float y) { return {a.x, y, a.z}; }

/// Returns `bounds` expanded to contain `point`.
constexpr Bounds including(Bounds bounds, Vec3 point) {
    const auto select_min = [](float a, float b) { return b < a ? b : a; };
    const auto select_max = [](float a, float b) { return b > a ? b : a; };
    return {{select_min(bounds.min.x, point.x), select_min(bounds.min.y, point.y), select_min(bounds.min.z, point.z)},
            {select_max(bounds.max.x, point.x), select_max(bounds.max.y, point.y), select_max(bounds.max.z, point.z)}};
}

/// Bounds that contain no point: the initial value for `including`.
inline constexpr Bounds empty_bounds{{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

}  // namespace navgraph
