// A short path around a corner must not become a long detour.
#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

TEST(ShortPaths, CrossALongEdgeAtItsNearestPoint) {
    for (const auto& [seed, start, goal] :
         {std::tuple(5061U, Vec3{-8.4F, 1.762F, -11.6F}, Vec3{-9.2F, 1.762F, -10.8F}),
          std::tuple(5157U, Vec3{31.845236F, 16.117F, 24.41826F}, Vec3{30.79281F, 16.117F, 24.706018F})}) {
        TestWorld world = make_random_world(seed);
        ASSERT_EQ(world.query.find_path(start, goal, world.path), Status::found);
        EXPECT_LT(world.path.length(), 1.3);
        ASSERT_EQ(world.query.find_path(goal, start, world.path), Status::found);
        EXPECT_LT(world.path.length(), 1.3);
    }
}

TEST(ShortPaths, AreNeverMuchLongerThanNodePaths) {
    TestWorld world(make_building({.storey_count = 2}));
    const std::span<const Node> nodes = world.get_node_graph().nodes();
    Random random(1);
    Path node_path;
    int comparison_count = 0;
    const int query_count = select_sweep_count(20'000, 2000);
    for (int query_index = 0; query_index < query_count; ++query_index) {
        const Vec3 start = nodes[random.next_index(nodes.size())].position;
        NodeId goal = 0;
        if (world.node_query.node_at(start + Vec3{random.next_float(-4, 4), 0, random.next_float(-4, 4)}, goal) !=
                Status::found ||
            world.node_query.find_path(start, nodes[goal].position, node_path) != Status::found)
            continue;
        ASSERT_EQ(world.query.find_path(start, nodes[goal].position, world.path), Status::found);
        ASSERT_LE(world.path.length(), 1.5 * node_path.length() + 0.5)
            << format_query_options(start, nodes[goal].position);
        ++comparison_count;
    }
    EXPECT_GT(comparison_count, query_count * 3 / 4);
}

}  // namespace
}  // namespace navgraph::support
