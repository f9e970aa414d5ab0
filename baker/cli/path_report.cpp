#include "path_report.hpp"

#include "graph_file.hpp"
#include "text/json.hpp"

namespace navgraph::cli {
namespace {

const Stairs* find_stairs(const Graph& graph, const Waypoint& waypoint) {
    const bool valid = waypoint.kind == Travel::stairs && waypoint.connection < graph.stairs().size();
    return valid ? &graph.stairs()[waypoint.connection] : nullptr;
}

const OffMeshLink* find_named_link(const Graph& graph, const Waypoint& waypoint) {
    const bool valid = waypoint.kind == Travel::link && waypoint.connection < graph.off_mesh_links().size();
    return valid ? &graph.off_mesh_links()[waypoint.connection] : nullptr;
}

std::string format_travel(const Graph& graph, const Waypoint& waypoint) {
    if (const Stairs* stairs = find_stairs(graph, waypoint))
        return fmt::format("stairs {}, between floors {} and {}", waypoint.connection, stairs->lower_floor,
                           stairs->upper_floor);
    if (const OffMeshLink* link = find_named_link(graph, waypoint)) return fmt::format("link \"{}\"", link->name);
    return to_string(waypoint.kind);
}

void print_path_text(const Graph& graph, Status status, const Path& path, const std::string& explanation) {
    const std::span<const Waypoint> waypoints = path.waypoints();
    std::string heading = fmt::format("{}: ", to_string(status));
    if (!waypoints.empty())
        heading += fmt::format("{} m, cost {}, {}{}", format_number(path.length()), format_number(path.cost()),
                               format_count(waypoints.size(), "waypoint"), explanation.empty() ? "" : "; ");
    print(heading + explanation);
    std::size_t floor_width = 0;
    for (const Waypoint& waypoint : waypoints)
        floor_width = std::max(floor_width, format_floor(graph, waypoint.floor).size());
    for (const Waypoint& waypoint : waypoints)
        print(fmt::format("  {:<27} {:<{}}  {}", format_point(waypoint.position), format_floor(graph, waypoint.floor),
                          floor_width, &waypoint == &waypoints.back() ? "arrive" : format_travel(graph, waypoint)));
}

Json make_waypoint_json(const Graph& graph, const Waypoint& waypoint) {
    Json json{
        {"position", make_json(waypoint.position)}, {"kind", to_string(waypoint.kind)}, {"floor", waypoint.floor}};
    if (find_stairs(graph, waypoint) != nullptr) json["stairs"] = waypoint.connection;
    if (const OffMeshLink* link = find_named_link(graph, waypoint)) json["name"] = link->name;
    return json;
}

}  // namespace

void print_path(const Graph& graph, Status status, const Path& path, const std::string& explanation, bool json) {
    if (!json) return print_path_text(graph, status, path, explanation);
    Json result{{"status", to_string(status)}, {"length", path.length()}, {"cost", path.cost()}};
    Json& waypoints = result["waypoints"] = Json::array();
    for (const Waypoint& waypoint : path.waypoints()) waypoints.push_back(make_waypoint_json(graph, waypoint));
    if (!explanation.empty()) result["message"] = explanation;
    print_json(result);
}

}  // namespace navgraph::cli
