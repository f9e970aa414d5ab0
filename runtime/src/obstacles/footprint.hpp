#pragma once

#include <array>
#include <optional>

#include <navgraph/obstacles.hpp>

#include "core/geometry.hpp"

namespace navgraph::detail {

/// In metres. A point within this distance of a footprint's side counts as on it, which prevents sliver fragments.
inline constexpr double clip_tolerance = 0.002;

/// In metres. A blocking footprint is inset by this much, so that a gap that exactly fits the agent stays open.
inline constexpr double surface_inset = 4 * clip_tolerance;

/// The agent positions that an obstacle affects: a convex polygon around the inflated shape, over a range of surface
/// heights.
struct Footprint {
    static constexpr std::uint32_t max_side_count = 32;

    struct Side {
        double x = 0, z = 0, offset = 0;
        /// Positive outside the side.
        [[nodiscard]] double compute_signed_distance(Vec2 point) const { return x * point.x + z * point.z - offset; }
        /// Returns the side that contains the points whose x, or z, is at most `limit`, or at least if `sign` is -1.
        static Side make_axis_aligned(bool is_x, float limit, double sign = 1) {
            return {is_x ? sign : 0, is_x ? 0 : sign, sign * limit};
        }
    };

    /// These return `nullopt` if a value is not finite, a size is negative, or an outline is not convex.
    static std::optional<Footprint> from_shape(const Bounds& box, const Agent& agent) noexcept;
    static std::optional<Footprint> from_shape(const Box& box, const Agent& agent) noexcept;
    static std::optional<Footprint> from_shape(const Cylinder& cylinder, const Agent& agent) noexcept;
    static std::optional<Footprint> from_shape(const Prism& prism, const Agent& agent) noexcept;

    /// Returns a copy with the cost set, and inset if it blocks. Apply it once to the result of `from_shape`.
    [[nodiscard]] Footprint with_cost(float cost_per_metre) const noexcept;

    [[nodiscard]] std::span<const Side> get_sides() const { return std::span(sides).first(side_count); }

    /// The bounds of the affected surface.
    Bounds bounds;
    float cost = infinity;
    std::uint32_t side_count = 0;
    std::array<Side, max_side_count> sides;
};

}  // namespace navgraph::detail
