// A follower plans again only when a change can affect it, and only within its budget.
#include "unit/runtime/following_unit.hpp"

namespace navgraph::support {
namespace {

/// Builds three rooms in a row, with doors at x = 10 and x = 70.
TestWorld make_rooms_with_doors() {
    LevelBuilder level;
    level.add_slab({0, 80}, {0, 20}, 0);
    baker::Settings settings{.areas = {{"near_door", 1}, {"far_door", 1}}};
    for (const auto& [x, name] : {std::pair(10.0F, "near_door"), std::pair(70.0F, "far_door")}) {
        level.add_wall_with_door({x, x + 0.2F}, {0, 3}, {0, 20}, {9, 11}, 2.5F);
        settings.volumes.push_back({.outline = {{x, 8}, {x + 0.2F, 8}, {x + 0.2F, 12}, {x, 12}}, .area = name});
    }
    return TestWorld(level.get_scene(), settings);
}

struct FollowerReplanning : testing::Test {
    static constexpr Vec3 start{2, 0, 2}, target{20, 0, 2};
    static constexpr Bounds doorway{{9.8F, 0, 8}, {10.4F, 2, 12}};

    FollowerReplanning() {
        world.enable_filter();
        unit.follower.set_target(target);
    }

    /// Moves a crate and toggles a door in every frame, both over 30 m from the unit's route.
    void run_frames_with_distant_changes() {
        const ObstacleId crate = world.add_box_obstacle({{55, 0, 4}, {56, 1, 5}});
        for (int frame = 0; frame < 30; ++frame) {
            const Cylinder shape{{55 + 0.1F * static_cast<float>(frame), 0, 5}, 0.5F, 1};
            ASSERT_EQ(world.obstacles.move(crate, shape), Status::found);
            ASSERT_EQ(world.filter.set_open("far_door", frame % 2 == 0), Status::found);
            unit.run_frames(1);
        }
        ASSERT_EQ(world.obstacles.remove(crate), Status::found);
        unit.run_frames(1);
    }

    void expect_to_wait_during_distant_changes() {
        unit.run_frames(1);
        run_frames_with_distant_changes();
        EXPECT_EQ(unit.status, Status::unreachable);
        EXPECT_EQ(unit.plan_count, 1);
        EXPECT_LT(distance(unit.step.position, start), 0.01);
    }

    TestWorld world = make_rooms_with_doors();
    FollowingUnit unit{world.query, start};
};

TEST_F(FollowerReplanning, AWalkingUnitIgnoresDistantChanges) {
    unit.run_frames(1);
    run_frames_with_distant_changes();
    unit.expect_arrival(target);
    EXPECT_EQ(unit.plan_count, 1);
}

TEST_F(FollowerReplanning, ABlockedUnitResumesOnlyWhenItsDoorOpens) {
    ASSERT_EQ(world.filter.set_open("near_door", false), Status::found);
    expect_to_wait_during_distant_changes();
    ASSERT_EQ(world.filter.set_open("near_door", true), Status::found);
    unit.expect_arrival(target);
    EXPECT_EQ(unit.plan_count, 2);
}

TEST_F(FollowerReplanning, ABlockedUnitResumesOnlyWhenItsBarrierIsRemoved) {
    const ObstacleId barrier = world.add_box_obstacle(doorway);
    expect_to_wait_during_distant_changes();
    ASSERT_EQ(world.obstacles.remove(barrier), Status::found);
    unit.expect_arrival(target);
    EXPECT_EQ(unit.plan_count, 2);
}

TEST_F(FollowerReplanning, ABlockedUnitResumesWhenItsBarrierMovesAway) {
    const ObstacleId barrier = world.add_box_obstacle(doorway);
    expect_to_wait_during_distant_changes();
    ASSERT_EQ(world.obstacles.move(barrier, Bounds{{60, 0, 8}, {61, 2, 12}}), Status::found);
    unit.expect_arrival(target);
}

TEST_F(FollowerReplanning, AUnitAtTheEndOfAPartialPathResumesOnlyWhenItsDoorOpens) {
    unit = FollowingUnit(world.query, start, {.path = {.allow_partial = true}});
    unit.follower.set_target(target);
    ASSERT_EQ(world.filter.set_open("near_door", false), Status::found);
    unit.run_frames(100);
    run_frames_with_distant_changes();
    EXPECT_EQ(unit.status, Status::partial);
    EXPECT_EQ(unit.plan_count, 1);
    ASSERT_EQ(world.filter.set_open("near_door", true), Status::found);
    unit.expect_arrival(target);
}

TEST_F(FollowerReplanning, AUnitStopsWhenADoorOnItsRouteCloses) {
    unit.run_frames(5);
    ASSERT_EQ(world.filter.set_open("near_door", false), Status::found);
    unit.run_frames(100);
    EXPECT_EQ(unit.status, Status::unreachable);
    EXPECT_LT(unit.step.position.x, 10);
    EXPECT_EQ(unit.plan_count, 2);
}

TEST_F(FollowerReplanning, ABudgetOfOneStepAllowsOneSearchPerFrame) {
    std::vector<FollowingUnit> units;
    for (int i = 0; i < 8; ++i) units.emplace_back(world.query, start).follower.set_target(target);
    for (std::size_t frame = 0; frame < units.size(); ++frame) {
        PlanBudget budget{1};
        for (std::size_t i = 0; i < units.size(); ++i) {
            units[i].run_frames(1, &budget);
            ASSERT_EQ(units[i].status, i <= frame ? Status::found : Status::out_of_budget);
            ASSERT_EQ(units[i].step.replanned, i == frame);
            ASSERT_EQ(distance(units[i].step.position, start) > 0.01, i <= frame);
        }
        EXPECT_EQ(budget.remaining_steps, 0U);
    }
}

TEST_F(FollowerReplanning, WithNoBudgetAUnitKeepsOnlyAWalkableRoute) {
    unit.run_frames(1);
    PlanBudget budget{0};
    unit.follower.set_target({40, 0, 18});
    unit.run_frames(10, &budget);
    EXPECT_EQ(unit.status, Status::found);
    EXPECT_NEAR(distance(unit.step.position, start), 11 * FollowingUnit::step_length, 0.02);
    const ObstacleId barrier = world.add_box_obstacle(doorway);
    unit.run_frames(100, &budget);
    EXPECT_EQ(unit.status, Status::out_of_budget);
    EXPECT_LT(unit.step.position.x, 10);
    EXPECT_EQ(unit.plan_count, 1);
    ASSERT_EQ(world.obstacles.remove(barrier), Status::found);
    unit.expect_arrival({40, 0, 18});
}

TEST_F(FollowerReplanning, AUnitKeepsItsRouteWhileTheTargetIsOffTheGraph) {
    unit.run_frames(1);
    for (int frame = 1; frame <= 20; ++frame) {
        unit.follower.set_target(target + Vec3{0.2F * static_cast<float>(frame), 5, 0});
        unit.run_frames(1);
        ASSERT_EQ(unit.status, Status::found);
    }
    EXPECT_NEAR(distance(unit.step.position, start), 21 * FollowingUnit::step_length, 0.02);
    unit.follower.set_target({24, 0, 2});
    unit.expect_arrival({24, 0, 2});
}

TEST_F(FollowerReplanning, AUnitWithNoRouteWaitsUntilTheTargetLands) {
    unit.follower.set_target(target + Vec3{0, 5, 0});
    unit.run_frames(3);
    EXPECT_EQ(unit.status, Status::off_graph);
    EXPECT_LT(distance(unit.step.position, start), 0.01);
    unit.follower.set_target(target);
    unit.expect_arrival(target);
}

}  // namespace
}  // namespace navgraph::support
