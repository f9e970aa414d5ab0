#include "builder/storeys/stacking.hpp"

#include <cmath>
#include <map>

#include "builder/common/parallel.hpp"

namespace navgraph::baker {
namespace {

struct StackingSample {
    std::uint32_t polygon = 0;
    Vec2 point;
    /// The area that the sample represents.
    float area = 0;
    /// The nearest segments below and above it.
    std::uint32_t below = no_index, above = no_index;
};

/// Returns point `index` of the R2 low-discrepancy sequence, mapped to a triangle.
Vec2 sample_triangle(Vec2 a, Vec2 b, Vec2 c, std::size_t index) {
    const auto get_coordinate = [&](double step) {
        const double value = 0.5 + step * static_cast<double>(index);
        return static_cast<float>(value - static_cast<double>(static_cast<std::int64_t>(value)));
    };
    float u = get_coordinate(0.7548776662466927), v = get_coordinate(0.5698402909980532);
    if (u + v > 1) std::tie(u, v) = std::pair(1 - u, 1 - v);
    return a + (b - a) * u + (c - a) * v;
}

/// Samples each segment uniformly by area. The sample count grows with the square root of a segment's area, so that
/// the cost stays negligible on terrain.
std::vector<StackingSample> generate_stacking_samples(const detail::NavMeshView& view, float min_area,
                                                      const SurfaceSegmentation& segmentation) {
    const float agent_height = view.surface->world.agent.height;
    std::vector<StackingSample> samples;
    // For each segment, in samples: the area seen since its last sample.
    std::vector<float> pending_counts(segmentation.segments.size(), 0.5F);
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        const float segment_area = segmentation.get_segment(polygon).area;
        if (segment_area < min_area) continue;
        const float sample_area = agent_height * std::max(agent_height / 8, std::sqrt(segment_area) / 16);
        float& pending_count = pending_counts[segmentation.partition.labels[polygon]];
        const std::span<const detail::Edge> edges = view.mesh->get_edges(polygon);
        for (std::size_t i = 2; i < edges.size(); ++i) {
            const Vec2 a = edges[0].from, b = edges[i - 1].from, c = edges[i].from;
            for (pending_count += cross(b - a, c - a) / (2 * sample_area); pending_count >= 1; --pending_count)
                samples.push_back({polygon, sample_triangle(a, b, c, samples.size()), sample_area});
        }
    }
    return samples;
}

struct StackedLocations {
    std::optional<detail::NavLocation> below, above;
};

/// Returns the surfaces within `heights` that are nearest to `location`, and at least half the agent's height from it.
StackedLocations find_stacked_locations(const detail::NavMeshView& view, const detail::NavLocation& location,
                                        Interval heights) {
    const Vec3 position = location.position;
    const Interval own_storey = Interval{position.y, position.y}.inflate(view.surface->world.agent.height / 2);
    StackedLocations nearest;
    view.for_each_polygon_at(plan(position), {heights.low, heights.high}, [&](std::uint32_t polygon) {
        if (polygon == location.polygon) return true;
        const auto [low, high] = view.get_height_range(polygon);
        if (own_storey.contains({low, high}) ||
            !heights.intersects({low - detail::detail_height_tolerance, high + detail::detail_height_tolerance}) ||
            !view.mesh->contains(polygon, plan(position)))
            return true;
        const Vec3 point = view.project_to_surface(polygon, plan(position));
        if (point.y < own_storey.low && point.y > heights.low) {
            heights.low = point.y;
            nearest.below = {point, polygon};
        } else if (point.y > own_storey.high && point.y < heights.high) {
            heights.high = point.y;
            nearest.above = {point, polygon};
        }
        return true;
    });
    return nearest;
}

}  // namespace

std::optional<detail::NavLocation> find_location_below(const detail::NavMeshView& view, Vec3 position) {
    const float max_height = position.y - view.surface->world.agent.height / 2;
    return find_stacked_locations(view, {position, no_index}, {-infinity, max_height}).below;
}

void measure_segment_overlaps(const detail::NavMeshView& view, float min_area, SurfaceSegmentation& segmentation) {
    std::vector<StackingSample> samples = generate_stacking_samples(view, min_area, segmentation);
    for_each_in_parallel(samples.size(), [&](std::uint32_t index) {
        StackingSample& sample = samples[index];
        const auto [below, above] = find_stacked_locations(
            view, {view.project_to_surface(sample.polygon, sample.point), sample.polygon}, {-infinity, infinity});
        if (below) sample.below = segmentation.partition.labels[below->polygon];
        if (above) sample.above = segmentation.partition.labels[above->polygon];
    });

    std::vector<Segment>& segments = segmentation.segments;
    std::map<std::pair<std::uint32_t, std::uint32_t>, float> areas_by_lower_and_upper;
    for (const StackingSample& sample : samples) {
        const std::uint32_t own = segmentation.partition.labels[sample.polygon];
        // Each overlap is measured from the smaller segment, which has the denser samples.
        const auto is_larger = [&](std::uint32_t other) {
            return other != no_index && std::pair(segments[other].area, other) > std::pair(segments[own].area, own);
        };
        if (sample.below == own || is_larger(sample.below))
            areas_by_lower_and_upper[{sample.below, own}] += sample.area;
        if (is_larger(sample.above)) areas_by_lower_and_upper[{own, sample.above}] += sample.area;
    }
    for (const auto& [pair, area] : areas_by_lower_and_upper) {
        segments[pair.first].overlaps.push_back({pair.second, area, true});
        segments[pair.second].overlaps.push_back({pair.first, area, false});
    }
}

}  // namespace navgraph::baker
