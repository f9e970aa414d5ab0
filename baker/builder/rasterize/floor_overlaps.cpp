#include "builder/rasterize/clearance_filter.hpp"

namespace navgraph::baker {
namespace {

// In metres. Floors closer in height than this merge. Dilated slopes overshoot each other, so their tolerance is
// larger.
constexpr float flat_merge_tolerance = 0.012F;
constexpr float slope_merge_tolerance = 0.04F;
constexpr float near_height_tolerance = 0.1F;

class FloorOverlapResolver {
public:
    FloorOverlapResolver(ClearanceFilter& clearance_filter, std::span<Span> spans, const ClassifiedFaces& faces,
                         const BakeConfig& config)
        : clearance_filter_(clearance_filter), spans_(spans), faces_(faces), config_(config) {}

    void resolve_scanline(std::uint32_t first, std::uint32_t end) {
        if (bounds_.size() <= end - first) bounds_.resize(end - first + 1);
        const std::span<SpanBounds> span_bounds = std::span(bounds_).first(end - first);
        float total_length = 0;
        Interval x;
        for (std::uint32_t i = first; i < end; ++i) {
            const Interval y = spans_[i].y.compute_image(spans_[i].x);
            SpanBounds& bounds = span_bounds[i - first];
            bounds.x = spans_[i].x;
            bounds.y = {y.low - slope_merge_tolerance, y.high + faces_.max_headroom};
            bounds.span = i;
            total_length += bounds.x.length();
            x.include(bounds.x);
        }
        const auto layer_count = static_cast<std::size_t>(total_length / std::max(x.length(), 1.0F));
        if (layer_count < 8) {
            resolve_all_pairs(span_bounds, [](const SpanBounds&, const SpanBounds&) { return true; });
        } else {
            resolve_by_height_bins(span_bounds, layer_count);
        }
    }

private:
    /// A span's original bounds, including the headroom above it.
    struct SpanBounds {
        Interval x, y;
        std::uint32_t span = 0;
        int bin = 0;
    };

    template <class IsNewPair>
    void resolve_all_pairs(std::span<const SpanBounds> span_bounds, IsNewPair is_new_pair) {
        for (auto first = span_bounds.begin(); first != span_bounds.end(); ++first)
            for (auto second = first + 1; second != span_bounds.end() && second->x.low < first->x.high; ++second)
                if (first->y.compute_gap(second->y) <= 0 && is_new_pair(*first, *second))
                    resolve_pair(first->span, second->span, {second->x.low, std::min(first->x.high, second->x.high)});
    }

    // Binning avoids comparing every storey's spans with every other's in a tower.
    void resolve_by_height_bins(std::span<const SpanBounds> span_bounds, std::size_t layer_count) {
        Interval heights;
        for (const SpanBounds& bounds : span_bounds) heights.include(bounds.y);
        const HeightBins bins(heights, config_.min_headroom, layer_count);
        binned_.clear();
        for (const SpanBounds& bounds : span_bounds)
            for (int bin = bins.get_bin(bounds.y.low), last = bins.get_bin(bounds.y.high); bin <= last; ++bin)
                binned_.push_back({bounds.x, bounds.y, bounds.span, bin});
        const auto by_bin =
            CsrVector<SpanBounds>::group_by(binned_, bins.size(), [](const SpanBounds& bounds) { return bounds.bin; });
        for (std::size_t bin = 0; bin < by_bin.size(); ++bin)
            resolve_all_pairs(by_bin[bin], [&](const SpanBounds& a, const SpanBounds& b) {
                return bins.get_bin(std::max(a.y.low, b.y.low)) == a.bin;
            });
    }

    /// Spans `i` and `j` originally overlapped in `overlap`, and `i` starts first.
    void resolve_pair(std::uint32_t i, std::uint32_t j, Interval overlap) {
        Span& first = spans_[i];
        Span& second = spans_[j];
        const Interval rise = (second.y - first.y).compute_image(overlap);
        const float tolerance = first.flat && second.flat ? flat_merge_tolerance : slope_merge_tolerance;
        if (first.area == second.area && std::max(-rise.low, rise.high) <= tolerance)
            return split_overlap(first.x, second.x);
        const bool is_near = Interval{-near_height_tolerance, near_height_tolerance}.intersects(rise);
        if (rise.high >= -coincident_tolerance) subtract_upper_span(i, j, overlap, is_near);
        if (rise.low <= coincident_tolerance) subtract_upper_span(j, i, overlap, is_near);
    }

    // A floor at nearly the same height is subtracted only where it has not been removed itself. Otherwise three floors
    // could remove each other cyclically and leave a hole.
    void subtract_upper_span(std::uint32_t lower_index, std::uint32_t upper_index, Interval overlap, bool is_near) {
        const Span& lower = spans_[lower_index];
        const Span& upper = spans_[upper_index];
        if (lower.x.length() <= 0) return;
        const LinearFunction gap = upper.y - lower.y;
        const bool wins_ties = faces_.faces[upper.face].get_priority() > faces_.faces[lower.face].get_priority();
        Interval heights{wins_ties ? -coincident_tolerance : coincident_tolerance, faces_.faces[lower.face].headroom};
        if (is_near) {
            if (const Interval remaining = overlap & upper.x; remaining.length() > 0)
                clearance_filter_.subtract_interval(lower_index, gap.compute_preimage(remaining, heights));
            heights.low = near_height_tolerance;
        }
        clearance_filter_.subtract_interval(lower_index, gap.compute_preimage(overlap, heights));
    }

    /// Divides the overlap between two faces of one floor.
    static void split_overlap(Interval& a, Interval& b) {
        const Interval overlap = a & b;
        if (overlap.length() <= 0) return;
        if (a.contains(b)) {
            b.low = b.high;
        } else if (b.contains(a)) {
            a.low = a.high;
        } else {
            Interval& left = a.low < b.low ? a : b;
            (&left == &a ? b : a).low = left.high = overlap.get_midpoint();
        }
    }

    ClearanceFilter& clearance_filter_;
    std::span<Span> spans_;
    const ClassifiedFaces& faces_;
    const BakeConfig& config_;
    std::vector<SpanBounds> bounds_, binned_;
};

}  // namespace

void ClearanceFilter::resolve_floor_overlaps() {
    FloorOverlapResolver resolver(*this, spans_.items, faces_, config_);
    for (std::size_t scanline = 0; scanline < spans_.size(); ++scanline)
        resolver.resolve_scanline(spans_.starts[scanline], spans_.starts[scanline + 1]);
}

}  // namespace navgraph::baker
