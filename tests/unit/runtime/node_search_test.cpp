// Compares node paths, movement ranges and flow fields with Boost.Graph.
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

#include "support/generated_levels.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

std::vector<double> run_reference_dijkstra(TestWorld& world, const NodeOptions& options, std::vector<NodeId> sources,
                                           bool is_reversed) {
    std::vector<std::pair<NodeId, NodeId>> edges;
    std::vector<double> weights;
    const std::size_t node_count = world.get_node_graph().nodes().size();
    for (NodeId node = 0; node < node_count; ++node)
        for (std::uint32_t link = 0; link < world.get_node_graph().links(node).size(); ++link) {
            float cost = 0;
            EXPECT_EQ(world.node_query.link_cost(node, link, cost, options), Status::found);
            if (cost == banned) continue;
            const NodeId to = world.get_node_graph().links(node)[link].to;
            edges.emplace_back(is_reversed ? to : node, is_reversed ? node : to);
            weights.push_back(cost);
        }
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double> graph(
        boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(), weights.begin(), node_count);
    std::vector<double> costs(node_count);
    boost::dijkstra_shortest_paths(graph, sources.begin(), sources.end(), boost::dummy_property_map(),
                                   boost::make_iterator_property_map(costs.begin(), get(boost::vertex_index, graph)),
                                   get(boost::edge_bundle, graph), get(boost::vertex_index, graph), std::less<>(),
                                   std::plus<>(), HUGE_VAL, 0.0, boost::default_dijkstra_visitor());
    return costs;
}

bool are_costs_equal(double cost, double expected) {
    return expected == HUGE_VAL ? cost == HUGE_VAL : std::abs(cost - expected) <= 2e-5 * (1 + expected);
}

struct NodeSearch : testing::TestWithParam<std::uint32_t> {
    explicit NodeSearch(const NodeGraphOptions& graph_options = {})
        : world(make_random_world(GetParam(), graph_options)) {
        const auto pick_random_cost = [&] {
            return std::array{0.0F, 0.2F, 1.0F, 7.0F, 5000.0F, banned}[random.next_index(6)];
        };
        if (random.next_bool(0.7)) {
            world.enable_filter();
            for (const char* area : {"mud", "road"}) world.filter.set_area_cost(area, pick_random_cost());
            for (const Travel kind : {Travel::drop, Travel::link})
                world.filter.set_travel_factor(kind, pick_random_cost());
            world.filter.set_stairs_factor(0, pick_random_cost());
        }
        for (std::size_t remaining = random.next_index(25); remaining > 0; --remaining)
            ids.push_back(world.add_random_obstacle(random, pick_random_cost()));
        options.four_neighbours = random.next_bool(0.2);
        if (random.next_bool(0.2)) options.step_cost = StepCost::square;
        if (GetParam() % 8 == 0) options.step_cost = StepCost::distance;
        if (random.next_bool(0.3)) {
            EXPECT_EQ(world.node_query.add_influence({get_node_position(pick_random_node()), 4, 15}, influence_map),
                      Status::found);
            options.influence = &influence_map;
        }
    }

    NodeId pick_random_node() {
        NodeId node = 0;
        while (world.node_query.node_at(world.pick_random_point(random), node) != Status::found) continue;
        return node;
    }
    Vec3 get_node_position(NodeId node) { return world.get_node_graph().nodes()[node].position; }

    void expect_optimal_paths() {
        occupied_flags.resize(world.get_node_graph().nodes().size());
        for (std::uint8_t& flag : occupied_flags) flag = static_cast<std::uint8_t>(random.next_bool(0.03));
        if (random.next_bool(0.3)) options.occupied = occupied_flags;
        const NodeId start = pick_random_node();
        const std::vector<double> expected = run_reference_dijkstra(world, options, {start}, false);
        for (int i = 0; i < 100; ++i) {
            const NodeId goal = pick_random_node();
            options.max_steps = i % 2 * 37;
            Status status = world.node_query.find_path(start, goal, world.path, options);
            while (status == Status::out_of_budget) status = world.node_query.resume_path(world.path, 37);
            ASSERT_EQ(status, expected[goal] == HUGE_VAL ? Status::unreachable : Status::found);
            if (status != Status::found) continue;
            ASSERT_PRED2(are_costs_equal, world.path.cost(), expected[goal]);
            ASSERT_EQ(world.node_query.path_nodes().front(), start);
            ASSERT_EQ(world.path.waypoints().back().position, get_node_position(goal));
        }
    }

    void expect_field(const FlowField& field, const std::vector<Vec3>& goals, float max_cost) {
        std::vector<NodeId> sources;
        for (const Vec3 goal : goals)
            if (NodeId node = 0; world.node_query.node_at(goal, node) == Status::found) sources.push_back(node);
        const std::vector<double> expected = run_reference_dijkstra(world, options, sources, true);
        ASSERT_EQ(field.costs().size(), expected.size());
        for (NodeId node = 0; node < expected.size(); ++node) {
            if (are_costs_equal(max_cost, expected[node]) && max_cost != banned) continue;
            ASSERT_PRED2(are_costs_equal, field.costs()[node], expected[node] <= max_cost ? expected[node] : HUGE_VAL);
            const NodeId next = field.next()[node];
            ASSERT_TRUE(next == no_index || field.costs()[next] <= field.costs()[node]);
        }
    }

    Random random{GetParam()};
    TestWorld world;
    InfluenceMap influence_map = *InfluenceMap::create(world.get_node_graph());
    std::vector<ObstacleId> ids;
    std::vector<std::uint8_t> occupied_flags;
    NodeOptions options;
};

TEST_P(NodeSearch, PathsAreOptimalWithAndWithoutSlicing) { expect_optimal_paths(); }

TEST_P(NodeSearch, RangesContainExactlyTheNodesWithinTheBudget) {
    MovementRange range;
    for (const float budget : {0.0F, 6.3F, 41.0F, banned}) {
        const NodeId start = pick_random_node();
        const std::vector<double> expected = run_reference_dijkstra(world, options, {start}, false);
        ASSERT_EQ(world.node_query.find_range(start, budget, range, options), Status::found);
        for (NodeId node = 0; node < expected.size(); ++node) {
            const RangeNode* entry = range.find(node);
            if (entry == nullptr) {
                ASSERT_TRUE(expected[node] > budget || expected[node] == HUGE_VAL);
                continue;
            }
            ASSERT_LE(expected[node], budget + 0.005);
            ASSERT_NEAR(entry->cost, expected[node], 0.005 + expected[node] * 2e-5);
            ASSERT_EQ(range.path_to(node, world.path), Status::found);
            ASSERT_EQ(world.path.waypoints().front().position, get_node_position(start));
        }
    }
}

TEST_P(NodeSearch, FieldsAreExactWhenBuiltAndWhenRepaired) {
    const std::vector<Vec3> goals{get_node_position(pick_random_node()), get_node_position(pick_random_node()),
                                  get_node_position(pick_random_node())};
    const float max_cost = random.next_bool(0.3) ? 25 : banned;
    FlowField field;
    options.max_steps = 50;
    Status status = world.node_query.build_field(goals, field, options, max_cost);
    while (status == Status::out_of_budget) status = world.node_query.update_field(field, 50);
    ASSERT_EQ(status, Status::found);
    for (int round = 0; round < 12; ++round) {
        ASSERT_NO_FATAL_FAILURE(expect_field(field, goals, max_cost)) << "round " << round;
        for (std::size_t remaining = 1 + random.next_index(3); remaining > 0; --remaining) {
            if (ids.empty() || random.next_bool(0.5)) {
                ids.push_back(world.add_random_obstacle(random, random.next_bool(0.7) ? banned : 3));
                continue;
            }
            std::swap(ids[random.next_index(ids.size())], ids.back());
            ASSERT_EQ(world.obstacles.remove(ids.back()), Status::found);
            ids.pop_back();
        }
        if (round == 8) world.filter.set_area_cost("mud", 2);
        ASSERT_EQ(world.node_query.update_field(field), Status::found);
    }
}

TEST_P(NodeSearch, AFieldIsIndependentOfSlicingAndOfItsPreviousContents) {
    std::vector<std::uint8_t> occupied(world.get_node_graph().nodes().size());
    for (std::uint8_t& flag : occupied) flag = static_cast<std::uint8_t>(random.next_bool(0.03));
    options.occupied = occupied;
    FlowField reused_field;
    for (const float max_cost : {12.0F, 20.0F, banned, 9.0F, 0.0F, -0.0F}) {
        const Vec3 goal = get_node_position(pick_random_node());
        FlowField fresh_field;
        ASSERT_EQ(world.node_query.build_field({&goal, 1}, fresh_field, options, std::abs(max_cost)), Status::found);
        NodeOptions sliced_options = options;
        sliced_options.max_steps = 7;
        Status status = world.node_query.build_field({&goal, 1}, reused_field, sliced_options, max_cost);
        while (status == Status::out_of_budget) status = world.node_query.update_field(reused_field, 7);
        ASSERT_TRUE(std::ranges::equal(reused_field.costs(), fresh_field.costs()));
        ASSERT_TRUE(std::ranges::equal(reused_field.next(), fresh_field.next()));
        if (max_cost != 20) continue;
        world.add_random_obstacle(random);
        (void)world.node_query.update_field(reused_field);
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, NodeSearch, testing::Range(1U, 25U));

struct BoardLandmarks : NodeSearch {
    BoardLandmarks()
        : NodeSearch({.four_neighbours = GetParam() % 5 < 3,
                      .step_cost = GetParam() % 5 == 0 ? StepCost::ground : StepCost::square}) {}
};

TEST_P(BoardLandmarks, KeepPathsOptimalUnderAllRules) {
    for (const bool four_neighbours : {false, true})
        for (const StepCost step_cost : {StepCost::ground, StepCost::square, StepCost::distance}) {
            options.four_neighbours = four_neighbours;
            options.step_cost = step_cost;
            ASSERT_NO_FATAL_FAILURE(expect_optimal_paths());
        }
}

INSTANTIATE_TEST_SUITE_P(Seeds, BoardLandmarks, testing::Range(101U, 125U));

TEST(NodeGraph, BoardLandmarksSkipEqualCostPaths) {
    for (const bool four_neighbours : {false, true}) {
        TestWorld world(make_open_floor(80), {}, {.four_neighbours = four_neighbours, .step_cost = StepCost::square});
        const NodeOptions board_options{.four_neighbours = four_neighbours, .step_cost = StepCost::square};
        ASSERT_EQ(world.node_query.find_path({6, 0, 6}, {70, 0, 38}, world.path, board_options), Status::found);
        EXPECT_EQ(world.path.cost(), four_neighbours ? 120 : 80);
        EXPECT_LT(world.node_query.steps_taken(), 6 * world.path.waypoints().size());
    }
}

TEST(NodeGraph, LandmarksAlsoGuideSearchesWithDistanceCost) {
    TestWorld world(make_building({.storey_count = 4, .rooms_per_side = 4}));
    const auto count_search_steps = [&](StepCost step_cost) {
        const Vec3 start = BuildingParams::get_room_centre(0, 0, 0), goal = BuildingParams::get_room_centre(3, 3, 3);
        EXPECT_EQ(world.node_query.find_path(start, goal, world.path, {.step_cost = step_cost}), Status::found);
        return world.node_query.steps_taken();
    };
    EXPECT_EQ(count_search_steps(StepCost::distance), count_search_steps(StepCost::ground));
    EXPECT_LT(count_search_steps(StepCost::distance), world.get_node_graph().nodes().size() / 4);
}

// Above 16 storeys, node links between detail meshes use a different encoding.
TEST(NodeGraph, EveryStoreyOfATallBuildingIsLinkedToItself) {
    constexpr int storey_count = 20;
    TestWorld world(make_building({.storey_count = storey_count, .rooms_per_side = 3, .stairwell_count = 1}));
    const std::span<const Node> nodes = world.get_node_graph().nodes();
    for (NodeId node = 0; node < nodes.size(); ++node)
        for (const NodeLink& link : world.get_node_graph().links(node))
            ASSERT_LT(std::abs(nodes[link.to].position.y - nodes[node].position.y), BuildingParams::storey_height / 2);
    for (int storey = 1; storey < storey_count; ++storey)
        EXPECT_EQ(world.node_query.find_path(BuildingParams::get_room_centre(0, 0, 0),
                                             BuildingParams::get_room_centre(2, 2, storey), world.path),
                  Status::found)
            << storey;
}

}  // namespace
}  // namespace navgraph::support
