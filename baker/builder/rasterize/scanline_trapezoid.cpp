#include "builder/rasterize/scanline_trapezoid.hpp"

namespace navgraph::baker {
namespace {

struct IntervalAdjacency {
    /// The x range covered by the trapezoids above and below the interval.
    Interval above, below;
    /// The x displacement of each end to the scanline above and from the scanline below, where that end continues.
    Interval shift_above{infinity, infinity}, shift_below{infinity, infinity};
};

}  // namespace

void fit_trapezoid_sides(std::span<ScanlineTrapezoid> trapezoids, std::span<const Interval> intervals,
                         float max_shift) {
    std::vector<IntervalAdjacency> adjacencies(intervals.size());
    for (const ScanlineTrapezoid& trapezoid : trapezoids) {
        adjacencies[trapezoid.lower].above.include(trapezoid.x);
        adjacencies[trapezoid.upper].below.include(trapezoid.x);
    }
    const auto for_each_side = [](auto visit) {
        visit(&Interval::low, &ScanlineTrapezoid::left_connects_ends);
        visit(&Interval::high, &ScanlineTrapezoid::right_connects_ends);
    };
    for (ScanlineTrapezoid& trapezoid : trapezoids) {
        const Interval lower = intervals[trapezoid.lower];
        const Interval upper = intervals[trapezoid.upper];
        IntervalAdjacency& from = adjacencies[trapezoid.lower];
        IntervalAdjacency& to = adjacencies[trapezoid.upper];
        for_each_side([&](auto end, auto connects_ends) {
            const float x = trapezoid.x.*end;
            trapezoid.*connects_ends = x == (lower & upper).*end && x == from.above.*end && x == to.below.*end;
            if (trapezoid.*connects_ends) from.shift_above.*end = to.shift_below.*end = upper.*end - lower.*end;
        });
    }
    for (ScanlineTrapezoid& trapezoid : trapezoids) {
        for_each_side([&](auto end, auto connects_ends) {
            if (!(trapezoid.*connects_ends)) return;
            const float shift = adjacencies[trapezoid.lower].shift_above.*end;
            const float tolerance = 2 + std::abs(shift) / 128;
            trapezoid.*connects_ends = std::abs(shift) <= max_shift ||
                                       std::abs(shift - adjacencies[trapezoid.lower].shift_below.*end) <= tolerance ||
                                       std::abs(shift - adjacencies[trapezoid.upper].shift_above.*end) <= tolerance;
            if (!(trapezoid.*connects_ends)) return;
            trapezoid.bottom.*end = intervals[trapezoid.lower].*end;
            trapezoid.top.*end = intervals[trapezoid.upper].*end;
        });
    }
}

}  // namespace navgraph::baker
