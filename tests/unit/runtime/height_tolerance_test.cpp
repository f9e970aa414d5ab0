// PathOptions::height_tolerance adds waypoints until a path follows the surface.
#include "support/sweep.hpp"
#include "unit/runtime/quality_worlds.hpp"

namespace navgraph::support {
namespace {

/// Returns the largest vertical distance between `path` and the surface, sampled every 5 cm.
float measure_height_error(Query& query, const Path& path) {
    const std::vector<Vec3> points = get_waypoint_positions(path);
    float max_error = 0;
    SurfacePoint surface_point{points.front()};
    for (std::size_t i = 1; i < points.size(); ++i) {
        const float sample_count = std::ceil(distance(points[i - 1], points[i]) / 0.05F);
        for (float sample = 1; sample <= sample_count; ++sample) {
            const Vec3 point = points[i - 1] + (points[i] - points[i - 1]) * (sample / sample_count);
            EXPECT_EQ(query.snap(at_height(plan(point), surface_point.position.y), surface_point), Status::found);
            max_error = std::max(max_error, std::abs(point.y - surface_point.position.y));
        }
    }
    return max_error;
}

void expect_paths_to_follow_surface(TestWorld& world, float tolerance) {
    Random random(offset_seed(1));
    int refined_count = 0;
    for (int i = 0; i < select_sweep_count(100, 30); ++i) {
        const Vec3 start = world.pick_random_point(random), goal = world.pick_random_point(random);
        SCOPED_TRACE(testing::Message() << format_query_options(start, goal) << ", tolerance " << tolerance);
        if (world.query.find_path(start, goal, world.path) != Status::found) continue;
        Path refined;
        const std::uint32_t max_steps = i % 2 == 0 ? 0 : 5;
        Status status =
            world.query.find_path(start, goal, refined, {.max_steps = max_steps, .height_tolerance = tolerance});
        while (status == Status::out_of_budget) status = world.query.resume_path(refined, max_steps);
        ASSERT_EQ(status, Status::found);
        ASSERT_LE(measure_height_error(world.query, refined), tolerance + 0.02F);
        ASSERT_NEAR(refined.cost(), world.path.cost(), 0.03 * world.path.cost());
        ASSERT_LE(refined.waypoints().size(), world.path.waypoints().size() + 4 * refined.length());
        refined_count += static_cast<int>(refined.waypoints().size() > world.path.waypoints().size());
    }
    EXPECT_GT(refined_count, 0);
}

TEST(HeightTolerance, PathsFollowHills) {
    TestWorld world = make_hilly_world(offset_seed(1));
    for (const float tolerance : {0.05F, 0.2F}) expect_paths_to_follow_surface(world, tolerance);
}

TEST(HeightTolerance, PathsFollowKerbsAndStairs) {
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 10}, 0);
    level.add_box({4, 9}, {0, 0.35F}, {0, 10});
    const Flight flight{.foot = {14, 0, 5}, .width = 10, .step_count = 6};
    level.add_stairs(flight);
    level.add_box({flight.get_head().x, 30}, {0, flight.get_head().y}, {0, 10});
    TestWorld world(level.get_scene());
    expect_paths_to_follow_surface(world, 0.25F);
}

TEST(HeightTolerance, AddsNoWaypointOnFlatFloor) {
    TestWorld world(make_open_floor(60));
    ASSERT_EQ(world.query.find_path({2, 0, 3}, {57, 0, 50}, world.path, {.height_tolerance = 0.01F}), Status::found);
    EXPECT_EQ(world.path.waypoints().size(), 2U);
    EXPECT_EQ(world.query.find_path({2, 0, 3}, {57, 0, 50}, world.path, {.height_tolerance = NAN}),
              Status::invalid_argument);
}

}  // namespace
}  // namespace navgraph::support
