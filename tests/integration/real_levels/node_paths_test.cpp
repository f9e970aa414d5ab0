// Checks that node paths are optimal, against published results and against Boost.Graph.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <fstream>
#include <limits>

#include <navgraph/node_query.hpp>

#include "support/baked_level.hpp"
#include "support/generated_levels.hpp"
#include "support/level_builder.hpp"
#include "support/random.hpp"
#include "support/shared_levels.hpp"

namespace navgraph::support {
namespace {

baker::Scene load_grid_map(const std::filesystem::path& file) {
    std::ifstream map(file);
    std::string word;
    while (map >> word && word != "map") continue;
    LevelBuilder level;
    for (int row = 0; map >> word; ++row)
        for (std::size_t column = 0; column < word.size(); ++column) {
            const Vec2 corner{static_cast<float>(column), static_cast<float>(row)};
            if (word[column] == '.') level.add_floor_quad({corner.x, corner.x + 1}, {corner.z, corner.z + 1}, 0);
        }
    return std::move(level).get_scene();
}

using GridBenchmark = testing::TestWithParam<const char*>;

TEST_P(GridBenchmark, EveryPathCostsThePublishedOptimum) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    std::filesystem::path file = *find_shared_directory() / "grids" / GetParam();
    BakedLevel baked(load_grid_map(file), {.tile_size = 1, .nodes_per_tile = 1});
    NodeQuery query(baked.get_node_graph());
    Path path;

    std::ifstream scenarios(file += ".scen");
    std::string unused;
    std::getline(scenarios, unused);
    int scenario_count = 0;
    Vec3 start, goal;
    double optimum = 0;
    while (scenarios >> unused >> unused >> unused >> unused >> start.x >> start.z >> goal.x >> goal.z >> optimum) {
        const Vec3 to_centre{0.5F, 0, 0.5F};
        SCOPED_TRACE(format_query_options(start + to_centre, goal + to_centre));
        ASSERT_STREQ(to_string(query.find_path(start + to_centre, goal + to_centre, path)), "found");
        ASSERT_NEAR(path.cost(), optimum, 0.01);
        ++scenario_count;
    }
    EXPECT_GT(scenario_count, 900);
}

INSTANTIATE_TEST_SUITE_P(Published, GridBenchmark,
                         testing::Values("16room_000.map", "Berlin_0_256.map", "maze512-8-0.map"));

constexpr double infinite_cost = std::numeric_limits<double>::max();

std::vector<double> compute_dijkstra_costs(const NodeGraph& nodes, NodeId start) {
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                          boost::property<boost::edge_weight_t, double>>
        graph(nodes.nodes().size());
    for (NodeId node = 0; node < nodes.nodes().size(); ++node)
        for (const NodeLink& link : nodes.links(node)) boost::add_edge(node, link.to, double{link.cost}, graph);
    std::vector<double> costs(nodes.nodes().size());
    boost::dijkstra_shortest_paths(graph, start, boost::distance_map(costs.data()));
    return costs;
}

/// Adds high-cost areas, low-cost areas and one-way drops, which expose an inadmissible heuristic.
baker::Settings make_random_settings(const baker::Scene& scene, Random& random) {
    baker::Settings settings{.nodes_per_tile = std::array<std::uint32_t, 3>{1, 2, 5}[random.next_index(3)],
                             .agent = {.drop_height = random.next_bool(0.5) ? 2.0F : 0.0F},
                             .areas = {{"mud", 3}, {"road", 0.5F}}};
    const Bounds bounds = compute_scene_bounds(scene);
    for (std::size_t remaining = random.next_index(5); remaining > 0; --remaining) {
        const Vec2 corner{random.next_float(bounds.min.x, bounds.max.x), random.next_float(bounds.min.z, bounds.max.z)};
        settings.volumes.push_back({.outline = {corner, corner + Vec2{12, 1}, corner + Vec2{3, 9}},
                                    .area = random.next_bool(0.5) ? "mud" : "road"});
    }
    return settings;
}

void compare_with_dijkstra(std::uint32_t seed) {
    Random random(seed);
    const baker::Scene scene = make_random_building(seed);
    BakedLevel baked(scene, make_random_settings(scene, random));
    const std::span<const Node> nodes = baked.get_node_graph().nodes();
    NodeQuery query(baked.get_node_graph());
    Path path;

    const auto start = static_cast<NodeId>(random.next_index(nodes.size()));
    const std::vector<double> costs = compute_dijkstra_costs(baked.get_node_graph(), start);
    for (int i = 0; i < 100; ++i) {
        const std::size_t goal = random.next_index(nodes.size());
        const Status status = query.find_path(nodes[start].position, nodes[goal].position, path);
        const bool is_match =
            costs[goal] == infinite_cost
                ? status == Status::unreachable
                : status == Status::found && std::abs(path.cost() - costs[goal]) <= 1e-5 * (1 + costs[goal]);
        if (!is_match)
            RC_FAIL(format_query_options(nodes[start].position, nodes[goal].position) + " is " + to_string(status) +
                    " at " + std::to_string(path.cost()) + ", but Dijkstra says " + std::to_string(costs[goal]));
    }
}

TEST(NodePaths, CostsMatchDijkstra) {
    EXPECT_TRUE(rc::check([] {
        compare_with_dijkstra(
            *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())));
    }));
}

}  // namespace
}  // namespace navgraph::support
