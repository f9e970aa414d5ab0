#include "builder/connectivity/interior_test.hpp"

#include <ranges>

#include "builder/common/csr_vector.hpp"
#include "builder/common/parallel.hpp"
#include "builder/common/simd_aabb.hpp"
#include "builder/rasterize/chunk_frame.hpp"
#include "builder/rasterize/face_rasterizer.hpp"
#include "builder/rasterize/scanline_aabb_index.hpp"

namespace navgraph::baker {
namespace {

struct VerticalRay {
    int scanline = 0;
    /// In chunk-local quanta.
    Vec3 origin;
    std::uint32_t* votes_index = nullptr;
};

/// The intersection of a ray with a face.
struct VerticalRayHit {
    std::uint32_t ray = 0;
    float y = 0;
    bool faces_up = false;
    friend bool operator==(const VerticalRayHit&, const VerticalRayHit&) = default;
};

/// The rays of one chunk.
class VerticalRaySet {
public:
    VerticalRaySet(std::span<const VerticalRay> rays, const BakeConfig& config)
        : rays_(CsrVector<VerticalRay>::group_by(rays, config.get_scanline_count(),
                                                 [](const VerticalRay& ray) { return ray.scanline; })) {
        for (const VerticalRay& ray : rays) origin_bounds_ = including(origin_bounds_, ray.origin);
        index_ = ScanlineAabbIndex(rays_, {origin_bounds_.min.y, origin_bounds_.max.y}, [](const VerticalRay& ray) {
            return ScanlineAabbIndex::Box{{ray.origin.x, ray.origin.x}, {ray.origin.y, ray.origin.y}};
        });
    }

    [[nodiscard]] std::span<const VerticalRay> get_rays() const { return rays_.items; }
    [[nodiscard]] const Bounds& get_origin_bounds() const { return origin_bounds_; }
    /// Returns the rays that may intersect a box whose maximum height is `top`.
    [[nodiscard]] std::span<const ScanlineAabbIndex::Hit> find_candidates(ScanlineRange scanlines, Interval x,
                                                                          float top) const {
        return index_.find(scanlines, {x, {origin_bounds_.min.y, top}});
    }

private:
    CsrVector<VerticalRay> rays_;
    Bounds origin_bounds_ = empty_bounds;
    ScanlineAabbIndex index_;
};

std::vector<std::uint32_t> find_triangles_above(const VerticalRaySet& rays, const BakeContext& context,
                                                const ChunkInput& chunk) {
    const BakeConfig& config = context.config;
    const ChunkFrame frame(config, chunk.position);
    Bounds search_bounds = detail::inflate(
        {frame.to_world(rays.get_origin_bounds().min), frame.to_world(rays.get_origin_bounds().max)}, 0.1F);
    search_bounds.max.y = infinity;

    std::vector<std::uint32_t> found;
    for (const std::uint32_t index : chunk.triangles) {
        const Triangle& triangle = context.level.get_triangle(index);
        const SimdAabb aabb(triangle);
        if (!aabb.intersects(SimdAabb(search_bounds)) || compute_normal(triangle).y == 0) continue;
        const auto [low, high] = frame.to_local_approximate(aabb).to_bounds();
        const ScanlineRange scanlines(config, Interval{low.z, high.z}.inflate(config.dilation));
        if (!rays.find_candidates(scanlines, Interval{low.x, high.x}.inflate(config.dilation), high.y).empty() &&
            !context.shell.contains(index))
            found.push_back(index);
    }
    return found;
}

/// `vote_indices` must belong to one chunk. Each whose ray exits a solid is set to `no_index`.
void cast_rays_up(const BakeContext& context, std::span<const InteriorVotes> votes,
                  std::span<std::uint32_t> vote_indices) {
    const BakeConfig& config = context.config;
    const ChunkInput chunk = context.bins[votes[vote_indices[0]].chunk];
    std::vector<VerticalRay> unsorted_rays;
    for (std::uint32_t& votes_index : vote_indices) {
        const Vec3 sample_point = votes[votes_index].sample_point;
        unsorted_rays.push_back({ScanlineRange(config, {sample_point.z, sample_point.z}).first,
                                 sample_point + Vec3{0, config.min_headroom / 2, 0}, &votes_index});
    }
    const VerticalRaySet rays(unsorted_rays, config);

    std::vector<VerticalRayHit> unsorted_hits;
    FaceRasterizer rasterizer(config);
    for (const Face& face :
         make_all_faces(context.level, find_triangles_above(rays, context, chunk), config, chunk.position)) {
        const Interval x = face.outline.x.inflate(config.dilation);
        for (const auto [index, scanline] :
             rays.find_candidates(rasterizer.rasterize(face), x, face.outline.y.high + config.max_step)) {
            const Vec3 origin = rays.get_rays()[index].origin;
            const float y = face.plane.get_height(plan(origin));
            if (y > origin.y && rasterizer.get_interval(scanline).contains({origin.x, origin.x}))
                unsorted_hits.push_back({index, y, face.faces_up});
        }
    }
    auto by_ray = CsrVector<VerticalRayHit>::group_by(unsorted_hits, rays.get_rays().size(),
                                                      [](const VerticalRayHit& hit) { return hit.ray; });
    for (std::size_t ray = 0; ray < by_ray.size(); ++ray) {
        const std::span<VerticalRayHit> hits = by_ray[ray];
        sort_nearly_sorted(hits, [](const VerticalRayHit& hit) { return std::pair(hit.y, hit.faces_up); });
        // The ray exits a solid where the upward faces that it has crossed outnumber the downward ones.
        int winding_number = 0;
        if (std::any_of(hits.begin(), std::unique(hits.begin(), hits.end()),
                        [&](const VerticalRayHit& hit) { return (winding_number += hit.faces_up ? 1 : -1) > 0; }))
            *rays.get_rays()[ray].votes_index = no_index;
    }
}

}  // namespace

std::vector<std::uint32_t> filter_exterior_regions(const BakeContext& context, std::span<const InteriorVotes> votes,
                                                   std::vector<std::uint32_t> vote_indices) {
    std::ranges::sort(vote_indices);
    const auto is_same_chunk = [&](std::uint32_t a, std::uint32_t b) { return votes[a].chunk == votes[b].chunk; };
    const std::vector<std::span<std::uint32_t>> chunks(std::from_range,
                                                       vote_indices | std::views::chunk_by(is_same_chunk));
    parallel_for(chunks.size(), [&](std::size_t i) { cast_rays_up(context, votes, chunks[i]); });
    std::erase(vote_indices, no_index);
    return vote_indices;
}

}  // namespace navgraph::baker
