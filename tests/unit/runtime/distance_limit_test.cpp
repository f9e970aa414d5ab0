// Queries work at the greatest distance from the origin that a bake accepts.
#include "support/formatting.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

baker::Scene make_distant_stairs(const LevelTransform& transform) {
    LevelBuilder level;
    level.add_slab({0, 12}, {0, 8}, 0);
    const Flight flight{.foot = {4, 0, 4}, .width = 2, .rise = 0.35F, .run = 0.7F, .step_count = 6};
    level.add_stairs(flight);
    level.add_slab({flight.get_head().x, 12}, {0, 8}, flight.get_head().y);
    return transform.apply(std::move(level).get_scene());
}

std::string get_distance_error(const baker::Scene& scene) {
    try {
        return std::to_string(baker::bake(scene).bytes.size()) + " bytes were baked";
    } catch (const baker::BakeError& error) {
        return error.what();
    }
}

struct AtTheDistanceLimit : testing::TestWithParam<int> {
    TestWorld world{make_distant_stairs({static_cast<double>(GetParam()), {16'360, 0, -16'360}})};
    Random random{static_cast<std::uint32_t>(GetParam())};
};

TEST_P(AtTheDistanceLimit, EveryNodeIsOnTheSurface) {
    const std::span<const Node> nodes = world.get_node_graph().nodes();
    for (NodeId node = 0; node < nodes.size(); ++node) {
        float height = 0;
        NodeId found = no_index;
        ASSERT_EQ(world.query.height_at(nodes[node].position, height), Status::found);
        ASSERT_EQ(world.node_query.node_at(nodes[node].position, found), Status::found);
        ASSERT_EQ(found, node);
    }
}

TEST_P(AtTheDistanceLimit, FollowersArrive) {
    for (int trip = 0; trip < 20; ++trip) {
        FollowStep step{world.pick_random_point(random)};
        PathFollower follower;
        follower.set_target(world.pick_random_point(random));
        for (int frame = 0; frame < 10'000 && !step.arrived; ++frame)
            ASSERT_EQ(follower.step(world.query, step.position, 3.5F, 1 / 144.0F, step), Status::found);
        EXPECT_TRUE(step.arrived) << format_point(step.position);
    }
}

TEST_P(AtTheDistanceLimit, FlowFieldUnitsArrive) {
    const Vec3 goal = world.pick_random_point(random);
    FlowField field;
    ASSERT_EQ(world.node_query.build_field({&goal, 1}, field), Status::found);
    for (int trip = 0; trip < 20; ++trip) {
        SurfacePoint unit{world.pick_random_point(random)};
        for (int frame = 0; frame < 2000 && distance(unit.position, goal) > 0.02; ++frame) {
            FlowSample sample;
            ASSERT_EQ(world.node_query.sample_field(field, unit.position, sample), Status::found);
            const float step_length = std::min(0.06F, distance(plan(unit.position), plan(sample.target)));
            ASSERT_EQ(world.query.move_along(unit.position, sample.direction * step_length, unit), Status::found);
        }
        EXPECT_LE(distance(unit.position, goal), 0.02) << format_point(unit.position);
    }
}

INSTANTIATE_TEST_SUITE_P(Rotations, AtTheDistanceLimit, testing::Values(0, 33, 71));

TEST(BeyondTheDistanceLimit, TheErrorGivesTheOffset) {
    for (const auto& [offset, advice] : {std::pair(Vec3{100'000, 0, -20'000}, "import.offset: [-100000, 0, 20000]"),
                                         std::pair(Vec3{16'380, 0, 0}, "import.offset: [-16400, 0, 0]")}) {
        const std::string error = get_distance_error(make_distant_stairs({.offset = offset}));
        EXPECT_TRUE(error.contains("limit of 16384 m") && error.contains(advice)) << error;
    }
}

TEST(BeyondTheDistanceLimit, AStrayIslandGetsAWarning) {
    LevelBuilder level;
    level.add_slab({0, 4}, {0, 4}, 0);
    level.add_slab({50'000, 50'010}, {0, 10}, 0);
    const std::vector<baker::Warning> warnings = baker::bake(level.get_scene()).warnings;
    ASSERT_FALSE(warnings.empty());
    EXPECT_EQ(warnings[0].code, "floor_too_far");
}

}  // namespace
}  // namespace navgraph::support
