/* The runtime for C, and for any language that can call it. Link the shared library navgraph::c.
 *
 * Each function behaves like its C++ counterpart, and has the same threading rules.
 * - Handles may be destroyed in any order: each retains its parent, and any handle passed to its `set` functions.
 * - A null handle or result pointer returns NAVGRAPH_INVALID_ARGUMENT. Null options select the defaults.
 * - A function that returns a list copies at most `capacity` items, and returns the total count.
 * - Structs have only 4-byte fields and pointers. */
#ifndef NAVGRAPH_NAVGRAPH_H
#define NAVGRAPH_NAVGRAPH_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(navgraph_c_EXPORTS)
#define NAVGRAPH_API __declspec(dllexport)
#elif defined(_WIN32)
#define NAVGRAPH_API __declspec(dllimport)
#else
#define NAVGRAPH_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define NAVGRAPH_NONE UINT32_MAX
#define NAVGRAPH_BANNED INFINITY

typedef int32_t navgraph_status;
enum {
    NAVGRAPH_FOUND,
    NAVGRAPH_PARTIAL,
    NAVGRAPH_UNREACHABLE,
    NAVGRAPH_OFF_GRAPH,
    NAVGRAPH_OUT_OF_BUDGET,
    NAVGRAPH_OUT_OF_MEMORY,
    NAVGRAPH_INVALID_ARGUMENT,
    NAVGRAPH_BAD_GRAPH
};
enum { NAVGRAPH_WALK, NAVGRAPH_STAIRS, NAVGRAPH_JUMP, NAVGRAPH_DROP, NAVGRAPH_LINK };
enum { NAVGRAPH_SNAP_NEAREST, NAVGRAPH_SNAP_BELOW, NAVGRAPH_SNAP_SAME_STOREY, NAVGRAPH_SNAP_REACHABLE };
enum { NAVGRAPH_STEP_GROUND, NAVGRAPH_STEP_SQUARE, NAVGRAPH_STEP_DISTANCE };
enum { NAVGRAPH_LANDMARKS = 1, NAVGRAPH_LANDMARKS_FOUR_NEIGHBOURS = 2, NAVGRAPH_LANDMARKS_SQUARE = 4 };
enum { NAVGRAPH_FALLOFF_LINEAR, NAVGRAPH_FALLOFF_QUADRATIC, NAVGRAPH_FALLOFF_NONE };
enum { NAVGRAPH_RAY_TARGET, NAVGRAPH_RAY_WALL, NAVGRAPH_RAY_OTHER_STOREY };
enum { NAVGRAPH_FRESH, NAVGRAPH_STALE, NAVGRAPH_FRESHNESS_UNKNOWN };

typedef struct navgraph_graph navgraph_graph;
typedef struct navgraph_nodes navgraph_nodes;
typedef struct navgraph_filter navgraph_filter;
typedef struct navgraph_obstacles navgraph_obstacles;
typedef struct navgraph_query navgraph_query;
typedef struct navgraph_node_query navgraph_node_query;
typedef struct navgraph_path navgraph_path;
typedef struct navgraph_range navgraph_range;
typedef struct navgraph_field navgraph_field;
typedef struct navgraph_influence navgraph_influence;
typedef struct navgraph_follower navgraph_follower;

typedef struct {
    float x, y, z;
} navgraph_vec3;
typedef struct {
    float x, z;
} navgraph_vec2;
typedef struct {
    void* (*allocate)(void* user, size_t size);
    void (*release)(void* user, void* memory, size_t size);
    void* user;
} navgraph_allocator;

typedef struct {
    navgraph_vec3 min, max;
    float agent_radius, agent_height, node_spacing;
    uint32_t node_count, component_count;
} navgraph_info;
/* A name is UTF-8 with no null terminator, and is valid for the lifetime of its graph. */
typedef struct {
    const char* name;
    uint32_t name_size;
    float cost;
} navgraph_area;
typedef struct {
    const char* name;
    uint32_t name_size;
    float height, area;
} navgraph_floor;
typedef struct {
    const char* name;
    uint32_t name_size;
    navgraph_vec3 from, to;
    float cost;
    int32_t kind, two_way;
} navgraph_link;
typedef struct {
    uint32_t lower_floor, upper_floor;
    navgraph_vec3 foot, head;
    navgraph_vec2 direction;
    float width;
    int32_t ramp;
} navgraph_stairs;
typedef struct {
    navgraph_vec3 position;
    int32_t column, row;
    uint32_t stairs, floor, area;
} navgraph_node;
typedef struct {
    uint32_t to;
    float length, cost;
    int32_t kind;
    uint32_t connection;
    int32_t bent;
} navgraph_node_link;

/* Initialize with navgraph_default_options(). Each function reads only the fields that apply to it. */
typedef struct {
    int32_t snap_mode;
    float snap_sideways, snap_down, snap_up;
    navgraph_vec3 snap_from;
    int32_t allow_partial;
    uint32_t max_steps;
    int32_t four_neighbours, step_cost;
    float influence_weight;
    /* Null, or one byte per node. It and `influence` must outlive a paused search or a field that uses them. */
    const uint8_t* occupied;
    const navgraph_influence* influence;
} navgraph_options;

typedef struct {
    navgraph_vec3 position;
    uint32_t floor, area, stairs, component;
} navgraph_point;
/* A point with the opaque id of its polygon. */
typedef struct {
    navgraph_point point;
    uint32_t polygon[2];
} navgraph_location;
typedef struct {
    navgraph_vec3 position;
    int32_t kind;
    uint32_t floor, connection;
} navgraph_waypoint;
typedef struct {
    int32_t end;
    navgraph_point point;
    float fraction;
    navgraph_vec2 normal;
} navgraph_hit;
typedef struct {
    uint32_t node;
    float cost;
    uint32_t previous;
} navgraph_range_node;
typedef struct {
    navgraph_vec3 from, to;
    uint32_t node;
} navgraph_outline_edge;
typedef struct {
    navgraph_vec2 direction;
    navgraph_vec3 target;
    float cost;
    int32_t kind;
    uint32_t connection, goal;
} navgraph_flow;
typedef struct {
    navgraph_vec3 position;
    navgraph_vec2 direction;
    int32_t kind;
    uint32_t connection;
    int32_t arrived, replanned;
} navgraph_step;
typedef struct {
    navgraph_step step;
    uint32_t waiting_link;
    navgraph_vec3 displacement;
} navgraph_detailed_step;
/* Initialize with navgraph_default_follow_options(). */
typedef struct {
    float target_slack;
    int32_t wait_at_links;
    float target_timeout;
} navgraph_follow_options;
typedef struct {
    int32_t entered, kind;
    uint32_t connection;
} navgraph_event;
/* Colours are 0xRRGGBBAA. A `floor` of NAVGRAPH_NONE draws all storeys. */
typedef struct {
    void (*line)(void* user, navgraph_vec3 from, navgraph_vec3 to, uint32_t color);
    void (*quad)(void* user, const navgraph_vec3* four_corners, uint32_t color);
    void* user;
    uint32_t floor;
} navgraph_draw;

NAVGRAPH_API const char* navgraph_status_name(navgraph_status status);
NAVGRAPH_API navgraph_options navgraph_default_options(void);
/* Destroys a handle of any type, which must not be used again. Null is ignored. */
NAVGRAPH_API void navgraph_destroy(void* handle);

/* Graphs. `allocator` and `message` may be null. On failure, `*message` is a string in static storage. */
NAVGRAPH_API navgraph_status navgraph_graph_load(const void* bytes, size_t size, const navgraph_allocator* allocator,
                                                 navgraph_graph** graph, const char** message);
/* Frees the serialized nodes. navgraph_nodes_load returns NAVGRAPH_BAD_GRAPH afterwards. */
NAVGRAPH_API navgraph_status navgraph_graph_forget_nodes(navgraph_graph* graph);
NAVGRAPH_API navgraph_status navgraph_graph_info(const navgraph_graph* graph, navgraph_info* info);
NAVGRAPH_API uint32_t navgraph_graph_areas(const navgraph_graph* graph, navgraph_area* areas, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_graph_floors(const navgraph_graph* graph, navgraph_floor* floors, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_graph_stairs(const navgraph_graph* graph, navgraph_stairs* stairs, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_graph_links(const navgraph_graph* graph, navgraph_link* links, uint32_t capacity);
/* These return NAVGRAPH_FRESH, NAVGRAPH_STALE or NAVGRAPH_FRESHNESS_UNKNOWN. */
NAVGRAPH_API int32_t navgraph_graph_check_source(const navgraph_graph* graph, const void* bytes, size_t size);
NAVGRAPH_API int32_t navgraph_graph_check_geometry_hash(const navgraph_graph* graph, uint64_t expected);

/* Nodes. `landmarks` is 0 for none, or NAVGRAPH_LANDMARKS plus a flag for each option that node paths will use. */
NAVGRAPH_API navgraph_status navgraph_nodes_load(navgraph_graph* graph, int32_t landmarks, navgraph_nodes** nodes);
NAVGRAPH_API uint32_t navgraph_nodes_list(const navgraph_nodes* nodes, navgraph_node* list, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_nodes_links(const navgraph_nodes* nodes, uint32_t node, navgraph_node_link* links,
                                           uint32_t capacity);

/* Filters */
NAVGRAPH_API navgraph_status navgraph_filter_create(navgraph_graph* graph, navgraph_filter** filter);
NAVGRAPH_API navgraph_status navgraph_filter_set_area_cost(navgraph_filter* filter, const char* name, float cost);
NAVGRAPH_API navgraph_status navgraph_filter_set_travel_factor(navgraph_filter* filter, int32_t kind, float factor);
NAVGRAPH_API navgraph_status navgraph_filter_set_stairs_factor(navgraph_filter* filter, uint32_t stairs, float factor);
NAVGRAPH_API navgraph_status navgraph_filter_set_link_cost(navgraph_filter* filter, uint32_t link, float cost);
NAVGRAPH_API navgraph_status navgraph_filter_set_open(navgraph_filter* filter, const char* name, int32_t open);

/* Obstacles. `nodes` may be null, but node queries accept only obstacles that were created with it. */
NAVGRAPH_API navgraph_status navgraph_obstacles_create(navgraph_graph* graph, navgraph_nodes* nodes,
                                                       navgraph_obstacles** obstacles);
NAVGRAPH_API navgraph_status navgraph_obstacles_add_box(navgraph_obstacles* obstacles, navgraph_vec3 centre,
                                                        navgraph_vec3 half_size, navgraph_vec2 x_axis, float cost,
                                                        uint64_t* id);
NAVGRAPH_API navgraph_status navgraph_obstacles_add_cylinder(navgraph_obstacles* obstacles, navgraph_vec3 base,
                                                             float radius, float height, float cost, uint64_t* id);
NAVGRAPH_API navgraph_status navgraph_obstacles_add_prism(navgraph_obstacles* obstacles, const navgraph_vec2* outline,
                                                          uint32_t count, float bottom, float top, float cost,
                                                          uint64_t* id);
NAVGRAPH_API navgraph_status navgraph_obstacles_move_box(navgraph_obstacles* obstacles, uint64_t id,
                                                         navgraph_vec3 centre, navgraph_vec3 half_size,
                                                         navgraph_vec2 x_axis);
NAVGRAPH_API navgraph_status navgraph_obstacles_move_cylinder(navgraph_obstacles* obstacles, uint64_t id,
                                                              navgraph_vec3 base, float radius, float height);
NAVGRAPH_API navgraph_status navgraph_obstacles_move_prism(navgraph_obstacles* obstacles, uint64_t id,
                                                           const navgraph_vec2* outline, uint32_t count, float bottom,
                                                           float top);
NAVGRAPH_API navgraph_status navgraph_obstacles_remove(navgraph_obstacles* obstacles, uint64_t id);

/* Paths */
NAVGRAPH_API navgraph_status navgraph_path_create(navgraph_graph* graph, navgraph_path** path);
NAVGRAPH_API uint32_t navgraph_path_waypoints(const navgraph_path* path, navgraph_waypoint* waypoints,
                                              uint32_t capacity);
NAVGRAPH_API float navgraph_path_length(const navgraph_path* path);
NAVGRAPH_API float navgraph_path_cost(const navgraph_path* path);

/* Surface queries */
NAVGRAPH_API navgraph_status navgraph_query_create(navgraph_graph* graph, navgraph_query** query);
NAVGRAPH_API navgraph_status navgraph_query_set_filter(navgraph_query* query, navgraph_filter* filter);
NAVGRAPH_API navgraph_status navgraph_query_set_obstacles(navgraph_query* query, navgraph_obstacles* obstacles);
NAVGRAPH_API navgraph_status navgraph_snap(navgraph_query* query, navgraph_vec3 point, const navgraph_options* options,
                                           navgraph_point* result);
NAVGRAPH_API navgraph_status navgraph_height_at(navgraph_query* query, navgraph_vec3 point, float* height);
NAVGRAPH_API navgraph_status navgraph_find_path(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                                const navgraph_options* options, navgraph_path* path);
/* Adds waypoints until the path is within `height_tolerance` metres of the surface's height. */
NAVGRAPH_API navgraph_status navgraph_find_surface_path(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                                        const navgraph_options* options, float height_tolerance,
                                                        navgraph_path* path);
NAVGRAPH_API navgraph_status navgraph_resume_path(navgraph_query* query, uint32_t max_steps, navgraph_path* path);
NAVGRAPH_API navgraph_status navgraph_find_nearest(navgraph_query* query, navgraph_vec3 start,
                                                   const navgraph_vec3* goals, uint32_t count,
                                                   const navgraph_options* options, navgraph_path* path,
                                                   uint32_t* goal);
NAVGRAPH_API navgraph_status navgraph_is_reachable(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                                   const navgraph_options* options);
NAVGRAPH_API navgraph_status navgraph_raycast(navgraph_query* query, navgraph_vec3 start, navgraph_vec3 target,
                                              const navgraph_options* options, navgraph_hit* hit);
NAVGRAPH_API navgraph_status navgraph_move_along(navgraph_query* query, navgraph_vec3 start, navgraph_vec2 movement,
                                                 const navgraph_options* options, navgraph_point* result);
/* navgraph_locate snaps a point, and navgraph_move_location then moves it like Query::move_point. */
NAVGRAPH_API navgraph_status navgraph_locate(navgraph_query* query, navgraph_vec3 point,
                                             const navgraph_options* options, navgraph_location* location);
NAVGRAPH_API navgraph_status navgraph_move_location(navgraph_query* query, navgraph_location* location,
                                                    navgraph_vec2 movement);
/* Samples the surface that is reachable from `start`, or the whole surface if `start` is null. */
NAVGRAPH_API navgraph_status navgraph_random_point(navgraph_query* query, const navgraph_vec3* start, uint64_t* seed,
                                                   navgraph_point* result);

/* Path followers */
NAVGRAPH_API navgraph_status navgraph_follower_create(navgraph_graph* graph, const navgraph_options* options,
                                                      navgraph_follower** follower);
NAVGRAPH_API navgraph_follow_options navgraph_default_follow_options(void);
NAVGRAPH_API navgraph_status navgraph_follower_create_with_options(navgraph_graph* graph,
                                                                   const navgraph_options* options,
                                                                   const navgraph_follow_options* follow_options,
                                                                   navgraph_follower** follower);
NAVGRAPH_API navgraph_status navgraph_follower_follow_path(navgraph_follower* follower, const navgraph_path* path);
NAVGRAPH_API navgraph_status navgraph_follower_set_target(navgraph_follower* follower, navgraph_vec3 target);
NAVGRAPH_API navgraph_status navgraph_follower_step(navgraph_follower* follower, navgraph_query* query,
                                                    navgraph_vec3 position, float speed, float seconds,
                                                    navgraph_step* step);
/* `remaining_steps` is the PlanBudget that the frame's followers share, or null for no limit. */
NAVGRAPH_API navgraph_status navgraph_follower_step_detailed(navgraph_follower* follower, navgraph_query* query,
                                                             navgraph_vec3 position, float speed, float seconds,
                                                             uint32_t* remaining_steps, navgraph_detailed_step* step);
NAVGRAPH_API navgraph_status navgraph_follower_start_link(navgraph_follower* follower);
NAVGRAPH_API navgraph_status navgraph_follower_finish_link(navgraph_follower* follower);
NAVGRAPH_API navgraph_status navgraph_follower_teleport(navgraph_follower* follower);
NAVGRAPH_API navgraph_status navgraph_follower_reset(navgraph_follower* follower);
NAVGRAPH_API uint32_t navgraph_follower_events(const navgraph_follower* follower, navgraph_event* events,
                                               uint32_t capacity);

/* Node queries */
NAVGRAPH_API navgraph_status navgraph_node_query_create(navgraph_nodes* nodes, navgraph_node_query** query);
NAVGRAPH_API navgraph_status navgraph_node_query_set_filter(navgraph_node_query* query, navgraph_filter* filter);
NAVGRAPH_API navgraph_status navgraph_node_query_set_obstacles(navgraph_node_query* query,
                                                               navgraph_obstacles* obstacles);
NAVGRAPH_API navgraph_status navgraph_node_at(navgraph_node_query* query, navgraph_vec3 point,
                                              const navgraph_options* options, uint32_t* node);
NAVGRAPH_API navgraph_status navgraph_find_node_path(navgraph_node_query* query, navgraph_vec3 start,
                                                     navgraph_vec3 goal, const navgraph_options* options,
                                                     navgraph_path* path);
NAVGRAPH_API navgraph_status navgraph_resume_node_path(navgraph_node_query* query, uint32_t max_steps,
                                                       navgraph_path* path);

/* Ranges */
NAVGRAPH_API navgraph_status navgraph_range_create(navgraph_nodes* nodes, navgraph_range** range);
NAVGRAPH_API navgraph_status navgraph_find_range(navgraph_node_query* query, navgraph_vec3 start, float budget,
                                                 const navgraph_options* options, navgraph_range* range);
NAVGRAPH_API uint32_t navgraph_range_nodes(const navgraph_range* range, navgraph_range_node* nodes, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_range_outline(const navgraph_range* range, navgraph_outline_edge* edges,
                                             uint32_t capacity);
NAVGRAPH_API navgraph_status navgraph_range_path_to(const navgraph_range* range, uint32_t node, navgraph_path* path);

/* Flow fields. `max_cost` is INFINITY for the whole level. */
NAVGRAPH_API navgraph_status navgraph_field_create(navgraph_nodes* nodes, navgraph_field** field);
NAVGRAPH_API navgraph_status navgraph_build_field(navgraph_node_query* query, const navgraph_vec3* goals,
                                                  uint32_t count, float max_cost, const navgraph_options* options,
                                                  navgraph_field* field);
NAVGRAPH_API navgraph_status navgraph_update_field(navgraph_node_query* query, uint32_t max_steps,
                                                   navgraph_field* field);
NAVGRAPH_API navgraph_status navgraph_sample_field(navgraph_node_query* query, const navgraph_field* field,
                                                   navgraph_vec3 position, navgraph_flow* flow);
NAVGRAPH_API uint32_t navgraph_field_costs(const navgraph_field* field, float* costs, uint32_t capacity);
NAVGRAPH_API uint32_t navgraph_field_next(const navgraph_field* field, uint32_t* next, uint32_t capacity);

/* Influence maps */
NAVGRAPH_API navgraph_status navgraph_influence_create(navgraph_nodes* nodes, navgraph_influence** map);
NAVGRAPH_API navgraph_status navgraph_add_influence(navgraph_node_query* query, navgraph_vec3 position, float strength,
                                                    float radius, int32_t falloff, const navgraph_options* options,
                                                    navgraph_influence* map);
/* Returns one writable value per node, valid for the lifetime of `map`. */
NAVGRAPH_API float* navgraph_influence_values(navgraph_influence* map);
NAVGRAPH_API navgraph_status navgraph_influence_clear(navgraph_influence* map);
NAVGRAPH_API navgraph_status navgraph_influence_decay(navgraph_influence* map, float seconds, float half_life);
NAVGRAPH_API navgraph_status navgraph_influence_add(navgraph_influence* map, const navgraph_influence* other,
                                                    float weight);
NAVGRAPH_API navgraph_status navgraph_influence_best_in(const navgraph_influence* map, const navgraph_range* range,
                                                        int32_t max, uint32_t* node);

/* Debug drawing. Draws the stairs and off-mesh links of a graph, the surface of a query, the nodes and node links of a
 * node graph, or the contents of a path, range, field or influence map. Influence is most opaque at a magnitude of 1.
 */
NAVGRAPH_API navgraph_status navgraph_debug_draw(const void* handle, const navgraph_draw* draw);

#ifdef __cplusplus
}
#endif
#endif
