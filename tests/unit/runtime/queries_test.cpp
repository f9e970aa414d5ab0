// Tests filters, point queries, sliced searches, board rules and influence on levels with known results.
#include <algorithm>
#include <cmath>

#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

struct Queries : testing::Test, TestWorld {
    Queries() : TestWorld(make_deck_level(), make_deck_settings()) { enable_filter(); }

    /// Expects the node path and the any-angle path to agree on the status and on using the lift. Stores the any-angle
    /// path in `path`.
    Status find_both_paths(Vec3 start, Vec3 goal) {
        const Status node_status = node_query.find_path(start, goal, node_path);
        EXPECT_EQ(query.find_path(start, goal, path), node_status);
        EXPECT_EQ(query.is_reachable(start, goal), node_status);
        EXPECT_EQ(uses_travel_kind(path, Travel::link), uses_travel_kind(node_path, Travel::link));
        return node_status;
    }
    Path node_path;
};

TEST_F(Queries, AreaCostsFollowTheFilter) {
    for (const float cost : {3.0F, 0.25F, 0.0F}) {
        filter.set_area_cost("mud", cost);
        ASSERT_EQ(find_both_paths({1.2F, 0, 6}, {5.2F, 0, 6}), Status::found);
        EXPECT_NEAR(path.cost(), 2 + 2 * cost, 0.06);
        EXPECT_NEAR(node_path.cost(), 2 + 2 * cost, 0.81);
    }
    filter.set_open("mud", false);
    ASSERT_EQ(find_both_paths({1.2F, 0, 6}, {5.2F, 0, 6}), Status::found);
    EXPECT_GT(std::min(path.length(), node_path.length()), 20);
    filter.set_open("mud", true);
    ASSERT_EQ(find_both_paths({1.2F, 0, 6}, {5.2F, 0, 6}), Status::found);
    EXPECT_LT(path.cost(), 2.1);
}

TEST_F(Queries, AWheeledUnitUsesTheRamp) {
    filter.set_open("lift", false);
    filter.set_travel_factor(Travel::stairs, banned);
    ASSERT_EQ(find_both_paths({9, 0, 3}, {18, deck_height, 3}), Status::found);
    for (const Path* tested_path : {&path, &node_path})
        for (const Waypoint& waypoint : tested_path->waypoints())
            EXPECT_TRUE(waypoint.kind != Travel::stairs || graph.stairs()[waypoint.connection].ramp);
    EXPECT_GT(path.length(), 30);
    filter.set_stairs_factor(graph.stairs()[0].ramp ? 0 : 1, banned);
    EXPECT_EQ(find_both_paths({9, 0, 3}, {18, deck_height, 3}), Status::unreachable);
    filter.set_open("lift", true);
    filter.set_link_cost("lift", 100);
    ASSERT_EQ(find_both_paths({26, 0, 10}, {26, deck_height, 10}), Status::found);
    EXPECT_NEAR(path.cost(), 104, 0.01);
}

TEST_F(Queries, InvalidArgumentsAreRejected) {
    const Vec3 valid_point{6, 0, 10};
    const Vec3 invalid_point{NAN, 0, 0};
    MovementRange range;
    FlowField field;
    FlowSample sample;
    RayHit hit;
    SurfacePoint point;
    FollowStep step;
    PathFollower follower;
    std::uint32_t index = 0;
    auto influence_map = *InfluenceMap::create(get_node_graph());
    const std::array<std::uint8_t, 3> short_occupancy{};
    for (const Status status : {filter.set_area_cost("mud", -1),
                                filter.set_area_cost("mud", NAN),
                                filter.set_area_cost("lava", 1),
                                filter.set_link_cost(9, 1),
                                filter.set_open("", true),
                                filter.set_travel_factor(Travel::walk, 2),
                                query.is_reachable(valid_point, invalid_point),
                                query.raycast(valid_point, invalid_point, hit),
                                query.move_along(valid_point, {NAN, 0}, point),
                                query.find_nearest(valid_point, {&invalid_point, 1}, path, index),
                                query.resume_path(path, 1),
                                query.snap(valid_point, point, {.mode = SnapMode{9}}),
                                node_query.find_path(invalid_point, valid_point, path),
                                node_query.find_path(0, no_index, path),
                                node_query.resume_path(path, 1),
                                node_query.find_range(valid_point, -1, range),
                                node_query.find_range(valid_point, 1, range, {.occupied = short_occupancy}),
                                node_query.build_field({&invalid_point, 1}, field),
                                node_query.update_field(field),
                                node_query.sample_field(field, valid_point, sample),
                                node_query.add_influence({valid_point, NAN}, influence_map),
                                influence_map.decay(1, 0),
                                influence_map.highest_in(range, index),
                                follower.set_target(invalid_point),
                                follower.step(query, valid_point, 1, 1, step)})
        EXPECT_EQ(status, Status::invalid_argument) << "call " << index++;
}

TEST_F(Queries, ASlicedSearchMatchesAnUnslicedOneAndDetectsChanges) {
    const Vec3 start{1, 0, 9};
    const Vec3 goal{20, deck_height, 9};
    ASSERT_EQ(query.find_path(start, goal, node_path), Status::found);
    Status status = query.find_path(start, goal, path, {.max_steps = 1});
    ASSERT_EQ(status, Status::out_of_budget);
    while (status == Status::out_of_budget) status = query.resume_path(path, 1);
    EXPECT_EQ(get_waypoint_positions(path), get_waypoint_positions(node_path));

    status = query.find_path(start, goal, path, {.max_steps = 1});
    add_box_obstacle({{5, 0, -1}, {6, 1, 21}});
    while (status == Status::out_of_budget) status = query.resume_path(path, 1);
    EXPECT_EQ(status, Status::unreachable);
}

TEST_F(Queries, RaycastsDetectWallsAndStoreys) {
    RayHit hit;
    ASSERT_EQ(query.raycast({8, 0, 3}, {20, deck_height, 3}, hit), Status::found);
    EXPECT_EQ(hit.end, RayHit::End::target);
    EXPECT_EQ(hit.point.floor, 1U);
    ASSERT_EQ(query.raycast({8, 0, 10}, {20, deck_height, 10}, hit), Status::found);
    EXPECT_EQ(hit.end, RayHit::End::other_storey);
    add_box_obstacle({{14.4F, 0, 8}, {15, 1, 12}});
    ASSERT_EQ(query.raycast({8, 0, 10}, {20, 0, 10}, hit), Status::found);
    EXPECT_EQ(hit.end, RayHit::End::wall);
    EXPECT_NEAR(hit.fraction, 0.5, 0.001);
    EXPECT_EQ(hit.normal, (Vec2{-1, 0}));

    SurfacePoint point;
    ASSERT_EQ(query.move_along({13, 0, 9}, {2, 2}, point), Status::found);
    EXPECT_LT(distance(point.position, {14, 0, 11}), 0.01);
}

TEST_F(Queries, TheNearestGoalIsNearestByPathLength) {
    add_box_obstacle({{7, 0, 7}, {7.1F, 1, 13}});
    const std::array<Vec3, 4> goals{{{20, deck_height, 10}, {99, 0, 0}, {26, 0, 10}, {1, 0, 10}}};
    std::uint32_t goal = 0;
    ASSERT_EQ(query.find_nearest({20, 0, 10}, goals, path, goal), Status::found);
    EXPECT_EQ(goal, 2U);
    EXPECT_NEAR(path.length(), 6, 0.01);
}

TEST_F(Queries, RandomPointsAreUniformRepeatableAndReachable) {
    std::uint64_t seed = 7;
    std::uint64_t same_seed = 7;
    Query other(graph);
    SurfacePoint point;
    SurfacePoint same_point;
    int upstairs_count = 0;
    for (int i = 0; i < 5000; ++i) {
        ASSERT_EQ(query.random_point(seed, point), Status::found);
        ASSERT_EQ(other.random_point(same_seed, same_point), Status::found);
        ASSERT_EQ(point.position, same_point.position);
        upstairs_count += static_cast<int>(point.floor);
    }
    EXPECT_NEAR(upstairs_count / 5000.0, graph.floors()[1].area / (graph.floors()[0].area + graph.floors()[1].area),
                0.02);
    add_box_obstacle({{5, 0, -1}, {6, 1, 21}});
    for (int i = 0; i < 200; ++i) {
        ASSERT_EQ(query.random_reachable_point({1, 0, 1}, seed, point), Status::found);
        ASSERT_LT(point.position.x, 4.61);
    }
}

TEST_F(Queries, InfluenceSpreadsByPathDistanceAndSteersPaths) {
    auto influence_map = *InfluenceMap::create(get_node_graph());
    const auto get_influence_at = [&](Vec3 point) {
        NodeId node = 0;
        EXPECT_EQ(node_query.node_at(point, node), Status::found);
        return influence_map.values()[node];
    };
    add_box_obstacle({{22.5F, 0, 0}, {22.6F, 1, 16}});
    ASSERT_EQ(node_query.add_influence({{21.2F, 0, 10}, 8, 4}, influence_map), Status::found);
    EXPECT_NEAR(get_influence_at({19.6F, 0, 10}), 8 * 0.6, 1e-3);
    EXPECT_EQ(get_influence_at({21.2F, deck_height, 10}), 0);
    EXPECT_EQ(get_influence_at({23.6F, 0, 10}), 0);
    ASSERT_EQ(influence_map.decay(1.5F, 3), Status::found);
    EXPECT_NEAR(get_influence_at({21.2F, 0, 10}), 8 / std::sqrt(2), 1e-4);

    ASSERT_EQ(node_query.find_path(Vec3{20.4F, 0, 2}, Vec3{20.4F, 0, 15.6F}, path, {.influence = &influence_map}),
              Status::found);
    EXPECT_LT(std::ranges::min(get_waypoint_positions(path), {}, &Vec3::x).x, 18.5);
    MovementRange range;
    NodeId safest = 0;
    ASSERT_EQ(node_query.find_range(Vec3{20.4F, 0, 10}, 8, range), Status::found);
    ASSERT_EQ(influence_map.lowest_in(range, safest), Status::found);
    EXPECT_NEAR(influence_map.values()[safest], 0, 1e-4);
    EXPECT_LT(range.find(safest)->cost, 4);
    ASSERT_EQ(influence_map.add(influence_map, -1), Status::found);
    EXPECT_EQ(get_influence_at({21.2F, 0, 10}), 0);
}

TEST(Snap, GoesStraightUpAStepButNotThroughACeiling) {
    LevelBuilder level;
    level.add_slab({0, 12}, {0, 12}, 0);
    level.add_box({8, 12}, {0, 0.3F}, {0, 12});
    level.add_box({0, 5}, {1.9F, 2}, {0, 12});
    BakedLevel baked(level.get_scene());
    for (const auto& [point, height] : {std::pair(Vec3{8.15F, 0, 6}, 0.3F), {{2.5F, 1.7F, 6}, 0.0F}}) {
        SurfacePoint snapped;
        ASSERT_EQ(baked.query.snap(point, snapped), Status::found);
        EXPECT_LT(distance(snapped.position, at_height(plan(point), height)), 0.002);
    }
}

TEST(Board, RangesFollowItsRulesAndVisitOnlyTheirOwnNodes) {
    TestWorld world(make_open_floor(200), {.tile_size = 2, .nodes_per_tile = 1});
    MovementRange range;
    const auto count_range_nodes = [&](const NodeOptions& options) {
        EXPECT_EQ(world.node_query.find_range(Vec3{101, 0, 101}, 3, range, options), Status::found);
        EXPECT_EQ(world.node_query.steps_taken(), range.nodes().size());
        return range.nodes().size();
    };
    EXPECT_EQ(count_range_nodes({}), 9U);
    EXPECT_EQ(count_range_nodes({.step_cost = StepCost::square}), 49U);
    EXPECT_EQ(range.outline().size(), 28U);
    EXPECT_EQ(count_range_nodes({.four_neighbours = true, .step_cost = StepCost::square}), 25U);
    std::vector<std::uint8_t> occupied(world.get_node_graph().nodes().size());
    for (const int column : {50, 51}) occupied[world.get_node_graph().nodes_in_square(column, 50)[0]] = 1;
    EXPECT_EQ(count_range_nodes({.four_neighbours = true, .step_cost = StepCost::square, .occupied = occupied}), 22U);
}

}  // namespace
}  // namespace navgraph::support
