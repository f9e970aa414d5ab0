#pragma once

#include "builder/mesh/walkable_surface.hpp"
#include "builder/rasterize/span_chains.hpp"

namespace navgraph::baker {

/// Floor that becomes one detail mesh, or several if it overlaps itself in plan view.
struct Region {
    SurfaceType surface_type = SurfaceType::flat;
    std::uint8_t area = 0;
    bool overlaps_itself = false;
    /// The height of a flat region, ignoring bumps.
    float height = 0;
};

/// Spans that form one flat or smooth piece of floor.
struct SurfacePatch {
    std::uint32_t region = 0;
    /// It lies at the height of a flat region, so its faces need not be stored.
    bool has_region_height = false;
};

struct SurfacePatches {
    /// The patch index of each of SpanChains::spans.
    std::vector<std::uint32_t> span_patches;
    std::vector<SurfacePatch> patches;
    std::vector<Region> regions;

    [[nodiscard]] std::uint32_t get_region(std::uint32_t span) const { return patches[span_patches[span]].region; }
};

/// Sets Region::overlaps_itself. `patch_adjacencies` lists the span adjacencies between different patches, and
/// `heights` the height range of each region.
void find_self_overlaps(const SpanChains& chains, std::span<const Face> faces,
                        std::span<const SpanAdjacency> patch_adjacencies, std::span<const Interval> heights,
                        const BakeConfig& config, SurfacePatches& result);

/// Segments the floor into flat regions, slopes and flights of steps, so that no polygon mixes them.
[[nodiscard]] SurfacePatches find_patches(const SpanChains& chains, std::span<const Face> faces,
                                          const BakeConfig& config);

}  // namespace navgraph::baker
