// Units that follow a flow field reach its goal under every kind of cost modifier.
#include <algorithm>
#include <array>

#include "support/formatting.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

/// Expects a unit at `position` to reach `goal`, and returns the positions that it visited.
std::vector<Vec3> follow_flow_field(TestWorld& world, const FlowField& field, Vec3 position, Vec3 goal,
                                    float step_length) {
    SCOPED_TRACE(format_query_options(position, goal));
    std::vector<Vec3> trajectory;
    FlowSample sample;
    constexpr float max_distance = 600;
    for (; distance(position, goal) > 0.01; trajectory.push_back(position)) {
        const Status status = world.node_query.sample_field(field, position, sample);
        if (status != Status::found || static_cast<float>(trajectory.size()) * step_length > max_distance) {
            ADD_FAILURE() << status << " at " << format_point(position) << ", heading for "
                          << format_point(sample.target);
            break;
        }
        position = world.apply_flow_sample(position, sample, step_length);
    }
    return trajectory;
}

void expect_all_to_arrive(TestWorld& world, Vec3 goal, const NodeOptions& options = {}) {
    FlowField field;
    ASSERT_EQ(world.node_query.build_field({&goal, 1}, field, options), Status::found);
    for (NodeId node = 0; node < field.costs().size() && !testing::Test::HasFailure(); ++node) {
        const Vec3 start = world.get_node_graph().nodes()[node].position;
        if (field.costs()[node] == banned || distance(start, goal) <= 0.01) continue;
        follow_flow_field(world, field, start, goal, 0.06F);
    }
}

enum class CostModifier : std::uint8_t { none, occupied_nodes, influence, banned_area, board_rules, zero_cost_area };

struct FlowArrival : testing::TestWithParam<std::tuple<CostModifier, std::uint32_t>> {};

TEST_P(FlowArrival, FromAnywhereInARandomBuilding) {
    const CostModifier modifier = std::get<0>(GetParam());
    const std::uint32_t seed = offset_seed(std::get<1>(GetParam()));
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    TestWorld world = make_random_world(seed);
    NodeOptions options;
    std::vector<std::uint8_t> occupied(world.get_node_graph().nodes().size());
    InfluenceMap influence_map = *InfluenceMap::create(world.get_node_graph());
    if (modifier == CostModifier::occupied_nodes) {
        for (std::uint8_t& flag : occupied) flag = static_cast<std::uint8_t>(random.next_bool(0.04));
        options.occupied = occupied;
    } else if (modifier == CostModifier::influence) {
        for (int i = 0; i < 3; ++i)
            ASSERT_EQ(world.node_query.add_influence({world.pick_random_point(random), 6, 10}, influence_map),
                      Status::found);
        options.influence = &influence_map;
    } else if (modifier == CostModifier::board_rules) {
        options = {.four_neighbours = seed % 2 == 0, .step_cost = StepCost::square};
    } else if (modifier != CostModifier::none) {
        world.enable_filter();
        ASSERT_EQ(world.filter.set_area_cost("mud", modifier == CostModifier::banned_area ? banned : 0), Status::found);
    }

    FlowField field;
    const Vec3 goal = world.build_large_field(random, 0.1, field, options);
    const int unit_count = select_sweep_count(40, 10);
    for (int unit = 0; unit < unit_count && !HasFailure();) {
        const Vec3 start = world.pick_random_point(random);
        FlowSample sample;
        // A unit outside the field may still get a sample, and must then arrive too.
        if (!world.is_covered_by(field, start) && world.node_query.sample_field(field, start, sample) != Status::found)
            continue;
        follow_flow_field(world, field, start, goal, unit++ % 2 == 0 ? 0.1F : 0.5F);
    }
}

constexpr std::array all_cost_modifiers{CostModifier::none,        CostModifier::occupied_nodes,
                                        CostModifier::influence,   CostModifier::banned_area,
                                        CostModifier::board_rules, CostModifier::zero_cost_area};

INSTANTIATE_TEST_SUITE_P(Seeds, FlowArrival,
                         testing::Combine(testing::ValuesIn(all_cost_modifiers), testing::Range(1001U, 1010U)));

INSTANTIATE_TEST_SUITE_P(OscillationInNarrowSpaces, FlowArrival,
                         testing::Combine(testing::ValuesIn(all_cost_modifiers),
                                          testing::Values(9248U, 9362U, 9668U, 9980U, 12113U, 40297U)));

INSTANTIATE_TEST_SUITE_P(BentLinksAndSlivers, FlowArrival,
                         testing::Values(std::tuple(CostModifier::board_rules, 5161U),
                                         std::tuple(CostModifier::zero_cost_area, 5174U),
                                         std::tuple(CostModifier::none, 5461U), std::tuple(CostModifier::none, 5678U),
                                         std::tuple(CostModifier::none, 7411U), std::tuple(CostModifier::none, 7883U)));

INSTANTIATE_TEST_SUITE_P(GoalsVisiblePastOtherNodes, FlowArrival,
                         testing::Values(std::tuple(CostModifier::banned_area, 9258U),
                                         std::tuple(CostModifier::board_rules, 10725U)));

INSTANTIATE_TEST_SUITE_P(DisconnectedFromTheirNodes, FlowArrival,
                         testing::Values(std::tuple(CostModifier::banned_area, 9001U),
                                         std::tuple(CostModifier::banned_area, 9244U)));

INSTANTIATE_TEST_SUITE_P(TwoPathsWithinACell, FlowArrival,
                         testing::Values(std::tuple(CostModifier::none, 9932U),
                                         std::tuple(CostModifier::influence, 10361U),
                                         std::tuple(CostModifier::none, 40058U)));

// As the wall moves, the floor beside it shrinks from half a grid cell to a sliver, and node links graze its corners.
TEST(FlowField, UnitsPassAWallAtAnyOffsetFromTheGrid) {
    for (const float degrees : {0.0F, 20.0F, 45.0F})
        for (const float x : {4.0F, 4.385F, 4.4F, 4.415F, 5.59F, 5.61F}) {
            SCOPED_TRACE(testing::Message() << degrees << " degrees at " << x);
            LevelBuilder level;
            level.add_slab({0, 12}, {0, 12}, 0);
            level.with_transform({degrees, {x, 0, 4.4F}}, [&] { level.add_box({0, 0.2F}, {0, 3}, {0, 3.2F}); });
            TestWorld world(level.get_scene(), {.nodes_per_tile = 2});
            const std::vector<std::uint8_t> no_occupied_nodes(world.get_node_graph().nodes().size());
            expect_all_to_arrive(world, {11, 0, 7});
            expect_all_to_arrive(world, {1, 0, 5}, {.occupied = no_occupied_nodes});
        }
}

// A float has a resolution of 1 mm there, and a walking unit moves 6 mm in a frame at 240 Hz.
TEST(FlowField, UnitsArriveFarFromTheOrigin) {
    for (const double degrees : {0, 31}) {
        TestWorld world(LevelTransform{degrees, {16'000, 0, -16'000}}.apply(make_deck_level()));
        Random random(offset_seed(1));
        for (int i = 0; i < 10; ++i) world.add_random_obstacle(random);
        FlowField field;
        const Vec3 goal = world.build_large_field(random, 0.25, field);
        int unit_count = 0;
        for (int attempt = 0; attempt < select_sweep_count(60, 20) && !HasFailure(); ++attempt)
            if (const Vec3 start = world.pick_random_point(random); world.is_covered_by(field, start))
                follow_flow_field(world, field, start, goal, unit_count++ % 4 == 0 ? 1.4F / 240 : 0.1F);
        EXPECT_GT(unit_count, 0);
    }
}

TEST(FlowField, UnitsAvoidOccupiedCells) {
    TestWorld world(make_open_floor(16));
    std::vector<std::uint8_t> occupied;
    for (const Node& node : world.get_node_graph().nodes())
        occupied.push_back(static_cast<std::uint8_t>(node.column == 10 && node.row < 16));
    const Vec3 goal{14, 0, 2};
    FlowField field;
    ASSERT_EQ(world.node_query.build_field({&goal, 1}, field, {.occupied = occupied}), Status::found);
    const std::vector<Vec3> trajectory = follow_flow_field(world, field, {2, 0, 2}, goal, 0.1F);
    ASSERT_FALSE(trajectory.empty());
    for (const Vec3 point : trajectory)
        EXPECT_FALSE(point.x > 8.02 && point.x < 8.78 && point.z < 12.78) << format_point(point);
}

TEST(FlowField, ALinkThatStartsInABannedAreaIsNotTaken) {
    TestWorld world(make_open_floor(32),
                    {.nodes_per_tile = 1,
                     .areas = {{"lava", 1}},
                     .volumes = {{.outline = {{4, 4}, {5.2F, 4}, {5.2F, 5.2F}, {4, 5.2F}}, .area = "lava"}},
                     .links = {{"portal", {{4.6F, 0, 4.6F}}, {{28, 0, 28}}, 1.0F}}});
    const Vec3 goal{30, 0, 30};
    ASSERT_EQ(world.node_query.find_path({2, 0, 6}, goal, world.path), Status::found);
    ASSERT_TRUE(uses_travel_kind(world.path, Travel::link));
    world.enable_filter();
    ASSERT_EQ(world.filter.set_open("lava", false), Status::found);
    ASSERT_EQ(world.node_query.find_path({2, 0, 6}, goal, world.path), Status::found);
    EXPECT_FALSE(uses_travel_kind(world.path, Travel::link));
    expect_all_to_arrive(world, goal);
}

}  // namespace
}  // namespace navgraph::support
