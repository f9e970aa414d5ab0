#pragma once

#include "builder/rasterize/scanlines.hpp"

namespace navgraph::baker {

/// The floor between two intervals of adjacent scanlines.
struct ScanlineTrapezoid {
    std::uint32_t lower = 0, upper = 0;
    /// The x range in which the agent can step straight across.
    Interval x;
    /// The bases. Both equal `x`, except where a side is slanted to connect the intervals' ends.
    Interval bottom = x, top = x;
    /// Whether that side runs from an end of the lower interval to the same end of the upper one.
    bool left_connects_ends = false, right_connects_ends = false;
};

/// Slants each side that moves at most `max_shift` along x, or that is collinear with the previous or next side. Any
/// other side may hide a corner between the scanlines, and stays conservative.
void fit_trapezoid_sides(std::span<ScanlineTrapezoid> trapezoids, std::span<const Interval> intervals, float max_shift);

}  // namespace navgraph::baker
