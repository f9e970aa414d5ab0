// The game gives a follower its path, holds it at links, and teleports or resets it.
#include <algorithm>

#include "support/formatting.hpp"
#include "unit/runtime/following_unit.hpp"

namespace navgraph::support {
namespace {

struct FollowerControl : testing::Test {
    /// The lift is the cheapest path between these two.
    static constexpr Vec3 below_deck{25, 0, 10}, on_deck{25, deck_height, 10};

    /// Expects a unit to visit every waypoint of `world.path` in order, at full speed.
    void expect_to_follow_path() {
        const std::vector<Vec3> waypoints = get_waypoint_positions(world.path);
        const float path_length = world.path.length();
        unit.step.position = waypoints.front();
        ASSERT_EQ(unit.follower.follow_path(world.path), Status::found);
        world.path = {};
        unit.expect_arrival(waypoints.back());
        auto visit = unit.trajectory.begin();
        for (const Vec3 waypoint : waypoints) {
            visit = std::find_if(visit, unit.trajectory.end(), [&](Vec3 position) {
                return distance(plan(position), plan(waypoint)) < FollowingUnit::step_length + 0.01F &&
                       std::abs(position.y - waypoint.y) < 0.4F;
            });
            ASSERT_NE(visit, unit.trajectory.end()) << "the unit misses " << format_point(waypoint);
        }
        EXPECT_NEAR(static_cast<float>(unit.trajectory.size()) * FollowingUnit::step_length, path_length,
                    0.05 * path_length + 0.5);
    }

    void walk_into_lift() {
        unit.follower.set_target(on_deck);
        unit.run_frames(20);
        ASSERT_EQ(unit.step.kind, Travel::link);
    }

    void wait_at_lift() {
        unit = FollowingUnit(world.query, below_deck, {.wait_at_links = true});
        unit.follower.set_target(on_deck);
        unit.run_frames(1);
        // The unit is not waiting yet, so this must not release it later.
        unit.follower.start_link();
        ASSERT_EQ(unit.step.waiting_link, no_index);
        unit.run_frames(60);
        ASSERT_EQ(unit.status, Status::found);
        ASSERT_EQ(unit.step.waiting_link, 0U);
        ASSERT_FALSE(unit.step.arrived);
        ASSERT_LT(distance(unit.step.position, lift.from), 0.01);
    }

    void expect_to_walk_from(Vec3 position) {
        unit.step.position = position;
        unit.run_frames(1);
        EXPECT_EQ(unit.status, Status::found);
        EXPECT_TRUE(unit.step.replanned);
        EXPECT_EQ(unit.step.kind, Travel::walk);
        EXPECT_EQ(unit.step.waiting_link, no_index);
        EXPECT_NEAR(distance(unit.step.position, position), FollowingUnit::step_length, 0.01);
    }

    TestWorld world{make_deck_level(), make_deck_settings()};
    OffMeshLink lift = world.graph.off_mesh_links().front();
    FollowingUnit unit{world.query, below_deck};
};

TEST_F(FollowerControl, FollowsANodePathAroundInfluence) {
    InfluenceMap danger = *InfluenceMap::create(world.get_node_graph());
    const Vec3 source{18, 0, 10};
    ASSERT_EQ(world.node_query.add_influence({source, 20, 4}, danger), Status::found);
    ASSERT_EQ(world.node_query.find_path(Vec3{10, 0, 10}, below_deck, world.path, {.influence = &danger}),
              Status::found);
    expect_to_follow_path();
    for (const Vec3 position : unit.trajectory) ASSERT_GT(distance(position, source), 2);
}

TEST_F(FollowerControl, FollowsARangesPathUpStairs) {
    MovementRange range;
    ASSERT_EQ(world.node_query.find_range(Vec3{8, 0, 6}, 25, range, {.four_neighbours = true}), Status::found);
    NodeId goal = 0;
    ASSERT_EQ(world.node_query.node_at({19, deck_height, 5}, goal), Status::found);
    ASSERT_EQ(range.path_to(goal, world.path), Status::found);
    expect_to_follow_path();
    EXPECT_EQ(unit.events, " +stairs -stairs");
}

TEST_F(FollowerControl, FollowsANodePathThroughALink) {
    ASSERT_EQ(world.node_query.find_path(below_deck, on_deck, world.path), Status::found);
    expect_to_follow_path();
    EXPECT_EQ(unit.events, " +link -link");
}

TEST_F(FollowerControl, FollowsAnAnyAnglePathThroughALink) {
    ASSERT_EQ(world.query.find_path(below_deck, on_deck, world.path), Status::found);
    expect_to_follow_path();
    EXPECT_EQ(unit.events, " +link -link");
}

TEST_F(FollowerControl, BypassesWaypointsThatBecomeBlocked) {
    ASSERT_EQ(world.node_query.find_path(below_deck, Vec3{8, 0, 10}, world.path), Status::found);
    ASSERT_EQ(unit.follower.follow_path(world.path), Status::found);
    unit.run_frames(5);
    const Cylinder crate{{17, 0, 10}, 1, 1};
    ObstacleId id{};
    ASSERT_EQ(world.obstacles.add(crate, id), Status::found);
    unit.expect_arrival(world.path.waypoints().back().position);
    for (const Vec3 position : unit.trajectory) ASSERT_GT(distance(position, crate.base), 1.38);
}

TEST_F(FollowerControl, RejectsAnEmptyPathAndLetsATargetReplaceAPath) {
    EXPECT_EQ(unit.follower.follow_path(Path{}), Status::invalid_argument);
    ASSERT_EQ(world.query.find_path(below_deck, {8, 0, 10}, world.path), Status::found);
    ASSERT_EQ(unit.follower.follow_path(world.path), Status::found);
    unit.run_frames(5);
    unit.follower.set_target({25, 0, 18});
    unit.expect_arrival({25, 0, 18});
}

TEST_F(FollowerControl, WaitsAtALinkUntilStartLink) {
    ASSERT_NO_FATAL_FAILURE(wait_at_lift());
    unit.follower.start_link();
    unit.run_frames(2);
    EXPECT_EQ(unit.step.kind, Travel::link);
    EXPECT_EQ(unit.step.waiting_link, no_index);
    unit.expect_arrival(on_deck);
    EXPECT_EQ(unit.events, " +link -link");

    unit.follower.set_target(below_deck);
    unit.run_frames(60);
    EXPECT_EQ(unit.step.waiting_link, 0U);
    EXPECT_LT(distance(unit.step.position, lift.to), 0.01);
}

TEST_F(FollowerControl, FinishLinkMovesAWaitingUnitToTheLinksEnd) {
    ASSERT_NO_FATAL_FAILURE(wait_at_lift());
    unit.step.position = lift.to;
    unit.follower.finish_link();
    unit.run_frames(1);
    EXPECT_NEAR(distance(unit.step.position, lift.to), FollowingUnit::step_length, 0.01);
    unit.expect_arrival(on_deck);
}

TEST_F(FollowerControl, AWaitingUnitTakesTheStairsIfItsLinkCloses) {
    world.enable_filter();
    ASSERT_NO_FATAL_FAILURE(wait_at_lift());
    ASSERT_EQ(world.filter.set_open("lift", false), Status::found);
    unit.expect_arrival(on_deck);
    EXPECT_EQ(unit.events, " +stairs -stairs");
}

TEST_F(FollowerControl, TeleportDuringALinkKeepsTheTarget) {
    ASSERT_NO_FATAL_FAILURE(walk_into_lift());
    unit.follower.teleport();
    expect_to_walk_from({6, 0, 10});
    unit.expect_arrival(on_deck);
}

TEST_F(FollowerControl, TeleportEndsAWait) {
    ASSERT_NO_FATAL_FAILURE(wait_at_lift());
    unit.follower.teleport();
    expect_to_walk_from({18, deck_height, 10});
    unit.expect_arrival(on_deck);
}

TEST_F(FollowerControl, ResetDuringALinkClearsTheTarget) {
    ASSERT_NO_FATAL_FAILURE(walk_into_lift());
    unit.follower.reset();
    EXPECT_TRUE(unit.follower.ahead().empty());
    FollowStep step;
    EXPECT_EQ(unit.follower.step(world.query, {6, 0, 10}, 2, 0.1F, step),
              PathFollower().step(world.query, {6, 0, 10}, 2, 0.1F, step));
    unit.follower.set_target({12, 0, 10});
    expect_to_walk_from({6, 0, 10});
    unit.expect_arrival({12, 0, 10});
}

}  // namespace
}  // namespace navgraph::support
