// Times the runtime through the C++ API and the C API.
#include <navgraph/navgraph.h>

#include <bit>
#include <memory>

#include "feature_benchmark.hpp"

namespace navgraph::support {
namespace {

Bounds make_crate_bounds(Vec3 base) { return {base - Vec3{1, 0, 1}, base + Vec3{1, 2, 1}}; }

void time_navmesh_queries(ResultTable& table, Query& query, const QueryPoints& points) {
    Path path;
    SurfacePoint point;
    RayHit hit;
    std::uint32_t nearest = 0;
    std::uint64_t seed = 0;
    table.time_calls("C++ `snap`",
                     [&](std::size_t i) { require_found(query.snap(points[i] + Vec3{0, 0.1F, 0}, point)); });
    table.time_calls("C++ `raycast`, 20 m",
                     [&](std::size_t i) { require_found(query.raycast(points[i], points[i] + Vec3{16, 0, 12}, hit)); });
    table.time_calls("C++ `move_along`, 0.5 m",
                     [&](std::size_t i) { require_found(query.move_along(points[i], {0.3F, 0.4F}, point)); });
    table.time_calls("C++ `random_point`", [&](std::size_t) { require_found(query.random_point(seed, point)); });
    table.time_calls("C++ `find_path`",
                     [&](std::size_t i) { require_found(query.find_path(points[i], points[i + 1], path)); });
    table.time_calls("C++ `find_nearest` of 50", [&](std::size_t i) {
        require_found(query.find_nearest(points[i + 50], points.get_first(50), path, nearest));
    });

    PathFollower follower;
    FollowStep step{.position = points[0], .arrived = true};
    table.time_calls("C++ path follower, one step", [&](std::size_t i) {
        if (step.arrived) follower.set_target(points[i + 1]);
        require_found(follower.step(query, step.position, 3.5F, 1 / 60.0F, step));
    });
}

void time_board_paths(ResultTable& table, const Graph& graph, const QueryPoints& points) {
    const NodeGraph nodes = *NodeGraph::load(graph, {.four_neighbours = true, .step_cost = StepCost::square});
    const NodeOptions board_options{.four_neighbours = true, .step_cost = StepCost::square};
    NodeQuery query(nodes);
    Path path;
    table.time_calls("C++ node path, board rules",
                     [&](std::size_t i) { (void)query.find_path(points[i], points[i + 1], path, board_options); });
}

void time_node_queries(ResultTable& table, const Graph& graph, const NodeGraph& nodes, const QueryPoints& points) {
    NodeQuery query(nodes);
    Path path;
    MovementRange range;
    FlowField field;
    FlowSample sample;
    InfluenceMap influence_map = *InfluenceMap::create(nodes);
    Filter filter = *Filter::create(graph);
    require_found(filter.set_travel_factor(Travel::stairs, 2));
    const auto time_paths = [&](const char* row, const NodeOptions& options) {
        table.time_calls(row, [&](std::size_t i) { (void)query.find_path(points[i], points[i + 1], path, options); });
    };
    const auto time_fields = [&](const char* row, float max_cost) {
        table.time_calls(row, [&](std::size_t i) {
            const Vec3 goal = points[i];
            require_found(query.build_field({&goal, 1}, field, {}, max_cost));
        });
    };
    table.time_calls("C++ range, 12 m", [&](std::size_t i) { require_found(query.find_range(points[i], 12, range)); });
    table.time_calls("C++ influence, 15 m",
                     [&](std::size_t i) { require_found(query.add_influence({points[i], 1, 15}, influence_map)); });
    table.time_calls("C++ influence, decay", [&](std::size_t) { require_found(influence_map.decay(1e-6F, 2)); });
    time_paths("C++ node path", {});
    influence_map.clear();
    for (const Vec3 source : points.get_first(5)) require_found(query.add_influence({source, 1, 15}, influence_map));
    time_paths("C++ node path, with influence", {.influence = &influence_map});
    time_fields("C++ flow field, 20 m", 20);
    time_fields("C++ flow field, whole", banned);
    require_found(query.set_filter(&filter));
    time_fields("C++ flow field, whole, with a filter", banned);
    require_found(query.set_filter(nullptr));
    require_found(query.build_field(points.get_first(1), field));
    table.time_calls("C++ flow field, one sample",
                     [&](std::size_t i) { require_found(query.sample_field(field, points[i], sample)); });
}

/// Times queries with 20 obstacles. Some points are then covered or unreachable, and those queries are timed too.
void time_obstacles(ResultTable& table, Query& query, const NodeGraph& nodes, const QueryPoints& points) {
    Obstacles obstacles = *Obstacles::create(nodes);
    NodeQuery node_query(nodes);
    require_found(query.set_obstacles(&obstacles));
    require_found(node_query.set_obstacles(&obstacles));
    ObstacleId id{};
    for (std::size_t i = 1; i <= 20; ++i) require_found(obstacles.add(make_crate_bounds(points[0 - i]), id));
    const auto move_obstacle = [&](std::size_t i) {
        require_found(obstacles.remove(id));
        require_found(obstacles.add(make_crate_bounds(points[i + 1]), id));
    };
    Path path;
    FlowField field;
    FlowSample sample;
    table.time_calls("C++ moving an obstacle", move_obstacle);
    table.time_calls("C++ moving an obstacle and `is_reachable`", [&](std::size_t i) {
        move_obstacle(i);
        (void)query.is_reachable(points[i + 2], points[i + 3]);
    });
    table.time_calls("C++ `find_path` among obstacles",
                     [&](std::size_t i) { (void)query.find_path(points[i], points[i + 1], path); });
    require_found(node_query.build_field(points.get_first(1), field));
    table.time_calls("C++ a sample among obstacles",
                     [&](std::size_t i) { (void)node_query.sample_field(field, points[i], sample); });
    table.time_calls("C++ moving an obstacle and repairing a field", [&](std::size_t i) {
        move_obstacle(i);
        (void)node_query.update_field(field);
    });
    require_found(query.set_obstacles(nullptr));
}

void require_c_found(navgraph_status status) { require_found(static_cast<Status>(status)); }

/// Calls `create`, and takes ownership of the handle that it returns through its last argument.
template <class Handle, class Create, class... Arguments>
auto create_handle(Create create, Arguments... arguments) {
    Handle* handle = nullptr;
    require_c_found(create(arguments..., &handle));
    return std::unique_ptr<Handle, void (*)(void*)>(handle, navgraph_destroy);
}

}  // namespace

QueryPoints::QueryPoints(const Graph& graph, Vec3 origin) : points_(4096) {
    Query query(graph);
    std::uint64_t seed = 7;
    for (Vec3& point : points_) {
        SurfacePoint found;
        require_found(query.random_reachable_point(origin, seed, found));
        point = found.position;
    }
}

void require_found(Status status) {
    if (status != Status::found) throw std::runtime_error(std::string("a call returned ") + to_string(status));
}

void time_cpp_api(ResultTable& table, std::span<const std::byte> bytes, const QueryPoints& points) {
    const Graph graph = *Graph::load(bytes);
    Query query(graph);
    table.time_calls("C++ loading", [&](std::size_t) { (void)Graph::load(bytes); });
    time_navmesh_queries(table, query, points);
    table.time_calls("C++ loading nodes", [&](std::size_t) { (void)NodeGraph::load(graph, {.landmarks = false}); });
    table.time_calls("C++ loading nodes, with landmarks", [&](std::size_t) { (void)NodeGraph::load(graph); });
    const NodeGraph nodes = *NodeGraph::load(graph);
    time_node_queries(table, graph, nodes, points);
    time_board_paths(table, graph, points);
    time_obstacles(table, query, nodes, points);
}

void time_c_api(ResultTable& table, std::span<const std::byte> bytes, const QueryPoints& points) {
    const auto graph = create_handle<navgraph_graph>([&](navgraph_graph** result) {
        return navgraph_graph_load(bytes.data(), bytes.size(), nullptr, result, nullptr);
    });
    const auto nodes = create_handle<navgraph_nodes>(navgraph_nodes_load, graph.get(), 1);
    const auto query = create_handle<navgraph_query>(navgraph_query_create, graph.get());
    const auto node_query = create_handle<navgraph_node_query>(navgraph_node_query_create, nodes.get());
    const auto path = create_handle<navgraph_path>(navgraph_path_create, graph.get());
    const auto range = create_handle<navgraph_range>(navgraph_range_create, nodes.get());
    const auto field = create_handle<navgraph_field>(navgraph_field_create, nodes.get());
    const auto get_point = [&](std::size_t i) { return std::bit_cast<navgraph_vec3>(points[i]); };
    navgraph_point point{};
    navgraph_flow flow{};
    std::vector<navgraph_waypoint> waypoints(10'000);
    std::vector<navgraph_range_node> range_nodes(100'000);
    table.time_calls("C snapping", [&](std::size_t i) {
        require_c_found(navgraph_snap(query.get(), get_point(i), nullptr, &point));
    });
    table.time_calls("C path, copied out", [&](std::size_t i) {
        require_c_found(navgraph_find_path(query.get(), get_point(i), get_point(i + 1), nullptr, path.get()));
        navgraph_path_waypoints(path.get(), waypoints.data(), static_cast<std::uint32_t>(waypoints.size()));
    });
    table.time_calls("C node path", [&](std::size_t i) {
        require_c_found(navgraph_find_node_path(node_query.get(), get_point(i), get_point(i + 1), nullptr, path.get()));
    });
    table.time_calls("C range, copied out", [&](std::size_t i) {
        require_c_found(navgraph_find_range(node_query.get(), get_point(i), 12, nullptr, range.get()));
        navgraph_range_nodes(range.get(), range_nodes.data(), static_cast<std::uint32_t>(range_nodes.size()));
    });
    const navgraph_vec3 goal = get_point(0);
    require_c_found(navgraph_build_field(node_query.get(), &goal, 1, INFINITY, nullptr, field.get()));
    table.time_calls("C flow field, one sample", [&](std::size_t i) {
        require_c_found(navgraph_sample_field(node_query.get(), field.get(), get_point(i), &flow));
    });
}

}  // namespace navgraph::support
