#pragma once

#include <algorithm>

#include "core/geometry.hpp"

namespace navgraph::detail {

/// The part of a segment, as an interval of its parameter t in [0, 1], that is inside a convex region (Cyrus-Beck
/// clipping). The caller clips it against each of the region's sides.
template <class Scalar>
struct SegmentClip {
    Scalar t_enter = 0, t_exit = 1;

    /// The arguments are the signed distances of the segment's ends from the side's line, positive inside.
    void clip_to_half_plane(Scalar from_distance, Scalar to_distance) {
        if (from_distance < 0 && to_distance < 0)
            t_exit = -1;
        else if (from_distance < 0)
            t_enter = std::max(t_enter, from_distance / (from_distance - to_distance));
        else if (to_distance < 0)
            t_exit = std::min(t_exit, from_distance / (from_distance - to_distance));
    }

    /// Clips to the slab in which the coordinate `start + t * delta` is within `half_width` of 0.
    void clip_to_slab(Scalar start, Scalar delta, Scalar half_width) {
        if (delta == 0) delta = static_cast<Scalar>(1e-12);
        const Scalar t_low = (-half_width - start) / delta;
        const Scalar t_high = (half_width - start) / delta;
        t_enter = std::max(t_enter, std::min(t_low, t_high));
        t_exit = std::min(t_exit, std::max(t_low, t_high));
    }

    [[nodiscard]] bool empty() const { return t_enter > t_exit; }
    [[nodiscard]] Scalar get_midpoint() const { return (t_enter + t_exit) / 2; }
};

/// Clips the segment from `from` to `to` against `rectangle`.
inline SegmentClip<float> clip_segment(Vec2 from, Vec2 to, const Rectangle& rectangle) {
    SegmentClip<float> clip;
    clip.clip_to_half_plane(from.x - rectangle.low.x, to.x - rectangle.low.x);
    clip.clip_to_half_plane(rectangle.high.x - from.x, rectangle.high.x - to.x);
    clip.clip_to_half_plane(from.z - rectangle.low.z, to.z - rectangle.low.z);
    clip.clip_to_half_plane(rectangle.high.z - from.z, rectangle.high.z - to.z);
    return clip;
}

}  // namespace navgraph::detail
