#include "builder/probe/profile_probe.hpp"

#include "builder/common/clip_polygon.hpp"
#include "builder/common/interval.hpp"
#include "builder/input/walkability.hpp"

namespace navgraph::baker {
namespace {

constexpr float contact_epsilon = 0.012F;
constexpr float max_crack_width = 0.05F;

SupportType classify_support(const Triangle& triangle, PartTags tags, const BakeConfig& config) {
    const Vec3 normal = compute_normal(triangle);
    if (normal.y <= 0 && !tags.double_sided) return SupportType::none;
    const bool forbidden = tags.role == Role::obstacle;
    if (forbidden) tags.role = Role::solid;
    if (!is_walkable(normal, tags, config)) return SupportType::steep;
    return forbidden ? SupportType::forbidden : SupportType::floor;
}

/// Intersects `triangle` with the vertical plane of a probe. In `ends`, x is the distance along `direction`. Returns
/// false if there is no intersection.
bool slice_triangle(const Triangle& triangle, Vec2 origin, Vec2 direction, std::array<Vec3, 2>& ends) {
    const ClipPolygon vertices(triangle);
    const Float4 x = vertices.x - origin.x, z = vertices.z - origin.z;
    const Float4 lateral_offsets = direction.x * z - direction.z * x;
    const unsigned on_left = (lateral_offsets > 0).get_bits();
    const unsigned crossed_edges = (on_left ^ on_left >> 1) & 7;
    if (crossed_edges == 0) return false;
    const Float4 fractions = lateral_offsets / (lateral_offsets - lateral_offsets.swizzle<1, 2, 0, 1>());
    const auto interpolate_edges = [&](Float4 values) {
        return (values + (values.swizzle<1, 2, 0, 1>() - values) * fractions).to_floats();
    };
    const Float4::Floats distances = interpolate_edges(x * direction.x + z * direction.z),
                         heights = interpolate_edges(vertices.y);
    const unsigned first = (crossed_edges & 4) / 2, second = (crossed_edges & 2) / 2;
    ends = {Vec3{distances[first], heights[first], 0}, Vec3{distances[second], heights[second], 0}};
    if (ends[0].x > ends[1].x) std::swap(ends[0], ends[1]);
    return true;
}

}  // namespace

float ProfileProbe::TriangleSlice::get_height(float position) const {
    return first_y + (last_y - first_y) * ((range.clamp(position) - range.low) / range.length());
}

ProfileProbe::ProfileProbe(const LevelIndex& index, const BakeConfig& config)
    : index_(index),
      config_(config),
      min_clearance_(std::min(std::max(0.35F * config.agent.height, config.max_step + 0.02F), config.min_headroom)),
      max_climb_(std::max(0.75F * config.agent.height, 2 * config.max_step)) {}

void ProfileProbe::reset(Vec3 position, LedgePolicy ledge_policy) {
    position_ = position;
    ledge_policy_ = ledge_policy;
    path_length_ = unsupported_length_ = 0;
    segments_.clear();
}

bool ProfileProbe::advance_to(Vec2 target, const ContinuePredicate& should_continue) {
    const Vec2 origin = plan(position_);
    const float total_length = distance(origin, target);
    if (total_length < 0.002F) return true;
    const Vec2 direction = (target - origin) * (1 / total_length);
    // The path is split into legs so that each spatial query returns few triangles.
    const int leg_count = 1 + floor_to_int(total_length / (config_.agent.height / 2 + config_.agent.radius / 2));
    const float leg_length = total_length / static_cast<float>(leg_count);
    for (int leg = 0; leg < leg_count; ++leg)
        if (!advance_leg(origin + direction * (leg_length * static_cast<float>(leg)), direction, leg_length,
                         should_continue))
            return false;
    return true;
}

bool ProfileProbe::is_trivially_blocked(Vec3 from, Vec2 direction) const {
    const Level& level = index_.get_level();
    const Agent& agent = config_.agent;
    // Both distances are too short for the agent to have reached another surface first.
    const float near_distance = agent.radius + agent.height / 9;
    const float far_distance = std::max(near_distance, agent.radius + std::min(agent.radius + 0.02F, agent.height / 4));
    const auto intersects_geometry = [&](Interval range, Interval y) {
        const Bounds box = compute_segment_bounds(plan(from) + direction * range.low,
                                                  plan(from) + direction * range.high, contact_epsilon, y);
        return index_.has_matching_triangle(box, [&](const Triangle& triangle) {
            std::array<Vec3, 2> ends;
            if (!slice_triangle(triangle, plan(from), direction, ends) ||
                level.get_tags(triangle).role == Role::ignored)
                return false;
            const Vec3 delta = ends[1] - ends[0];
            const Interval fractions = LinearFunction{ends[0].y, delta.y}.compute_preimage({0, 1}, y);
            return !fractions.empty() && LinearFunction{ends[0].x, delta.x}.compute_image(fractions).intersects(range);
        });
    };
    const auto is_blocked_at = [&](float height) {
        return intersects_geometry({0, far_distance}, {from.y + height, from.y + height});
    };
    // Geometry that blocks both heights is too high for a step and too low for a ceiling.
    const float high = std::max(0.7F * agent.height, 3 * config_.max_step);
    if (is_blocked_at(high) && is_blocked_at(0.3F * agent.height)) return true;
    const auto has_hole_at = [&](float probe_distance) {
        return !intersects_geometry({probe_distance - 1.2F * max_crack_width, probe_distance},
                                    {from.y - 2 * config_.max_step - 2 * probe_distance, from.y + high});
    };
    return has_hole_at(near_distance) || (far_distance > near_distance && has_hole_at(far_distance));
}

void ProfileProbe::slice_triangles(Vec2 origin, Vec2 direction, float leg_length) {
    const Level& level = index_.get_level();
    const float height = config_.agent.height;
    const float depth = ledge_policy_ == LedgePolicy::descend ? 4 * height : 2 * config_.max_step + 2 * leg_length;
    const Interval heights{position_.y - depth, position_.y + height + 2 * leg_length};
    index_.query_triangles(
        compute_segment_bounds(origin, origin + direction * (leg_length + max_crack_width), contact_epsilon, heights),
        query_results_);
    slices_.clear();
    for (const std::uint32_t triangle_index : query_results_) {
        const Triangle& triangle = level.get_triangle(triangle_index);
        std::array<Vec3, 2> ends;
        if (!slice_triangle(triangle, origin, direction, ends)) continue;
        if (ends[1].x < -surface_extension || ends[0].x > leg_length + max_crack_width) continue;
        const PartTags& tags = level.get_tags(triangle);
        const bool is_vertical = ends[1].x - ends[0].x < 0.004F;
        slices_.push_back(
            {{ends[0].x, ends[1].x},
             ends[0].y,
             ends[1].y,
             &triangle,
             is_vertical ? SupportType::none
                         : classify_support(triangle, {.role = tags.role, .double_sided = tags.double_sided}, config_),
             tags.role != Role::ignored,
             is_vertical});
    }
}

void ProfileProbe::slice_volumes(Vec2 origin, Vec2 direction, float leg_length) {
    blocked_ranges_.clear();
    index_.query_blocked_volumes(
        compute_segment_bounds(origin, origin + direction * leg_length, contact_epsilon, {-infinity, infinity}),
        query_results_);
    for (const std::uint32_t volume_index : query_results_) {
        const Volume& volume = index_.get_level().volumes[volume_index];
        breakpoints_.clear();
        for (std::size_t i = 0; i < volume.outline.size(); ++i) {
            const auto [a, b] = get_outline_segment(volume.outline, i);
            const float side_a = cross(direction, a - origin), side_b = cross(direction, b - origin);
            if ((side_a > 0) != (side_b > 0))
                breakpoints_.push_back(dot(a - origin + (b - a) * (side_a / (side_a - side_b)), direction));
        }
        std::sort(breakpoints_.begin(), breakpoints_.end());
        for (std::size_t i = 0; i + 1 < breakpoints_.size(); i += 2)
            blocked_ranges_.push_back(
                {{breakpoints_[i], breakpoints_[i + 1]}, Interval{volume.bottom, volume.top}.inflate(contact_epsilon)});
    }
}

bool ProfileProbe::advance_leg(Vec2 origin, Vec2 direction, float leg_length,
                               const ContinuePredicate& should_continue) {
    slice_triangles(origin, direction, leg_length);
    slice_volumes(origin, direction, leg_length);
    breakpoints_.assign(1, leg_length);
    for (const TriangleSlice& slice : slices_)
        breakpoints_.insert(breakpoints_.end(), {slice.range.low, slice.range.high + surface_extension});
    for (const BlockedRange& blocked_range : blocked_ranges_)
        breakpoints_.insert(breakpoints_.end(), {blocked_range.range.low, blocked_range.range.high});
    std::sort(breakpoints_.begin(), breakpoints_.end());

    auto next = breakpoints_.begin();
    for (float covered_length = 0; covered_length < leg_length;) {
        while (*next < std::min(covered_length + 0.001F, leg_length)) ++next;
        const Interval range{covered_length, std::min({*next, leg_length, covered_length + config_.agent.height / 8})};
        active_slices_.clear();
        for (const TriangleSlice& slice : slices_) {
            if (slice.range.low >= range.high ||
                slice.range.high + (slice.is_vertical ? 0 : surface_extension) < range.low)
                continue;
            if (!slice.is_vertical && slice.range.high + surface_extension <= range.get_midpoint()) continue;
            Interval y;
            y.include(slice.is_vertical ? slice.first_y : slice.get_height(range.low));
            y.include(slice.is_vertical ? slice.last_y : slice.get_height(range.high));
            active_slices_.push_back({&slice, y});
        }
        ProbeSegment segment{at_height(origin + direction * range.low, 0),
                             at_height(origin + direction * range.high, 0), path_length_};
        climb_obstacles(segment);
        find_support(segment, range);
        find_ceiling(segment);
        position_ = segment.to;
        path_length_ += range.length();
        covered_length = range.high;
        segments_.push_back(segment);
        if (should_continue && !should_continue(segment)) return false;
    }
    return true;
}

void ProfileProbe::climb_obstacles(ProbeSegment& segment) {
    const Triangle* first_obstacle = nullptr;
    float y = position_.y;
    for (bool has_climbed = true; has_climbed;) {
        has_climbed = false;
        for (const ActiveSlice& active : active_slices_) {
            if (!active.slice->solid || active.y.high <= y + contact_epsilon || active.y.low >= y + min_clearance_)
                continue;
            y = segment.step_top = active.y.high;
            segment.step_triangle = active.slice->triangle;
            if (first_obstacle == nullptr) first_obstacle = segment.step_triangle;
            has_climbed = true;
        }
    }
    if (y - position_.y > max_climb_) {
        segment.wall = first_obstacle;
        segment.step_triangle = nullptr;
        segment.step_top = -infinity;
        y = position_.y;
        // The space behind a wall is on the same storey, even if there is no surface under the wall.
        ledge_policy_ = LedgePolicy::keep_height;
    }
    segment.from.y = segment.to.y = y;
}

void ProfileProbe::find_support(ProbeSegment& segment, Interval range) {
    const float y = segment.to.y;
    const ActiveSlice* support_slice = nullptr;
    for (const ActiveSlice& active : active_slices_)
        if (active.slice->solid && active.slice->support != SupportType::none && active.y.high <= y + contact_epsilon &&
            (support_slice == nullptr || active.y.get_midpoint() > support_slice->y.get_midpoint()))
            support_slice = &active;
    const float support_height = support_slice == nullptr ? -infinity : support_slice->y.high;

    const auto resumes_surface = [&](const TriangleSlice& slice) {
        return slice.solid && slice.support != SupportType::none && slice.range.low > range.low &&
               slice.range.low - range.low + unsupported_length_ <= max_crack_width &&
               std::abs(slice.first_y - y) <= config_.max_step && slice.first_y > support_height + contact_epsilon;
    };
    const bool is_crack = y - support_height > max_crack_width && std::ranges::any_of(slices_, resumes_surface);
    const bool too_deep = ledge_policy_ != LedgePolicy::descend &&
                          y - support_height > (ledge_policy_ == LedgePolicy::step_down ? 2 : 1) * config_.max_step;
    if (is_crack || support_slice == nullptr || too_deep) {
        segment.support = is_crack ? SupportType::crack : SupportType::none;
        unsupported_length_ += range.length();
        // The probe must not continue from the top of a thin rail.
        if (!is_crack) segment.from.y = segment.to.y = position_.y;
        for (const ActiveSlice& active : active_slices_)
            if (!active.slice->is_vertical && active.y.length() < contact_epsilon &&
                std::abs(active.y.high - y) < max_crack_width)
                segment.floor_triangle = active.slice->triangle;
        return;
    }
    unsupported_length_ = 0;
    segment.floor_triangle = support_slice->slice->triangle;
    segment.support = support_slice->slice->support;
    segment.from.y = support_slice->slice->get_height(range.low);
    segment.to.y = support_slice->slice->get_height(range.high);
    if (segment.step_top <= support_height + contact_epsilon) segment.step_top = -infinity;
    const auto contains_segment = [&](const BlockedRange& blocked_range) {
        return blocked_range.range.clamp(range.get_midpoint()) == range.get_midpoint() &&
               blocked_range.y.intersects(support_slice->y);
    };
    if (segment.support == SupportType::floor && std::ranges::any_of(blocked_ranges_, contains_segment))
        segment.support = SupportType::forbidden;
}

void ProfileProbe::find_ceiling(ProbeSegment& segment) const {
    for (const ActiveSlice& active : active_slices_) {
        if (!active.slice->solid) continue;
        // Takes the smaller clearance of the two ends, because a ceiling may slope with the floor.
        const float clearance =
            active.slice->is_vertical
                ? active.y.low - segment.from.y
                : active.y.get_midpoint() - segment.get_midpoint().y -
                      std::abs((active.slice->last_y > active.slice->first_y ? 1.0F : -1.0F) * active.y.length() -
                               (segment.to.y - segment.from.y)) /
                          2;
        if (clearance < min_clearance_ / 2 || clearance >= std::min(segment.clearance, config_.min_headroom)) continue;
        segment.clearance = clearance;
        segment.ceiling = active.slice->triangle;
    }
}

std::optional<ProbeHit> ProfileProbe::find_first_hit(Vec3 from, Vec2 direction, float max_distance) {
    reset(from, LedgePolicy::keep_height);
    ProbeHit hit{from};
    bool has_support = false;
    const bool reached_target = advance_to(plan(from) + direction * max_distance, [&](const ProbeSegment& segment) {
        const float rise =
            std::max(segment.step_top, segment.support == SupportType::steep ? segment.to.y : segment.from.y) -
            hit.position.y;
        if (segment.wall != nullptr || segment.ceiling != nullptr || rise > config_.max_step) {
            hit.is_ceiling = segment.wall == nullptr && segment.ceiling != nullptr;
            hit.hit_triangle = segment.wall != nullptr            ? segment.wall
                               : segment.ceiling != nullptr       ? segment.ceiling
                               : segment.step_triangle != nullptr ? segment.step_triangle
                                                                  : segment.floor_triangle;
            return false;
        }
        if (segment.support == SupportType::floor) {
            hit = {segment.to, false, segment.floor_triangle};
            has_support = true;
            return true;
        }
        // A steep face no higher than the step height is a bevel.
        hit.is_ledge = segment.support != SupportType::crack &&
                       (segment.support != SupportType::steep || -rise > config_.max_step);
        return !hit.is_ledge;
    });
    if (reached_target && (segments_.empty() || segments_.back().support != SupportType::steep)) return std::nullopt;
    if (reached_target) hit.is_ledge = segments_.back().to.y < hit.position.y;
    if (hit.is_ledge && has_support) hit.position = hit.position - at_height(direction * surface_extension, 0);
    return hit;
}

}  // namespace navgraph::baker
