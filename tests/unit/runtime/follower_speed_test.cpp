// A follower keeps its speed at every frame rate, on steps and far from the origin.
#include "support/formatting.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

/// Has kerbs, a flight of stairs and a pillar between x = 1 and x = 29.
baker::Scene make_stepped_level() {
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 12}, 0);
    level.add_box({3, 6}, {0, 0.35F}, {0, 12});
    level.add_box({7, 7.9F}, {0, 0.15F}, {0, 12});
    level.add_column({10.5F, 6}, {0, 3}, 1, 1);
    const Flight flight{.foot = {14, 0, 6}, .width = 2};
    level.add_stairs(flight);
    level.add_slab({flight.get_head().x, 30}, {0, 12}, deck_height);
    return std::move(level).get_scene();
}

void expect_constant_speed(TestWorld& world, Vec3 start, Vec3 goal, int frame_rate, float speed) {
    SCOPED_TRACE(format_query_options(start, goal));
    ASSERT_EQ(world.query.find_path(start, goal, world.path), Status::found);
    const float seconds = 1 / static_cast<float>(frame_rate), step_length = speed * seconds;
    const std::size_t window_size = frame_rate / 5;
    PathFollower follower;
    follower.set_target(goal);
    FollowStep step{start};
    std::vector<double> plan_distances{0};
    while (!step.arrived) {
        const Vec3 previous = step.position;
        ASSERT_EQ(follower.step(world.query, previous, speed, seconds, step), Status::found);
        const std::size_t frame = plan_distances.size();
        ASSERT_EQ(step.replanned, frame == 1) << format_point(previous);
        const float plan_distance = distance(plan(previous), plan(step.position));
        ASSERT_LE(plan_distance, step_length + 0.004F) << format_point(previous);
        plan_distances.push_back(plan_distances.back() + plan_distance);
        ASSERT_LE(static_cast<float>(frame - 1) * step_length, 1.03F * world.path.cost()) << format_point(previous);
        if (frame < window_size || step.arrived) continue;
        // Stairs take 16% of the speed in plan view.
        ASSERT_GE(plan_distances[frame] - plan_distances[frame - window_size],
                  0.7 * static_cast<double>(window_size) * step_length)
            << "the unit pauses at " << format_point(previous);
    }
    EXPECT_LT(distance(step.position, goal), 0.01);
    EXPECT_GE(static_cast<float>(plan_distances.size()) * step_length, 0.93F * world.path.cost());
}

/// The parameters are the frame rate, the speed and the distance from the origin along x and z.
using FollowerSpeed = testing::TestWithParam<std::tuple<int, float, float>>;

TEST_P(FollowerSpeed, IsConstantOverStepsAndStairs) {
    const auto [frame_rate, speed, offset] = GetParam();
    Random random(offset_seed(static_cast<std::uint32_t>(frame_rate)));
    const LevelTransform transform{random.next_float(0, 360), {offset, 0, -offset}};
    TestWorld world(transform.apply(make_stepped_level()));
    for (int trip = 0; trip < select_sweep_count(4, 1); ++trip) {
        const Vec3 ground = transform.apply(Vec3{1.5F, 0, random.next_float(1, 11)});
        const Vec3 deck = transform.apply(Vec3{28, deck_height, random.next_float(1, 11)});
        ASSERT_NO_FATAL_FAILURE(expect_constant_speed(world, ground, deck, frame_rate, speed));
        ASSERT_NO_FATAL_FAILURE(expect_constant_speed(world, deck, ground, frame_rate, speed));
    }
}

INSTANTIATE_TEST_SUITE_P(Variants, FollowerSpeed,
                         testing::Combine(testing::Values(30, 60, 144, 240), testing::Values(1.4F, 6.0F),
                                          testing::Values(0.0F, 1000.0F, 16'000.0F)));

}  // namespace
}  // namespace navgraph::support
