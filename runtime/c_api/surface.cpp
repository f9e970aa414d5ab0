// Paths and surface queries.
#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

namespace {

navgraph_location to_c_location(const SurfacePoint& point) {
    const auto polygon = static_cast<uint64_t>(point.polygon);
    return {to_c(point), {static_cast<uint32_t>(polygon), static_cast<uint32_t>(polygon >> 32)}};
}

}  // namespace

navgraph_options navgraph_default_options() {
    const SnapOptions snap;
    return {.snap_sideways = snap.sideways,
            .snap_down = snap.down,
            .snap_up = snap.up,
            .influence_weight = NodeOptions{}.influence_weight};
}

SnapOptions c::to_snap_options(const navgraph_options* options) {
    if (options == nullptr) return {};
    return {to_enum<SnapMode>(options->snap_mode), options->snap_sideways, options->snap_down, options->snap_up,
            from_c(options->snap_from)};
}

PathOptions c::to_path_options(const navgraph_options* options) {
    if (options == nullptr) return {};
    return {to_snap_options(options), options->allow_partial != 0, options->max_steps};
}

navgraph_status navgraph_path_create(navgraph_graph* graph, navgraph_path** path) {
    return create_from(graph, path, [&] { return Path(); });
}

uint32_t navgraph_path_waypoints(const navgraph_path* path, navgraph_waypoint* waypoints, uint32_t capacity) {
    return copy_items(path, waypoints, capacity, &Path::waypoints, [](const Waypoint& item) {
        return navgraph_waypoint{to_c(item.position), to_c(item.kind), item.floor, item.connection};
    });
}

float navgraph_path_length(const navgraph_path* path) { return path != nullptr ? path->value.length() : 0; }

float navgraph_path_cost(const navgraph_path* path) { return path != nullptr ? path->value.cost() : 0; }

navgraph_status navgraph_query_create(navgraph_graph* graph, navgraph_query** query) {
    return create_from(graph, query, [&] { return Query(graph->value); });
}

navgraph_status navgraph_query_set_filter(navgraph_query* query, navgraph_filter* filter) {
    return attach_to_query(query, Handle::filter_slot, filter, &Query::set_filter);
}

navgraph_status navgraph_query_set_obstacles(navgraph_query* query, navgraph_obstacles* obstacles) {
    return attach_to_query(query, Handle::obstacles_slot, obstacles, &Query::set_obstacles);
}

navgraph_status navgraph_locate(navgraph_query* query, navgraph_vec3 point, const navgraph_options* options,
                                navgraph_location* location) {
    return call_if_not_null(
        [&] {
            SurfacePoint value;
            const Status status = query->value.snap(from_c(point), value, to_snap_options(options));
            *location = to_c_location(value);
            return status;
        },
        query, location);
}

navgraph_status navgraph_snap(navgraph_query* query, navgraph_vec3 point, const navgraph_options* options,
                              navgraph_point* result) {
    return call_if_not_null(
        [&] {
            navgraph_location location;
            const navgraph_status status = navgraph_locate(query, point, options, &location);
            *result = location.point;
            return status;
        },
        query, result);
}

navgraph_status navgraph_move_location(navgraph_query* query, navgraph_location* location, navgraph_vec2 movement) {
    return call_if_not_null(
        [&] {
            SurfacePoint value{.position = from_c(location->point.position),
                               .polygon = PolygonId{uint64_t{location->polygon[1]} << 32 | location->polygon[0]}};
            const Status status = query->value.move_point(value, from_c(movement));
            if (status == Status::found) *location = to_c_location(value);
            return status;
        },
        query, location);
}

navgraph_status navgraph_height_at(navgraph_query* query, navgraph_vec3 point, float* height) {
    return call_if_not_null([&] { return query->value.height_at(from_c(point), *height); }, query, height);
}

navgraph_status navgraph_find_path(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                   const navgraph_options* options, navgraph_path* path) {
    return navgraph_find_surface_path(query, start, goal, options, 0, path);
}

navgraph_status navgraph_find_surface_path(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                           const navgraph_options* options, float height_tolerance,
                                           navgraph_path* path) {
    PathOptions path_options = to_path_options(options);
    path_options.height_tolerance = height_tolerance;
    return call_if_not_null(
        [&] { return query->value.find_path(from_c(start), from_c(goal), path->value, path_options); }, query, path);
}

navgraph_status navgraph_resume_path(navgraph_query* query, uint32_t max_steps, navgraph_path* path) {
    return call_if_not_null([&] { return query->value.resume_path(path->value, max_steps); }, query, path);
}

navgraph_status navgraph_find_nearest(navgraph_query* query, navgraph_vec3 start, const navgraph_vec3* goals,
                                      uint32_t count, const navgraph_options* options, navgraph_path* path,
                                      uint32_t* goal) {
    return call_if_not_null(
        [&] {
            return query->value.find_nearest(from_c(start), from_c(goals, count), path->value, *goal,
                                             to_snap_options(options));
        },
        query, goals, path, goal);
}

navgraph_status navgraph_is_reachable(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                      const navgraph_options* options) {
    return call_if_not_null(
        [&] { return query->value.is_reachable(from_c(start), from_c(goal), to_snap_options(options)); }, query);
}

navgraph_status navgraph_raycast(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 target,
                                 const navgraph_options* options, navgraph_hit* hit) {
    return call_if_not_null(
        [&] {
            RayHit value;
            const Status status = query->value.raycast(from_c(start), from_c(target), value, to_snap_options(options));
            *hit = {static_cast<int32_t>(value.end), to_c(value.point), value.fraction, to_c(value.normal)};
            return status;
        },
        query, hit);
}

navgraph_status navgraph_move_along(navgraph_query* query, navgraph_vec3 start, navgraph_vec2 movement,
                                    const navgraph_options* options, navgraph_point* result) {
    return call_if_not_null(
        [&] {
            SurfacePoint value;
            const Status status =
                query->value.move_along(from_c(start), from_c(movement), value, to_snap_options(options));
            *result = to_c(value);
            return status;
        },
        query, result);
}

navgraph_status navgraph_random_point(navgraph_query* query, const navgraph_vec3* start, uint64_t* seed,
                                      navgraph_point* result) {
    return call_if_not_null(
        [&] {
            SurfacePoint value;
            const Status status = start == nullptr ? query->value.random_point(*seed, value)
                                                   : query->value.random_reachable_point(from_c(*start), *seed, value);
            *result = to_c(value);
            return status;
        },
        query, seed, result);
}
