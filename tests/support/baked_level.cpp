#include "support/baked_level.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "support/formatting.hpp"

namespace navgraph::support {
namespace {

template <class T>
T get_value_or_throw(Result<T> result) {
    if (!result) throw std::runtime_error(std::string("a fresh bake does not load: ") + result.error().message());
    return *std::move(result);
}

}  // namespace

BakedLevel::BakedLevel(const baker::Scene& scene, const baker::Settings& settings)
    : result(baker::bake(scene, settings, {.threads = 1})),
      graph(get_value_or_throw(Graph::load(result.bytes))),
      query(graph) {}

const NodeGraph& BakedLevel::get_node_graph(const NodeGraphOptions& options) {
    if (!nodes_) nodes_.emplace(get_value_or_throw(NodeGraph::load(graph, options)));
    return *nodes_;
}

bool BakedLevel::are_nodes_connected(Vec3 start, Vec3 goal) {
    NodeId start_node = 0, goal_node = 0;
    return get_node_graph().node_at(start, start_node) == Status::found &&
           get_node_graph().node_at(goal, goal_node) == Status::found &&
           find_reachable_nodes(get_node_graph(), start_node)[goal_node];
}

std::vector<std::string> BakedLevel::find_misplaced_nodes(const TriangleChecker& checker) {
    std::vector<std::string> errors;
    for (const Node& node : get_node_graph().nodes()) {
        if (!checker.is_on_floor(node.position, 0.03F))
            errors.push_back("a node has no floor within 3 cm at " + format_point(node.position));
        else if (const std::optional<WalkError> error = checker.check_position(node.position))
            errors.push_back("a node has " + error->message);
    }
    return errors;
}

std::vector<bool> find_reachable_nodes(const NodeGraph& nodes, NodeId start) {
    std::vector<bool> reached(nodes.nodes().size());
    reached[start] = true;
    for (std::vector<NodeId> stack{start}; !stack.empty();) {
        const NodeId node = stack.back();
        stack.pop_back();
        for (const NodeLink& link : nodes.links(node)) {
            if (!reached[link.to]) stack.push_back(link.to);
            reached[link.to] = true;
        }
    }
    return reached;
}

std::string format_bake_command(const std::filesystem::path& level, const baker::Settings& settings) {
    return fmt::format(
        "navgraph bake {} -o failed.navgraph --set agent.radius={} --set agent.height={} --set agent.max_step={} "
        "--set nodes_per_tile={} --set import.scale={}",
        level.string(), settings.agent.radius, settings.agent.height, settings.agent.max_step, settings.nodes_per_tile,
        settings.import.scale);
}

std::string format_query_options(Vec3 start, Vec3 goal) {
    return "--from=" + format_exact_point(start) + " --to=" + format_exact_point(goal);
}

}  // namespace navgraph::support
