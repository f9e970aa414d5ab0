#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

namespace {

template <class Shape>
navgraph_status add_obstacle(navgraph_obstacles* obstacles, const Shape& shape, float cost, uint64_t* id) {
    return call_if_not_null(
        [&] {
            ObstacleId value;
            const Status status = obstacles->value.add(shape, value, cost);
            *id = static_cast<uint64_t>(value);
            return status;
        },
        obstacles, id);
}

template <class Shape>
navgraph_status move_obstacle(navgraph_obstacles* obstacles, uint64_t id, const Shape& shape) {
    return call_if_not_null([&] { return obstacles->value.move(ObstacleId{id}, shape); }, obstacles);
}

/// A null outline becomes an empty one, which is rejected.
Prism make_prism(const navgraph_vec2* outline, uint32_t count, float bottom, float top) {
    return {from_c(outline, outline != nullptr ? count : 0), bottom, top};
}

}  // namespace

navgraph_status navgraph_obstacles_create(navgraph_graph* graph, navgraph_nodes* nodes,
                                          navgraph_obstacles** obstacles) {
    if (nodes == nullptr) return create_from(graph, obstacles, [&] { return Obstacles::create(graph->value); });
    return create_from(nodes->get_parent() == graph ? nodes : nullptr, obstacles,
                       [&] { return Obstacles::create(nodes->value); });
}

navgraph_status navgraph_obstacles_add_box(navgraph_obstacles* obstacles, navgraph_vec3 centre, navgraph_vec3 half_size,
                                           navgraph_vec2 x_axis, float cost, uint64_t* id) {
    return add_obstacle(obstacles, Box{from_c(centre), from_c(half_size), from_c(x_axis)}, cost, id);
}

navgraph_status navgraph_obstacles_move_box(navgraph_obstacles* obstacles, uint64_t id, navgraph_vec3 centre,
                                            navgraph_vec3 half_size, navgraph_vec2 x_axis) {
    return move_obstacle(obstacles, id, Box{from_c(centre), from_c(half_size), from_c(x_axis)});
}

navgraph_status navgraph_obstacles_add_cylinder(navgraph_obstacles* obstacles, navgraph_vec3 base, float radius,
                                                float height, float cost, uint64_t* id) {
    return add_obstacle(obstacles, Cylinder{from_c(base), radius, height}, cost, id);
}

navgraph_status navgraph_obstacles_move_cylinder(navgraph_obstacles* obstacles, uint64_t id, navgraph_vec3 base,
                                                 float radius, float height) {
    return move_obstacle(obstacles, id, Cylinder{from_c(base), radius, height});
}

navgraph_status navgraph_obstacles_add_prism(navgraph_obstacles* obstacles, const navgraph_vec2* outline,
                                             uint32_t count, float bottom, float top, float cost, uint64_t* id) {
    return add_obstacle(obstacles, make_prism(outline, count, bottom, top), cost, id);
}

navgraph_status navgraph_obstacles_move_prism(navgraph_obstacles* obstacles, uint64_t id, const navgraph_vec2* outline,
                                              uint32_t count, float bottom, float top) {
    return move_obstacle(obstacles, id, make_prism(outline, count, bottom, top));
}

navgraph_status navgraph_obstacles_remove(navgraph_obstacles* obstacles, uint64_t id) {
    return call_if_not_null([&] { return obstacles->value.remove(ObstacleId{id}); }, obstacles);
}
