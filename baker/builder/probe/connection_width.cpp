// Measures the minimum width of a connection: the closest pair of obstacle points on opposite sides of its path.
#include "builder/common/interval.hpp"
#include "builder/input/walkability.hpp"
#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {
namespace {

struct WidthSample {
    Vec3 position;
    Vec2 direction;
    float path_distance = 0;
};

/// An obstacle point from which the agent must keep a distance of its radius.
struct SidePoint {
    Vec2 point;
    const Triangle* hit_triangle = nullptr;
    std::size_t sample_index = 0;
};

std::vector<WidthSample> make_width_samples(std::span<const ProbeSegment> segments, float spacing) {
    std::vector<WidthSample> samples;
    float next = 0;
    for (const ProbeSegment& segment : segments) {
        const float segment_length = segment.get_length();
        if (segment_length < 0.01F || (segment.support != SupportType::floor && segment.support != SupportType::steep))
            continue;
        for (next = std::max(next, segment.path_distance + 0.005F); next < segment.path_distance + segment_length;
             next += spacing)
            samples.push_back(
                {segment.from + (segment.to - segment.from) * ((next - segment.path_distance) / segment_length),
                 plan(segment.to - segment.from) * (1 / segment_length), next});
    }
    return samples;
}

/// Relaxes `config` to pass the known violations of `connection`, so that they are not reported again as narrow gaps.
BakeConfig relax_config(const BlockedConnection& connection, BakeConfig config) {
    for (const Violation& violation : connection.violations) {
        if (violation.cause == ViolationCause::step)
            config.max_step = std::max(config.max_step, violation.measured + 0.02F);
        if (violation.cause == ViolationCause::low) config.min_headroom = violation.measured - 0.02F;
        if (violation.cause == ViolationCause::slope) config.min_normal_y = 0.15F;
    }
    return config;
}

class WidthMeasurer {
public:
    WidthMeasurer(const LevelIndex& index, const BakeConfig& config, std::span<const WidthSample> samples)
        : probe_(index, config), samples_(samples), max_width_(2 * config.agent.radius + config.agent.height / 12) {
        for (std::size_t sample_index = 0; sample_index < samples.size(); ++sample_index) {
            probe_sideways(sample_index);
            find_wall_ends(sample_index);
        }
    }

    /// Returns nullopt if the width exceeds `max_width_` everywhere.
    [[nodiscard]] std::optional<Violation> find_narrowest() const {
        std::vector<Violation> candidates;
        float min_width = max_width_;
        for (const SidePoint& left : sides_[0]) {
            for (const SidePoint& right : sides_[1]) {
                const float width = distance(left.point, right.point);
                if (width > min_width + 0.01F) continue;
                const WidthSample* sample = find_sample_between(left, right);
                if (sample == nullptr) continue;
                min_width = std::min(min_width, width);
                candidates.push_back({ViolationCause::narrow,
                                      at_height((left.point + right.point) * 0.5F, sample->position.y),
                                      width,
                                      {left.hit_triangle, right.hit_triangle},
                                      0,
                                      sample->path_distance});
            }
        }
        std::erase_if(candidates, [&](const Violation& candidate) { return candidate.measured > min_width + 0.01F; });
        if (candidates.empty()) return std::nullopt;
        Interval narrow_range;
        for (const Violation& candidate : candidates) narrow_range.include(candidate.path_distance);
        Violation middle = std::ranges::min(candidates, {}, [&](const Violation& candidate) {
            return std::abs(candidate.path_distance - narrow_range.get_midpoint());
        });
        middle.measured = std::round(min_width * 100) / 100;
        return middle;
    }

    /// Returns a ceiling triangle that limits the width at some sample, or null.
    [[nodiscard]] const Triangle* get_ceiling() const { return ceiling_; }

private:
    void probe_sideways(std::size_t sample_index) {
        const auto [position, direction, path_distance] = samples_[sample_index];
        const Vec2 left{-direction.z, direction.x};
        for (std::size_t side = 0; side < 2; ++side) {
            const auto hit = probe_.find_first_hit(position, side == 0 ? left : left * -1, max_width_);
            if (!hit) continue;
            sides_[side].push_back({plan(hit->position), hit->hit_triangle, sample_index});
            if (hit->is_ceiling) ceiling_ = hit->hit_triangle;
        }
    }

    // A perpendicular probe can miss the end of a thin wall, such as a door jamb.
    void find_wall_ends(std::size_t sample_index) {
        const auto [position, direction, path_distance] = samples_[sample_index];
        const Level& level = probe_.get_index().get_level();
        const Interval body_range{position.y + probe_.get_config().max_step,
                                  position.y + probe_.get_config().min_headroom};
        probe_.get_index().query_triangles(
            compute_segment_bounds(plan(position), plan(position), max_width_, body_range), query_results_);
        std::array<SidePoint, 2> nearest;
        std::array<float, 2> min_distances{max_width_, max_width_};
        for (const std::uint32_t triangle_index : query_results_) {
            const Triangle& triangle = level.get_triangle(triangle_index);
            const Vec3 normal = compute_normal(triangle);
            if (level.get_tags(triangle).role == Role::ignored || std::abs(normal.y) > 0.2F * length(normal)) continue;
            const ClippedTriangle clipped = ClippedTriangle(triangle).clip(&Vec3::y, body_range);
            if (clipped.get_vertices().empty()) continue;
            const Vec2 point = clipped.find_nearest_point(plan(position));
            const float point_distance = distance(point, plan(position));
            // On stairs the agent's height would have changed by the time it reached the point.
            const float shift = std::min(1.3F * point_distance, body_range.length());
            const Bounds bounds = SimdAabb(triangle).to_bounds();
            if (bounds.max.y < body_range.low + shift || bounds.min.y > body_range.high - shift) continue;
            const std::size_t side = cross(direction, point - plan(position)) > 0 ? 0 : 1;
            if (point_distance >= min_distances[side]) continue;
            min_distances[side] = point_distance;
            nearest[side] = {point, &triangle, sample_index};
        }
        for (std::size_t side = 0; side < 2; ++side)
            if (min_distances[side] < max_width_) sides_[side].push_back(nearest[side]);
    }

    /// Returns the sample at which the path passes between `left` and `right`, if it is near the samples of both, or
    /// null.
    [[nodiscard]] const WidthSample* find_sample_between(const SidePoint& left, const SidePoint& right) const {
        const float left_distance = samples_[left.sample_index].path_distance;
        if (std::abs(left_distance - samples_[right.sample_index].path_distance) > 2 * max_width_) return nullptr;
        auto sample =
            std::ranges::lower_bound(samples_, left_distance - 2 * max_width_, {}, &WidthSample::path_distance);
        for (; sample + 1 < samples_.end() && sample->path_distance < left_distance + 2 * max_width_; ++sample)
            if (segments_intersect(left.point, right.point, plan(sample->position), plan((sample + 1)->position)))
                return &*sample;
        return nullptr;
    }

    ProfileProbe probe_;
    std::span<const WidthSample> samples_;
    float max_width_;
    const Triangle* ceiling_ = nullptr;
    /// The left side, then the right side.
    std::array<std::vector<SidePoint>, 2> sides_;
    std::vector<std::uint32_t> query_results_;
};

/// Under an arch or a sloping roof, a passage may be narrow only because it is low. Bisects for the largest headroom at
/// which it is wide enough, and returns nullopt if reducing the headroom does not help.
std::optional<float> find_headroom_for_width(const LevelIndex& index, BakeConfig config,
                                             std::span<const WidthSample> samples) {
    const auto is_wide_enough = [&](float headroom) {
        config.min_headroom = headroom;
        const auto narrowest = WidthMeasurer(index, config, samples).find_narrowest();
        return !narrowest || narrowest->measured >= 2 * config.agent.radius;
    };
    Interval search_range{std::max(0.55F * config.agent.height, 1.25F * config.max_step), config.min_headroom};
    if (search_range.empty() || !is_wide_enough(search_range.low)) return std::nullopt;
    for (int iteration = 0; iteration < 6; ++iteration) {
        const float middle = search_range.get_midpoint();
        (is_wide_enough(middle) ? search_range.low : search_range.high) = middle;
    }
    return std::floor(search_range.low * 100) / 100;
}

}  // namespace

void measure_width(BlockedConnection& connection, ProfileProbe& probe) {
    if (std::exchange(connection.width_measured, true) ||
        !std::ranges::all_of(connection.violations, is_agent_limit_violation))
        return;
    const Agent& agent = probe.get_config().agent;
    probe.reset(connection.from.position, connection.ledge_policy);
    for (const Vec2 waypoint : connection.waypoints) probe.advance_to(waypoint);
    probe.advance_to(plan(connection.to.position));
    const std::vector<WidthSample> samples =
        make_width_samples(probe.get_segments(), std::max(agent.radius / 4, 0.03F));
    const BakeConfig config = relax_config(connection, probe.get_config());
    const WidthMeasurer measurer(probe.get_index(), config, samples);
    auto narrowest = measurer.find_narrowest();
    if (narrowest && narrowest->measured < 2 * agent.radius && measurer.get_ceiling() != nullptr) {
        if (const auto headroom = find_headroom_for_width(probe.get_index(), config, samples)) {
            std::erase_if(connection.violations,
                          [](const Violation& violation) { return violation.cause == ViolationCause::low; });
            connection.violations.push_back({ViolationCause::low,
                                             narrowest->position,
                                             *headroom,
                                             {measurer.get_ceiling()},
                                             0,
                                             narrowest->path_distance});
            narrowest.reset();
        }
    }
    // The bake may need slightly more than the agent's diameter, so width is the most likely cause if there is no other
    // violation.
    if (narrowest && (connection.violations.empty() || narrowest->measured < 2 * agent.radius - 0.005F))
        connection.violations.push_back(*narrowest);
    if (connection.violations.empty()) {
        Violation violation{ViolationCause::uneven, connection.from.position};
        if (!probe.get_segments().empty()) {
            const std::span<const ProbeSegment> segments = probe.get_segments();
            const ProbeSegment& middle = *std::ranges::lower_bound(segments, segments.back().path_distance / 2, {},
                                                                   &ProbeSegment::path_distance);
            violation = {ViolationCause::uneven, middle.from, 0, {middle.floor_triangle}};
        }
        connection.violations.push_back(violation);
    }
    update_severity(connection, agent);
}

}  // namespace navgraph::baker
