#pragma once

#include "builder/rasterize/spans.hpp"

namespace navgraph::baker {

/// In metres. Faces closer in height than this coincide, and only one of them is floor.
inline constexpr float coincident_tolerance = 0.0015F;

/// Removes the parts of spans that lack headroom.
class ClearanceFilter {
public:
    ClearanceFilter(CsrVector<Span> spans, const ClassifiedFaces& faces, const BakeConfig& config)
        : spans_(std::move(spans)), faces_(faces), config_(config) {}

    /// Applies the spans as ceilings to each other and divides their overlaps. They must be floors, sorted by x.
    void resolve_floor_overlaps();

    /// Removes the parts that lie too close under Faces::ceilings or `extra_ceilings`.
    void subtract_ceilings(std::span<const Face> extra_ceilings);

    /// Returns the remaining spans, sorted by x in each scanline.
    [[nodiscard]] CsrVector<Span> take_spans();

    /// Removes `x` from the span at `index`.
    void subtract_interval(std::uint32_t index, Interval x) {
        Span& span = spans_.items[index];
        if (x.empty() || !x.intersects(span.x)) return;
        if (x.low <= span.x.low) {
            span.x.low = x.high;
            span.ceiling_at_left = true;
        } else if (x.high >= span.x.high) {
            span.x.high = x.low;
            span.ceiling_at_right = true;
        } else {
            holes_.push_back({index, x});
        }
    }

private:
    struct Hole {
        std::uint32_t span;
        Interval x;
    };

    /// Trimmed at their ends. Intervals removed from their interiors are in `holes_`.
    CsrVector<Span> spans_;
    std::vector<Hole> holes_;
    const ClassifiedFaces& faces_;
    const BakeConfig& config_;
};

}  // namespace navgraph::baker
