// Among equally cheap node paths, find_path and movement ranges choose a straight one.
#include <numbers>

#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

struct StraightNodePaths : testing::TestWithParam<std::tuple<StepCost, bool>> {
    const NodeOptions options{.four_neighbours = std::get<1>(GetParam()), .step_cost = std::get<0>(GetParam())};

    /// Expects `world.path` to have the minimum length of an empty grid, and to stay within `max_deviation` cells of
    /// the line between its ends.
    void expect_straight_path(const TestWorld& world, double max_deviation) const {
        const std::vector<Vec3> points = get_waypoint_positions(world.path);
        SCOPED_TRACE(format_query_options(points.front(), points.back()));
        const Vec2 offset = plan(points.back() - points.front());
        const double major = std::max(std::abs(offset.x), std::abs(offset.z));
        const double minor = std::min(std::abs(offset.x), std::abs(offset.z));
        ASSERT_NEAR(world.path.length(), major + minor * (options.four_neighbours ? 1 : std::numbers::sqrt2 - 1), 0.02);
        for (const Vec3 point : points)
            ASSERT_LE(std::abs(cross(offset, plan(point - points.front()))),
                      max_deviation * world.graph.lattice().spacing() * length(offset));
    }

    /// Returns the sum of the link costs along `nodes`, or infinity if two of them are not linked.
    [[nodiscard]] double sum_link_costs(TestWorld& world, std::span<const NodeId> nodes) const {
        double total_cost = 0;
        for (std::size_t i = 1; i < nodes.size(); ++i) {
            float min_cost = banned;
            const std::span<const NodeLink> links = world.get_node_graph().links(nodes[i - 1]);
            for (std::uint32_t link = 0; link < links.size(); ++link)
                if (float cost = 0; links[link].to == nodes[i] &&
                                    world.node_query.link_cost(nodes[i - 1], link, cost, options) == Status::found)
                    min_cost = std::min(min_cost, cost);
            total_cost += min_cost;
        }
        return total_cost;
    }
};

TEST_P(StraightNodePaths, FollowTheLineOnOpenFloor) {
    for (const Vec3 origin : {Vec3{}, Vec3{4000, 0, -4000}}) {
        TestWorld world(LevelTransform{.offset = origin}.apply(make_open_floor(60)));
        Random random(1);
        const auto pick_point = [&] { return origin + Vec3{random.next_float(1, 59), 0, random.next_float(1, 59)}; };
        for (int i = 0; i < select_sweep_count(500, 100); ++i) {
            ASSERT_EQ(world.node_query.find_path(pick_point(), pick_point(), world.path, options), Status::found);
            ASSERT_NO_FATAL_FAILURE(expect_straight_path(world, 0.75));
        }
    }
}

TEST_P(StraightNodePaths, RangesFollowTheLineOnOpenFloor) {
    for (const Vec3 origin : {Vec3{}, Vec3{4000, 0, -4000}}) {
        TestWorld world(LevelTransform{.offset = origin}.apply(make_open_floor(60)));
        // One misplaced step moves a path by a diagonal of a cell if it has four neighbours, and otherwise by a side.
        const double step_offset = options.four_neighbours ? std::numbers::sqrt2 : 1;
        MovementRange range;
        ASSERT_EQ(world.node_query.find_range(origin + Vec3{30, 0, 30}, 25, range, options), Status::found);
        ASSERT_GT(range.nodes().size(), 1000U);
        for (const RangeNode& entry : range.nodes()) {
            ASSERT_EQ(range.path_to(entry.node, world.path), Status::found);
            ASSERT_NO_FATAL_FAILURE(
                expect_straight_path(world, (world.path.waypoints().size() <= 13 ? 1 : 1.6) * step_offset));
        }
    }
}

TEST_P(StraightNodePaths, AreNearlyAsShortAsPossibleAroundAWall) {
    TestWorld world(make_open_floor(60));
    // The wall has one open end, because find_path keeps the side of an obstacle that its search chose.
    world.add_box_obstacle({{29, 0, -1}, {31, 2, 35}});
    Random random(1);
    MovementRange range;
    for (int i = 0; i < select_sweep_count(100, 20); ++i) {
        const Vec3 start{random.next_float(2, 20), 0, random.next_float(20, 40)};
        const Vec3 goal{random.next_float(40, 58), 0, random.next_float(20, 40)};
        SCOPED_TRACE(format_query_options(start, goal));
        ASSERT_EQ(world.node_query.find_path(start, goal, world.path, options), Status::found);
        const float path_length = world.path.length();
        ASSERT_EQ(world.node_query.find_range(start, world.path.cost(), range, options), Status::found);
        ASSERT_EQ(range.path_to(world.node_query.path_nodes().back(), world.path), Status::found);
        const float range_path_length = world.path.length();
        ASSERT_EQ(world.node_query.find_path(start, goal, world.path, {.four_neighbours = options.four_neighbours}),
                  Status::found);
        EXPECT_NEAR(range_path_length, world.path.length(), 0.01);
        EXPECT_LT(path_length, 1.05 * world.path.length());
    }
}

TEST_P(StraightNodePaths, KeepTheOptimalCostInRandomWorlds) {
    for (std::uint32_t index = 1; index <= select_sweep_count(8U, 2U); ++index) {
        SCOPED_TRACE(testing::Message() << "seed " << offset_seed(index));
        Random random(offset_seed(index));
        TestWorld world = make_random_world(offset_seed(index));
        for (int i = 0; i < 10; ++i) world.add_random_obstacle(random, i % 2 == 0 ? 2 : banned);
        world.enable_filter();
        world.filter.set_area_cost("road", index % 2 == 0 ? 0 : 0.5F);
        MovementRange range;
        ASSERT_EQ(world.node_query.find_range(world.pick_random_point(random), 60, range, options), Status::found);
        for (int i = 0; i < 100; ++i) {
            const RangeNode& goal = range.nodes()[random.next_index(range.nodes().size())];
            std::vector<NodeId> nodes;
            for (const RangeNode* entry = &goal; entry != nullptr; entry = range.find(entry->previous)) {
                ASSERT_LT(nodes.size(), range.nodes().size()) << "RangeNode::previous forms a cycle";
                nodes.push_back(entry->node);
            }
            std::ranges::reverse(nodes);
            const double tolerance = 2e-5 * (1 + goal.cost);
            ASSERT_NEAR(sum_link_costs(world, nodes), goal.cost, tolerance);
            ASSERT_EQ(range.path_to(goal.node, world.path), Status::found);
            ASSERT_TRUE(std::ranges::equal(nodes, get_waypoint_positions(world.path), {},
                                           [&](NodeId node) { return world.get_node_graph().nodes()[node].position; }));
            ASSERT_EQ(world.node_query.find_path(nodes.front(), goal.node, world.path, options), Status::found);
            ASSERT_NEAR(sum_link_costs(world, world.node_query.path_nodes()), goal.cost, tolerance);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Rules, StraightNodePaths,
                         testing::Combine(testing::Values(StepCost::ground, StepCost::square, StepCost::distance),
                                          testing::Bool()));

}  // namespace
}  // namespace navgraph::support
