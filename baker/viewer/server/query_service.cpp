#include "query_service.hpp"

#include <algorithm>
#include <chrono>

#include <navgraph/flow_field.hpp>
#include <navgraph/influence_map.hpp>
#include <navgraph/movement_range.hpp>

#include "floor_locator.hpp"
#include "packet.hpp"

namespace navgraph::viewer {
namespace {

constexpr std::size_t max_field_node_count = 100'000;

struct TimedStatus {
    Status status = Status::found;
    float microseconds = 0;
};

template <class QueryFunction>
TimedStatus time_query(QueryFunction run_query) {
    const auto start = std::chrono::steady_clock::now();
    const Status status = run_query();
    if (status == Status::out_of_memory) throw std::bad_alloc();
    return {status, std::chrono::duration<float, std::micro>(std::chrono::steady_clock::now() - start).count()};
}

struct NodeValue {
    NodeId node = 0;
    float value = 0;
    NodeId next = no_index;
};

TimedStatus find_range(NodeQuery& query, Vec3 position, float budget, std::vector<NodeValue>& node_values) {
    MovementRange range;
    const TimedStatus result = time_query([&] { return query.find_range(position, budget, range); });
    for (const RangeNode& node : range.nodes()) node_values.push_back({node.node, node.cost});
    return result;
}

TimedStatus find_flow(NodeQuery& query, Vec3 position, float max_cost, std::vector<NodeValue>& node_values) {
    FlowField field;
    const TimedStatus result = time_query([&] { return query.build_field({&position, 1}, field, {}, max_cost); });
    const std::span<const float> costs = field.costs();
    for (NodeId node = 0; node < costs.size(); ++node)
        if (std::isfinite(costs[node])) node_values.push_back({node, costs[node], field.next()[node]});
    return result;
}

TimedStatus find_influence(NodeQuery& query, const NodeGraph& nodes, Vec3 position, float radius,
                           std::vector<NodeValue>& node_values) {
    Result<InfluenceMap> map = InfluenceMap::create(nodes);
    if (!map) throw std::bad_alloc();
    const TimedStatus result =
        time_query([&] { return query.add_influence({.position = position, .radius = radius}, *map); });
    const std::span<const float> values = map->values();
    for (NodeId node = 0; node < values.size(); ++node)
        if (values[node] > 0) node_values.push_back({node, values[node]});
    return result;
}

}  // namespace

std::string make_node_packet(const LoadedGraph& loaded, Vec3 point) {
    NodeId node = 0;
    return Packet().finish({{"node", loaded.nodes.node_at(point, node) == Status::found ? Json(node) : Json()}});
}

QueryService::QueryState& QueryService::get_query_state(const Snapshot& snapshot) {
    if (!query_state_ || query_state_->loaded != snapshot.graph)
        query_state_ = std::make_unique<QueryState>(snapshot.graph);
    return *query_state_;
}

std::string QueryService::find_path(const Snapshot& snapshot, Vec3 from, Vec3 to, bool use_nodes) {
    const std::lock_guard lock(query_mutex_);
    QueryState& scratch = get_query_state(snapshot);
    Path path;
    const TimedStatus result = time_query([&] {
        return use_nodes ? scratch.node_query.find_path(from, to, path) : scratch.query.find_path(from, to, path);
    });
    Json waypoints = Json::array();
    const std::span<const OffMeshLink> links = snapshot.graph->graph.off_mesh_links();
    for (const Waypoint& waypoint : path.waypoints()) {
        const bool starts_link = waypoint.kind == Travel::link && waypoint.connection < links.size();
        waypoints.push_back({{"position", make_json(waypoint.position)},
                             {"floor", waypoint.floor},
                             {"kind", to_string(waypoint.kind)},
                             {"linkName", starts_link ? links[waypoint.connection].name : ""}});
    }
    return Packet().finish({{"status", to_string(result.status)},
                            {"microseconds", result.microseconds},
                            {"length", path.length()},
                            {"cost", path.cost()},
                            {"waypoints", waypoints}});
}

std::string QueryService::compute_node_field(const Snapshot& snapshot, NodeFieldKind kind, Vec3 position, float limit) {
    const std::lock_guard lock(query_mutex_);
    NodeQuery& query = get_query_state(snapshot).node_query;
    std::vector<NodeValue> node_values;
    const TimedStatus result = kind == NodeFieldKind::range ? find_range(query, position, limit, node_values)
                               : kind == NodeFieldKind::flow
                                   ? find_flow(query, position, limit, node_values)
                                   : find_influence(query, snapshot.graph->nodes, position, limit, node_values);
    const std::size_t count = node_values.size();
    if (count > max_field_node_count) {
        const auto get_sort_key = [&](const NodeValue& item) {
            return kind == NodeFieldKind::influence ? -item.value : item.value;
        };
        std::ranges::nth_element(node_values, node_values.begin() + max_field_node_count, {}, get_sort_key);
        node_values.resize(max_field_node_count);
    }

    const std::span<const Node> nodes = snapshot.graph->nodes.nodes();
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> floors;
    std::vector<float> values;
    std::vector<Vec2> directions;
    for (const auto& [node, value, next] : node_values) {
        positions.push_back(nodes[node].position);
        floors.push_back(nodes[node].floor);
        values.push_back(value);
        directions.push_back(next == no_index ? Vec2{} : plan(nodes[next].position - nodes[node].position));
    }
    Packet packet;
    return packet.finish({{"status", to_string(result.status)},
                          {"microseconds", result.microseconds},
                          {"count", count},
                          {"positions", packet.add_floats(positions)},
                          {"floors", packet.add_integers(floors)},
                          {"values", packet.add_floats(values)},
                          {"directions", packet.add_floats(directions)}});
}

std::string QueryService::explain(const Snapshot& snapshot, Vec3 from, Vec3 to) {
    if (!snapshot.level)
        throw baker::BakeError("there is no path, and explaining why needs the level: " + snapshot.level_error);
    const std::lock_guard lock(explainer_mutex_);
    if (!explainer_ || explainer_snapshot_.graph != snapshot.graph || explainer_snapshot_.level != snapshot.level) {
        explainer_.reset();
        explainer_snapshot_ = snapshot;
        explainer_.emplace(snapshot.graph->graph, *snapshot.level);
    }
    const baker::Explanation explanation = explainer_->explain(from, to);
    FloorLocator locator(snapshot.graph->graph);
    Json obstacles = Json::array();
    for (const baker::Obstacle& obstacle : explanation.obstacles)
        obstacles.push_back({{"rule", to_string(obstacle.rule)},
                             {"location", locator.make_floor_point(obstacle.position)},
                             {"message", obstacle.message},
                             {"remedy", obstacle.remedy}});
    return Packet().finish({{"obstacles", obstacles}, {"changes", explanation.changes}});
}

}  // namespace navgraph::viewer
