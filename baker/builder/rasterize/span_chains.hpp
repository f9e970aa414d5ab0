#pragma once

#include "builder/rasterize/scanline_trapezoid.hpp"
#include "builder/rasterize/spans.hpp"

namespace navgraph::baker {

/// Connected spans of one scanline, which a point could walk from end to end.
struct SpanChain {
    Interval x, y;
    /// Its range in SpanChains::spans. The spans follow each other without gaps.
    std::uint32_t first_span = 0, end_span = 0;
    int scanline = 0;
    /// Its connected component is too small for the agent, like the top of a wall. It has no trapezoids.
    bool below_min_size = false;
};

/// Two spans between which the agent can step.
struct SpanAdjacency {
    std::uint32_t a = 0, b = 0;
    /// The height of the step, less the part that the slopes account for.
    float riser = 0;
};

/// All floor with enough headroom, before erosion by the agent's radius.
struct SpanChains {
    std::vector<Span> spans;
    /// The chains of each scanline, sorted by height.
    CsrVector<SpanChain> scanlines;
    /// Between chains, sorted by `lower` and then by x.
    std::vector<ScanlineTrapezoid> trapezoids;
    std::vector<SpanAdjacency> adjacencies;
    /// Indexes the chains that are not `below_min_size`.
    ScanlineAabbIndex index;

    [[nodiscard]] std::span<const Span> get_spans(const SpanChain& chain) const {
        return {spans.data() + chain.first_span, spans.data() + chain.end_span};
    }

    /// Returns the spans of `chain` that intersect `x`.
    [[nodiscard]] std::span<const Span> get_spans(const SpanChain& chain, Interval x) const {
        const Span* first = spans.data() + chain.first_span;
        const Span* last = spans.data() + chain.end_span - 1;
        if (first == last) return {first, 1};
        if (first->x.high < x.low) {
            // A branchless binary search, because the comparisons are unpredictable.
            for (std::ptrdiff_t count = last - first; count > 1; count -= count / 2)
                first += first[count / 2].x.high < x.low ? count / 2 : 0;
            ++first;
        }
        const Span* end = first + 1;
        while (end <= last && end->x.low <= x.high) ++end;
        return {first, end};
    }

    [[nodiscard]] float get_height(const SpanChain& chain, float x) const {
        return chain.y.length() == 0 ? chain.y.low : get_spans(chain, {x, x})[0].y(x);
    }
};

[[nodiscard]] SpanChains build_span_chains(const CsrVector<Span>& spans, const ClassifiedFaces& faces,
                                           const BakeConfig& config);

}  // namespace navgraph::baker
