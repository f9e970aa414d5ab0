#include "builder/probe/blocked_connections.hpp"

#include "builder/common/plan_geometry.hpp"

namespace navgraph::baker {
namespace {

// Measurements are rounded so that a barrier has the same severity along its whole length.
float round_to_centimetre(float value) { return std::round(value * 100) / 100; }

// Uses a series because the result appears in the graph's warnings and math libraries differ in the last bits.
float compute_slope_degrees(const Triangle& triangle) {
    const Vec3 normal = compute_normal(triangle);
    const float half_tangent = length(plan(normal)) / (length(normal) + std::abs(normal.y));
    const float t = half_tangent / (1 + std::sqrt(1 + half_tangent * half_tangent));
    const float angle = 4 * t * (1 - t * t * (1.0F / 3 - t * t * (1.0F / 5 - t * t / 7)));
    return std::round(angle * 57.29578F * 2) / 2;
}

/// Derives violations from the segments of a probe.
class ViolationDetector {
public:
    ViolationDetector(const ProfileProbe& probe, std::vector<Violation>& violations)
        : segments_(probe.get_segments()),
          config_(probe.get_config()),
          level_(probe.get_index().get_level()),
          violations_(violations) {}

    void detect_all() {
        violations_.clear();
        if (detect_wall()) return;
        on_slope_.assign(segments_.size(), false);
        for_each_range([](const ProbeSegment& s) { return s.support == SupportType::steep && s.to.y >= s.from.y; },
                       &ViolationDetector::detect_slope);
        for_each_range([](const ProbeSegment& s) { return s.support == SupportType::steep && s.to.y < s.from.y; },
                       &ViolationDetector::detect_slope);
        for_each_range([](const ProbeSegment& s) { return s.support == SupportType::none; },
                       &ViolationDetector::detect_gap);
        for_each_range([](const ProbeSegment& s) { return s.support == SupportType::forbidden; },
                       &ViolationDetector::detect_forbidden_surface);
        for_each_range([](const ProbeSegment& s) { return s.ceiling != nullptr; },
                       &ViolationDetector::detect_low_ceiling);
        detect_steps();
    }

private:
    using SegmentRange = std::span<const ProbeSegment>;

    void for_each_range(bool (*predicate)(const ProbeSegment&), void (ViolationDetector::*detect)(SegmentRange)) {
        for (auto first = segments_.begin();
             (first = std::find_if(first, segments_.end(), predicate)) != segments_.end();) {
            const auto end = std::find_if_not(first, segments_.end(), predicate);
            (this->*detect)({first, end});
            first = end;
        }
    }

    static float get_range_length(SegmentRange range) {
        return range.back().path_distance + range.back().get_length() - range.front().path_distance;
    }

    static Violation make_midpoint_violation(SegmentRange range, ViolationCause cause, float measured,
                                             const Triangle* ProbeSegment::* triangle_member) {
        const float path_distance = range.front().path_distance + get_range_length(range) / 2;
        const ProbeSegment& segment =
            *(std::ranges::upper_bound(range, path_distance, {}, &ProbeSegment::path_distance) - 1);
        const float t = std::min((path_distance - segment.path_distance) / std::max(segment.get_length(), 1e-4F), 1.0F);
        return {cause,        segment.from + (segment.to - segment.from) * t, measured, {segment.*triangle_member}, 0,
                path_distance};
    }

    /// Keeps only the worst violation of each kind, because an agent that passes it passes the others.
    void add_violation(const Violation& violation) {
        const auto existing = std::ranges::find_if(violations_, [&](const Violation& other) {
            return other.cause == violation.cause &&
                   (other.direction == violation.direction || !is_cliff(other, config_.agent));
        });
        if (existing == violations_.end()) return violations_.push_back(violation);
        const int direction = existing->direction == violation.direction ? violation.direction : 0;
        if (violation.cause == ViolationCause::low ? violation.measured < existing->measured
                                                   : violation.measured > existing->measured)
            *existing = violation;
        existing->direction = direction;
    }

    bool detect_wall() {
        const ProbeSegment *first = nullptr, *last = nullptr;
        for (const ProbeSegment& segment : segments_) {
            if (segment.wall == nullptr) continue;
            if (first == nullptr) first = &segment;
            last = &segment;
        }
        if (first == nullptr) return false;
        add_violation({ViolationCause::wall,
                       (first->from + last->from) * 0.5F,
                       round_to_centimetre(last->path_distance - first->path_distance),
                       {first->wall, last->wall},
                       0,
                       first->path_distance});
        return true;
    }

    void detect_slope(SegmentRange range) {
        const float rise = std::abs(range.back().to.y - range.front().from.y);
        // A low, narrow face is a bevel, and a nearly vertical face is a riser. Neither counts as a slope.
        const bool is_bevel =
            rise <= config_.max_step && config_.to_quanta(get_range_length(range)) <= config_.max_bevel_width;
        if (is_bevel || rise > 5 * get_range_length(range)) return;
        Violation violation = make_midpoint_violation(range, ViolationCause::slope, 0, &ProbeSegment::floor_triangle);
        for (const ProbeSegment& segment : range) {
            on_slope_[&segment - segments_.data()] = true;
            if (segment.get_length() > 0.02F)
                violation.measured = std::max(violation.measured, compute_slope_degrees(*segment.floor_triangle));
        }
        violation.measured = std::max(violation.measured, compute_slope_degrees(*violation.hit_triangles[0]));
        add_violation(violation);
    }

    void detect_gap(SegmentRange range) {
        Violation violation = make_midpoint_violation(
            range, ViolationCause::gap, round_to_centimetre(get_range_length(range) + ProfileProbe::surface_extension),
            &ProbeSegment::floor_triangle);
        if (const Triangle* unusable_triangle = violation.hit_triangles[0]) {
            violation.cause = level_.get_tags(*unusable_triangle).role == Role::ignored ? ViolationCause::ignored
                                                                                        : ViolationCause::faces_down;
        } else {
            const ProbeSegment* after = range.data() + range.size();
            violation.hit_triangles = {range.data() == segments_.data() ? nullptr : (range.data() - 1)->floor_triangle,
                                       after == segments_.data() + segments_.size() ? nullptr : after->floor_triangle};
        }
        add_violation(violation);
    }

    void detect_forbidden_surface(SegmentRange range) {
        Violation violation =
            make_midpoint_violation(range, ViolationCause::blocked, round_to_centimetre(get_range_length(range)),
                                    &ProbeSegment::floor_triangle);
        if (level_.get_tags(*violation.hit_triangles[0]).role == Role::obstacle)
            violation.cause = ViolationCause::obstacle;
        add_violation(violation);
    }

    void detect_low_ceiling(SegmentRange range) {
        const float min_clearance = std::ranges::min(range, {}, &ProbeSegment::clearance).clearance;
        const auto is_lowest = [&](const ProbeSegment& segment) { return segment.clearance < min_clearance + 0.01F; };
        const auto first = std::ranges::find_if(range, is_lowest);
        add_violation(make_midpoint_violation({first, std::find_if_not(first, range.end(), is_lowest)},
                                              ViolationCause::low, round_to_centimetre(min_clearance),
                                              &ProbeSegment::ceiling));
    }

    void detect_steps() {
        const ProbeSegment* last = nullptr;
        float top = -infinity;
        const Triangle* step_triangle = nullptr;
        for (const ProbeSegment& segment : segments_) {
            if (segment.step_top > top) top = segment.step_top, step_triangle = segment.step_triangle;
            const bool is_supported = segment.support == SupportType::floor ||
                                      segment.support == SupportType::forbidden ||
                                      on_slope_[&segment - segments_.data()];
            if (!is_supported) {
                if (segment.support == SupportType::steep && segment.to.y > top)
                    top = segment.to.y, step_triangle = segment.floor_triangle;
                continue;
            }
            if (last != nullptr) add_step(*last, segment, top, step_triangle);
            last = &segment;
            top = -infinity;
        }
    }

    void add_step(const ProbeSegment& before, const ProbeSegment& after, float top, const Triangle* step_triangle) {
        const float low = std::min(before.to.y, after.from.y), high = std::max(before.to.y, after.from.y);
        if (std::max(top, high) - low <= config_.max_step) return;
        const bool is_hurdle = top > high + 0.02F;
        const bool is_ascending = after.from.y > before.to.y;
        const ProbeSegment& upper = is_ascending ? after : before;
        add_violation({ViolationCause::step,
                       at_height(plan(is_ascending ? after.from : before.to), low),
                       round_to_centimetre(std::max(top, high) - low),
                       {is_hurdle ? step_triangle : upper.floor_triangle},
                       is_hurdle      ? 0
                       : is_ascending ? 1
                                      : -1,
                       after.path_distance});
    }

    SegmentRange segments_;
    const BakeConfig& config_;
    const Level& level_;
    std::vector<Violation>& violations_;
    std::vector<bool> on_slope_;
};

float compute_severity(const Violation& violation, const Agent& agent) {
    const float height_ratio = violation.measured / agent.height;
    switch (violation.cause) {
        case ViolationCause::narrow:
            // A gap that is wide enough for the agent is only a suspected cause.
            if (violation.measured > 2.1F * agent.radius + 0.01F) return 2 * min_severity;
            return compute_ratio_severity(2 * agent.radius / std::max(violation.measured, 0.001F));
        case ViolationCause::low:
            return compute_ratio_severity(1 / std::max(height_ratio, 0.001F));
        case ViolationCause::step:
            return compute_ratio_severity(violation.measured / std::max(agent.max_step, agent.height / 20));
        case ViolationCause::slope:
            // Each degree weighs more as the face approaches the vertical.
            return compute_ratio_severity((95 - agent.max_slope) / (95 - violation.measured));
        case ViolationCause::gap:
            return 2 + 3 * std::max(height_ratio - agent.jump_distance / agent.height, 0.0F);
        case ViolationCause::wall:
            return 9 + 4 * height_ratio;
        case ViolationCause::uneven:
            return 4;
        default:
            return 1.5F + height_ratio / 16;
    }
}

/// A probe arrives when the navmesh is within this radius. It tests at this interval, starting at
/// `get_first_check_distance`.
float get_arrival_radius(const Agent& agent) { return std::min(agent.height / 16, agent.radius / 2); }
float get_first_check_distance(const Agent& agent) { return agent.radius + get_arrival_radius(agent) + 0.02F; }

std::optional<detail::NavLocation> find_arrival(const detail::NavMeshView& view, Vec3 point, const BakeConfig& config) {
    return find_nearby_surface(view, point, get_arrival_radius(config.agent), config.max_step / 2 + 0.02F);
}

bool is_start_component(const detail::NavMeshView& view, const BoundarySample& sample,
                        const detail::NavLocation& arrival) {
    return view.get_attributes(arrival.polygon).component == view.get_attributes(sample.location.polygon).component;
}

/// Advances the probe until it reaches the navmesh again. Returns whether it descended a ledge.
bool cast_probe(const BoundarySample& sample, LedgePolicy ledge_policy, const detail::NavMeshView& view,
                ProfileProbe& probe, std::vector<BlockedConnection>& connections) {
    const BakeConfig& config = probe.get_config();
    const Agent& agent = config.agent;
    std::optional<detail::NavLocation> arrival;
    float first_wall_distance = infinity, next_check_distance = get_first_check_distance(agent),
          y = sample.location.position.y;
    bool has_descended = false;
    probe.reset(sample.location.position, ledge_policy);
    probe.advance_to(plan(sample.location.position) + sample.outward * get_probe_length(agent),
                     [&](const ProbeSegment& segment) {
                         if (ledge_policy == LedgePolicy::step_down &&
                             (segment.wall != nullptr || segment.support == SupportType::none))
                             return false;
                         const float path_distance = segment.path_distance + segment.get_length();
                         has_descended = has_descended || y - segment.to.y > config.max_step;
                         if (segment.support != SupportType::steep) y = segment.to.y;
                         if (segment.wall != nullptr)
                             first_wall_distance = std::min(first_wall_distance, segment.path_distance);
                         if (segment.support == SupportType::floor && path_distance >= next_check_distance) {
                             arrival = find_arrival(view, segment.to, config);
                             next_check_distance = path_distance + get_arrival_radius(agent);
                         }
                         return !arrival && path_distance < first_wall_distance + agent.height + 2 * agent.radius;
                     });
    if (!arrival || is_start_component(view, sample, *arrival)) return has_descended;
    BlockedConnection& connection = connections.emplace_back(
        BlockedConnection{sample.location, *arrival, {plan(probe.get_segments().back().to)}, ledge_policy});
    ViolationDetector(probe, connection.violations).detect_all();
    update_severity(connection, agent);
    return has_descended;
}

}  // namespace

void probe_from_boundary(const BoundarySample& sample, const detail::NavMeshView& view, ProfileProbe& probe,
                         std::vector<BlockedConnection>& connections) {
    if (cast_probe(sample, LedgePolicy::descend, view, probe, connections))
        cast_probe(sample, LedgePolicy::keep_height, view, probe, connections);
}

void probe_walkable_from_boundary(const BoundarySample& sample, const detail::NavMeshView& view, ProfileProbe& probe,
                                  std::vector<BlockedConnection>& connections) {
    if (probe.is_trivially_blocked(sample.location.position, sample.outward)) return;
    const Vec3 ahead =
        sample.location.position + at_height(sample.outward * get_first_check_distance(probe.get_config().agent), 0);
    if (const auto arrival = find_arrival(view, ahead, probe.get_config());
        arrival && is_start_component(view, sample, *arrival))
        return;
    cast_probe(sample, LedgePolicy::step_down, view, probe, connections);
}

bool trace_connection(BlockedConnection& connection, ProfileProbe& probe) {
    probe.reset(connection.from.position, connection.ledge_policy);
    for (const Vec2 waypoint : connection.waypoints) probe.advance_to(waypoint);
    probe.advance_to(plan(connection.to.position));
    if (probe.get_segments().empty() ||
        std::abs(probe.get_segments().back().to.y - connection.to.position.y) > probe.get_config().max_step + 0.05F)
        return false;
    ViolationDetector(probe, connection.violations).detect_all();
    update_severity(connection, probe.get_config().agent);
    return true;
}

void update_severity(BlockedConnection& connection, const Agent& agent) {
    std::ranges::stable_sort(connection.violations, {}, &Violation::path_distance);
    connection.severity = 0;
    for (const Violation& violation : connection.violations) connection.severity += compute_severity(violation, agent);
    connection.severity = std::max(connection.severity, min_severity);
}

BlockedConnection reverse_connection(BlockedConnection connection) {
    std::swap(connection.from, connection.to);
    std::ranges::reverse(connection.waypoints);
    std::ranges::reverse(connection.violations);
    for (Violation& violation : connection.violations) violation.direction = -violation.direction;
    return connection;
}

}  // namespace navgraph::baker
