#include "markup/staircase.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include "builder/common/disjoint_sets.hpp"

namespace navgraph::baker {
namespace {

/// Triangles within these distances, vertically and in plan view, belong to one tread.
constexpr float tread_height_tolerance = 0.06F, max_plank_gap = 0.12F;
constexpr float max_riser_height = 2.5F;
/// Larger geometry is not a stairs prefab, and the quadratic pair tests would be too slow for it.
constexpr std::size_t max_horizontal_triangle_count = 20'000, max_tread_count = 2000, max_tread_triangle_count = 2000;

auto to_yxz_tuple(Vec3 point) { return std::tuple(point.y, point.x, point.z); }

/// Rotates each triangle so that its lowest vertex is first, and sorts the triangles by height.
std::vector<Triangle> collect_horizontal_triangles(std::span<const Triangle> triangles) {
    std::vector<Triangle> horizontal;
    for (Triangle triangle : triangles) {
        if (!is_horizontal(compute_normal(triangle))) continue;
        while (to_yxz_tuple(triangle.b) < to_yxz_tuple(triangle.a) ||
               to_yxz_tuple(triangle.c) < to_yxz_tuple(triangle.a))
            triangle = {triangle.b, triangle.c, triangle.a, triangle.part};
        horizontal.push_back(triangle);
    }
    std::ranges::stable_sort(horizontal, {}, [](const Triangle& t) {
        return std::tuple(to_yxz_tuple(t.a), to_yxz_tuple(t.b), to_yxz_tuple(t.c));
    });
    return horizontal;
}

std::array<Vec2, 3> to_plan_outline(const Triangle& triangle) {
    return {plan(triangle.a), plan(triangle.b), plan(triangle.c)};
}

/// Returns whether a tread at `height`, or less than 0.75 m above it, contains `point` in plan view.
bool is_covered(Vec2 point, float height, std::span<const Tread> treads) {
    return std::ranges::any_of(treads, [&](const Tread& other) {
        return other.get_height() >= height && other.get_height() < height + 0.75F &&
               contains_in_plan(other.bounds, point) &&
               std::ranges::any_of(
                   other.triangles, [&](const Triangle& triangle) { return contains_in_plan(triangle, point); });
    });
}

/// Detects hidden faces, such as the top of a block with a slab on it.
bool is_fully_covered(const Tread& tread, std::span<const Tread> treads) {
    for (std::size_t i = 0; i < tread.outline.size(); ++i) {
        const OutlineSegment side = get_outline_segment(tread.outline, i),
                             next = get_outline_segment(tread.outline, (i + 1) % tread.outline.size());
        if (!is_covered(side.to - (side.get_outward_normal() + next.get_outward_normal()) * 0.07F,
                        tread.get_height() + tread_height_tolerance, treads))
            return false;
    }
    return true;
}

/// Returns the treads in ascending order of height.
std::vector<Tread> find_treads(std::span<const Triangle> triangles) {
    const std::vector<Triangle> horizontal = collect_horizontal_triangles(triangles);
    if (horizontal.size() > max_horizontal_triangle_count) return {};
    std::vector<Bounds> bounds(horizontal.size());
    std::ranges::transform(horizontal, bounds.begin(),
                           [](const Triangle& triangle) { return expand_bounds(empty_bounds, triangle); });

    DisjointSets sets(horizontal.size());
    for (std::size_t i = 0; i < horizontal.size(); ++i)
        for (std::size_t j = i + 1;
             j < horizontal.size() && horizontal[j].a.y <= horizontal[i].a.y + tread_height_tolerance; ++j)
            if (overlaps_in_plan(bounds[i], bounds[j], max_plank_gap) && sets.find(i) != sets.find(j) &&
                !is_separated(to_plan_outline(horizontal[i]), to_plan_outline(horizontal[j]), max_plank_gap) &&
                !is_separated(to_plan_outline(horizontal[j]), to_plan_outline(horizontal[i]), max_plank_gap))
                sets.unite(i, j);

    std::vector<Tread> treads;
    std::vector<std::size_t> tread_index_by_set(horizontal.size(), SIZE_MAX);
    for (std::size_t i = 0; i < horizontal.size(); ++i) {
        std::size_t& index = tread_index_by_set[sets.find(i)];
        if (index == SIZE_MAX) {
            index = treads.size();
            treads.emplace_back();
        }
        treads[index].triangles.push_back(horizontal[i]);
        treads[index].bounds = expand_bounds(treads[index].bounds, horizontal[i]);
    }
    for (Tread& tread : treads) tread.outline = compute_convex_hull(tread.triangles);
    std::erase_if(treads, [](const Tread& tread) {
        return tread.outline.size() < 3 || tread.triangles.size() > max_tread_triangle_count;
    });
    std::ranges::stable_sort(treads, {}, &Tread::get_height);
    if (treads.size() > max_tread_count) return {};
    std::vector<Tread> exposed;
    std::ranges::copy_if(treads, std::back_inserter(exposed),
                         [&](const Tread& tread) { return !is_fully_covered(tread, treads); });
    return exposed;
}

/// Returns the edges of `tread` that border a drop, as opposed to the same tread or a higher one.
std::vector<OutlineSegment> find_exposed_edges(const Tread& tread, std::span<const Tread> treads) {
    std::vector<OutlineSegment> edges;
    for (const Triangle& triangle : tread.triangles)
        for (std::size_t i = 0; i < 3; ++i)
            if (const OutlineSegment edge = get_outline_segment(to_plan_outline(triangle), i);
                edge.get_length() > 0.01F &&
                !is_covered(edge.offset_outward(0.04F).get_midpoint(), tread.get_height(), treads))
                edges.push_back(edge);
    return edges;
}

/// Returns the part of `edge` that lies inside the convex `outline` when moved outward by `offset`.
std::optional<OutlineSegment> clip_edge_to_outline(OutlineSegment edge, std::span<const Vec2> outline, float offset) {
    const OutlineSegment offset_edge = edge.offset_outward(offset);
    float t_begin = 0, t_end = 1;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const OutlineSegment side = get_outline_segment(outline, i);
        const float tolerance = 0.002F * side.get_length();
        const float from_distance = cross(side.to - side.from, offset_edge.from - side.from) - tolerance;
        const float to_distance = cross(side.to - side.from, offset_edge.to - side.from) - tolerance;
        if (from_distance > 0 && to_distance > 0) return std::nullopt;
        if (from_distance > 0) t_begin = std::max(t_begin, from_distance / (from_distance - to_distance));
        if (to_distance > 0) t_end = std::min(t_end, from_distance / (from_distance - to_distance));
    }
    if ((t_end - t_begin) * edge.get_length() < 0.01F) return std::nullopt;
    return OutlineSegment{edge.from + (edge.to - edge.from) * t_begin, edge.from + (edge.to - edge.from) * t_end};
}

/// Returns the longest straight segment along which the exposed `edges` of a tread overlook `lower`.
std::optional<OutlineSegment> find_nose(std::span<const OutlineSegment> edges, const Tread& lower) {
    std::vector<OutlineSegment> segments;
    for (const OutlineSegment edge : edges)
        for (const float offset :
             {0.04F, 0.14F, 0.32F})  // The larger offsets span a bevel or the gap between floating treads.
            if (const std::optional<OutlineSegment> segment = clip_edge_to_outline(edge, lower.outline, offset))
                segments.push_back(*segment);

    std::optional<OutlineSegment> longest;
    for (const OutlineSegment segment : segments) {
        const Vec2 direction = (segment.to - segment.from) * (1 / segment.get_length()),
                   outward = segment.get_outward_normal();
        float t_begin = 0, t_end = 0;
        for (const OutlineSegment other : segments) {
            if (dot(other.get_outward_normal(), outward) < 0.95F ||
                std::abs(dot(other.get_midpoint() - segment.from, outward)) > 0.05F)
                continue;
            t_begin = std::min(t_begin, dot(other.from - segment.from, direction));
            t_end = std::max(t_end, dot(other.to - segment.from, direction));
        }
        if (!longest || t_end - t_begin > longest->get_length())
            longest = {segment.from + direction * t_begin, segment.from + direction * t_end};
    }
    return longest;
}

struct TreadStep {
    std::size_t lower = 0, upper = 0;
    OutlineSegment nose;
};

/// The result is sorted by `upper`.
std::vector<TreadStep> find_steps(std::span<const Tread> treads) {
    std::vector<TreadStep> steps;
    for (std::size_t upper = 1; upper < treads.size(); ++upper) {
        const std::vector<OutlineSegment> edges = find_exposed_edges(treads[upper], treads);
        for (std::size_t lower = 0; lower < upper; ++lower) {
            const float rise = treads[upper].get_height() - treads[lower].get_height();
            if (rise <= tread_height_tolerance || rise > max_riser_height ||
                !overlaps_in_plan(treads[upper].bounds, treads[lower].bounds, 0.35F))
                continue;
            if (const std::optional<OutlineSegment> nose = find_nose(edges, treads[lower]))
                steps.push_back({lower, upper, *nose});
        }
    }
    return steps;
}

/// Longest path in the DAG of steps, weighted by nose length. This prefers the real steps to the tops of side walls.
std::vector<TreadStep> find_best_chain(std::span<const TreadStep> steps, std::size_t tread_count) {
    std::vector<float> score(tread_count);
    std::vector<const TreadStep*> incoming_step(tread_count);
    for (const TreadStep& step : steps)
        if (score[step.lower] + step.nose.get_length() > score[step.upper]) {
            score[step.upper] = score[step.lower] + step.nose.get_length();
            incoming_step[step.upper] = &step;
        }
    std::vector<TreadStep> chain;
    for (const TreadStep* step =
             incoming_step[static_cast<std::size_t>(std::ranges::max_element(score) - score.begin())];
         step != nullptr; step = incoming_step[step->lower])
        chain.push_back(*step);
    std::ranges::reverse(chain);
    return chain;
}

OutlineSegment find_facing_edge(const Tread& tread, Vec2 direction) {
    OutlineSegment best = get_outline_segment(tread.outline, 0);
    // The cosine is squared so that a long oblique edge does not outscore a short perpendicular one.
    const auto compute_score = [&](OutlineSegment side) {
        return dot(side.get_outward_normal(), direction) * std::abs(dot(side.get_outward_normal(), direction)) *
               side.get_length();
    };
    for (std::size_t i = 1; i < tread.outline.size(); ++i)
        if (compute_score(get_outline_segment(tread.outline, i)) > compute_score(best))
            best = get_outline_segment(tread.outline, i);
    return best;
}

}  // namespace

float compute_median(std::vector<float> values) {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

std::vector<Staircase> find_staircases(std::span<const Triangle> triangles) {
    const std::vector<Tread> treads = find_treads(triangles);
    std::vector<TreadStep> steps = find_steps(treads);
    const auto get_rise = [&](const TreadStep& step) {
        return treads[step.upper].get_height() - treads[step.lower].get_height();
    };

    std::vector<Staircase> staircases;
    float first_width = 0;
    while (!steps.empty()) {
        std::vector<TreadStep> chain = find_best_chain(steps, treads.size());
        std::vector<float> widths, rises;
        std::vector<char> used(treads.size());
        for (const TreadStep& step : chain) {
            widths.push_back(step.nose.get_length());
            rises.push_back(get_rise(step));
            used[step.lower] = used[step.upper] = 1;
        }
        std::erase_if(steps, [&](const TreadStep& step) { return used[step.lower] != 0 || used[step.upper] != 0; });

        // A chain may begin on a plinth and end on a post or a parapet, so outliers are trimmed from both ends.
        const float width = compute_median(widths), rise = compute_median(rises);
        const auto is_outlier = [&](const TreadStep& step) {
            return step.nose.get_length() < width / 2 || get_rise(step) > 1.6F * rise;
        };
        while (!chain.empty() && is_outlier(chain.back())) chain.pop_back();
        chain.erase(chain.begin(), std::ranges::find_if_not(chain, is_outlier));
        if (chain.empty() || (!staircases.empty() && (chain.size() < 2 || width < first_width / 2))) continue;
        if (staircases.empty()) first_width = width;

        Staircase& staircase = staircases.emplace_back(Staircase{.treads = {treads[chain[0].lower]}, .rise = rise});
        staircase.treads[0].nose = find_facing_edge(staircase.treads[0], chain[0].nose.get_outward_normal());
        for (const TreadStep& step : chain) staircase.treads.emplace_back(treads[step.upper]).nose = step.nose;
        staircase.exit = find_facing_edge(staircase.treads.back(), chain.back().nose.get_outward_normal() * -1);
    }
    return staircases;
}

}  // namespace navgraph::baker
