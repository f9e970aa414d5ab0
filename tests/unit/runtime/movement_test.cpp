// Validates units that follow paths and flow fields against the level's triangles.
#include <algorithm>
#include <array>
#include <cmath>

#include "support/formatting.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

struct Movement : testing::TestWithParam<std::uint32_t> {
    Movement() {
        for (int i = 0; i < 12; ++i) world.add_random_obstacle(random, i % 4 == 0 ? 2 : banned);
    }

    std::uint32_t seed = offset_seed(GetParam());
    testing::ScopedTrace seed_trace{__FILE__, __LINE__, "seed " + std::to_string(seed)};
    Random random{seed};
    TestWorld world = make_random_world(seed);
    TriangleChecker checker{world.scene.triangles, world.graph.agent()};
};

TEST_P(Movement, UnitsOnAFlowFieldArriveAndStayOnTheFloor) {
    FlowField field;
    const Vec3 goal = world.build_large_field(random, 0.25, field);

    int arrival_count = 0;
    // A field that covers little of the world needs more units, because those outside it are skipped.
    for (int unit = 0; unit < select_sweep_count(60, 12) || (arrival_count <= 5 && unit < 1000); ++unit) {
        Vec3 position = world.pick_random_point(random);
        SCOPED_TRACE(format_query_options(position, goal));
        FlowSample sample;
        if (const Status status = world.node_query.sample_field(field, position, sample); status != Status::found) {
            ASSERT_FALSE(world.is_covered_by(field, position)) << "the first sample is " << status;
            continue;
        }
        const float step_length = unit % 2 == 0 ? 0.1F : 0.5F;
        // The "road" area has cost 0.5, and a unit may start anywhere in its grid cell.
        for (float remaining_cost = 2 * sample.cost + 20; distance(position, goal) > 0.01;
             remaining_cost -= step_length / 2) {
            ASSERT_GT(remaining_cost, 0) << "stuck at " << format_point(position) << " heading for "
                                         << format_point(sample.target);
            ASSERT_EQ(world.node_query.sample_field(field, position, sample), Status::found) << format_point(position);
            position = world.apply_flow_sample(position, sample, step_length);
            if (unit >= select_sweep_count(6, 2)) continue;
            if (const auto error = checker.check_position(position)) FAIL() << error->message;
        }
        ++arrival_count;
    }
    EXPECT_GT(arrival_count, 5);
}

TEST_P(Movement, FollowersArriveOnTimeAndStayOnTheFloor) {
    for (int unit = 0; unit < select_sweep_count(20, 4); ++unit) {
        FollowStep step{world.pick_random_point(random)};
        const Vec3 goal = world.pick_random_point(random);
        SCOPED_TRACE(format_query_options(step.position, goal));
        if (world.query.find_path(step.position, goal, world.path) != Status::found) continue;
        PathFollower follower;
        follower.set_target(goal);
        int step_count = 0;
        for (; !step.arrived; ++step_count) {
            ASSERT_LT(step_count, 10000);
            ASSERT_EQ(follower.step(world.query, step.position, 3, 0.1F, step), Status::found);
            ASSERT_EQ(step.replanned, step_count == 0);
            if (is_off_mesh(step.kind)) continue;
            if (const auto error = checker.check_position(step.position)) FAIL() << error->message;
        }
        EXPECT_LT(distance(step.position, goal), 0.01);
        EXPECT_NEAR(step_count * 0.3, world.path.length(), 0.5 + world.path.length() * 0.03);
    }
}

TEST_P(Movement, RandomSlidingNeverLeavesTheFloor) {
    SurfacePoint point{world.pick_random_point(random)};
    for (int i = 0; i < select_sweep_count(1500, 300); ++i) {
        const Vec3 previous = point.position;
        const Vec2 movement =
            make_direction(random.next_bool(0.5) ? 45.0 * random.next_index(8) : random.next_float(0, 360)) * 3;
        ASSERT_EQ(world.query.move_along(previous, movement, point), Status::found);
        ASSERT_LE(distance(plan(previous), plan(point.position)), 6.01);
        ASSERT_EQ(world.query.is_reachable(previous, point.position, {.sideways = 0.01F}), Status::found);
        if (const auto error = checker.check_position(point.position)) FAIL() << error->message;
    }
}

TEST_P(Movement, EachPathSegmentHasLineOfSight) {
    for (int i = 0; i < 100; ++i) {
        if (world.query.find_path(world.pick_random_point(random), world.pick_random_point(random), world.path) !=
            Status::found)
            continue;
        const std::span<const Waypoint> waypoints = world.path.waypoints();
        for (std::size_t to = 1; to < waypoints.size(); ++to) {
            if (is_off_mesh(waypoints[to - 1].kind)) continue;
            RayHit hit;
            ASSERT_EQ(world.query.raycast(waypoints[to - 1].position, waypoints[to].position, hit), Status::found);
            ASSERT_EQ(hit.end, RayHit::End::target)
                << format_query_options(waypoints[to - 1].position, waypoints[to].position) << " ends at "
                << format_point(hit.point.position);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Movement, testing::Range(1U, 19U));
INSTANTIATE_TEST_SUITE_P(CoveredGoalsAndStairs, Movement, testing::Values(5153U, 5161U));
INSTANTIATE_TEST_SUITE_P(SliversAtCorners, Movement, testing::Values(12238U, 12735U, 12751U, 13029U));
INSTANTIATE_TEST_SUITE_P(RisersAndLinksAtObstacles, Movement, testing::Values(12852U, 13394U, 13469U, 21336U));
INSTANTIATE_TEST_SUITE_P(ObstacleBesideACorner, Movement, testing::Values(50319U));
INSTANTIATE_TEST_SUITE_P(RaysAlongAWall, Movement, testing::Values(50122U));
INSTANTIATE_TEST_SUITE_P(OscillationInNarrowSpaces, Movement,
                         testing::Values(9248U, 9362U, 9668U, 9980U, 12113U, 40297U));

// Both ends are snapped to one edge, so rounding puts each on either side of it.
/// Returns whether a segment stays within 4 mm of the surface. A baked wall can have a deeper dent than that.
bool is_near_surface(Query& query, Vec3 from, Vec3 to) {
    SurfacePoint point;
    for (int i = 0; i <= 200; ++i)
        if (query.snap(from + (to - from) * (static_cast<float>(i) / 200), point, {.sideways = 0.004F}) !=
            Status::found)
            return false;
    return true;
}

TEST(Raycast, RunsAlongAWallOrAnObstacle) {
    Random random(offset_seed(1));
    for (int rotation = 0; rotation < select_sweep_count(12, 3); ++rotation) {
        const LevelTransform transform{random.next_float(0, 360), {random.next_float(-50, 50), 0, 0}};
        TestWorld world(transform.apply(make_open_floor(20)));
        ObstacleId id{};
        const Box box{transform.apply(Vec3{10, 1, 11}), {8, 1, 1}, make_direction(transform.degrees)};
        ASSERT_EQ(world.obstacles.add(box, id), Status::found);
        int ray_count = 0;
        for (int i = 0; i < 200; ++i) {
            std::array<SurfacePoint, 2> ends;
            for (SurfacePoint& end : ends)
                ASSERT_EQ(
                    world.query.snap(transform.apply(Vec3{random.next_float(3, 17), 0, i % 2 == 0 ? 0.2F : 9.8F}), end),
                    Status::found);
            if (!is_near_surface(world.query, ends[0].position, ends[1].position)) continue;
            ++ray_count;
            RayHit hit;
            ASSERT_EQ(world.query.raycast(ends[0].position, ends[1].position, hit), Status::found);
            ASSERT_EQ(hit.end, RayHit::End::target) << format_query_options(ends[0].position, ends[1].position);
        }
        // An obstacle's side is always straight.
        EXPECT_GT(ray_count, 100);
    }
}

TEST(FlowField, TurnsGraduallyAndEndsStraight) {
    TestWorld world(make_open_floor(60));
    const Vec3 goal{50.1F, 0, 37.3F};
    FlowField field;
    ASSERT_EQ(world.node_query.build_field({&goal, 1}, field), Status::found);
    FlowSample previous;
    for (int i = 0; i < 1000; ++i) {
        FlowSample sample;
        ASSERT_EQ(world.node_query.sample_field(field, {10.1F, 0, 5 + 0.05F * static_cast<float>(i)}, sample),
                  Status::found);
        if (i > 0) {
            ASSERT_GT(dot(sample.direction, previous.direction), std::cos(0.1));
            ASSERT_NEAR(sample.cost, previous.cost, 0.06);
        }
        previous = sample;
    }
    ASSERT_EQ(world.node_query.sample_field(field, {44, 0, 35}, previous), Status::found);
    EXPECT_EQ(previous.target, goal);
    EXPECT_EQ(previous.goal, 0U);
}

TEST(FlowField, ARepairVisitsOnlyNodesBehindTheObstacle) {
    TestWorld world(make_open_floor(100));
    const Vec3 goal{5, 0, 50};
    FlowField field;
    ASSERT_EQ(world.node_query.build_field({&goal, 1}, field), Status::found);
    const std::uint32_t full_build_step_count = world.node_query.steps_taken();
    world.add_box_obstacle({{80, 0, 49}, {82, 2, 51}});
    ASSERT_EQ(world.node_query.update_field(field), Status::found);
    EXPECT_LT(world.node_query.steps_taken(), full_build_step_count / 10);
}

struct Follower : testing::Test {
    void run_steps(int step_count) {
        for (; step_count > 0; --step_count) {
            status = follower.step(*query, step.position, 2, 0.1F, step);
            plan_count += static_cast<int>(step.replanned);
            for (const FollowEvent& event : follower.events())
                events += std::string(event.entered ? " +" : " -") + to_string(event.kind);
        }
    }

    TestWorld world{make_deck_level(), make_deck_settings()};
    Query* query = &world.query;
    PathFollower follower;
    FollowStep step{{6, 0, 3}};
    Status status{};
    int plan_count = 0;
    std::string events;
};

TEST_F(Follower, ReportsStairsAndLinks) {
    follower.set_target({26, deck_height, 10});
    run_steps(200);
    follower.set_target({26, 0, 10});
    run_steps(15);
    ASSERT_EQ(step.kind, Travel::link);
    follower.finish_link();
    run_steps(12);
    EXPECT_TRUE(step.arrived);
    EXPECT_EQ(events, " +stairs -stairs +link -link");
}

TEST_F(Follower, ReplansOnlyWhenAnObstacleAffectsItsPath) {
    step.position = {6, 0, 10};
    follower.set_target({14, 0, 10});
    run_steps(2);
    world.add_box_obstacle({{22, 0, 2}, {23, 1, 3}});
    run_steps(2);
    EXPECT_EQ(plan_count, 1);
    const ObstacleId wall = world.add_box_obstacle({{9, 0, -1}, {10, 9, 21}});
    run_steps(50);
    EXPECT_EQ(status, Status::unreachable);
    EXPECT_LT(step.position.x, 7);
    ASSERT_EQ(world.obstacles.remove(wall), Status::found);
    run_steps(50);
    EXPECT_TRUE(step.arrived);
    EXPECT_EQ(plan_count, 3);
}

TEST_F(Follower, ReachesAMovingTargetWithoutReplanningEveryFrame) {
    Vec3 target{25, 0, 5};
    for (int frame = 0; frame < 150; ++frame) {
        if (frame < 100) target.z += 0.1F;
        follower.set_target(target);
        run_steps(1);
    }
    EXPECT_LT(distance(step.position, target), 0.01);
    EXPECT_LT(plan_count, 40);
}

TEST_F(Follower, ContinuesWhenPushedAndWhenTheGraphIsReplaced) {
    step.position = {6, 0, 10};
    follower.set_target({25, 0, 10});
    run_steps(5);
    step.position.z += 1;
    run_steps(5);
    EXPECT_EQ(plan_count, 1);
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 20}, 0);
    level.add_box({12, 13}, {0, 3}, {4, 16});
    BakedLevel rebaked(level.get_scene());
    query = &rebaked.query;
    run_steps(1);
    EXPECT_GT(follower.ahead().size(), 2U);
    run_steps(200);
    EXPECT_TRUE(step.arrived);
    EXPECT_EQ(plan_count, 2);
}

}  // namespace
}  // namespace navgraph::support
