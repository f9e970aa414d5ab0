#include "builder/probe/smoothed_level.hpp"

#include <map>

#include "builder/common/parallel.hpp"
#include "builder/input/chunk_bins.hpp"
#include "builder/rasterize/facet_grid.hpp"
#include "builder/rasterize/rough_ground.hpp"

namespace navgraph::baker {
namespace {

struct ChunkFacets {
    ChunkPosition position;
    std::vector<std::uint32_t> triangles;
    RoughGround ground;
};

/// Returns the facets in each chunk that `region` intersects, and in its margin.
std::vector<ChunkFacets> bin_facets(const Level& level, const BakeConfig& config, const Bounds& region) {
    const auto to_chunk = [&](float x, float z, double margin) {
        return ChunkPosition{floor_to_int(((z - double{config.origin.z}) / config.quantum + margin) / quanta_per_chunk),
                             floor_to_int(((x - double{config.origin.x}) / config.quantum + margin - chunk_x_offset) /
                                          quanta_per_chunk)};
    };
    const SimdAabb region_aabb(region);
    const double margin = config.get_margin_quanta() + quanta_per_scanline;
    std::map<ChunkPosition, std::vector<std::uint32_t>> bins;
    for (std::uint32_t i = 0; i < level.get_triangle_count(); ++i) {
        const Triangle& triangle = level.get_triangle(i);
        const SimdAabb aabb(triangle);
        if (!aabb.intersects(region_aabb) ||
            !is_facet(triangle, compute_normal(triangle), level.get_tags(triangle), config))
            continue;
        const Bounds box = SimdAabb(max(aabb.low, region_aabb.low), min(aabb.high, region_aabb.high)).to_bounds();
        ChunkRange{to_chunk(box.min.x, box.min.z, -margin), to_chunk(box.max.x, box.max.z, margin)}.for_each(
            [&](ChunkPosition chunk) { bins[chunk].push_back(i); });
    }
    std::vector<ChunkFacets> chunks;
    chunks.reserve(bins.size());
    for (auto& [position, triangles] : bins) chunks.push_back({position, std::move(triangles)});
    return chunks;
}

/// Appends what replaces the `removed` facets in the chunk, excluding its margin.
void append_chunk_ground(const ChunkFacets& chunk, const Level& level, const BakeConfig& config,
                         const std::vector<bool>& removed, std::vector<Triangle>& triangles) {
    const FacetFrame frame(config, chunk.position);
    const Interval own_cells = frame.get_own_cells();
    for (const GroundTriangle& ground : chunk.ground.triangles) {
        const Vec3 centroid = frame.to_grid(compute_centroid(ground.triangle));
        if (own_cells.clamp(centroid.x) == centroid.x && own_cells.clamp(centroid.z) == centroid.z)
            triangles.push_back(ground.triangle);
    }
    // A long facet may have been replaced only in another chunk.
    for (std::size_t i = 0; i < chunk.triangles.size(); ++i) {
        if (!removed[chunk.triangles[i]] || (!chunk.ground.is_replaced.empty() && chunk.ground.is_replaced[i]))
            continue;
        const Triangle& facet = level.get_triangle(chunk.triangles[i]);
        ClippedTriangle clipped(frame.to_grid(facet));
        const std::span<const Vec3> vertices =
            clipped.clip(&Vec3::x, own_cells).clip(&Vec3::z, own_cells).get_vertices();
        for (std::size_t last = 2; last < vertices.size(); ++last)
            triangles.push_back({frame.to_world(vertices[0]), frame.to_world(vertices[last - 1]),
                                 frame.to_world(vertices[last]), facet.part});
    }
}

}  // namespace

std::unique_ptr<Level> make_smoothed_level(const Level& level, const BakeConfig& config, const Bounds& region) {
    std::vector<ChunkFacets> chunks = bin_facets(level, config, region);
    parallel_for(chunks.size(), [&](std::size_t i) {
        chunks[i].ground =
            resolve_rough_ground(level, chunks[i].triangles, config, chunks[i].position, SteepGround::smooth);
    });
    if (std::ranges::all_of(chunks, [](const ChunkFacets& chunk) { return chunk.ground.triangles.empty(); }))
        return nullptr;
    std::vector<bool> removed(level.get_triangle_count());
    for (const ChunkFacets& chunk : chunks)
        for (std::size_t i = 0; i < chunk.ground.is_replaced.size(); ++i)
            if (chunk.ground.is_replaced[i]) removed[chunk.triangles[i]] = true;
    auto smoothed = std::make_unique<Level>(level);
    smoothed->imported = {};
    smoothed->added.clear();
    for (std::size_t i = 0; i < removed.size(); ++i)
        if (!removed[i]) smoothed->added.push_back(level.get_triangle(i));
    for (const ChunkFacets& chunk : chunks) append_chunk_ground(chunk, level, config, removed, smoothed->added);
    return smoothed;
}

}  // namespace navgraph::baker
