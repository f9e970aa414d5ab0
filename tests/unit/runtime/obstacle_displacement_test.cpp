// A point under an obstacle resolves to the nearest free point on its own side of every wall and closed door.
#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

enum class RoomDivider : std::uint8_t { wall, banned_area, obstacle };

TestWorld make_divided_rooms(RoomDivider divider, const LevelTransform& transform) {
    LevelBuilder level;
    level.add_slab({0, 20}, {0, 20}, 0);
    if (divider == RoomDivider::wall)
        level.add_box({10, 10.1F}, {0, 3}, {0, 20});
    else
        level.add_wall_with_door({10, 10.1F}, {0, 3}, {0, 20}, {8, 12}, 2.5F);
    baker::VolumeSetting doorway{.area = "door"};
    for (const Vec3 corner : {Vec3{9.6F, 0, 7}, Vec3{10.5F, 0, 7}, Vec3{10.5F, 0, 13}, Vec3{9.6F, 0, 13}})
        doorway.outline.push_back(plan(transform.apply(corner)));
    if (divider != RoomDivider::banned_area) return TestWorld(transform.apply(level.get_scene()));
    return TestWorld(transform.apply(level.get_scene()), {.areas = {{"door", 1}}, .volumes = {doorway}});
}

/// The parameters are the divider, the rotation in degrees, and half the crate's width along the divider. The unit is
/// 0.95 m from the other room, which is nearer than any free point of its own.
struct CrateBesideDivider : testing::TestWithParam<std::tuple<RoomDivider, double, float>> {
    void SetUp() override {
        ASSERT_EQ(world.query.snap(unit, uncovered_point), Status::found);
        ObstacleId id{};
        if (divider == RoomDivider::banned_area) {
            world.enable_filter();
            ASSERT_EQ(world.filter.set_open("door", false), Status::found);
        } else if (divider == RoomDivider::obstacle) {
            ASSERT_EQ(world.obstacles.add(Box{to_world({10.05F, 1, 10}), {0.05F, 1, 2.5F}, x_axis}, id), Status::found);
        }
        ASSERT_EQ(world.obstacles.add(Box{to_world({8.9F, 0.5F, 10}), {0.6F, 0.5F, half_width}, x_axis}, id),
                  Status::found);
    }

    [[nodiscard]] Vec3 to_world(Vec3 point) const { return transform.apply(point); }
    [[nodiscard]] bool is_in_own_room(Vec3 point) const { return transform.apply_inverse(point).x < 10; }

    RoomDivider divider = std::get<0>(GetParam());
    LevelTransform transform{std::get<1>(GetParam())};
    float half_width = std::get<2>(GetParam());
    Vec2 x_axis = make_direction(transform.degrees);
    TestWorld world = make_divided_rooms(divider, transform);
    Vec3 unit = to_world({9.55F, 0, 10}), own_room = to_world({3, 0, 10}), other_room = to_world({15, 0, 10});
    /// The distance to the side or the back of the crate's inflated outline.
    float exit_distance = std::min(half_width + 0.4F, 9.55F - 7.9F);
    SurfacePoint uncovered_point;
};

TEST_P(CrateBesideDivider, SnappingFindsTheNearestPointOfTheSameRoom) {
    SurfacePoint point;
    ASSERT_EQ(world.query.snap(unit, point), Status::found);
    EXPECT_TRUE(is_in_own_room(point.position)) << format_point(point.position);
    EXPECT_NEAR(distance(point.position, unit), exit_distance, 0.05);
}

TEST_P(CrateBesideDivider, PathsStayInTheSameRoom) {
    EXPECT_EQ(world.query.find_path(unit, other_room, world.path), Status::unreachable);
    EXPECT_EQ(world.query.find_path(other_room, unit, world.path), Status::unreachable);
    EXPECT_EQ(world.query.is_reachable(unit, other_room), Status::unreachable);
    EXPECT_EQ(world.node_query.find_path(unit, other_room, world.path), Status::unreachable);
    EXPECT_EQ(world.query.find_path(unit, own_room, world.path), Status::found);
    EXPECT_EQ(world.node_query.find_path(unit, own_room, world.path), Status::found);
}

TEST_P(CrateBesideDivider, MoveAlongStaysInTheSameRoom) {
    for (int degrees = 0; degrees < 360; degrees += 30) {
        SurfacePoint point;
        ASSERT_EQ(world.query.move_along(unit, make_direction(degrees) * 0.5F, point), Status::found);
        EXPECT_TRUE(is_in_own_room(point.position)) << degrees << " degrees";
    }
}

TEST_P(CrateBesideDivider, MovePointStaysInTheSameRoom) {
    SurfacePoint point = uncovered_point;
    for (int i = 0; i < 20; ++i) {
        ASSERT_EQ(world.query.move_point(point, x_axis * 0.3F), Status::found);
        ASSERT_TRUE(is_in_own_room(point.position)) << format_point(point.position);
    }
    EXPECT_GT(distance(point.position, unit), exit_distance - 0.05);
}

TEST_P(CrateBesideDivider, TheFollowerReportsItsDisplacement) {
    PathFollower follower;
    follower.set_target(own_room);
    FollowStep step;
    ASSERT_EQ(follower.step(world.query, unit, 2, 0.05F, step), Status::found);
    EXPECT_NEAR(length(step.displacement), exit_distance, 0.05);
    EXPECT_NEAR(distance(step.position, unit + step.displacement), 0.1, 0.02);
    for (int frame = 0; !step.arrived; ++frame) {
        ASSERT_LT(frame, 200);
        ASSERT_TRUE(is_in_own_room(step.position)) << format_point(step.position);
        ASSERT_EQ(follower.step(world.query, step.position, 2, 0.05F, step), Status::found);
        ASSERT_LT(length(step.displacement), 0.005);
    }
}

TEST_P(CrateBesideDivider, TheFollowerCannotReachTheOtherRoom) {
    PathFollower follower;
    follower.set_target(other_room);
    FollowStep step{unit};
    for (int frame = 0; frame < 10; ++frame) {
        ASSERT_EQ(follower.step(world.query, step.position, 2, 0.05F, step), Status::unreachable);
        ASSERT_TRUE(is_in_own_room(step.position)) << format_point(step.position);
    }
}

INSTANTIATE_TEST_SUITE_P(Variants, CrateBesideDivider,
                         testing::Combine(testing::Values(RoomDivider::wall, RoomDivider::banned_area,
                                                          RoomDivider::obstacle),
                                          testing::Values(0.0, 37.0), testing::Values(0.7F, 1.5F)));

TEST(ObstacleDisplacement, AUnitLeavesABuildingOfAnySize) {
    for (const float half_size : {2.0F, 5.0F, 15.0F}) {
        SCOPED_TRACE(testing::Message() << "half_size " << half_size);
        TestWorld world(make_open_floor(40));
        const Vec3 unit{20.5F, 0, 20.2F}, goal{2, 0, 2}, expected{20.4F + half_size, 0, 20.2F};
        PathFollower follower;
        follower.set_target(goal);
        FollowStep step;
        ASSERT_EQ(follower.step(world.query, unit, 5, 0, step), Status::found);
        world.add_box_obstacle({{20 - half_size, 0, 20 - half_size}, {20 + half_size, 4, 20 + half_size}});

        ASSERT_EQ(world.query.find_path(unit, goal, world.path), Status::found);
        EXPECT_LT(distance(world.path.waypoints().front().position, expected), 0.05);
        SurfacePoint point;
        EXPECT_EQ(world.query.snap(unit, point, {.sideways = 0.5F}), Status::off_graph);
        ASSERT_EQ(follower.step(world.query, unit, 5, 0.1F, step), Status::found);
        EXPECT_LT(distance(unit + step.displacement, expected), 0.05);
        for (int frame = 0; frame < 200 && !step.arrived; ++frame)
            ASSERT_EQ(follower.step(world.query, step.position, 5, 0.1F, step), Status::found);
        EXPECT_LT(distance(step.position, goal), 0.01);
    }
}

TEST(ObstacleDisplacement, ARoomThatIsFullyCoveredHasNoFreePoint) {
    TestWorld world = make_divided_rooms(RoomDivider::wall, {});
    world.add_box_obstacle({{-1, 0, -1}, {9.9F, 1, 21}});
    SurfacePoint point;
    EXPECT_EQ(world.query.snap({9.55F, 0, 10}, point), Status::off_graph) << format_point(point.position);
}

TEST(ObstacleDisplacement, CrossesNoWallInRandomBuildings) {
    for (std::uint32_t index = 1; index <= select_sweep_count(6U, 2U); ++index) {
        Random random(offset_seed(index));
        TestWorld world(make_random_building(offset_seed(index)));
        Query baked_query(world.graph);
        for (int i = 0; i < 100; ++i) {
            const Vec3 unit = world.pick_random_point(random);
            SCOPED_TRACE(testing::Message() << "seed " << offset_seed(index) << " at " << format_exact_point(unit));
            const float radius = random.next_float(0.2F, 1);
            ObstacleId id{};
            ASSERT_EQ(world.obstacles.add(Cylinder{unit, radius, 1}, id), Status::found);
            // A small isolated floor may be covered completely.
            if (SurfacePoint point; world.query.snap(unit, point) == Status::found) {
                ASSERT_EQ(baked_query.find_path(unit, point.position, world.path), Status::found);
                // A walk that crosses no wall never has to leave the obstacle's outline.
                for (const Waypoint& waypoint : world.path.waypoints())
                    ASSERT_LT(distance(plan(waypoint.position), plan(unit)), 1.1F * (radius + 0.4F) + 0.1F);
            }
            ASSERT_EQ(world.obstacles.remove(id), Status::found);
        }
    }
}

TEST(MovePoint, MatchesMoveAlongAndRejectsAnotherGraphsPolygon) {
    TestWorld world(make_deck_level());
    Random random(offset_seed(1));
    for (int i = 0; i < 15; ++i) world.add_random_obstacle(random);
    SurfacePoint point;
    ASSERT_EQ(world.query.snap(world.pick_random_point(random), point), Status::found);
    for (int i = 0; i < select_sweep_count(2000, 300); ++i) {
        const Vec2 movement = make_direction(random.next_float(0, 360)) * random.next_float(0, 3);
        SurfacePoint expected;
        ASSERT_EQ(world.query.move_along(point.position, movement, expected), Status::found);
        ASSERT_EQ(world.query.move_point(point, movement), Status::found);
        ASSERT_LT(distance(point.position, expected.position), 0.01) << format_point(point.position);
        ASSERT_NE(point.polygon, PolygonId::none);
    }
    EXPECT_EQ(world.query.move_point(point, {NAN, 0}), Status::invalid_argument);
    TestWorld other(make_open_floor(30));
    EXPECT_EQ(other.query.move_point(point, {1, 0}), Status::invalid_argument);
}

}  // namespace
}  // namespace navgraph::support
