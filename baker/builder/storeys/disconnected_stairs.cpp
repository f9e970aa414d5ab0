#include "builder/storeys/disconnected_stairs.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/common/plan_geometry.hpp"
#include "builder/probe/boundary_samples.hpp"
#include "builder/probe/level_index.hpp"

namespace navgraph::baker {
namespace {

/// Returns, for each polygon, the height range of the rooms that it reaches without passing through a room.
std::vector<Interval> find_adjacent_room_heights(const detail::NavMeshView& view,
                                                 const SurfaceSegmentation& segmentation, float agent_height) {
    const auto is_room = [&](std::uint32_t polygon) {
        const Segment& segment = segmentation.get_segment(polygon);
        return segment.is_terrain ||
               segment.area >= (segment.surface_type == SurfaceType::flat ? 0.5F : 30) * agent_height * agent_height;
    };
    DisjointSets sets(segmentation.polygons.size());
    for_each_shared_edge(*view.mesh, [&](std::uint32_t polygon, std::uint32_t, std::uint32_t other) {
        if (!is_room(polygon) && !is_room(other)) sets.unite(polygon, other);
    });
    const Partition passages = sets.make_partition();
    std::vector<Interval> passage_heights(passages.count);
    for_each_shared_edge(*view.mesh, [&](std::uint32_t polygon, std::uint32_t edge, std::uint32_t other) {
        if (is_room(other))
            passage_heights[passages.labels[polygon]].include(
                view.project_to_surface(other, view.mesh->edges[edge].from).y);
    });
    std::vector<Interval> heights;
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        // A ramp may be part of the surrounding slope.
        const bool in_slope = is_room(polygon) && segmentation.get_segment(polygon).surface_type != SurfaceType::flat;
        heights.push_back(in_slope ? Interval{-infinity, infinity} : passage_heights[passages.labels[polygon]]);
    }
    return heights;
}

/// The ramps that replace one object marked as stairs.
struct MarkedStairs {
    Bounds bounds = empty_bounds;
    Vec3 bottom{0, infinity, 0}, top{0, -infinity, 0};
    /// The numbers of its triangles that the agent can and cannot stand on.
    int walkable_count = 0, blocked_count = 0;
    Interval room_heights;
    std::vector<Triangle> triangles;
};

/// Returns whether the navmesh connects the polygons `from` and `to` without leaving `bounds` in plan view.
bool is_connected_within(const detail::NavMeshView& view, std::uint32_t from, std::uint32_t to, const Bounds& bounds) {
    std::set<std::uint32_t> visited{from};
    for (std::vector<std::uint32_t> stack{from}; !stack.empty() && !visited.contains(to);) {
        const auto edges = view.mesh->get_edges(stack.back());
        stack.pop_back();
        for (std::size_t i = 0; i < edges.size(); ++i) {
            const Bounds edge_bounds =
                compute_segment_bounds(edges[i].from, edges[(i + 1) % edges.size()].from, 0, {0, 0});
            if (edges[i].neighbour != no_index && overlaps_in_plan(edge_bounds, bounds) &&
                visited.insert(edges[i].neighbour).second)
                stack.push_back(edges[i].neighbour);
        }
    }
    return visited.contains(to);
}

/// Returns whether the navmesh is interrupted on one of the flights that `triangles` form. A flight is a set of
/// triangles that share vertices.
bool has_interrupted_flight(const detail::NavMeshView& view, std::span<const Triangle> triangles,
                            const BakeConfig& config) {
    DisjointSets sets(triangles.size());
    std::map<std::array<float, 3>, std::uint32_t> first_triangles;
    for (std::uint32_t i = 0; i < triangles.size(); ++i)
        for (const Vec3 vertex : {triangles[i].a, triangles[i].b, triangles[i].c})
            sets.unite(i, first_triangles.try_emplace({vertex.x, vertex.y, vertex.z}, i).first->second);
    struct FlightExtent {
        Bounds bounds = empty_bounds;
        std::optional<detail::NavLocation> lowest, highest;
    };
    const Partition partition = sets.make_partition();
    std::vector<FlightExtent> flights(partition.count);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        auto& [bounds, lowest, highest] = flights[partition.labels[i]];
        bounds = expand_bounds(bounds, triangles[i]);
        const auto location =
            find_nearby_surface(view, compute_centroid(triangles[i]), config.agent.radius, config.max_step);
        if (location && (!lowest || location->position.y < lowest->position.y)) lowest = location;
        if (location && (!highest || location->position.y > highest->position.y)) highest = location;
    }
    return std::ranges::any_of(flights, [&](const FlightExtent& flight) {
        return flight.lowest && flight.highest &&
               !is_connected_within(view, flight.lowest->polygon, flight.highest->polygon,
                                    inflate(flight.bounds, config.agent.radius));
    });
}

/// Returns whether every edge of `triangles` is shorter than `length`.
bool are_edges_shorter(std::span<const Triangle> triangles, float length) {
    return std::ranges::all_of(triangles, [&](const Triangle& triangle) {
        return std::max({distance(triangle.a, triangle.b), distance(triangle.b, triangle.c),
                         distance(triangle.c, triangle.a)}) < length;
    });
}

}  // namespace

void report_disconnected_stairs(const BakeContext& context, const detail::NavMeshView& view,
                                const SurfaceSegmentation& segmentation, BakeDiagnostics& diagnostics) {
    const Level& level = context.level;
    const Agent& agent = context.config.agent;
    std::vector<Interval> room_heights;
    std::map<std::uint32_t, MarkedStairs> marked;
    for (const Triangle& triangle : level.added) {
        if (level.get_tags(triangle).role != Role::stairs) continue;
        if (room_heights.empty()) room_heights = find_adjacent_room_heights(view, segmentation, agent.height);
        MarkedStairs& stairs = marked[triangle.part];
        stairs.bounds = expand_bounds(stairs.bounds, triangle);
        stairs.triangles.push_back(triangle);
        for (const Vec3 vertex : {triangle.a, triangle.b, triangle.c}) {
            if (vertex.y < stairs.bottom.y) stairs.bottom = vertex;
            if (vertex.y > stairs.top.y) stairs.top = vertex;
        }
        const auto location =
            find_nearby_surface(view, compute_centroid(triangle), agent.radius, context.config.max_step);
        ++(location ? stairs.walkable_count : stairs.blocked_count);
        if (location) stairs.room_heights.include(room_heights[location->polygon]);
    }

    std::vector<Warning> warnings;
    for (const auto& [part, stairs] : marked) {
        const bool is_bottom_connected = stairs.room_heights.low <= stairs.bottom.y + context.config.max_step;
        const bool is_top_connected = stairs.room_heights.high >= stairs.top.y - context.config.max_step;
        const bool is_interrupted = has_interrupted_flight(view, stairs.triangles, context.config);
        const bool has_clearance = stairs.walkable_count > stairs.blocked_count && !is_interrupted;
        // Stairs without a navmesh may have been pruned on purpose, unless they are too narrow to have had one.
        const bool may_be_pruned = stairs.walkable_count == 0 && !diagnostics.pruned.empty() &&
                                   !are_edges_shorter(stairs.triangles, 2 * agent.radius);
        if ((is_bottom_connected && is_top_connected && stairs.walkable_count > 0 && !is_interrupted) || may_be_pruned)
            continue;
        // This warning supersedes the less specific one about the same steps.
        const Bounds inflated_bounds = inflate(stairs.bounds, agent.height);
        std::erase_if(diagnostics.warnings, [&](const Warning& other) {
            return other.code == "stairs_lead_nowhere" &&
                   detail::intersects(inflated_bounds, {*other.position, *other.position});
        });
        const Vec3 position = !has_clearance        ? (stairs.bottom + stairs.top) * 0.5F
                              : is_bottom_connected ? stairs.top
                                                    : stairs.bottom;
        const std::string cause =
            has_clearance
                ? fmt::format(
                      "the agent reaches no floor from its {} at {}; move it to within agent.max_step of one, and "
                      "remove any obstruction",
                      is_bottom_connected ? "head" : "foot", format_position(position))
                : fmt::format(
                      "the agent has no clearance on it at {}; widen it, clear its headroom, or lower agent.radius",
                      format_position(position));
        warnings.push_back(
            {"stairs_join_nothing",
             fmt::format("\"{}\" is marked as stairs but joins no two floors: {}", level.parts[part].name, cause),
             position, level.parts[part].name});
    }
    // Sorted by message, so that the result does not depend on the order of the level's objects.
    std::ranges::stable_sort(warnings, {}, &Warning::message);
    diagnostics.warnings.append_range(warnings);
}

}  // namespace navgraph::baker
