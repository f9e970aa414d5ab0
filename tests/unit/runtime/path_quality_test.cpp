// Bounds the cost of every path by the oracles' optimum.
#include <gmock/gmock.h>

#include <navgraph/baker/import.hpp>

#include "support/sweep.hpp"
#include "unit/runtime/quality_worlds.hpp"

namespace navgraph::support {
namespace {

class PathQuality : public testing::TestWithParam<WorldFamily> {};

TEST_P(PathQuality, EveryPathIsWithinTheBound) {
    PathQualityReport total;
    bool is_exact = true;
    for (std::uint32_t index = 1; index <= select_sweep_count(6U, 2U); ++index) {
        const std::uint32_t seed = offset_seed(index);
        TestWorld world = GetParam().make_world(seed);
        Random random(~seed);
        PathQualityChecker checker(world.query, GetParam().relief);
        checker.check_random_pairs(random, select_sweep_count(10UZ, 3UZ), 200);
        EXPECT_EQ(checker.get_report().get_violation_count(), 0U)
            << "seed " << seed << ": " << checker.get_report().format_summary();
        total.merge(checker.get_report());
        is_exact = is_exact && checker.is_exact();
    }
    EXPECT_GT(total.ratio_count, total.pair_count / 4);
    if (is_exact) {
        EXPECT_LE(total.get_mean_ratio(), PathQualityReport::max_mean_ratio) << total.format_summary();
    }
}

TEST_P(PathQuality, PartialPathsEndAtTheNearestReachablePoint) {
    std::size_t path_count = 0;
    for (std::uint32_t index = 1; index <= select_sweep_count(3U, 1U); ++index) {
        const std::uint32_t seed = offset_seed(index);
        TestWorld world = GetParam().make_world(seed);
        Random random(~seed);
        // A wall through all storeys makes some goals unreachable, unless a link crosses it.
        const Bounds bounds = world.graph.bounds();
        const float wall_x = (bounds.min.x + bounds.max.x) / 2;
        world.add_box_obstacle(
            {{wall_x, bounds.min.y - 1, bounds.min.z - 1}, {wall_x + 0.5F, bounds.max.y + 1, bounds.max.z + 1}});
        for (const Travel kind : {Travel::jump, Travel::drop, Travel::link})
            world.filter.set_travel_factor(kind, banned);
        world.enable_filter();
        EXPECT_THAT(find_partial_path_errors(world.query, random, 4, path_count), testing::IsEmpty())
            << "seed " << seed;
    }
    EXPECT_GT(path_count, 10U);
}

INSTANTIATE_TEST_SUITE_P(, PathQuality, testing::ValuesIn(get_world_families()), testing::PrintToStringParamName());

std::vector<LevelTransform> select_regression_transforms() {
    std::vector<LevelTransform> transforms{{}, {37, {100, 5, -40}}, {90}, {161, {-7.3F, 0, 2.1F}}, {225}};
    transforms.resize(select_sweep_count(transforms.size(), 2UZ));
    return transforms;
}

void expect_cost_in_range(TestWorld& world, const LevelTransform& transform, Vec3 start, Vec3 goal, Range expected) {
    for (const auto& [from, to] : {std::pair(start, goal), std::pair(goal, start)}) {
        SCOPED_TRACE(format_query_options(from, to) + ", rotated by " + std::to_string(transform.degrees));
        ASSERT_EQ(world.query.find_path(transform.apply(from), transform.apply(to), world.path), Status::found);
        EXPECT_GE(world.path.cost(), expected.min);
        EXPECT_LE(world.path.cost(), expected.max);
    }
}

TEST(PathRegressions, PathLeavesThePondAndFollowsTheBank) {
    for (const LevelTransform& transform : select_regression_transforms()) {
        baker::VolumeSetting pond{.area = "water"};
        for (const Vec3 corner : {Vec3{20, 0, 20}, Vec3{40, 0, 20}, Vec3{40, 0, 40}, Vec3{20, 0, 40}})
            pond.outline.push_back(plan(transform.apply(corner)));
        TestWorld world(transform.apply(make_open_floor(60)), {.areas = {{"water", 10}}, .volumes = {pond}});
        expect_cost_in_range(world, transform, {22, 0, 20.3F}, {28, 0, 20.3F}, {11, 1.1F * 11.97F + 0.25F});
        expect_cost_in_range(world, transform, {28.6F, 0, 41.1F}, {20.44F, 0, 24.5F}, {22, 1.1F * 28.55F + 0.25F});
    }
}

TEST(PathRegressions, CostCountsTheClimbOverARidge) {
    LevelBuilder level;
    level.add_terrain({0, 30}, {0, 40}, 1,
                      [](Vec2 point) { return std::max(0.0F, 4.9F - 0.7F * std::abs(point.x - 15)); });
    for (const LevelTransform& transform : select_regression_transforms()) {
        TestWorld world(transform.apply(level.get_scene()));
        expect_cost_in_range(world, transform, {2, 0, 20}, {28, 0, 20}, {28.2F, 30});
    }
}

TEST(PathRegressions, PathInAHouseTakesNoDetour) {
    const baker::Scene house = baker::import_file(NAVGRAPH_SOURCE_DIR "/tests/fixtures/paths/house_detour.glb").scene;
    for (const LevelTransform& transform : select_regression_transforms()) {
        TestWorld world(transform.apply(house));
        expect_cost_in_range(world, transform, {13.167F, 3.24F, 6.361F}, {19.741F, 3.24F, 7.101F}, {12, 14});
    }
}

/// Returns the length of `path` on the surface, sampled every 5 cm.
double measure_walked_distance(Query& query, const Path& path) {
    const std::span<const Waypoint> waypoints = path.waypoints();
    double walked_distance = 0;
    Vec3 previous = waypoints.front().position;
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        const Vec2 from = plan(waypoints[i - 1].position), to = plan(waypoints[i].position);
        const float sample_count = std::ceil(distance(from, to) / 0.05F);
        for (float sample = 1; sample <= sample_count; ++sample) {
            SurfacePoint point;
            EXPECT_EQ(query.snap(at_height(from + (to - from) * (sample / sample_count), previous.y), point),
                      Status::found);
            walked_distance += distance(previous, point.position);
            previous = point.position;
        }
    }
    return walked_distance;
}

TEST(PathCost, CountsANarrowRidgeBesideLevelGroundInTheSamePolygon) {
    TestWorld world = std::ranges::find(get_world_families(), std::string_view("steep_hills"), &WorldFamily::name)
                          ->make_world(700'001);
    ASSERT_EQ(world.query.find_path({4.053F, 0, 8.838F}, {6.724F, 0.044F, 9.395F}, world.path), Status::found);
    // The distance in plan view is 2.73, and the oracle's optimum is 3.205.
    EXPECT_GT(world.path.cost(), 3.2);
    EXPECT_LE(world.path.cost(), measure_walked_distance(world.query, world.path));
}

TEST(PathCost, IsWithinThreePercentOfTheDistanceWalkedOnHills) {
    for (std::uint32_t index = 1; index <= select_sweep_count(6U, 2U); ++index) {
        TestWorld world = make_hilly_world(offset_seed(index));
        Random random(~offset_seed(index));
        int path_count = 0;
        for (int i = 0; i < 200; ++i) {
            const Vec3 start = world.pick_random_point(random), goal = world.pick_random_point(random);
            if (world.query.find_path(start, goal, world.path) != Status::found) continue;
            const double walked_distance = measure_walked_distance(world.query, world.path);
            ASSERT_NEAR(world.path.cost(), walked_distance, 0.03 * walked_distance)
                << "seed " << offset_seed(index) << ": " << format_query_options(start, goal);
            ++path_count;
        }
        EXPECT_GT(path_count, 100);
    }
}

}  // namespace
}  // namespace navgraph::support
