#include "why/remedy.hpp"

#include <fmt/format.h>

#include "builder/build_navmesh.hpp"
#include "navmesh/reachable_components.hpp"
#include "why/crop_level.hpp"

namespace navgraph::baker {
namespace {

float floor_to_centimetre(float value) { return std::floor(value * 100 + 0.01F) / 100; }
float ceil_to_centimetre(float value) { return std::ceil(value * 100 - 0.01F) / 100; }

/// Relaxes `agent` to pass `violation` with `margin` metres to spare. Returns false if the resulting agent is
/// unreasonable.
bool relax_agent(Agent& agent, const Violation& violation, float margin, const Agent& original) {
    const auto raise_limit = [&](float& limit) {
        limit = std::max(limit, ceil_to_centimetre(violation.measured + margin));
    };
    switch (violation.cause) {
        case ViolationCause::narrow: {
            const float radius =
                floor_to_centimetre(std::min(violation.measured / 2, original.radius - 0.01F) - margin);
            agent.radius = std::min(agent.radius, std::max(radius, 0.0F));
            return true;
        }
        case ViolationCause::low:
            agent.height = std::min(agent.height, floor_to_centimetre(violation.measured - margin));
            return true;
        case ViolationCause::step:
            raise_limit(violation.direction < 0 && is_cliff(violation, original) ? agent.drop_height : agent.max_step);
            return violation.direction < 0 || violation.measured <= 0.75F * original.height;
        case ViolationCause::slope:
            agent.max_slope = std::max(agent.max_slope, std::ceil(violation.measured + 40 * margin));
            return agent.max_slope <= 85;
        case ViolationCause::gap:
            raise_limit(agent.jump_distance);
            return violation.measured <= 4 * original.height;
        case ViolationCause::uneven:
            agent.max_step = std::max(agent.max_step, ceil_to_centimetre(original.max_step + 0.02F + 2 * margin));
            return true;
        default:
            return false;
    }
}

}  // namespace

bool is_reachable_after_rebake(const Level& level, const Settings& settings, Vec3 start, Vec3 goal,
                               const std::optional<Bounds>& search_bounds) {
    const auto graph = build_navmesh(level, settings, search_bounds);
    if (!graph) return false;
    const detail::NavMeshView view(*graph);
    const float vertical_range = settings.agent.max_step / 2 + 0.05F;
    const auto from = find_nearby_surface(view, start, settings.agent.radius + 0.05F, vertical_range);
    const auto to = find_nearby_surface(view, goal, settings.agent.radius + 0.05F, vertical_range);
    detail::ReachableComponents reachable(Allocator{});
    return from && to && reachable.compute_from(*graph, view.get_attributes(from->polygon).component) &&
           reachable.contains(view.get_attributes(to->polygon).component);
}

std::optional<Agent> find_passing_agent(const BlockedConnection& connection, const Agent& agent,
                                        const LevelIndex& index, const Settings& settings) {
    if (connection.violations.empty()) return std::nullopt;
    const Agent& original = settings.agent;
    Bounds box = including({connection.from.position, connection.from.position}, connection.to.position);
    for (const Vec2 waypoint : connection.waypoints) box = including(box, at_height(waypoint, box.min.y));
    for (const Violation& violation : connection.violations) box = including(box, violation.position);
    std::optional<Level> neighbourhood;
    Settings trial_settings{settings.tile_size, settings.nodes_per_tile, settings.grid_origin, original};
    // The last attempts also reduce the radius, for constrictions that the width measurement misses, as on a spiral
    // staircase.
    constexpr std::array<std::pair<float, float>, 8> margins_and_radius_scales{
        {{0, 1}, {0.01F, 1}, {0.02F, 1}, {0.04F, 1}, {0.08F, 1}, {0.01F, 0.75F}, {0.04F, 0.5F}, {0.15F, 0.33F}}};
    for (const auto& [margin, radius_scale] : margins_and_radius_scales) {
        Agent relaxed = agent;
        for (const Violation& violation : connection.violations)
            if (!relax_agent(relaxed, violation, margin * original.height / 1.8F, original)) return std::nullopt;
        if (radius_scale < 1)
            relaxed.radius = std::min(relaxed.radius, floor_to_centimetre(original.radius * radius_scale));
        if (relaxed.max_step >= relaxed.height) return std::nullopt;
        if (relaxed == trial_settings.agent) continue;
        trial_settings.agent = relaxed;
        if (!neighbourhood)
            neighbourhood = crop_level(index, inflate(box, 1.5F * original.height + 2 * original.radius));
        if (is_reachable_after_rebake(*neighbourhood, trial_settings, connection.from.position, connection.to.position))
            return relaxed;
    }
    return std::nullopt;
}

Agent fit_agent_to_route(const Agent& agent, const Level& level, Settings settings, Vec3 start, Vec3 goal,
                         const std::optional<Bounds>& likely_bounds) {
    if (agent.radius == settings.agent.radius && agent.height == settings.agent.height) return agent;
    settings.agent = agent;
    for (const float radius_scale : {1.0F, 0.93F, 0.8F}) {
        if (radius_scale < 1) settings.agent.radius = floor_to_centimetre(agent.radius * radius_scale);
        if ((likely_bounds && is_reachable_after_rebake(level, settings, start, goal, likely_bounds)) ||
            is_reachable_after_rebake(level, settings, start, goal))
            return settings.agent;
    }
    return agent;
}

std::vector<std::string> format_agent_changes(const Agent& before, const Agent& after) {
    constexpr std::array<std::pair<const char*, float Agent::*>, 6> keys{{{"radius", &Agent::radius},
                                                                          {"height", &Agent::height},
                                                                          {"max_step", &Agent::max_step},
                                                                          {"max_slope", &Agent::max_slope},
                                                                          {"jump_distance", &Agent::jump_distance},
                                                                          {"drop_height", &Agent::drop_height}}};
    std::vector<std::string> changes;
    for (const auto& [key, field] : keys)
        if (before.*field != after.*field) changes.push_back(fmt::format("agent.{}={}", key, after.*field));
    return changes;
}

std::string format_level_remedy(const Violation& violation, const Level& level, const Agent& agent) {
    const Triangle* const triangle = violation.hit_triangles[0];
    const bool is_climb = violation.cause == ViolationCause::slope || violation.cause == ViolationCause::uneven ||
                          violation.cause == ViolationCause::step;
    if (is_climb && triangle != nullptr && level.get_tags(*triangle).is_marked_stairs)
        return fmt::format("make the stairs at least {:.2f} m wide, with each end within {} m of a floor",
                           2 * agent.radius + 0.15F, agent.max_step);
    switch (violation.cause) {
        case ViolationCause::narrow:
            return fmt::format("widen it to {:.2f} m", 2 * agent.radius + 0.15F);
        case ViolationCause::low:
            return fmt::format("raise it to {} m", agent.height);
        case ViolationCause::step:
            return violation.measured <= 2 * agent.max_step
                       ? fmt::format("lower it to {} m or, on stairs, mark them nav_stairs", agent.max_step)
                       : "build stairs or a ramp";
        case ViolationCause::slope:
            return fmt::format("flatten it to {} degrees or mark it nav_stairs", agent.max_slope);
        case ViolationCause::gap:
            return "cover it with a walkable surface";
        case ViolationCause::wall:
            return fmt::format("make an opening {:.2f} m wide or, if it is a door, mark it nav_ignore",
                               2 * agent.radius + 0.15F);
        case ViolationCause::obstacle:
        case ViolationCause::ignored:
            return "change the rule or the tag that marks it";
        case ViolationCause::blocked:
            return "leave an opening in the volume or the mask";
        case ViolationCause::faces_down:
            return "flip its normals or make its material double-sided";
        case ViolationCause::uneven:
            break;
    }
    return "smooth it or, on stairs, mark them nav_stairs";
}

std::string format_link_remedy(Vec3 from, Vec3 to) {
    return fmt::format("add to links: {{name: bypass, from: [{:.2f}, {:.2f}, {:.2f}], to: [{:.2f}, {:.2f}, {:.2f}]}}",
                       from.x, from.y, from.z, to.x, to.y, to.z);
}

}  // namespace navgraph::baker
