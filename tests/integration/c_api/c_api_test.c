/* Uses the C API on the sample tower, then again with each allocation failing in turn. */
#include <navgraph/navgraph.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
/* Returns after an injected allocation failure. Any other unexpected status fails the test. */
#define EXPECT(call, expected)                                             \
    do {                                                                   \
        const navgraph_status actual = (call);                             \
        if (actual == NAVGRAPH_OUT_OF_MEMORY && allocation_failed) return; \
        CHECK(actual == (expected));                                       \
    } while (0)
#define OK(call) EXPECT(call, NAVGRAPH_FOUND)

static char bytes[1 << 22];
static size_t size, allocated_bytes;
static long allocation_count, failing_index, shape_count;
static int allocation_failed;

static void* allocate(void* user, size_t byte_count) {
    (void)user;
    if (allocation_count++ == failing_index) return allocation_failed = 1, NULL;
    allocated_bytes += byte_count;
    return malloc(byte_count);
}
static void release(void* user, void* memory, size_t byte_count) {
    (void)user;
    allocated_bytes -= byte_count;
    free(memory);
}
static void count_line(void* user, navgraph_vec3 from, navgraph_vec3 to, uint32_t color) {
    *(long*)user += isfinite(from.x + to.z) && (color & 255) > 0;
}
static void count_quad(void* user, const navgraph_vec3* corners, uint32_t color) {
    count_line(user, corners[0], corners[3], color);
}

static const navgraph_vec3 porch = {-2, 0, 14}, lookout = {26, 10.8F, 10};
static struct {
    navgraph_graph* graph;
    navgraph_nodes *nodes, *board_nodes;
    navgraph_filter* filter;
    navgraph_obstacles* obstacles;
    navgraph_query* query;
    navgraph_node_query *node_query, *board_query;
    navgraph_path* path;
    navgraph_range* range;
    navgraph_field* field;
    navgraph_influence* map;
    navgraph_follower* follower;
} objects;

static void create_objects(void) {
    const navgraph_allocator allocator = {allocate, release, NULL};
    OK(navgraph_graph_load(bytes, size, &allocator, &objects.graph, NULL));
    OK(navgraph_nodes_load(objects.graph, NAVGRAPH_LANDMARKS, &objects.nodes));
    const int32_t board_flags = NAVGRAPH_LANDMARKS | NAVGRAPH_LANDMARKS_FOUR_NEIGHBOURS | NAVGRAPH_LANDMARKS_SQUARE;
    OK(navgraph_nodes_load(objects.graph, board_flags, &objects.board_nodes));
    OK(navgraph_node_query_create(objects.board_nodes, &objects.board_query));
    navgraph_nodes* late_nodes = NULL;
    OK(navgraph_graph_forget_nodes(objects.graph));
    CHECK(navgraph_nodes_load(objects.graph, 1, &late_nodes) == NAVGRAPH_BAD_GRAPH);
    OK(navgraph_filter_create(objects.graph, &objects.filter));
    OK(navgraph_obstacles_create(objects.graph, objects.nodes, &objects.obstacles));
    OK(navgraph_query_create(objects.graph, &objects.query));
    OK(navgraph_node_query_create(objects.nodes, &objects.node_query));
    OK(navgraph_path_create(objects.graph, &objects.path));
    OK(navgraph_range_create(objects.nodes, &objects.range));
    OK(navgraph_field_create(objects.nodes, &objects.field));
    OK(navgraph_influence_create(objects.nodes, &objects.map));
    OK(navgraph_follower_create(objects.graph, NULL, &objects.follower));
    OK(navgraph_query_set_filter(objects.query, objects.filter));
    OK(navgraph_query_set_obstacles(objects.query, objects.obstacles));
    OK(navgraph_node_query_set_filter(objects.node_query, objects.filter));
    OK(navgraph_node_query_set_obstacles(objects.node_query, objects.obstacles));
}

static void test_navmesh_queries(void) {
    navgraph_floor floors[2];
    CHECK(navgraph_graph_floors(objects.graph, floors, 2) == 4 && floors[1].height > 3);
    CHECK(navgraph_graph_check_source(objects.graph, "level", 5) == NAVGRAPH_STALE);

    navgraph_options options = navgraph_default_options();
    options.max_steps = 1;
    EXPECT(navgraph_find_path(objects.query, porch, lookout, &options, objects.path), NAVGRAPH_OUT_OF_BUDGET);
    OK(navgraph_resume_path(objects.query, 0, objects.path));
    CHECK(navgraph_path_length(objects.path) > 30 && navgraph_path_waypoints(objects.path, NULL, 0) > 4);
    OK(navgraph_filter_set_travel_factor(objects.filter, NAVGRAPH_STAIRS, NAVGRAPH_BANNED));
    OK(navgraph_filter_set_travel_factor(objects.filter, NAVGRAPH_LINK, NAVGRAPH_BANNED));
    EXPECT(navgraph_is_reachable(objects.query, porch, lookout, NULL), NAVGRAPH_UNREACHABLE);
    OK(navgraph_filter_set_travel_factor(objects.filter, NAVGRAPH_STAIRS, 1));
    EXPECT(navgraph_filter_set_travel_factor(objects.filter, 257, 1), NAVGRAPH_INVALID_ARGUMENT);

    uint64_t id, seed = 1;
    navgraph_point point;
    navgraph_hit hit;
    OK(navgraph_obstacles_add_box(objects.obstacles, lookout, (navgraph_vec3){2, 1, 2}, (navgraph_vec2){1, 1},
                                  NAVGRAPH_BANNED, &id));
    float height;
    EXPECT(navgraph_height_at(objects.query, lookout, &height), NAVGRAPH_OFF_GRAPH);
    OK(navgraph_snap(objects.query, lookout, NULL, &point));
    CHECK(fabsf(point.position.x - lookout.x) + fabsf(point.position.z - lookout.z) > 2.3F);
    OK(navgraph_obstacles_move_cylinder(objects.obstacles, id, porch, 1, 1));
    OK(navgraph_height_at(objects.query, lookout, &height));
    const navgraph_vec2 triangle[] = {{25, 9}, {28, 9}, {25, 12}};
    OK(navgraph_obstacles_move_prism(objects.obstacles, id, triangle, 3, 10.8F, 12));
    EXPECT(navgraph_height_at(objects.query, lookout, &height), NAVGRAPH_OFF_GRAPH);
    EXPECT(navgraph_obstacles_move_prism(objects.obstacles, id, NULL, 3, 0, 1), NAVGRAPH_INVALID_ARGUMENT);
    OK(navgraph_obstacles_remove(objects.obstacles, id));
    EXPECT(navgraph_obstacles_remove(objects.obstacles, id), NAVGRAPH_INVALID_ARGUMENT);
    OK(navgraph_random_point(objects.query, &porch, &seed, &point));
    OK(navgraph_raycast(objects.query, porch, (navgraph_vec3){-50, 0, 14}, NULL, &hit));
    CHECK(hit.end == NAVGRAPH_RAY_WALL && hit.normal.x > 0.99);
    OK(navgraph_move_along(objects.query, porch, (navgraph_vec2){-50, 0}, NULL, &point));
    CHECK(point.position.x == hit.point.position.x);

    navgraph_step step;
    OK(navgraph_follower_set_target(objects.follower, lookout));
    OK(navgraph_follower_step(objects.follower, objects.query, porch, 1, 1000, &step));
    navgraph_event event;
    CHECK(step.arrived && navgraph_follower_events(objects.follower, &event, 1) >= 6 && event.kind == NAVGRAPH_STAIRS);
    EXPECT(navgraph_find_path(NULL, porch, lookout, NULL, objects.path), NAVGRAPH_INVALID_ARGUMENT);
}

static void test_locations_and_given_paths(void) {
    navgraph_location location;
    OK(navgraph_locate(objects.query, porch, NULL, &location));
    OK(navgraph_move_location(objects.query, &location, (navgraph_vec2){0, -1}));
    CHECK(fabsf(location.point.position.z - (porch.z - 1)) < 0.001F);
    ++location.polygon[1];
    EXPECT(navgraph_move_location(objects.query, &location, (navgraph_vec2){0, 1}), NAVGRAPH_INVALID_ARGUMENT);

    OK(navgraph_find_path(objects.query, porch, lookout, NULL, objects.path));
    const uint32_t corner_count = navgraph_path_waypoints(objects.path, NULL, 0);
    OK(navgraph_find_surface_path(objects.query, porch, lookout, NULL, 0.05F, objects.path));
    CHECK(navgraph_path_waypoints(objects.path, NULL, 0) > corner_count);

    navgraph_detailed_step step;
    uint32_t budget = 0;
    OK(navgraph_follower_reset(objects.follower));
    OK(navgraph_follower_follow_path(objects.follower, objects.path));
    EXPECT(navgraph_follower_step_detailed(objects.follower, objects.query, porch, 1, 1000, &budget, &step),
           NAVGRAPH_OUT_OF_BUDGET);
    budget = 1;
    OK(navgraph_follower_step_detailed(objects.follower, objects.query, porch, 1, 1000, &budget, &step));
    CHECK(step.step.arrived && step.waiting_link == NAVGRAPH_NONE && budget == 0);
}

static void test_node_queries(void) {
    uint32_t node, best;
    navgraph_flow flow;
    OK(navgraph_find_node_path(objects.node_query, porch, lookout, NULL, objects.path));
    OK(navgraph_build_field(objects.node_query, &lookout, 1, INFINITY, NULL, objects.field));
    OK(navgraph_sample_field(objects.node_query, objects.field, porch, &flow));
    CHECK(fabsf(flow.cost - navgraph_path_cost(objects.path)) < 1);
    OK(navgraph_find_range(objects.node_query, porch, 5, NULL, objects.range));
    CHECK(navgraph_range_nodes(objects.range, NULL, 0) > 10 && navgraph_range_outline(objects.range, NULL, 0) > 10);
    OK(navgraph_add_influence(objects.node_query, porch, 2, 6, NAVGRAPH_FALLOFF_LINEAR, NULL, objects.map));
    OK(navgraph_influence_decay(objects.map, 3, 3));
    OK(navgraph_node_at(objects.node_query, porch, NULL, &node));
    OK(navgraph_influence_best_in(objects.map, objects.range, 1, &best));
    CHECK(best == node && navgraph_influence_values(objects.map)[node] == 1);

    const navgraph_draw draw = {count_line, count_quad, &shape_count, NAVGRAPH_NONE};
    const void* drawables[] = {objects.graph, objects.nodes, objects.query, objects.path,
                               objects.range, objects.field, objects.map};
    for (size_t i = 0; i < sizeof drawables / sizeof *drawables; ++i) {
        shape_count = 0;
        OK(navgraph_debug_draw(drawables[i], &draw));
        CHECK(shape_count > 0);
    }
}

static void test_board_queries(void) {
    navgraph_options options = navgraph_default_options();
    options.four_neighbours = 1;
    options.step_cost = NAVGRAPH_STEP_SQUARE;
    OK(navgraph_find_node_path(objects.node_query, porch, lookout, &options, objects.path));
    const float cost = navgraph_path_cost(objects.path);
    options.max_steps = 1000;
    EXPECT(navgraph_find_node_path(objects.node_query, porch, lookout, &options, objects.path), NAVGRAPH_OUT_OF_BUDGET);
    OK(navgraph_find_node_path(objects.board_query, porch, lookout, &options, objects.path));
    CHECK(fabsf(navgraph_path_cost(objects.path) - cost) < 0.001F);
}

int main(int argc, char** argv) {
    FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    CHECK(file != NULL);
    size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    const char* message;
    CHECK(navgraph_graph_load(bytes, size - 1, NULL, &objects.graph, &message) == NAVGRAPH_BAD_GRAPH &&
          strlen(message) > 9);

    do {
        allocation_count = allocation_failed = 0;
        create_objects();
        if (!allocation_failed) test_navmesh_queries();
        if (!allocation_failed) test_locations_and_given_paths();
        if (!allocation_failed) test_node_queries();
        if (!allocation_failed) test_board_queries();
        /* The graph is destroyed first: the other handles must keep it alive. */
        void* handles[] = {objects.graph,      objects.nodes,      objects.filter,   objects.obstacles,
                           objects.query,      objects.node_query, objects.path,     objects.range,
                           objects.field,      objects.map,        objects.follower, objects.board_nodes,
                           objects.board_query};
        for (size_t i = 0; i < sizeof handles / sizeof *handles; ++i) navgraph_destroy(handles[i]);
        memset(&objects, 0, sizeof objects);
        CHECK(allocated_bytes == 0);
        ++failing_index;
    } while (allocation_failed);
    printf("passed with each of %ld allocations failing\n", allocation_count);
    return 0;
}
