#include "why/off_graph.hpp"

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/common/interval.hpp"
#include "builder/input/enclosing_solid.hpp"
#include "builder/input/walkability.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "why/remedy.hpp"

namespace navgraph::baker {
namespace {

/// Returns the highest non-vertical face between the step height above `point` and the agent's height below it.
std::optional<std::pair<Vec3, const Triangle*>> find_face_below(Vec3 point, const ProfileProbe& probe) {
    const Level& level = probe.get_index().get_level();
    const Interval heights{point.y - probe.get_config().agent.height, point.y + probe.get_config().max_step};
    std::vector<std::uint32_t> triangle_indices;
    probe.get_index().query_triangles(compute_segment_bounds(plan(point), plan(point), 0.01F, heights),
                                      triangle_indices);
    std::optional<std::pair<Vec3, const Triangle*>> best;
    for (const std::uint32_t triangle_index : triangle_indices) {
        const Triangle& triangle = level.get_triangle(triangle_index);
        const Vec3 normal = compute_normal(triangle);
        if (std::abs(normal.y) <= 0.05F * length(normal) || !contains_in_plan(triangle, plan(point))) continue;
        const float y = triangle.a.y - dot(plan(normal), plan(point - triangle.a)) / normal.y;
        if (heights.clamp(y) == y && (!best || y > best->first.y)) best = {at_height(plan(point), y), &triangle};
    }
    return best;
}

std::optional<detail::NavLocation> find_nearest_surface(const detail::NavMeshView& view, Vec3 point) {
    const Bounds& bounds = view.surface->bounds;
    const float max_radius = distance(point, bounds.min) + distance(bounds.min, bounds.max);
    for (float radius = 2; std::isfinite(radius * radius); radius *= 2)
        if (const auto location = find_nearby_surface(view, point, radius, radius); location || radius > max_radius)
            return location;
    return std::nullopt;
}

/// Returns whether the baker dropped the floor at `floor_point` on `face`. If so, fills `obstacle`, except for its
/// message, and `cause`.
bool explain_dropped_floor(Vec3 floor_point, const Triangle& face, const ProfileProbe& probe, Obstacle& obstacle,
                           std::string& cause) {
    const Level& level = probe.get_index().get_level();
    const OuterShell shell = find_outer_shell(level, probe.get_config());
    const auto get_name = [&](const Triangle& triangle) {
        const std::string& name = level.get_tags(triangle).name;
        return name.empty() ? "an unnamed object" : fmt::format("'{}'", name);
    };
    if (std::ranges::any_of(shell.get_sky_box_triangles(),
                            [&](std::uint32_t index) { return &level.get_triangle(index) == &face; })) {
        obstacle.rule = Barrier::excluded;
        obstacle.objects = get_object_names({.hit_triangles = {&face}}, level);
        cause = fmt::format("{} was dropped as a sky box", get_name(face));
        obstacle.remedy = "give it `role: solid` in `rules`, or put a seed on it; or ";
        return true;
    }
    std::vector<std::uint32_t> candidates;
    probe.get_index().query_triangles(
        compute_segment_bounds(plan(floor_point), plan(floor_point), 0.01F, {floor_point.y, limits::max_coordinate}),
        candidates);
    const Triangle* const solid = find_enclosing_face(level, probe.get_config(), shell, candidates, floor_point);
    if (solid == nullptr) return false;
    obstacle.objects = get_object_names({.hit_triangles = {solid}}, level);
    cause = fmt::format("the floor there is inside a solid, {}", get_name(*solid));
    obstacle.remedy = "put a seed on that floor, or give the solid `role: ignore` in `rules`; or ";
    return true;
}

}  // namespace

Obstacle explain_off_graph(const char* endpoint_name, Vec3 point, const detail::NavMeshView& view,
                           ProfileProbe& probe) {
    const Level& level = probe.get_index().get_level();
    const Agent& agent = probe.get_config().agent;
    Obstacle obstacle{.rule = Barrier::off_graph, .position = point, .from = point, .to = point};
    std::string cause = "there is no floor under it";
    if (const auto face = find_face_below(point, probe)) {
        // A short probe from the point is analysed like any other connection.
        const Vec3 normal = compute_normal(*face->second);
        const Vec2 direction = plan(normal) == Vec2{} ? Vec2{0.6F, 0.8F} : plan(normal) * (1 / length(plan(normal)));
        const float probe_distance = 1.2F * probe.get_config().max_step + 0.1F;
        BlockedConnection local_probe{
            {face->first},
            {face->first +
             at_height(direction * probe_distance, -dot(plan(normal), direction * probe_distance) / normal.y)},
            {},
            LedgePolicy::keep_height};
        if (trace_connection(local_probe, probe)) measure_width(local_probe, probe);
        const auto relevant = std::ranges::find_if(local_probe.violations, [](const Violation& violation) {
            return violation.cause != ViolationCause::uneven && violation.cause != ViolationCause::gap &&
                   violation.cause != ViolationCause::step && violation.cause != ViolationCause::wall;
        });
        if (relevant == local_probe.violations.end()) {
            if (!explain_dropped_floor(face->first, *face->second, probe, obstacle, cause)) {
                obstacle.objects = get_object_names({.hit_triangles = {face->second}}, level);
                cause = "the floor there is too small for the agent";
            }
        } else {
            if (to_barrier(relevant->cause) == Barrier::excluded) obstacle.rule = Barrier::excluded;
            obstacle.objects = get_object_names(*relevant, level);
            cause = format_violation(*relevant, level, agent);
            obstacle.remedy = format_level_remedy(*relevant, level, agent) + "; or ";
        }
    }
    obstacle.message = fmt::format("the {} {} is off the graph: {}", endpoint_name, format_position(point), cause);
    if (const auto nearest = find_nearest_surface(view, point)) {
        obstacle.to = nearest->position;
        obstacle.measured = distance(point, nearest->position);
        obstacle.remedy += fmt::format("move the {} to the floor at ({:.2f}, {:.2f}, {:.2f}), {:.1f} m away",
                                       endpoint_name, obstacle.to.x, obstacle.to.y, obstacle.to.z, obstacle.measured);
    } else {
        obstacle.remedy += "give positions in metres, with Y up";
    }
    return obstacle;
}

}  // namespace navgraph::baker
