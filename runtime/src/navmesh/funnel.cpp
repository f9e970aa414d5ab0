#include "navmesh/funnel.hpp"

namespace navgraph::detail {
namespace {

// In metres. Rounding puts collinear points on either side of a line, so points within this distance count as
// collinear.
constexpr float collinear_tolerance = 5e-4F;

/// Returns whether the cross product `side` puts a point further than `collinear_tolerance` from `ray`, on the positive
/// side.
bool is_strictly_outside(Vec2 ray, float side) {
    return side > 0 && side > collinear_tolerance * (std::abs(ray.x) + std::abs(ray.z));
}

bool is_on_portal(const Portal& portal, Vec2 point) {
    constexpr float squared_tolerance = 4 * collinear_tolerance * collinear_tolerance;
    const Vec2 direction = portal.right - portal.left;
    // The point is nearly always far from the portal's line, so this first test is well predicted.
    const float side = cross(direction, point - portal.left);
    return side * side <= squared_tolerance * dot(direction, direction) &&
           squared_distance(find_nearest_on_segment(point, portal.left, portal.right), point) <= squared_tolerance;
}

bool is_bitwise_equal(Vec2 a, Vec2 b) { return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b); }

/// Narrows the funnel from portal `first` onwards. Returns the corner at which its sides cross, or `to`.
Corner find_next_corner(const Portal* portals, std::uint32_t first, std::uint32_t end, Vec2 apex, Vec2 to) {
    Vec2 left = portals[first].left - apex;
    Vec2 right = portals[first].right - apex;
    std::uint32_t left_portal = first;
    std::uint32_t right_portal = first;
    const auto make_left_corner = [&] { return Corner{portals[left_portal].left, left_portal, Corner::End::left}; };
    const auto make_right_corner = [&] {
        return Corner{portals[right_portal].right, right_portal, Corner::End::right};
    };
    for (std::uint32_t i = first + 1; i < end; ++i) {
        if (const Vec2 next = portals[i].right - apex; cross(right, next) >= 0) {
            if (is_strictly_outside(left, cross(left, next))) return make_left_corner();
            right = next;
            right_portal = i;
        }
        if (const Vec2 next = portals[i].left - apex; cross(left, next) <= 0) {
            if (is_strictly_outside(right, cross(next, right))) return make_right_corner();
            left = next;
            left_portal = i;
        }
    }
    const Vec2 to_goal = to - apex;
    if (cross(right, to_goal) >= 0)
        return is_strictly_outside(left, cross(left, to_goal)) ? make_left_corner() : Corner{to, end};
    return cross(left, to_goal) <= 0 && is_strictly_outside(right, cross(to_goal, right)) ? make_right_corner()
                                                                                          : Corner{to, end};
}

}  // namespace

bool run_funnel(std::span<const Portal> portals, std::uint32_t first, std::uint32_t end, Vec2 from, Vec2 to,
                Array<Corner>& corners) noexcept {
    // The funnel is degenerate while its apex lies on the portal.
    while (first < end && is_on_portal(portals[first], from)) ++first;
    for (Vec2 apex = from; first < end;) {
        const Corner corner = find_next_corner(portals.data(), first, end, apex, to);
        if (corner.portal == end) break;
        if (!corners.push(corner)) return false;
        apex = corner.point;
        first = corner.portal + 1;
        while (first < end &&
               (is_bitwise_equal(portals[first].left, apex) || is_bitwise_equal(portals[first].right, apex)))
            ++first;
    }
    return corners.push({to, end});
}

}  // namespace navgraph::detail
