#pragma once

#include <algorithm>

#include "builder/common/float4.hpp"
#include "core/geometry.hpp"

namespace navgraph::baker {

using detail::floor_to_int;
using detail::infinity;

struct Interval {
    float low = infinity, high = -infinity;

    [[nodiscard]] float length() const { return high - low; }
    [[nodiscard]] float get_midpoint() const { return (low + high) / 2; }
    [[nodiscard]] bool empty() const { return low > high; }
    [[nodiscard]] bool intersects(Interval other) const { return low <= other.high && other.low <= high; }
    /// Not positive if the intervals intersect. It is branchless, which is faster in searches.
    [[nodiscard]] float compute_gap(Interval other) const { return std::max(low - other.high, other.low - high); }
    [[nodiscard]] bool contains(Interval other) const { return low <= other.low && other.high <= high; }
    [[nodiscard]] float clamp(float value) const { return std::min(std::max(value, low), high); }
    [[nodiscard]] Interval inflate(float margin) const { return {low - margin, high + margin}; }
    void include(float value) { include({value, value}); }
    void include(Interval other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
    friend Interval operator&(Interval a, Interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }
};

[[nodiscard]] inline Interval compute_range(Float4 values) { return {values.reduce_min(), values.reduce_max()}; }

/// A height, or a difference of heights, as a function of x along a scanline.
struct LinearFunction {
    float intercept = 0, slope = 0;

    float operator()(float x) const { return intercept + slope * x; }
    friend LinearFunction operator-(LinearFunction a, LinearFunction b) {
        return {a.intercept - b.intercept, a.slope - b.slope};
    }
    [[nodiscard]] Interval compute_image(Interval x) const {
        const float first = (*this)(x.low);
        const float last = (*this)(x.high);
        return {std::min(first, last), std::max(first, last)};
    }
    /// Returns the part of `x` where the function's value is within `values`.
    [[nodiscard]] Interval compute_preimage(Interval x, Interval values) const {
        const Interval image = compute_image(x);
        if (values.contains(image)) return x;
        if (!values.intersects(image)) return {};
        const float first = (values.low - intercept) / slope;
        const float last = (values.high - intercept) / slope;
        return x & Interval{std::min(first, last), std::max(first, last)};
    }
};

}  // namespace navgraph::baker
