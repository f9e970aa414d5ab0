#include "builder/rasterize/clearance_filter.hpp"

#include "builder/rasterize/face_rasterizer.hpp"
#include "builder/rasterize/scanline_aabb_index.hpp"

namespace navgraph::baker {
namespace {

// In metres. The underside of a box that stands on a floor, or a floor's own back face, is not a ceiling.
constexpr float min_underside_gap = 0.02F;

/// Returns the minimum height of `upper` above `lower` at which it acts as a ceiling.
float get_min_gap(const Face& upper, const Face& lower) {
    if (upper.kind == FaceKind::ceiling) return upper.faces_up ? coincident_tolerance : min_underside_gap;
    return upper.get_priority() > lower.get_priority() ? -coincident_tolerance : coincident_tolerance;
}

}  // namespace

void ClearanceFilter::subtract_ceilings(std::span<const Face> extra_ceilings) {
    if (extra_ceilings.empty() && faces_.ceilings.empty()) return;
    ScanlineAabbIndex span_index(spans_, faces_.heights, get_span_box);
    FaceRasterizer rasterizer(config_);
    const auto subtract_under_face = [&](const Face& face) {
        const float dilation = rasterizer.get_dilation(face);
        const Interval y =
            face.outline.y.inflate(0.003F + dilation * (std::abs(face.plane.slope_x) + std::abs(face.plane.slope_z)));
        const float gap = face.kind == FaceKind::ceiling && !face.faces_up ? min_underside_gap : -coincident_tolerance;
        const auto spans_below =
            span_index.find(rasterizer.get_scanlines(face),
                            {face.outline.x.inflate(dilation), {y.low - faces_.max_headroom, y.high - gap}});
        if (spans_below.empty()) return;
        rasterizer.rasterize(face);
        for (const auto [index, scanline] : spans_below) {
            const Span& span = spans_.items[index];
            const Interval overlap = rasterizer.get_interval(scanline) & span.x;
            if (overlap.length() <= 0) continue;
            const Face& lower = faces_.faces[span.face];
            const LinearFunction rise =
                face.plane.get_scanline_line(static_cast<float>(config_.get_scanline_z(scanline))) - span.y;
            subtract_interval(index, rise.compute_preimage(overlap, {get_min_gap(face, lower), lower.headroom}));
        }
    };
    std::ranges::for_each(extra_ceilings, subtract_under_face);
    std::ranges::for_each(faces_.ceilings, subtract_under_face);
}

CsrVector<Span> ClearanceFilter::take_spans() {
    // Holes split spans, so the spans are shifted up by one slot for each hole and then compacted in place.
    std::vector<Span>& items = spans_.items;
    if (holes_.size() > 64) {
        holes_ = CsrVector<Hole>::group_by(holes_, items.size(), [](const Hole& hole) { return hole.span; }).items;
    }
    sort_nearly_sorted(std::span(holes_), [](const Hole& hole) { return std::pair(hole.span, hole.x.low); });
    const std::size_t hole_count = holes_.size();
    items.insert(items.begin(), hole_count, Span{});
    holes_.push_back({no_index, {}});

    std::uint32_t count = 0;
    const auto append_span = [&](const Span& span) {
        const bool is_long_enough = span.x.length() >= min_span_length;
        items[count] = span;
        count += is_long_enough ? 1 : 0;
    };
    auto hole = holes_.begin();
    for (std::uint32_t scanline = 0, i = 0; scanline < spans_.size(); ++scanline) {
        for (const std::uint32_t end = spans_.starts[scanline + 1]; i < end; ++i) {
            Span& remainder = items[hole_count + i];
            for (; hole->span == i; ++hole) {
                if (!hole->x.intersects(remainder.x)) continue;
                Span left_part = remainder;
                left_part.x.high = hole->x.low;
                left_part.ceiling_at_right = remainder.ceiling_at_left = true;
                append_span(left_part);
                remainder.x.low = hole->x.high;
            }
            append_span(remainder);
        }
        spans_.starts[scanline + 1] = count;
        sort_nearly_sorted(spans_[scanline], get_span_start);
    }
    items.resize(count);
    return std::move(spans_);
}

}  // namespace navgraph::baker
