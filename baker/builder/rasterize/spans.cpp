#include "builder/rasterize/spans.hpp"

#include <numeric>

#include "builder/rasterize/face_rasterizer.hpp"

namespace navgraph::baker {
namespace {

struct RawSpan {
    Interval x;
    std::uint32_t face = 0;
};

/// Each scanline has capacity for all the faces that reach it, so spans are written directly to their final positions.
class RawSpanArray {
public:
    RawSpanArray(std::span<const Face> faces, const BakeConfig& config) : starts_(config.get_scanline_count() + 1) {
        FaceRasterizer rasterizer(config);
        std::vector<int> count_deltas(config.get_scanline_count() + 1);
        for (const Face& face : faces) {
            if (const ScanlineRange scanlines = rasterizer.get_scanlines(face); scanlines.first < scanlines.end) {
                ++count_deltas[scanlines.first];
                --count_deltas[scanlines.end];
            }
        }
        for (int scanline = 0, count = 0; scanline < config.get_scanline_count(); ++scanline)
            starts_[scanline + 1] = starts_[scanline] + (count += count_deltas[scanline]);
        spans_.resize(starts_.back());
        ends_ = starts_;
        for (const Face& face : faces) add_face(face, rasterizer);
    }

    std::span<RawSpan> operator[](int scanline) {
        return {spans_.data() + starts_[scanline], spans_.data() + ends_[scanline]};
    }

    [[nodiscard]] std::size_t count_spans() const {
        return std::transform_reduce(ends_.begin(), ends_.end(), starts_.begin(), std::size_t{0}, std::plus{},
                                     std::minus{});
    }

private:
    void add_face(const Face& face, FaceRasterizer& rasterizer) {
        const ScanlineRange scanlines = rasterizer.rasterize(face);
        const std::uint32_t plane = face.plane_id;
        const bool flat = face.flat;
        for (int scanline = scanlines.first; scanline < scanlines.end; ++scanline) {
            const Interval x = rasterizer.get_interval(scanline);
            RawSpan* const next = spans_.data() + ends_[scanline];
            if (flat && ends_[scanline] > starts_[scanline] && next[-1].face == plane && !x.empty() &&
                next[-1].x.intersects(x)) {
                next[-1].x.include(x);
            } else {
                next->x = x;
                next->face = plane;
                ends_[scanline] += x.empty() ? 0 : 1;
            }
        }
    }

    std::vector<RawSpan> spans_;
    std::vector<std::uint32_t> starts_, ends_;
};

// Rasterization merges only consecutive coplanar spans. This merges the rest.
void append_merged(std::span<const RawSpan> raw_spans, std::span<const Face> faces, float z,
                   std::vector<std::uint32_t>& last_spans, CsrVector<Span>& spans) {
    for (const RawSpan& raw_span : raw_spans) {
        const Face& face = faces[raw_span.face];
        if (face.flat) {
            std::uint32_t& previous = last_spans[raw_span.face];
            if (previous != no_index && previous >= spans.starts.back() &&
                spans.items[previous].x.high >= raw_span.x.low) {
                spans.items[previous].x.include(raw_span.x);
                continue;
            }
            previous = static_cast<std::uint32_t>(spans.items.size());
        }
        // Assigned field by field: copying a struct that was just written in parts causes a store-forwarding stall.
        Span& span = spans.items.emplace_back();
        span.x = raw_span.x;
        span.y = face.plane.get_scanline_line(z);
        span.face = raw_span.face;
        span.kind = face.kind;
        span.area = face.area;
        span.flat = face.flat;
    }
    spans.end_row();
}

}  // namespace

CsrVector<Span> rasterize_faces(std::span<const Face> faces, const BakeConfig& config) {
    RawSpanArray by_scanline(faces, config);
    CsrVector<Span> spans;
    spans.items.reserve(by_scanline.count_spans());
    spans.starts.reserve(config.get_scanline_count() + 1);
    std::vector<std::uint32_t> last_spans(faces.size(), no_index);
    for (int scanline = 0; scanline < config.get_scanline_count(); ++scanline) {
        const std::span<RawSpan> raw_spans = by_scanline[scanline];
        sort_nearly_sorted(raw_spans, [](const RawSpan& raw_span) { return raw_span.x.low; });
        append_merged(raw_spans, faces, static_cast<float>(config.get_scanline_z(scanline)), last_spans, spans);
    }
    return spans;
}

}  // namespace navgraph::baker
