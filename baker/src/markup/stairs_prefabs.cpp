#include "markup/stairs_prefabs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "io/text.hpp"
#include "markup/staircase.hpp"

namespace navgraph::baker {
namespace {

/// The length of the flat surface added at each end of a flight, which covers bevels and gaps next to the adjoining
/// floor.
constexpr float apron_length = 0.2F;
/// The maximum distance that a step's bevels and nosing extend beyond its horizontal top.
constexpr float max_nosing_length = 0.12F;

/// The region under one ramp segment. Vertices in it that are no higher than `max_height` are lowered to
/// `clamped_height`.
struct RampClampRegion {
    std::vector<Vec2> outline;
    Bounds bounds;
    float max_height = 0, clamped_height = 0;
};

/// Each stairs part has two consecutive copies: one with the role `solid`, then one with the role `stairs`.
constexpr std::uint32_t get_ramp_part(std::uint32_t solid_part) { return solid_part + 1; }

class StairsReplacer {
public:
    StairsReplacer(std::span<const TriangleBatch> batches, const Agent& agent, const Level& level)
        : batches_(batches), agent_(agent), level_(level) {}

    /// Returns false and adds nothing if `prefab` has neither treads nor a slope.
    bool replace_prefab(std::span<const Triangle> prefab) {
        const std::vector<Staircase> staircases = find_staircases(prefab);
        if ((staircases.empty() || staircases[0].treads.size() < 3) && replace_slope(prefab)) return true;
        if (staircases.empty()) return false;
        clamp_regions_.clear();
        for (const Staircase& staircase : staircases) add_staircase(staircase);
        for (const Triangle& triangle : prefab) {
            const Triangle clamped{clamp_vertex(triangle.a), clamp_vertex(triangle.b), clamp_vertex(triangle.c),
                                   triangle.part};
            if (clamped.a != clamped.b && clamped.b != clamped.c && clamped.c != clamped.a) added.push_back(clamped);
        }
        return true;
    }

    /// A railing or a single step has no staircase shape, but marking it is valid if it is next to a generated ramp.
    [[nodiscard]] bool touches_ramp(const Bounds& bounds) const {
        return std::ranges::any_of(added, [&](const Triangle& triangle) {
            if (level_.get_tags(triangle).role != Role::stairs) return false;
            const Bounds ramp = expand_bounds(empty_bounds, triangle);
            return overlaps_in_plan(bounds, ramp, 0.5F) && bounds.min.y < ramp.max.y + 1.5F &&
                   ramp.min.y < bounds.max.y + 0.5F;
        });
    }

    std::vector<Triangle> added;

private:
    /// A smooth ramp, such as a collision mesh, is used unchanged.
    bool replace_slope(std::span<const Triangle> prefab) {
        const auto is_slope = [](Vec3 normal) {
            return normal.y > 0.1F * length(normal) && normal.y < 0.999F * length(normal);
        };
        double sloped_area = 0, horizontal_area = 0;
        for (const Triangle& triangle : prefab)
            if (const Vec3 normal = compute_normal(triangle); normal.y > 0)
                (is_slope(normal) ? sloped_area : horizontal_area) += normal.y / 2;
        if (sloped_area < 0.1 || sloped_area < horizontal_area / 3) return false;
        for (const Triangle& triangle : prefab)
            added.emplace_back(triangle).part =
                is_slope(compute_normal(triangle)) ? get_ramp_part(triangle.part) : triangle.part;
        return true;
    }

    [[nodiscard]] std::optional<float> find_adjacent_floor_height(OutlineSegment edge, float low, float high) const {
        std::vector<float> heights;
        // Uses the median of three samples because one may fall in a gap between floor tiles.
        for (const float t : {0.31F, 0.47F, 0.71F}) {
            const OutlineSegment offset_edge = edge.offset_outward(0.1F + t / 3);
            if (const auto height = find_floor_height(
                    batches_, level_.parts, offset_edge.from + (offset_edge.to - offset_edge.from) * t, low, high))
                heights.push_back(*height);
        }
        return heights.empty() ? std::nullopt : std::optional(compute_median(heights));
    }

    static std::vector<char> find_landings(std::span<const Tread> treads) {
        std::vector<float> depths;
        for (std::size_t i = 0; i + 1 < treads.size(); ++i)
            depths.push_back(distance(treads[i].nose.get_midpoint(), treads[i + 1].nose.get_midpoint()));
        const float median_depth = compute_median(depths);
        std::vector<char> landings(treads.size(), 1);
        for (std::size_t i = 0; i < depths.size(); ++i)
            landings[i] = depths[i] > 2 * median_depth || dot(treads[i].nose.get_outward_normal(),
                                                              treads[i + 1].nose.get_outward_normal()) < 0.6F
                              ? 1
                              : 0;
        return landings;
    }

    void add_staircase(const Staircase& staircase) {
        const std::span<const Tread> treads = staircase.treads;
        const float first_height = treads.front().get_height(), last_height = treads.back().get_height(),
                    max_rise = 1.6F * staircase.rise;
        // The first and last risers are often not part of the prefab, so the adjoining floors supply the end heights.
        const float foot =
            find_adjacent_floor_height(treads.front().nose, first_height - max_rise, first_height + height_tolerance)
                .value_or(first_height - staircase.rise);
        const float head = std::max(
            find_adjacent_floor_height(staircase.exit, last_height, last_height + max_rise).value_or(last_height),
            last_height);
        std::vector<char> landings = find_landings(treads);
        if (foot > first_height - height_tolerance) landings[0] = 1;

        float bottom = foot;
        for (std::size_t begin = 0, i = 0; i < treads.size(); ++i) {
            if (landings[i] == 0) continue;
            const float top = i + 1 == treads.size() ? head : treads[i].get_height();
            if (top > bottom + height_tolerance) add_flight(treads.subspan(begin, i + 1 - begin), bottom, top, foot);
            for (const Triangle& triangle : treads[i].triangles)
                added.push_back({at_height(plan(triangle.a), top), at_height(plan(triangle.b), top),
                                 at_height(plan(triangle.c), top), triangle.part});
            bottom = top;
            begin = i + 1;
        }
        const OutlineSegment exit{staircase.exit.to, staircase.exit.from};
        add_quad(exit, head, exit.offset_outward(-apron_length), head, treads.back().triangles[0].part);
    }

    /// Adds a ramp from the base of the first riser to the nose of the last tread, which is a landing.
    void add_flight(std::span<const Tread> treads, float bottom, float top, float foot) {
        std::vector<OutlineSegment> noses;
        if (treads.size() == 1) noses.push_back(treads[0].nose.offset_outward(std::max(top - bottom, apron_length)));
        for (const Tread& tread : treads) noses.push_back(tread.nose);
        add_quad(noses[0].offset_outward(apron_length), bottom, noses[0], bottom, treads[0].triangles[0].part);

        const float rise = (top - bottom) / static_cast<float>(noses.size() - 1);
        float low = bottom;
        for (std::size_t i = 0; i + 1 < noses.size(); ++i) {
            const bool is_last = i + 2 == noses.size();
            const float high = is_last ? top : low + rise;
            add_quad(noses[i], low, noses[i + 1], high, get_ramp_part(treads[i].triangles[0].part));

            // The depth keeps every riser within the agent's radius below `max_step`.
            const float slope = rise / std::max(distance(noses[i].get_midpoint(), noses[i + 1].get_midpoint()), 0.05F);
            const float depth = std::max((agent_.radius + max_nosing_length) * slope - agent_.max_step, 0.0F) + 0.05F;
            const OutlineSegment front = noses[i].offset_outward(apron_length);
            RampClampRegion clamp_region{compute_convex_hull({front.from, front.to, noses[i].from, noses[i].to,
                                                              noses[i + 1].from, noses[i + 1].to}),
                                         empty_bounds,
                                         (is_last ? treads.back() : treads[i]).get_height() + height_tolerance,
                                         std::max(low - depth, foot)};
            for (const Vec2 vertex : clamp_region.outline)
                clamp_region.bounds = including(clamp_region.bounds, at_height(vertex, 0));
            clamp_regions_.push_back(std::move(clamp_region));
            low = high;
        }
    }

    /// The outward normals of both edges point downhill.
    void add_quad(OutlineSegment lower, float low, OutlineSegment upper, float high, std::uint32_t part) {
        added.push_back({at_height(lower.from, low), at_height(lower.to, low), at_height(upper.to, high), part});
        added.push_back({at_height(lower.from, low), at_height(upper.to, high), at_height(upper.from, high), part});
    }

    [[nodiscard]] Vec3 clamp_vertex(Vec3 vertex) const {
        const Vec2 point = plan(vertex);
        float height = vertex.y;
        for (const RampClampRegion& clamp_region : clamp_regions_)
            if (vertex.y <= clamp_region.max_height && height > clamp_region.clamped_height &&
                contains_in_plan(clamp_region.bounds, point, 2 * max_nosing_length) &&
                !is_separated({&point, 1}, clamp_region.outline, max_nosing_length))
                height = clamp_region.clamped_height;
        return at_height(point, height);
    }

    static constexpr float height_tolerance = 0.06F;

    std::span<const TriangleBatch> batches_;
    const Agent& agent_;
    const Level& level_;
    std::vector<RampClampRegion> clamp_regions_;
};

}  // namespace

std::vector<Triangle> replace_stairs(std::span<const TriangleBatch> batches,
                                     std::span<const ResolvedRule> resolved_rules, const Agent& agent, Level& level) {
    std::map<std::uint32_t, std::vector<Triangle>> prefabs;
    std::map<std::uint32_t, std::uint32_t> solid_part_by_source;
    for (const TriangleBatch& batch : batches) {
        if (resolved_rules[batch.part].role != RuleRole::stairs) continue;
        const auto [entry, is_new] =
            solid_part_by_source.try_emplace(batch.part, static_cast<std::uint32_t>(level.parts.size()));
        level.parts[batch.part].is_marked_stairs = true;
        if (is_new)
            for (const Role role : {Role::solid, Role::stairs})
                level.parts.emplace_back(PartTags(level.parts[batch.part])).role = role;
        std::vector<Triangle>& prefab = prefabs[resolved_rules[batch.part].owner];
        for (const Triangle& triangle : batch.triangles) prefab.emplace_back(triangle).part = entry->second;
    }

    // Objects that are not staircases individually may form one together, as when each step is a separate object.
    StairsReplacer replacer(batches, agent, level);
    std::vector<Triangle> remainder;
    std::vector<std::span<const Triangle>> unrecognized;
    for (const auto& [owner, prefab] : prefabs) {
        if (replacer.replace_prefab(prefab)) continue;
        remainder.append_range(prefab);
        unrecognized.emplace_back(prefab);
    }
    if (!remainder.empty() && !replacer.replace_prefab(remainder)) replacer.added.append_range(remainder);

    for (const std::span<const Triangle> prefab : unrecognized) {
        const Bounds bounds = compute_bounds(prefab);
        if (replacer.touches_ramp(bounds)) continue;
        const Vec3 position = (bounds.min + bounds.max) * 0.5F;
        level.warnings.push_back(
            {"stairs_without_shape",
             fmt::format("'{}' at {} is marked as stairs, but has neither treads nor a slope, so it is baked "
                         "unchanged; connect its floors with an entry in `links` instead",
                         level.get_tags(prefab[0]).name, format_position(position)),
             position, level.get_tags(prefab[0]).name});
    }
    return std::move(replacer.added);
}

}  // namespace navgraph::baker
