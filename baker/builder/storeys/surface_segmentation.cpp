#include "builder/storeys/surface_segmentation.hpp"

#include <queue>

#include "builder/common/parallel.hpp"
#include "builder/storeys/stacking.hpp"

namespace navgraph::baker {
namespace {

/// Rise over run. Decks and roofs are drained by slopes of up to 2%.
constexpr float max_drainage_gradient = 0.025F;

/// Adjacent polygons share a segment only if their classes are equal.
struct PolygonClass {
    SurfaceType surface_type = SurfaceType::flat;
    /// For a slope that overlaps itself: how many times it lies below this polygon.
    std::uint32_t layer = 0;
    /// It has a drainage slope, so its centre is not at the height of its edges.
    bool is_drained = false;
    bool is_terrain = false, is_ramp = false;
    friend bool operator==(const PolygonClass&, const PolygonClass&) = default;
};

using PolygonInfos = std::vector<SurfaceSegmentation::PolygonInfo>;

PolygonInfos measure_polygons(const BakeConfig& config, const WalkableSurface& surface,
                              const detail::NavMeshView& view) {
    const detail::NavMesh& mesh = *view.mesh;
    PolygonInfos polygons(mesh.polygons.size());
    for_each_in_parallel(mesh.polygons.size(), [&](std::uint32_t polygon) {
        Vec3 centre = view.project_to_surface(polygon, mesh.compute_centroid(polygon));
        // A low box that stands on a flat floor does not raise its height.
        const std::uint32_t detail_mesh = surface.polygons[polygon].detail_mesh;
        const float low = view.surface->detail_meshes.get_meshes()[detail_mesh].low;
        if (surface.detail_meshes[detail_mesh].surface_type == SurfaceType::flat &&
            centre.y > low + config.get_max_bump_height())
            centre.y = low;
        polygons[polygon] = {centre, mesh.compute_area(polygon)};
    });
    return polygons;
}

SurfaceSegmentation find_segments(const BakeConfig& config, const detail::NavMeshView& view, PolygonInfos polygons,
                                  const std::vector<PolygonClass>& classes) {
    const detail::NavMesh& mesh = *view.mesh;
    DisjointSets sets(polygons.size());
    for_each_shared_edge(mesh, [&](std::uint32_t polygon, std::uint32_t edge, std::uint32_t other) {
        if (other > polygon || classes[polygon].surface_type != classes[other].surface_type) return;
        const auto get_height = [&](std::uint32_t side) {
            if (!classes[side].is_drained) return polygons[side].centre.y;
            return view.project_to_surface(side, (mesh.edges[edge].from + mesh.get_edge_end(polygon, edge)) * 0.5F).y;
        };
        if (classes[polygon].surface_type == SurfaceType::flat
                ? std::abs(get_height(polygon) - get_height(other)) <= config.get_max_bump_height()
                : classes[polygon] == classes[other])
            sets.unite(polygon, other);
    });
    SurfaceSegmentation segmentation{std::move(polygons), sets.make_partition()};
    segmentation.segments.resize(segmentation.partition.count);
    for (std::uint32_t polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
        const SurfaceSegmentation::PolygonInfo& info = segmentation.polygons[polygon];
        Segment& segment = segmentation.segments[segmentation.partition.labels[polygon]];
        if (segment.area == 0 || info.area > segmentation.polygons[segment.centre.polygon].area)
            segment.centre = {info.centre, polygon};
        segment.surface_type = classes[polygon].surface_type;
        segment.is_terrain = classes[polygon].is_terrain;
        segment.is_ramp = classes[polygon].is_ramp;
        segment.heights.include(info.centre.y);
        segment.area += std::max(info.area, 1e-6F);
    }
    measure_segment_overlaps(view, min_room_area * config.agent.height * config.agent.height, segmentation);
    return segmentation;
}

struct SlopeInfo {
    Bounds bounds = empty_bounds;
    /// The two largest adjacent flat segments.
    std::array<std::uint32_t, 2> neighbours{no_index, no_index};
    /// The maximum deviation from the tangent plane at its centre.
    float max_plane_deviation = 0;
    Vec2 gradient;
};

std::vector<SlopeInfo> measure_slopes(const detail::NavMeshView& view, const SurfaceSegmentation& segmentation,
                                      float min_area) {
    std::vector<SlopeInfo> slopes(segmentation.segments.size());
    const auto is_candidate = [&](const Segment& segment) {
        return segment.surface_type == SurfaceType::slope && segment.area > min_area;
    };
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        if (!is_candidate(segmentation.segments[i])) continue;
        const auto [centre, polygon] = segmentation.segments[i].centre;
        constexpr float sample_distance = 0.5F;
        slopes[i].gradient =
            Vec2{view.project_to_surface(polygon, plan(centre) + Vec2{sample_distance, 0}).y - centre.y,
                 view.project_to_surface(polygon, plan(centre) + Vec2{0, sample_distance}).y - centre.y} *
            (1 / sample_distance);
    }
    const auto get_area = [&](std::uint32_t segment) {
        return segment == no_index ? 0 : segmentation.segments[segment].area;
    };
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        if (!is_candidate(segmentation.get_segment(polygon))) continue;
        SlopeInfo& slope = slopes[segmentation.partition.labels[polygon]];
        const Vec3 offset = segmentation.polygons[polygon].centre - segmentation.get_segment(polygon).centre.position;
        slope.max_plane_deviation =
            std::max(slope.max_plane_deviation,
                     std::abs(offset.y - dot(slope.gradient, plan(offset))) - 0.005F * length(offset));
        for (const detail::Edge& edge : view.mesh->get_edges(polygon)) {
            slope.bounds = including(slope.bounds, at_height(edge.from, 0));
            if (edge.neighbour == no_index ||
                segmentation.get_segment(edge.neighbour).surface_type != SurfaceType::flat)
                continue;
            const std::uint32_t other = segmentation.partition.labels[edge.neighbour];
            auto& [first, second] = slope.neighbours;
            if (other != first && get_area(other) > get_area(second)) second = other;
            if (get_area(second) > get_area(first)) std::swap(first, second);
        }
    }
    return slopes;
}

/// Returns a point on `polygon` near `vertex`. The vertex itself may lie on the first sliver of an adjacent step.
Vec3 find_inset_vertex(const detail::NavMeshView& view, std::uint32_t polygon, Vec3 centre, Vec2 vertex) {
    return view.project_to_surface(polygon, plan(centre) + (vertex - plan(centre)) * 0.75F);
}

bool has_drainage_slope(const detail::NavMeshView& view, std::uint32_t polygon, Vec3 centre) {
    constexpr float height_precision = 0.001F;
    const std::span<const detail::Edge> edges = view.mesh->get_edges(polygon);
    // Newell's normal gives the gradient across a long, thin polygon. The rise to each vertex detects a ridge.
    Vec3 normal;
    float perimeter = 0;
    Vec3 previous = find_inset_vertex(view, polygon, centre, edges.back().from) - centre;
    for (const detail::Edge& edge : edges) {
        const Vec3 offset = find_inset_vertex(view, polygon, centre, edge.from) - centre;
        if (std::abs(offset.y) > max_drainage_gradient * length(plan(offset)) + 2 * height_precision) return false;
        normal = normal + cross(previous, offset);
        perimeter += distance(std::exchange(previous, offset), offset);
    }
    return length(plan(normal)) <= max_drainage_gradient * std::abs(normal.y) + height_precision * perimeter;
}

/// Returns the greatest number of times that the segment of `polygon` lies below a part of it.
std::uint32_t count_layers_below(const detail::NavMeshView& view, const SurfaceSegmentation& segmentation,
                                 std::uint32_t polygon) {
    std::uint32_t max_count = 0;
    const auto probe_point = [&](Vec3 point) {
        std::uint32_t count = 0;
        while (const auto below = find_location_below(view, point)) {
            count += &segmentation.get_segment(below->polygon) == &segmentation.get_segment(polygon) ? 1 : 0;
            point = below->position;
        }
        max_count = std::max(max_count, count);
    };
    probe_point(segmentation.polygons[polygon].centre);
    // A large polygon may overhang only at one side, so it is also probed on a grid.
    const float spacing = view.surface->world.agent.height;
    const Bounds bounds = view.mesh->compute_xz_bounds(polygon);
    for (int row = 0; row < floor_to_int((bounds.max.z - bounds.min.z) / spacing + 0.5F); ++row)
        for (int column = 0; column < floor_to_int((bounds.max.x - bounds.min.x) / spacing + 0.5F); ++column) {
            const Vec2 point =
                plan(bounds.min) + Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * spacing;
            if (view.mesh->contains(polygon, point)) probe_point(view.project_to_surface(polygon, point));
        }
    return max_count;
}

/// What a whole slope segment is.
struct SlopeRole {
    bool is_terrain = false, is_wide_deck = false, overlaps_itself = false;
};

std::vector<SlopeRole> find_slope_roles(const detail::NavMeshView& view, const SurfaceSegmentation& segmentation) {
    const float height = view.surface->world.agent.height;
    const float min_area = 30 * height * height;
    const std::vector<SlopeInfo> slopes = measure_slopes(view, segmentation, min_area);
    std::vector<SlopeRole> roles(slopes.size());
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const Segment& segment = segmentation.segments[i];
        if (segment.surface_type != SurfaceType::slope) continue;
        float stacked_area = 0, self_overlap_area = 0;
        for (const SegmentOverlap& overlap : segment.overlaps) {
            if (!overlap.is_above || segmentation.segments[overlap.segment].surface_type == SurfaceType::slope)
                stacked_area += overlap.area;
            if (overlap.segment == i && overlap.is_above) self_overlap_area += overlap.area;
        }
        roles[i].overlaps_itself = self_overlap_area >= min_stacked_area * height * height;
        if (segment.area <= min_area) continue;
        const std::uint32_t smaller_end = slopes[i].neighbours[1];
        const bool is_ramp = smaller_end != no_index && (slopes[i].max_plane_deviation < 0.05F ||
                                                         segmentation.segments[smaller_end].area > segment.area);
        if (is_ramp || segment.area <= 2.5F * height * distance(slopes[i].bounds.min, slopes[i].bounds.max)) continue;
        // A wide slope that mostly lies above other floor, or below another slope, is part of a building.
        roles[i].is_terrain = stacked_area < segment.area / 2;
        roles[i].is_wide_deck = !roles[i].is_terrain && !roles[i].overlaps_itself;
    }
    return roles;
}

/// Flags the connected slopes that meet other surfaces at heights more than a step apart.
void flag_ramps(const BakeConfig& config, const detail::NavMeshView& view, std::vector<PolygonClass>& classes) {
    DisjointSets sets(classes.size());
    for_each_shared_edge(*view.mesh, [&](std::uint32_t polygon, std::uint32_t, std::uint32_t other) {
        if (classes[polygon].is_ramp && classes[other].is_ramp) sets.unite(polygon, other);
    });
    std::vector<Interval> end_heights(classes.size());
    for_each_shared_edge(*view.mesh, [&](std::uint32_t polygon, std::uint32_t edge, std::uint32_t other) {
        if (classes[polygon].is_ramp && !classes[other].is_ramp)
            end_heights[sets.find(polygon)].include(view.project_to_surface(other, view.mesh->edges[edge].from).y);
    });
    for (std::uint32_t polygon = 0; polygon < classes.size(); ++polygon)
        classes[polygon].is_ramp &= end_heights[sets.find(polygon)].length() > config.max_step;
}

/// Divides the slopes of `segmentation` into terrain, drained decks, ramps, and the layers of a slope that overlaps
/// itself.
void classify_slopes(const BakeConfig& config, const detail::NavMeshView& view, const SurfaceSegmentation& segmentation,
                     std::vector<PolygonClass>& classes) {
    const std::vector<SlopeRole> roles = find_slope_roles(view, segmentation);
    for_each_in_parallel(classes.size(), [&](std::uint32_t polygon) {
        PolygonClass& result = classes[polygon];
        if (result.surface_type != SurfaceType::slope) return;
        const SlopeRole role = roles[segmentation.partition.labels[polygon]];
        const Vec3 centre = segmentation.polygons[polygon].centre;
        if (!role.is_terrain && has_drainage_slope(view, polygon, centre)) {
            result = {.surface_type = SurfaceType::flat, .is_drained = true};
            return;
        }
        if (role.overlaps_itself) result.layer = count_layers_below(view, segmentation, polygon);
        result.is_terrain = role.is_terrain && result.layer == 0;
        result.is_ramp = !role.is_terrain && !role.is_wide_deck;
    });
    flag_ramps(config, view, classes);
}

float compute_mean_terrain_height(const SurfaceSegmentation& segmentation) {
    double area = 0;
    double volume = 0;
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        if (!segmentation.get_segment(polygon).is_terrain) continue;
        area += segmentation.polygons[polygon].area;
        volume += double{segmentation.polygons[polygon].area} * segmentation.polygons[polygon].centre.y;
    }
    return area > 0 ? static_cast<float>(volume / area) : 0;
}

/// Returns the height of the terrain below `point` or else nearest to it, for floor that is not connected to any.
float find_reference_height(const detail::NavMeshView& view, const SurfaceSegmentation& segmentation, Vec3 point) {
    for (auto below = find_location_below(view, point); below; below = find_location_below(view, below->position))
        if (segmentation.get_segment(below->polygon).is_terrain) return below->position.y;
    const float search_radius = 8 * view.surface->world.agent.height;
    float min_distance_squared = infinity;
    std::uint32_t best = no_index;
    view.for_each_polygon_in(
        {point - Vec3{search_radius, infinity, search_radius}, point + Vec3{search_radius, infinity, search_radius}},
        [&](std::uint32_t polygon) {
            if (!segmentation.get_segment(polygon).is_terrain) return true;
            const float distance_squared =
                detail::squared_distance(view.mesh->find_nearest_point(polygon, plan(point)), plan(point));
            if (distance_squared < min_distance_squared)
                std::tie(min_distance_squared, best) = std::pair(distance_squared, polygon);
            return min_distance_squared > 0;
        });
    return best == no_index ? segmentation.terrain_height
                            : view.project_to_surface(best, view.mesh->find_nearest_point(best, plan(point))).y;
}

// A house on a hill counts its storeys from the terrain height at its entrance.
void propagate_reference_height(const detail::NavMeshView& view, SurfaceSegmentation& segmentation) {
    const detail::NavMesh& mesh = *view.mesh;
    std::vector<bool> visited(segmentation.polygons.size());
    std::queue<std::uint32_t> queue;
    const auto enqueue = [&](std::uint32_t polygon, float reference_height) {
        visited[polygon] = true;
        segmentation.polygons[polygon].reference_height = reference_height;
        queue.push(polygon);
    };
    const auto flood_fill = [&] {
        for (; !queue.empty(); queue.pop())
            for (const detail::Edge& edge : mesh.get_edges(queue.front()))
                if (edge.neighbour != no_index && !visited[edge.neighbour])
                    enqueue(edge.neighbour, segmentation.polygons[queue.front()].reference_height);
    };
    for_each_shared_edge(mesh, [&](std::uint32_t polygon, std::uint32_t edge, std::uint32_t other) {
        if (visited[other] || !segmentation.get_segment(polygon).is_terrain ||
            segmentation.get_segment(other).is_terrain)
            return;
        // A ramp can merge so smoothly with the terrain that a deck appears to be at ground level.
        const Segment& segment = segmentation.get_segment(other);
        const auto beneath = find_location_below(view, segment.centre.position);
        const bool is_above_terrain = beneath && !segment.is_ramp && segment.surface_type != SurfaceType::steps &&
                                      segmentation.get_segment(beneath->polygon).is_terrain;
        enqueue(other,
                is_above_terrain ? beneath->position.y : view.project_to_surface(polygon, mesh.edges[edge].from).y);
    });
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        if (!segmentation.get_segment(polygon).is_terrain) continue;
        visited[polygon] = true;
        segmentation.polygons[polygon].reference_height = segmentation.polygons[polygon].centre.y;
    }
    flood_fill();
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        if (visited[polygon]) continue;
        enqueue(polygon, find_reference_height(view, segmentation, segmentation.polygons[polygon].centre));
        flood_fill();
    }
}

}  // namespace

SurfaceSegmentation segment_surface(const BakeConfig& config, const WalkableSurface& surface,
                                    const detail::NavMeshView& view, bool use_absolute_heights) {
    std::vector<PolygonClass> classes;
    classes.reserve(surface.polygons.size());
    for (const SurfacePolygon& polygon : surface.polygons)
        classes.push_back({surface.detail_meshes[polygon.detail_mesh].surface_type});
    SurfaceSegmentation segmentation = find_segments(config, view, measure_polygons(config, surface, view), classes);
    if (std::ranges::contains(segmentation.segments, SurfaceType::slope, &Segment::surface_type)) {
        classify_slopes(config, view, segmentation, classes);
        segmentation = find_segments(config, view, std::move(segmentation.polygons), classes);
    }
    if (!use_absolute_heights) segmentation.terrain_height = compute_mean_terrain_height(segmentation);
    if (!use_absolute_heights && std::ranges::any_of(segmentation.segments, &Segment::is_terrain))
        propagate_reference_height(view, segmentation);
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        Segment& segment = segmentation.segments[segmentation.partition.labels[polygon]];
        // Accumulated relative to the centre, so that a flat segment's elevation is exact.
        segment.elevation += (segmentation.polygons[polygon].get_elevation() -
                              segmentation.polygons[segment.centre.polygon].get_elevation()) *
                             segmentation.polygons[polygon].area / segment.area;
    }
    for (Segment& segment : segmentation.segments)
        segment.elevation += segmentation.polygons[segment.centre.polygon].get_elevation();
    return segmentation;
}

}  // namespace navgraph::baker
