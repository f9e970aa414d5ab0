#include "builder/off_mesh_links/jump_links.hpp"

#include "builder/common/interval.hpp"
#include "builder/common/parallel.hpp"
#include "builder/input/walkability.hpp"
#include "builder/probe/boundary_samples.hpp"
#include "builder/probe/profile_probe.hpp"

namespace navgraph::baker {
namespace {

/// In metres. The agent's limits are inclusive.
constexpr float limit_tolerance = 0.015F;
/// The horizontal distance that a drop may cover per metre of fall, which clears a steep bank.
constexpr float drop_distance_per_metre = 0.7F;
/// The height of a jump's arc per metre of gap.
constexpr float arc_height_per_metre = 1.0F / 6;

/// A point where the outward ray from a boundary sample passes over a polygon.
struct LandingCandidate {
    float distance = 0;
    std::uint32_t polygon = 0;
    friend bool operator==(const LandingCandidate&, const LandingCandidate&) = default;
    friend bool operator<(const LandingCandidate& a, const LandingCandidate& b) {
        return std::pair(a.distance, a.polygon) < std::pair(b.distance, b.polygon);
    }
};

/// Aligns `sample.outward` with the normal of the floor's true edge. The simplified boundary may be oblique to it,
/// which would overestimate the gap. Returns whether the direction changed.
bool align_with_ledge(BoundarySample& sample, const ProbeHit& ledge_point) {
    if (ledge_point.hit_triangle == nullptr || sample.centre_distance == infinity) return false;
    const std::array vertices{plan(ledge_point.hit_triangle->a), plan(ledge_point.hit_triangle->b),
                              plan(ledge_point.hit_triangle->c)};
    Vec2 best = sample.outward;
    float best_alignment = 0.8F;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const OutlineSegment edge = get_outline_segment(vertices, i);
        if (distance(detail::find_nearest_on_segment(plan(ledge_point.position), edge.from, edge.to),
                     plan(ledge_point.position)) > limit_tolerance)
            continue;
        if (const float alignment = dot(edge.get_outward_normal(), sample.outward); alignment > best_alignment) {
            best = edge.get_outward_normal();
            best_alignment = alignment;
        }
    }
    return dot(std::exchange(sample.outward, best), best) < 0.9999F;
}

class JumpLinkFinder {
public:
    JumpLinkFinder(const LevelIndex& index, const BakeConfig& config, const detail::NavMeshView& view)
        : probe_(index, config),
          config_(config),
          agent_(config.agent),
          view_(view),
          ledge_search_distance_(2 * agent_.radius + agent_.height / 10),
          max_fall_(std::max(agent_.drop_height + limit_tolerance, config.max_step)) {}

    /// Appends the nearest drop and the nearest jump along the outward direction of `sample`.
    void find_candidates(BoundarySample sample, std::vector<JumpLinkCandidate>& candidates) {
        auto ledge_point = probe_.find_first_hit(sample.location.position, sample.outward, ledge_search_distance_);
        if (ledge_point && ledge_point->is_ledge && align_with_ledge(sample, *ledge_point))
            ledge_point = probe_.find_first_hit(sample.location.position, sample.outward, ledge_search_distance_);
        if (!ledge_point || !ledge_point->is_ledge) return;
        find_landings(sample, ledge_point->position);
        bool has_drop = agent_.drop_height <= 0, has_jump = agent_.jump_distance <= 0;
        for (const LandingCandidate& landing : landings_) {
            const detail::NavLocation to{
                view_.project_to_surface(landing.polygon,
                                         plan(ledge_point->position) + sample.outward * landing.distance),
                landing.polygon};
            const float fall = ledge_point->position.y - to.position.y;
            if (!has_drop && can_drop(sample, ledge_point->position, to.position)) {
                candidates.push_back({sample.location, to, Travel::drop, false, sample.centre_distance});
                has_drop = true;
            } else if (!has_jump && fall >= -2 * config_.max_step) {
                if (const auto two_way = try_jump(sample, ledge_point->position, to.position)) {
                    candidates.push_back({sample.location, to, Travel::jump, *two_way, sample.centre_distance});
                    has_jump = true;
                }
            }
            if (has_drop && has_jump) return;
        }
    }

private:
    [[nodiscard]] float get_max_drop_distance(float fall) const {
        return ledge_search_distance_ + drop_distance_per_metre * fall;
    }

    void find_landings(const BoundarySample& sample, Vec3 ledge_point) {
        const float max_distance =
            std::max(agent_.jump_distance > 0 ? agent_.jump_distance + ledge_search_distance_ : 0,
                     agent_.drop_height > 0 ? get_max_drop_distance(max_fall_) : 0);
        const Interval heights{ledge_point.y - max_fall_ - ledge_search_distance_,
                               ledge_point.y + config_.max_step + ledge_search_distance_};
        landings_.clear();
        view_.for_each_polygon_in(
            compute_segment_bounds(plan(ledge_point), plan(ledge_point) + sample.outward * max_distance, 0, heights),
            [&](std::uint32_t polygon) {
                Interval t_range{agent_.radius + 0.02F, max_distance};
                const std::span<const detail::Edge> edges = view_.mesh->get_edges(polygon);
                for (std::size_t i = 0, previous = edges.size() - 1; i < edges.size() && !t_range.empty();
                     previous = i++) {
                    const Vec2 edge_vector = edges[i].from - edges[previous].from;
                    const float signed_distance = cross(edge_vector, plan(ledge_point) - edges[previous].from),
                                approach_rate = cross(edge_vector, sample.outward);
                    if (approach_rate > 0) t_range.low = std::max(t_range.low, -signed_distance / approach_rate);
                    if (approach_rate < 0) t_range.high = std::min(t_range.high, -signed_distance / approach_rate);
                    if (approach_rate == 0 && signed_distance < 0) t_range = {};
                }
                if (t_range.empty()) return true;
                landings_.push_back({std::min(t_range.low + 0.02F, t_range.get_midpoint()), polygon});
                // A cornice or a pipe under the ledge may require a more distant landing.
                if (t_range.length() > ledge_search_distance_ && t_range.low < ledge_search_distance_)
                    landings_.push_back({ledge_search_distance_, polygon});
                return true;
            });
        std::sort(landings_.begin(), landings_.end());
        landings_.erase(std::unique(landings_.begin(), landings_.end()), landings_.end());
    }

    [[nodiscard]] bool can_drop(const BoundarySample& sample, Vec3 ledge_point, Vec3 to) {
        const float fall = ledge_point.y - to.y;
        if (fall <= config_.max_step || fall > max_fall_ ||
            distance(plan(ledge_point), plan(to)) > get_max_drop_distance(fall))
            return false;
        // Beyond `ledge_search_distance_`, it is a drop only down a bank. Over a hole it would be a jump.
        if (distance(plan(ledge_point), plan(to)) > ledge_search_distance_ + limit_tolerance) {
            const auto edge = probe_.find_first_hit(to, sample.outward * -1, distance(plan(ledge_point), plan(to)));
            if (edge && edge->is_ledge) return false;
        }
        return is_clear(plan(ledge_point), plan(to), {ledge_point.y, ledge_point.y}) &&
               is_clear(plan(to), plan(to), {to.y, ledge_point.y});
    }

    /// Returns whether the jump is two-way, or nullopt if it is impossible.
    [[nodiscard]] std::optional<bool> try_jump(const BoundarySample& sample, Vec3 ledge_point, Vec3 to) {
        const auto far_ledge = probe_.find_first_hit(to, sample.outward * -1, ledge_search_distance_);
        if (!far_ledge || !far_ledge->is_ledge) return std::nullopt;
        const float gap = dot(plan(far_ledge->position - ledge_point), sample.outward);
        const float fall = ledge_point.y - far_ledge->position.y;
        if (gap <= 0 || gap > agent_.jump_distance + limit_tolerance || fall < -config_.max_step || fall > max_fall_)
            return std::nullopt;

        const bool is_level = fall <= config_.max_step;
        const float length = distance(plan(ledge_point), plan(to));
        const float apex = std::min(arc_height_per_metre * gap, agent_.height / 2);
        const float base = std::max(ledge_point.y, far_ledge->position.y);
        const auto get_foot_height = [&](float along) {
            const float t = std::min(along / gap, 1.0F);
            // The agent starts to fall once its whole body is past the ledge.
            const float fall_fraction = is_level ? 0 : std::max(along - agent_.radius, 0.0F) / (length - agent_.radius);
            return base + 4 * apex * t * (1 - t) - fall * fall_fraction * fall_fraction;
        };
        constexpr int segment_count = 6;
        for (int segment = 0; segment < segment_count; ++segment) {
            const Interval along{length * static_cast<float>(segment) / segment_count,
                                 length * static_cast<float>(segment + 1) / segment_count};
            Interval heights;
            for (const float sample_distance : {along.low, along.get_midpoint(), along.high})
                heights.include(get_foot_height(sample_distance));
            if (!is_clear(plan(ledge_point) + sample.outward * along.low,
                          plan(ledge_point) + sample.outward * along.high, heights))
                return std::nullopt;
        }
        return is_level;
    }

    /// Returns whether the agent's cylinder can sweep from `a` to `b` with its feet at any of `foot_heights`. As in
    /// walking, obstacles up to step height are ignored.
    [[nodiscard]] bool is_clear(Vec2 a, Vec2 b, Interval foot_heights) {
        const Level& level = probe_.get_index().get_level();
        const float radius = std::max(agent_.radius - 0.03F, agent_.radius / 2) + 0.001F;
        const Interval body{foot_heights.low + config_.max_step, foot_heights.high + config_.min_headroom};
        probe_.get_index().query_triangles(compute_segment_bounds(a, b, radius, body), nearby_triangles_);
        return std::ranges::none_of(nearby_triangles_, [&](std::uint32_t item) {
            const Triangle& triangle = level.get_triangle(item);
            const PartTags& tags = level.get_tags(triangle);
            if (tags.role == Role::ignored) return false;
            if (ClippedTriangle(triangle).clip(&Vec3::y, body).compute_distance(a, b) >= radius) return false;
            // The slope that a wide agent stands on can rise by more than a step within its radius.
            const Vec3 normal = compute_normal(triangle);
            if (!is_walkable(normal, tags, config_)) return true;
            const float floor_height = triangle.a.y - dot(plan(normal), b - plan(triangle.a)) / normal.y;
            return floor_height > body.low;
        });
    }

    ProfileProbe probe_;
    const BakeConfig& config_;
    const Agent& agent_;
    const detail::NavMeshView& view_;
    /// The navmesh ends one radius before the floor does, and further at a corner.
    float ledge_search_distance_;
    float max_fall_;
    std::vector<LandingCandidate> landings_;
    std::vector<std::uint32_t> nearby_triangles_;
};

}  // namespace

void add_jump_links(const BakeContext& context, const detail::NavMeshView& view, const Partition& islands,
                    OffMeshLinkSet& off_mesh) {
    const Agent& agent = context.settings.agent;
    const LevelIndex index(context.level, context.config,
                           inflate(view.surface->bounds, 2 * (agent.height + agent.radius)));
    constexpr std::uint32_t batch_size = 64;
    const auto polygon_count = static_cast<std::uint32_t>(view.mesh->polygons.size());
    std::vector<std::vector<JumpLinkCandidate>> batches((polygon_count + batch_size - 1) / batch_size);
    parallel_for(batches.size(), [&](std::size_t batch) {
        std::vector<BoundarySample> samples;
        const auto first = static_cast<std::uint32_t>(batch * batch_size);
        for (std::uint32_t polygon = first; polygon < std::min(polygon_count, first + batch_size); ++polygon)
            sample_boundary(view, polygon, samples, 2);
        JumpLinkFinder finder(index, context.config, view);
        for (const BoundarySample& point : samples) finder.find_candidates(point, batches[batch]);
    });
    std::vector<JumpLinkCandidate> candidates;
    for (const std::vector<JumpLinkCandidate>& batch : batches) candidates.append_range(batch);
    for (const JumpLinkCandidate& candidate : prune_redundant_links(std::move(candidates), view, islands)) {
        const float cost = candidate.length() * std::max(view.get_polygon_cost(candidate.from.polygon),
                                                         view.get_polygon_cost(candidate.to.polygon));
        off_mesh.add({{},
                      candidate.from.position,
                      candidate.to.position,
                      std::min(cost, formats::max_cost),
                      candidate.kind,
                      candidate.two_way},
                     {candidate.from.polygon, candidate.to.polygon});
    }
}

}  // namespace navgraph::baker
