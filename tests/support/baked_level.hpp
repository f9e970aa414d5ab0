#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <navgraph/baker/bake.hpp>
#include <navgraph/navgraph.hpp>

#include "support/triangle_checker.hpp"

namespace navgraph::support {

/// A level baked on one thread and loaded. The constructor throws if baking or loading fails.
class BakedLevel {
public:
    explicit BakedLevel(const baker::Scene& scene, const baker::Settings& settings = {});

    /// Loads the node graph on the first call. Later calls ignore `options`.
    [[nodiscard]] const NodeGraph& get_node_graph(const NodeGraphOptions& options = {});
    /// Returns whether node links connect the node at `start` to the node at `goal`.
    [[nodiscard]] bool are_nodes_connected(Vec3 start, Vec3 goal);
    /// Returns one message for each node that is more than 3 cm from the input geometry or where the agent cannot
    /// stand.
    [[nodiscard]] std::vector<std::string> find_misplaced_nodes(const TriangleChecker& checker);

    baker::BakeResult result;
    Graph graph;
    Query query;

private:
    std::optional<NodeGraph> nodes_;
};

/// Returns, for each node, whether it is reachable from `start` along node links.
[[nodiscard]] std::vector<bool> find_reachable_nodes(const NodeGraph& nodes, NodeId start);

/// Returns the command line that bakes `level` with the agent, node density and scale of `settings`.
[[nodiscard]] std::string format_bake_command(const std::filesystem::path& level, const baker::Settings& settings);
/// Returns the options that repeat a query with `navgraph path`.
[[nodiscard]] std::string format_query_options(Vec3 start, Vec3 goal);

}  // namespace navgraph::support
