#include "support/triangle_checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/formatting.hpp"
#include "support/level_builder.hpp"
#include "support/triangle_index.hpp"

namespace navgraph::support {
namespace {

using Cause = WalkError::Cause;

constexpr Vec3 up_direction{0, 1, 0}, down_direction{0, -1, 0};
/// The agent's limits are inclusive, and the level's coordinates have rounding error.
constexpr float step_tolerance = 0.012F, height_tolerance = 0.025F, slope_tolerance_degrees = 1;
/// Large enough to reach a plank from the intersection of two 3 cm gaps.
constexpr float foot_radius = 0.025F;

struct FloorContact {
    Vec3 position;
    /// Rise over run of the supporting triangle.
    float gradient = 0;
};

Vec3 compute_normal(const baker::Triangle& triangle) { return cross(triangle.b - triangle.a, triangle.c - triangle.a); }

float compute_gradient(const baker::Triangle& triangle) {
    const Vec3 normal = compute_normal(triangle);
    return length(plan(normal)) / std::max(std::abs(normal.y), 1e-20F);
}

const std::array<Vec2, 16>& get_probe_directions() {
    static const auto directions = [] {
        std::array<Vec2, 16> result;
        for (std::size_t i = 0; i < result.size(); ++i) result[i] = make_direction(22.5 * static_cast<double>(i));
        return result;
    }();
    return directions;
}

struct ClippedTriangle {
    std::array<Vec3, 6> vertices;
    std::size_t size = 0;
};

/// Returns the part of `polygon` above `y` if `side` is 1, or below `y` if it is -1.
ClippedTriangle clip_at_height(const ClippedTriangle& polygon, float y, float side) {
    ClippedTriangle result;
    for (std::size_t i = 0; i < polygon.size; ++i) {
        const Vec3 a = polygon.vertices[i], b = polygon.vertices[(i + 1) % polygon.size];
        const float distance_a = (a.y - y) * side, distance_b = (b.y - y) * side;
        if (distance_a > 0) result.vertices[result.size++] = a;
        if ((distance_a > 0) != (distance_b > 0))
            result.vertices[result.size++] = a + (b - a) * (distance_a / (distance_a - distance_b));
    }
    return result;
}

/// Clips `triangle` to the height range `band`, and returns the plan-view offset from `centre` to the nearest point of
/// its outline.
std::optional<Vec2> find_nearest_in_band(const baker::Triangle& triangle, Vec2 centre, Range band) {
    const Vec3 shift = at_height(centre, 0);
    const ClippedTriangle unclipped{{triangle.a - shift, triangle.b - shift, triangle.c - shift}, 3};
    const ClippedTriangle clipped = clip_at_height(clip_at_height(unclipped, band.min, 1), band.max, -1);
    std::optional<Vec2> nearest;
    for (std::size_t i = 0; i < clipped.size; ++i) {
        const Vec2 a = plan(clipped.vertices[i]), edge = plan(clipped.vertices[(i + 1) % clipped.size]) - a;
        const Vec2 point = a + edge * std::clamp(-dot(a, edge) / std::max(dot(edge, edge), 1e-20F), 0.0F, 1.0F);
        if (!nearest || dot(point, point) < dot(*nearest, *nearest)) nearest = point;
    }
    return nearest;
}

WalkError make_walk_error(Cause cause, Vec3 position, const std::string& description) {
    return {cause, position, description + " at " + format_point(position)};
}

}  // namespace

class TriangleChecker::WalkSimulator {
public:
    WalkSimulator(std::span<const baker::Triangle> triangles, const Agent& agent_limits)
        : index(triangles),
          agent(agent_limits),
          max_step_(agent_limits.max_step + step_tolerance),
          sample_spacing_(std::clamp(agent_limits.radius / 4, 0.02F, 0.05F)),
          clearance_(agent_limits.radius - wall_tolerance) {
        const Vec2 slope = make_direction(std::min(agent_limits.max_slope + slope_tolerance_degrees, 89.0F));
        max_gradient_ = slope.z / slope.x;
    }

    [[nodiscard]] std::optional<WalkError> simulate_walk(std::span<const Waypoint> path) const {
        WalkState state;
        for (std::size_t i = 0; i < path.size(); ++i) {
            const bool arrives_on_foot =
                i > 0 && (path[i - 1].kind == Travel::walk || path[i - 1].kind == Travel::stairs);
            std::optional<WalkError> error =
                arrives_on_foot ? walk_to(path[i].position, state) : start_walk(path[i].position, state);
            if (!error) continue;
            if (path.size() > 1)
                error->message +=
                    arrives_on_foot ? fmt::format(", between waypoints {} {} and {} {}", i - 1,
                                                  format_point(path[i - 1].position), i, format_point(path[i].position))
                                    : fmt::format(", at waypoint {}", i);
            return error;
        }
        return {};
    }

    /// Returns the highest surface within `y` that would support a foot at `position`. The search around the foot is
    /// skipped if the floor directly below lies within `expected`.
    [[nodiscard]] std::optional<FloorContact> find_floor_contact(Vec2 position, Range y, Range expected) const {
        std::optional<FloorContact> best = find_surface_below(position, y);
        if (best && best->position.y >= expected.min && best->position.y <= expected.max) return best;
        const float min_height = best ? best->position.y + foot_radius * (best->gradient + 1) : y.min;
        for (const Vec2 direction : get_probe_directions()) {
            const std::optional<FloorContact> candidate = find_surface_below(position + direction * foot_radius, y);
            if (candidate && candidate->position.y >= min_height && (!best || candidate->position.y > best->position.y))
                best = FloorContact{at_height(position, candidate->position.y), candidate->gradient};
        }
        return best;
    }

    [[nodiscard]] bool is_on_floor(Vec3 position, float tolerance) const {
        const Range y{position.y - tolerance, position.y + tolerance};
        if (find_surface_below(plan(position), y)) return true;
        const Vec3 margin{tolerance, tolerance, tolerance};
        std::vector<const baker::Triangle*> nearby;
        index.find_overlapping({position - margin, position + margin}, nearby);
        return std::any_of(nearby.begin(), nearby.end(), [&](const baker::Triangle* triangle) {
            const std::optional<Vec2> offset = find_nearest_in_band(*triangle, plan(position), y);
            return offset && length(*offset) <= tolerance && compute_gradient(*triangle) <= max_gradient_;
        });
    }

    TriangleIndex index;
    Agent agent;

private:
    struct WalkState {
        FloorContact current;
        /// The last contact that was within the slope limit.
        FloorContact last_walkable;
        /// The candidate wall triangles, valid while the agent stays near `nearby_centre`.
        std::vector<const baker::Triangle*> nearby;
        Vec3 nearby_centre{HUGE_VALF, 0, 0};
    };

    [[nodiscard]] bool is_steep(const FloorContact& contact) const { return contact.gradient > max_gradient_; }

    [[nodiscard]] std::optional<FloorContact> find_surface_below(Vec2 position, Range y) const {
        const auto hit = index.cast_ray(at_height(position, y.max), down_direction, y.max - y.min);
        if (!hit) return {};
        return FloorContact{at_height(position, y.max - hit->distance), compute_gradient(*hit->triangle)};
    }

    std::optional<WalkError> start_walk(Vec3 position, WalkState& state) const {
        const Range y{position.y - agent.height / 2, position.y + max_step_};
        const std::optional<FloorContact> contact =
            find_floor_contact(plan(position), y, {position.y - foot_radius, y.max});
        if (!contact) return make_walk_error(Cause::no_floor, position, "no floor");
        state.current = state.last_walkable = *contact;
        if (is_steep(*contact) && !is_beside_walkable_floor(contact->position)) return make_slope_error(*contact);
        return check_clearance(state);
    }

    std::optional<WalkError> walk_to(Vec3 goal, WalkState& state) const {
        const Vec2 start = plan(state.current.position), displacement = plan(goal) - start;
        const int sample_count = static_cast<int>(std::ceil(length(displacement) / sample_spacing_));
        for (int i = 1; i <= sample_count; ++i) {
            const Vec3 previous = state.current.position;
            if (auto error = advance_to(start + displacement * (static_cast<float>(i) / sample_count), state))
                return error;
            if (auto error = check_clearance(state)) return error;
            if (auto error = check_thin_walls(previous, state.current.position)) return error;
        }
        // On the edge of a tall step, the waypoint and the feet may be on different sides of it.
        const float height_difference = std::abs(state.current.position.y - goal.y);
        if (height_difference > agent.height / 2 && !(height_difference <= max_step_ && is_on_floor(goal, 0.03F)))
            return make_walk_error(Cause::wrong_storey, state.current.position,
                                   fmt::format("the waypoint is at height {:.3f}, but the walk arrives", goal.y));
        return {};
    }

    /// Updates the floor contact without checking clearance.
    std::optional<WalkError> advance_to(Vec2 position, WalkState& state) const {
        const Vec3 from = state.current.position;
        const float run = distance(plan(from), position) + foot_radius, max_rise = max_step_ + run * max_gradient_;
        const float expected_rise = foot_radius + run * std::min(state.current.gradient, max_gradient_);
        const std::optional<FloorContact> next = find_floor_contact(position, {from.y - max_rise, from.y + max_rise},
                                                                    {from.y - expected_rise, from.y + expected_rise});
        if (!next) return make_walk_error(Cause::no_floor, at_height(position, from.y), "no floor within a step");

        // A steep surface counts as a riser: its total rise must fit within one step.
        const float rise = next->position.y - state.last_walkable.position.y;
        const float incline = std::min(std::max(state.last_walkable.gradient, next->gradient), max_gradient_);
        const bool is_too_high = std::abs(rise) > max_step_ + run * incline;
        if (is_steep(*next)) {
            const bool is_far = distance(plan(state.last_walkable.position), position) > agent.radius;
            if (is_far && is_beside_walkable_floor(next->position) && !is_too_high)
                state.last_walkable.position = at_height(position, state.last_walkable.position.y);
            else if (is_far || is_too_high)
                return make_slope_error(*next);
        } else {
            if (is_too_high)
                return make_walk_error(Cause::step, next->position, fmt::format("a step of {:.3f} m", rise));
            state.last_walkable = *next;
        }
        state.current = *next;
        return {};
    }

    static WalkError make_slope_error(const FloorContact& contact) {
        return make_walk_error(Cause::slope, contact.position,
                               fmt::format("a slope of {:.1f} degrees", std::atan(contact.gradient) * 57.29578F));
    }

    /// Distinguishes the bevel of a step, which is walkable, from a steep hillside.
    [[nodiscard]] bool is_beside_walkable_floor(Vec3 position) const {
        for (const float probe_distance : {0.1F, std::max(0.2F, agent.radius)})
            for (const Vec2 direction : get_probe_directions()) {
                const auto candidate = find_surface_below(plan(position) + direction * probe_distance,
                                                          {position.y - max_step_, position.y + max_step_});
                if (candidate && !is_steep(*candidate)) return true;
            }
        return false;
    }

    std::optional<WalkError> check_clearance(WalkState& state) const {
        const Vec3 feet = state.current.position;
        const Range band{feet.y + max_step_, feet.y + agent.height - height_tolerance};
        if (const auto hit = index.cast_ray(at_height(plan(feet), band.min), up_direction, band.max - band.min))
            return make_walk_error(Cause::headroom, feet,
                                   fmt::format("only {:.3f} m of headroom", max_step_ + hit->distance));
        if (clearance_ <= 0) return {};

        constexpr float cache_margin = 0.3F;
        if (distance(feet, state.nearby_centre) > cache_margin) {
            const Vec3 margin{clearance_ + cache_margin, cache_margin, clearance_ + cache_margin};
            index.find_overlapping({at_height(plan(feet), band.min) - margin, at_height(plan(feet), band.max) + margin},
                                   state.nearby);
            state.nearby_centre = feet;
        }
        for (const baker::Triangle* triangle : state.nearby)
            if (const std::optional<Vec2> wall = find_wall_offset(*triangle, state, band))
                return make_walk_error(
                    Cause::wall, feet,
                    fmt::format("a wall {:.3f} m away, towards ({:.3f}, {:.3f}), in triangle {} {} {},", length(*wall),
                                wall->x, wall->z, format_point(triangle->a), format_point(triangle->b),
                                format_point(triangle->c)));
        return {};
    }

    /// Returns the offset to `triangle` if it violates the clearance. Geometry within one step of reachable floor is
    /// not a wall.
    [[nodiscard]] std::optional<Vec2> find_wall_offset(const baker::Triangle& triangle, const WalkState& state,
                                                       Range band) const {
        while (band.min < band.max) {
            const std::optional<Vec2> offset = find_nearest_in_band(triangle, plan(state.current.position), band);
            if (!offset || length(*offset) >= clearance_) break;
            // Where four treads meet, the line through their corner is not representative, so the lines on both sides
            // are probed too.
            const Vec2 lateral_offset = Vec2{-offset->z, offset->x} * 0.1F;
            const float reachable_height =
                max_step_ + std::max({compute_reached_height(state, *offset),
                                      compute_reached_height(state, *offset + lateral_offset),
                                      compute_reached_height(state, *offset - lateral_offset)});
            if (reachable_height < band.min + 0.005F) return offset;
            band.min = reachable_height;
        }
        return {};
    }

    /// Returns the maximum floor height on a straight walk to just beyond `offset`.
    [[nodiscard]] float compute_reached_height(const WalkState& from, Vec2 offset) const {
        constexpr float sample_spacing = 0.03F;
        WalkState state{from.current, from.last_walkable};
        const float run = std::max(length(offset), 1e-6F);
        const int sample_count = static_cast<int>(run / sample_spacing) + 2;
        float max_y = from.current.position.y;
        for (int i = 1; i <= sample_count; ++i) {
            if (advance_to(plan(from.current.position) + offset * (sample_spacing * i / run), state)) break;
            max_y = std::max(max_y, state.last_walkable.position.y);
        }
        return max_y;
    }

    /// Detects thin walls by raycasts when the radius is too small for the clearance check to find them.
    [[nodiscard]] std::optional<WalkError> check_thin_walls(Vec3 from, Vec3 to) const {
        const Vec2 displacement = plan(to) - plan(from);
        if (clearance_ > sample_spacing_ || length(displacement) == 0) return {};
        const Vec3 direction = at_height(displacement * (1 / length(displacement)), 0);
        const float min_y = std::max(from.y, to.y) + max_step_;
        const float max_y = std::min(from.y, to.y) + agent.height - height_tolerance;
        // The rays overlap so that a wall exactly at a sample point cannot be missed by both.
        constexpr float overlap = 0.002F;
        for (const float t : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F})
            if (index.cast_ray(at_height(plan(from), std::lerp(min_y, max_y, t)) - direction * overlap, direction,
                               length(displacement) + overlap))
                return make_walk_error(Cause::wall, to, "passes through a wall");
        return {};
    }

    float max_step_, sample_spacing_, clearance_, max_gradient_ = 0;
};

TriangleChecker::TriangleChecker(std::span<const baker::Triangle> triangles, const Agent& agent)
    : simulator_(std::make_unique<WalkSimulator>(triangles, agent)) {}

TriangleChecker::~TriangleChecker() = default;

std::optional<WalkError> TriangleChecker::check_path(std::span<const Waypoint> path) const {
    return simulator_->simulate_walk(path);
}

std::optional<WalkError> TriangleChecker::check_position(Vec3 position) const {
    return check_path(std::array{Waypoint{.position = position}});
}

bool TriangleChecker::is_on_floor(Vec3 position, float tolerance) const {
    return simulator_->is_on_floor(position, tolerance);
}

bool TriangleChecker::is_inside_solid(Vec3 position) const {
    const auto does_ray_exit_solid = [&](Vec3 direction) {
        Vec3 origin = position + up_direction * (get_agent().height / 2);
        int depth = 0;
        while (const auto hit = simulator_->index.cast_ray(origin, direction, HUGE_VALF)) {
            depth += dot(compute_normal(*hit->triangle), direction) < 0 ? 1 : -1;
            if (depth < 0) return true;
            origin = origin + direction * (hit->distance + 0.002F);
        }
        return false;
    };
    // Only some directions must exit: other solids intersect this one, and a map compiler removes hidden faces.
    const auto exit_count = std::count_if(get_probe_directions().begin(), get_probe_directions().end(),
                                          [&](Vec2 direction) { return does_ray_exit_solid(at_height(direction, 0)); });
    return exit_count >= 5 && does_ray_exit_solid(up_direction);
}

std::optional<float> TriangleChecker::cast_ray(Vec3 origin, Vec3 direction, float max_distance) const {
    const auto hit = simulator_->index.cast_ray(origin, direction, max_distance);
    return hit ? std::optional(hit->distance) : std::nullopt;
}

const Agent& TriangleChecker::get_agent() const { return simulator_->agent; }

std::span<const baker::Triangle> TriangleChecker::get_triangles() const { return simulator_->index.get_triangles(); }

}  // namespace navgraph::support
