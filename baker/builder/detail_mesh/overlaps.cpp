// A detail mesh returns the height of its highest triangle, so a region that overlaps itself must be split into
// several.
#include <map>

#include "builder/detail_mesh/surface_patches.hpp"

namespace navgraph::baker {
namespace {

void find_overlaps_in_scanlines(const SpanChains& chains, std::span<const Interval> heights, const BakeConfig& config,
                                SurfacePatches& result) {
    std::vector<std::pair<std::uint32_t, Interval>> tall_parts;
    for (std::size_t scanline = 0; scanline < chains.scanlines.size(); ++scanline) {
        if (chains.scanlines[scanline].size() < 2) continue;
        tall_parts.clear();
        for (const SpanChain& chain : chains.scanlines[scanline]) {
            for (std::uint32_t i = chain.first_span; i < chain.end_span; ++i) {
                const std::uint32_t region = result.get_region(i);
                if (heights[region].length() < config.min_headroom || result.regions[region].overlaps_itself) continue;
                if (i > chain.first_span && !tall_parts.empty() && tall_parts.back().first == region &&
                    tall_parts.back().second.high == chains.spans[i].x.low) {
                    tall_parts.back().second.high = chains.spans[i].x.high;
                } else {
                    tall_parts.emplace_back(region, chains.spans[i].x);
                }
            }
        }
        sort_nearly_sorted(std::span(tall_parts),
                           [](const auto& part) { return std::pair(part.first, part.second.low); });
        for (std::size_t i = 1; i < tall_parts.size(); ++i)
            if (tall_parts[i].first == tall_parts[i - 1].first &&
                tall_parts[i].second.low < tall_parts[i - 1].second.high - 2 * config.dilation)
                result.regions[tall_parts[i].first].overlaps_itself = true;
    }
}

/// The bounds of the points where a region meets one other region at about one height.
struct RegionBorder {
    Interval x, y, z;
};

/// Returns the borders of each region that is taller than the agent.
std::vector<std::vector<RegionBorder>> find_borders(const SpanChains& chains,
                                                    std::span<const SpanAdjacency> patch_adjacencies,
                                                    std::span<const Interval> heights, const BakeConfig& config,
                                                    const SurfacePatches& result) {
    std::vector<std::uint16_t> span_scanlines(chains.spans.size());
    for (const SpanChain& chain : chains.scanlines.items)
        std::fill(span_scanlines.begin() + chain.first_span, span_scanlines.begin() + chain.end_span,
                  static_cast<std::uint16_t>(chain.scanline));
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::int32_t>, RegionBorder> found;
    for (const SpanAdjacency& adjacency : patch_adjacencies) {
        for (const auto& [own, other] : {std::pair(adjacency.a, adjacency.b), std::pair(adjacency.b, adjacency.a)}) {
            const std::uint32_t region = result.get_region(own);
            if (region == result.get_region(other) || heights[region].length() < config.min_headroom) continue;
            const Span& span = chains.spans[own];
            const Interval x{span.x.clamp(chains.spans[other].x.low), span.x.clamp(chains.spans[other].x.high)};
            RegionBorder& border =
                found[{region, result.get_region(other), floor_to_int(2 * span.y(x.low) / config.min_headroom)}];
            border.x.include(x);
            border.y.include(span.y.compute_image(x));
            border.z.include(static_cast<float>(config.get_scanline_z(span_scanlines[own])));
        }
    }
    std::vector<std::vector<RegionBorder>> borders(heights.size());
    constexpr float margin = 2 * quanta_per_scanline;
    for (const auto& [key, border] : found)
        borders[std::get<0>(key)].push_back(
            {border.x.inflate(margin), border.y.inflate(0.8F * config.min_headroom), border.z.inflate(margin)});
    return borders;
}

// Polygons extend slightly past a border. At the top of a staircase, the only face under such a point may be one at its
// bottom.
void find_faces_under_borders(const SpanChains& chains, std::span<const Face> faces,
                              std::span<const std::vector<RegionBorder>> borders, SurfacePatches& result) {
    std::vector<std::uint32_t> last_tested_region(faces.size(), no_index);
    for (std::uint32_t span = 0; span < chains.spans.size(); ++span) {
        const std::uint32_t region = result.get_region(span);
        const std::uint32_t plane = chains.spans[span].face;
        if (borders[region].empty() || std::exchange(last_tested_region[plane], region) == region) continue;
        for (std::uint32_t face = plane; face < faces.size() && faces[face].plane_id == plane; ++face) {
            const FaceOutline& outline = faces[face].outline;
            for (const RegionBorder& border : borders[region])
                if (border.x.intersects(outline.x) && border.z.intersects(outline.z) && !border.y.intersects(outline.y))
                    result.regions[region].overlaps_itself = true;
        }
    }
}

}  // namespace

void find_self_overlaps(const SpanChains& chains, std::span<const Face> faces,
                        std::span<const SpanAdjacency> patch_adjacencies, std::span<const Interval> heights,
                        const BakeConfig& config, SurfacePatches& result) {
    if (std::ranges::none_of(heights, [&](Interval y) { return y.length() >= config.min_headroom; })) return;
    find_overlaps_in_scanlines(chains, heights, config, result);
    find_faces_under_borders(chains, faces, find_borders(chains, patch_adjacencies, heights, config, result), result);
}

}  // namespace navgraph::baker
