#include "builder/rasterize/chunk_frame.hpp"
#include "builder/rasterize/spans.hpp"

namespace navgraph::baker {
namespace {

struct VolumeSpan {
    Interval x;
    const Volume* volume;
};

void rasterize_volume(const Volume& volume, const BakeConfig& config, ChunkPosition chunk,
                      std::vector<std::vector<VolumeSpan>>& volume_spans) {
    const ChunkFrame frame(config, chunk);
    std::vector<Vec2> outline;
    Interval extent;
    for (const Vec2 point : volume.outline) {
        outline.push_back({frame.to_local_x(point.x), frame.to_local_z(point.z)});
        extent.include(outline.back().z);
    }
    // A volume that lies between two scanlines is assigned to the nearer one.
    const bool is_thin = extent.length() < quanta_per_scanline;
    const ScanlineRange scanlines(
        config, is_thin ? Interval{extent.get_midpoint(), extent.get_midpoint()}.inflate(quanta_per_scanline / 2.0F)
                        : extent.inflate(1));
    std::vector<float> crossings;
    for (int scanline = scanlines.first; scanline < scanlines.end; ++scanline) {
        // Sample just off the scanline, so that exactly one of two volumes that meet on it covers it.
        const float z = is_thin ? extent.get_midpoint() : static_cast<float>(config.get_scanline_z(scanline)) + 0.3F;
        crossings.clear();
        Vec2 from = outline.back();
        for (const Vec2 to : outline) {
            if ((from.z <= z) != (to.z <= z))
                crossings.push_back(from.x + (to.x - from.x) * (z - from.z) / (to.z - from.z));
            from = to;
        }
        std::ranges::sort(crossings);
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
            volume_spans[scanline].push_back({{crossings[i], crossings[i + 1]}, &volume});
    }
}

void apply_volume_span(const VolumeSpan& volume_span, std::vector<Span>& scanline_spans) {
    // A floor exactly at the volume's bottom or top is inside it.
    const Interval heights = Interval{volume_span.volume->bottom, volume_span.volume->top}.inflate(0.01F);
    for (std::size_t i = 0, count = scanline_spans.size(); i < count; ++i) {
        const Span original = scanline_spans[i];
        if (!original.x.intersects(volume_span.x)) continue;
        const Interval inside = original.y.compute_preimage(original.x & volume_span.x, heights);
        if (inside.length() <= 0) continue;
        scanline_spans[i].x = volume_span.volume->blocked ? Interval{} : inside;
        scanline_spans[i].area = volume_span.volume->area;
        for (const Interval outside : {Interval{original.x.low, inside.low}, Interval{inside.high, original.x.high}}) {
            if (outside.length() < min_span_length) continue;
            scanline_spans.push_back(original);
            scanline_spans.back().x = outside;
        }
    }
}

}  // namespace

void apply_volumes(CsrVector<Span>& spans, std::span<const Face> faces, const Level& level,
                   std::span<const std::uint32_t> volumes, const BakeConfig& config, ChunkPosition chunk) {
    if (volumes.empty()) return;
    std::vector<std::vector<VolumeSpan>> volume_spans(config.get_scanline_count());
    for (const std::uint32_t volume : volumes) rasterize_volume(level.volumes[volume], config, chunk, volume_spans);
    CsrVector<Span> result;
    std::vector<Span> scanline_spans;
    for (std::size_t index = 0; index < spans.size(); ++index) {
        scanline_spans.assign(spans[index].begin(), spans[index].end());
        for (const VolumeSpan& volume_span : volume_spans[index]) apply_volume_span(volume_span, scanline_spans);
        std::ranges::copy_if(scanline_spans, std::back_inserter(result.items),
                             [](const Span& part) { return !part.x.empty(); });
        sort_nearly_sorted(result.get_open_row(), get_span_start);
        result.end_row();
    }
    for (Span& span : result.items) span.area_overridden = span.area != faces[span.face].area;
    spans = std::move(result);
}

}  // namespace navgraph::baker
