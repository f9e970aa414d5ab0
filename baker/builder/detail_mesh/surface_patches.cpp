#include "builder/detail_mesh/surface_patches.hpp"

#include "builder/common/disjoint_sets.hpp"

namespace navgraph::baker {
namespace {

constexpr float flat_tolerance = 0.012F;
constexpr float smooth_tolerance = 0.045F;
// In metres. A flat region's single height is within half of this of its floor.
constexpr float flat_height_range = 0.03F;

float compute_base_height(Interval heights) { return heights.low + std::min(heights.length(), flat_height_range) / 2; }

struct PatchShape {
    Interval x, y, z;
    float length = 0;
    std::uint8_t area = 0;
    /// Its height range is at most `get_max_bump_height()`.
    bool flat = false;
    bool marked_as_stairs = false, wide = false;
};

/// Connected narrow patches: treads, bevels or rubble.
struct NarrowCluster {
    /// `all_heights` includes the adjacent floors.
    Interval own_heights, all_heights;
    bool has_riser = false, marked_as_stairs = false;
    std::uint32_t host = no_index, region = no_index;
};

/// Flags low slopes at the edge of flat floor. They belong to that floor, even if they adjoin another slope.
std::vector<bool> find_chamfers(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config) {
    std::vector<bool> chamfers(faces.size());
    const auto min_slope = static_cast<float>(0.3 * config.quantum);
    for (const SpanAdjacency& adjacency : chains.adjacencies) {
        std::uint32_t slope = chains.spans[adjacency.a].face;
        std::uint32_t flat_face = chains.spans[adjacency.b].face;
        if (slope == flat_face || faces[slope].nearly_flat == faces[flat_face].nearly_flat) continue;
        if (faces[slope].nearly_flat) std::swap(slope, flat_face);
        const Face& face = faces[slope];
        if (face.outline.y.length() <= config.get_max_bump_height() &&
            length(Vec2{face.plane.slope_x, face.plane.slope_z}) > min_slope)
            chamfers[slope] = true;
    }
    return chamfers;
}

Partition group_spans(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config,
                      std::vector<SpanAdjacency>& patch_adjacencies) {
    const std::vector<bool> chamfers = find_chamfers(chains, faces, config);
    DisjointSets sets(chains.spans.size());
    std::vector<std::uint32_t> first_spans(faces.size(), no_index);
    for (std::uint32_t i = 0; i < chains.spans.size(); ++i) {
        if (!chains.spans[i].is_single_face()) continue;
        std::uint32_t& first = first_spans[chains.spans[i].face];
        if (first == no_index) {
            first = i;
        } else {
            sets.attach(i, first);
        }
    }
    for (const SpanAdjacency& adjacency : chains.adjacencies) {
        const Span& a = chains.spans[adjacency.a];
        const Span& b = chains.spans[adjacency.b];
        const Face& face_a = faces[a.face];
        const Face& face_b = faces[b.face];
        const bool are_similar = a.face == b.face || (face_a.nearly_flat == face_b.nearly_flat && a.kind == b.kind &&
                                                      chamfers[a.face] == chamfers[b.face] &&
                                                      face_a.marked_as_stairs == face_b.marked_as_stairs);
        if (are_similar && a.area == b.area &&
            adjacency.riser <= (face_a.nearly_flat ? flat_tolerance : smooth_tolerance)) {
            sets.unite(adjacency.a, adjacency.b);
        } else {
            patch_adjacencies.push_back(adjacency);
        }
    }
    return sets.make_partition();
}

// Returns whether `shape` is wide enough to be a room or a ramp. A patch that extends past the margin may be the edge
// of one.
bool is_wide(const PatchShape& shape, const BakeConfig& config) {
    const float height = config.to_quanta(config.agent.height);
    const float area = shape.length * quanta_per_scanline;
    const float width = area / length(Vec2{shape.x.length(), shape.z.length() + quanta_per_scanline});
    const Interval chunk_range = Interval{0, quanta_per_chunk}.inflate(config.get_margin_quanta() - 1);
    const bool leaves_margin = !chunk_range.contains(shape.x) || !chunk_range.contains(shape.z);
    if (shape.marked_as_stairs || width < 0.33F * height) return false;
    return leaves_margin || area >= 3.7F * height * height ||
           (width >= 0.45F * height && area >= 1.2F * height * height);
}

std::vector<PatchShape> measure_patches(const SpanChains& chains, std::span<const Face> faces, const Partition& patches,
                                        const BakeConfig& config) {
    std::vector<PatchShape> shapes(patches.count);
    for (const SpanChain& chain : chains.scanlines.items) {
        for (std::uint32_t i = chain.first_span; i < chain.end_span; ++i) {
            const Span& span = chains.spans[i];
            PatchShape& shape = shapes[patches.labels[i]];
            if (shape.x.empty()) {
                shape.area = span.area;

                shape.marked_as_stairs = faces[span.face].marked_as_stairs;
            }
            shape.x.include(span.x);
            // Dilation extrapolates a slope past its own height range.
            const Interval heights = span.y.compute_image(span.x);
            const Face& face = faces[span.face];
            shape.y.include(
                span.flat ? heights : Interval{face.outline.y.clamp(heights.low), face.outline.y.clamp(heights.high)});
            shape.z.include(static_cast<float>(config.get_scanline_z(chain.scanline)));
            shape.length += span.x.length();
        }
    }

    return shapes;
}

// A terrace is a set of adjacent patches at nearly one height. Cobbles, planks and bevelled tiles form one, however
// small each is, as does a floor with a rug on it.
Partition group_terraces(std::span<const SpanAdjacency> patch_adjacencies, const Partition& patches,
                         std::span<const PatchShape> shapes, const BakeConfig& config) {
    DisjointSets sets(shapes.size());
    std::vector<Interval> heights;
    heights.reserve(shapes.size());
    for (const PatchShape& shape : shapes) heights.push_back(shape.y);
    const auto try_merge = [&](const SpanAdjacency& adjacency, float limit) {
        const std::uint32_t a = sets.find(patches.labels[adjacency.a]);
        const std::uint32_t b = sets.find(patches.labels[adjacency.b]);
        Interval merged_heights = heights[a];
        merged_heights.include(heights[b]);
        if (a == b || merged_heights.length() > limit || shapes[a].area != shapes[b].area ||
            shapes[a].marked_as_stairs || shapes[b].marked_as_stairs)
            return;
        sets.unite(a, b);
        heights[a] = heights[b] = merged_heights;
    };
    // The closest heights merge first. Otherwise a floor's edge could use up the height range that its interior needs.
    for (const float fraction : {0.4F, 1.0F})
        for (const SpanAdjacency& adjacency : patch_adjacencies)
            try_merge(adjacency, fraction * config.get_max_bump_height());
    return sets.make_partition();
}

std::vector<PatchShape> merge_shapes(std::span<const PatchShape> parts, const Partition& terraces,
                                     const BakeConfig& config) {
    std::vector<PatchShape> shapes(terraces.count);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        PatchShape& shape = shapes[terraces.labels[i]];
        const PatchShape previous = std::exchange(shape, parts[i]);
        shape.x.include(previous.x);
        shape.y.include(previous.y);
        shape.z.include(previous.z);
        shape.length += previous.length;
    }
    for (PatchShape& shape : shapes) {
        shape.flat = shape.y.length() <= config.get_max_bump_height();
        shape.wide = is_wide(shape, config);
    }
    return shapes;
}

template <class GetTerrace>
std::vector<NarrowCluster> measure_clusters(const SpanChains& chains, std::span<const SpanAdjacency> patch_adjacencies,
                                            GetTerrace get_terrace, std::span<const PatchShape> shapes,
                                            const Partition& clusters, const BakeConfig& config) {
    std::vector<NarrowCluster> result(clusters.count);
    for (std::uint32_t patch = 0; patch < shapes.size(); ++patch) {
        NarrowCluster& cluster = result[clusters.labels[patch]];
        cluster.own_heights.include(shapes[patch].y);
        cluster.all_heights.include(shapes[patch].y);
        cluster.marked_as_stairs |= shapes[patch].marked_as_stairs;
    }
    const auto add_adjacency = [&](std::uint32_t own, std::uint32_t other, float riser) {
        const PatchShape& shape = shapes[get_terrace(own)];
        if (shape.wide || get_terrace(own) == get_terrace(other)) return;
        NarrowCluster& cluster = result[clusters.labels[get_terrace(own)]];
        const Span& span = chains.spans[other];
        cluster.has_riser |= shape.flat && (riser > config.agent.height / 25 || span.kind == FaceKind::steep);
        cluster.all_heights.include(span.y(span.x.clamp(chains.spans[own].x.get_midpoint())));
        const PatchShape& neighbour = shapes[get_terrace(other)];
        const bool can_host =
            neighbour.wide && neighbour.area == shape.area &&
            (!neighbour.flat || cluster.own_heights.low >= compute_base_height(neighbour.y) - flat_height_range / 2);
        const auto get_priority = [](const PatchShape& host) { return std::pair(!host.flat, host.length); };
        if (can_host && (cluster.host == no_index || get_priority(neighbour) > get_priority(shapes[cluster.host])))
            cluster.host = get_terrace(other);
    };
    for (const SpanAdjacency& adjacency : patch_adjacencies) {
        add_adjacency(adjacency.a, adjacency.b, adjacency.riser);
        add_adjacency(adjacency.b, adjacency.a, adjacency.riser);
    }
    return result;
}

/// Returns the region of each terrace.
std::vector<std::uint32_t> assign_regions(std::span<const PatchShape> shapes, const Partition& groups,
                                          std::vector<NarrowCluster>& clusters, const BakeConfig& config,
                                          std::vector<Region>& regions) {
    const auto add_region = [&](bool is_flight, std::uint8_t area, Interval heights) {
        const SurfaceType surface_type =
            heights.length() <= config.get_max_bump_height() ? SurfaceType::flat : SurfaceType::slope;
        regions.push_back({is_flight ? SurfaceType::steps : surface_type, area, false, compute_base_height(heights)});
        return static_cast<std::uint32_t>(regions.size() - 1);
    };
    std::vector<std::uint32_t> result(shapes.size());
    for (std::uint32_t i = 0; i < shapes.size(); ++i)
        if (shapes[i].wide) result[i] = add_region(false, shapes[i].area, shapes[i].y);
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
        if (shapes[i].wide) continue;
        NarrowCluster& cluster = clusters[groups.labels[i]];
        if (cluster.region == no_index) {
            const bool climbs = cluster.all_heights.length() > config.max_step;
            const bool is_flight = cluster.marked_as_stairs || (cluster.has_riser && climbs);
            const bool has_host = !is_flight && cluster.host != no_index && !(climbs && shapes[cluster.host].flat);
            cluster.region =
                has_host ? result[cluster.host] : add_region(is_flight, shapes[i].area, cluster.own_heights);
        }
        result[i] = cluster.region;
    }
    return result;
}

}  // namespace

SurfacePatches find_patches(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config) {
    std::vector<SpanAdjacency> patch_adjacencies;
    patch_adjacencies.reserve(chains.adjacencies.size());
    Partition patches = group_spans(chains, faces, config, patch_adjacencies);
    const std::vector<PatchShape> parts = measure_patches(chains, faces, patches, config);
    const Partition terraces = group_terraces(patch_adjacencies, patches, parts, config);
    const std::vector<PatchShape> shapes = merge_shapes(parts, terraces, config);
    const auto get_terrace = [&](std::uint32_t span) { return terraces.labels[patches.labels[span]]; };

    DisjointSets narrow(shapes.size());
    for (const SpanAdjacency& adjacency : patch_adjacencies) {
        const PatchShape& a = shapes[get_terrace(adjacency.a)];
        const PatchShape& b = shapes[get_terrace(adjacency.b)];
        if (!a.wide && !b.wide && a.area == b.area) narrow.unite(get_terrace(adjacency.a), get_terrace(adjacency.b));
    }
    const Partition groups = narrow.make_partition();
    std::vector<NarrowCluster> clusters =
        measure_clusters(chains, patch_adjacencies, get_terrace, shapes, groups, config);

    SurfacePatches result;
    const std::vector<std::uint32_t> regions = assign_regions(shapes, groups, clusters, config, result.regions);
    result.patches.reserve(parts.size());
    for (std::size_t patch = 0; patch < parts.size(); ++patch) {
        const std::uint32_t index = regions[terraces.labels[patch]];
        const Region& region = result.regions[index];
        result.patches.push_back({index, region.surface_type == SurfaceType::flat &&
                                             parts[patch].y.high <= region.height + 0.51F * flat_height_range});
    }
    result.span_patches = std::move(patches.labels);
    std::vector<Interval> heights(result.regions.size());
    for (std::size_t i = 0; i < parts.size(); ++i) heights[result.patches[i].region].include(parts[i].y);
    find_self_overlaps(chains, faces, patch_adjacencies, heights, config, result);
    return result;
}

}  // namespace navgraph::baker
