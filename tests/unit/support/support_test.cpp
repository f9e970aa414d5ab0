// Tests the triangle checker and the generated levels, on which the other tests rely, against results known by
// construction.
#include <gtest/gtest.h>

#include "support/detour_mesh.hpp"
#include "support/generated_levels.hpp"
#include "support/level_variants.hpp"
#include "support/sample_points.hpp"
#include "support/traversal_cases.hpp"

namespace navgraph::support {
namespace {

using Cause = WalkError::Cause;

/// Expects the same checker result in every level variant and in both directions.
void expect_check_result(const TraversalCase& test_case, const std::vector<Vec3>& points,
                         std::optional<Cause> expected) {
    for (const LevelVariant& variant : select_level_variants()) {
        const TriangleChecker checker(variant.transform.apply(test_case.scene).triangles, test_case.agent);
        std::vector<Waypoint> path(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) path[i].position = variant.transform.apply(points[i]);

        const std::optional<WalkError> forward_error = checker.check_path(path);
        const std::optional<WalkError> backward_error = checker.check_path(std::vector(path.rbegin(), path.rend()));
        SCOPED_TRACE(test_case.name + " rotated by " + std::to_string(variant.transform.degrees));
        ASSERT_EQ(forward_error ? std::optional(forward_error->cause) : std::nullopt, expected)
            << (forward_error ? forward_error->message : "");
        ASSERT_EQ(backward_error.has_value(), expected.has_value()) << (backward_error ? backward_error->message : "");
    }
}

std::vector<Vec3> make_centre_line_path(const TraversalCase& test_case) {
    return {test_case.start,
            {test_case.start.x, test_case.start.y, 4},
            {test_case.goal.x, test_case.goal.y, 4},
            test_case.goal};
}

void expect_rejected(const std::string& name, Cause cause) {
    expect_check_result(get_traversal_case(name), make_centre_line_path(get_traversal_case(name)), cause);
}

TEST(TriangleChecker, AcceptsTheCentreLineOfEveryTraversableCase) {
    for (const TraversalCase& test_case : get_traversal_cases())
        if (test_case.is_traversable()) expect_check_result(test_case, make_centre_line_path(test_case), {});
}

TEST(TriangleChecker, NamesTheCause) {
    expect_rejected("gap_40", Cause::no_floor);
    expect_rejected("ramp_55", Cause::slope);
    expect_rejected("ridge_55", Cause::slope);
    expect_rejected("one_tall_riser", Cause::wall);
    expect_rejected("ledge_50_step_47", Cause::wall);
    expect_rejected("lintel_at_175_thick_5", Cause::wall);
    expect_rejected("thin_rail", Cause::wall);
    expect_rejected("thin_low_wall", Cause::wall);
    expect_rejected("quad_wall_radius_30", Cause::wall);
    expect_rejected("quad_wall_radius_0", Cause::wall);
}

TEST(TriangleChecker, ChecksStepsWithZeroRadius) {
    TraversalCase test_case = get_traversal_case("one_tall_riser");
    test_case.agent.radius = 0;
    expect_check_result(test_case, make_centre_line_path(test_case), Cause::step);
}

TEST(TriangleChecker, RequiresHeadroom) {
    expect_check_result(get_traversal_case("lintel_at_175_thick_300"), {{5.5F, 0, 4}, {6.5F, 0, 4}}, Cause::headroom);
}

TEST(TriangleChecker, AllowsFiveCentimetresOfTheRadius) {
    const TraversalCase& door = get_traversal_case("door_wide_radius_30");
    const float jamb_z = 4.375F;
    expect_check_result(door, {{2, 0, jamb_z - 0.26F}, {10, 0, jamb_z - 0.26F}}, {});
    expect_check_result(door, {{2, 0, jamb_z - 0.24F}, {10, 0, jamb_z - 0.24F}}, Cause::wall);
}

TEST(TriangleChecker, DetectsWallsBesideStairs) {
    const TraversalCase& stairs = get_traversal_case("walled_staircase_wide_radius_30");
    expect_check_result(stairs, {{5, 0.72F, 4.2F}, {7, 1.98F, 4.2F}}, Cause::wall);
    expect_check_result(stairs, {{5, 0.72F, 4.1F}, {7, 1.98F, 4.1F}}, {});
}

TEST(TriangleChecker, RejectsArrivalOnTheWrongStorey) {
    const TraversalCase& stairs = get_traversal_case("stairs_18_by_28");
    const TriangleChecker checker(stairs.scene.triangles, stairs.agent);
    std::vector<Waypoint> path{{{1, 0, 6}}, {stairs.goal}};
    EXPECT_EQ(checker.check_path(path).value().cause, Cause::wrong_storey);
    path[0].kind = Travel::link;
    EXPECT_FALSE(checker.check_path(path));
    path[1].position.x += 20;
    EXPECT_EQ(checker.check_path(path).value().cause, Cause::no_floor);
}

TEST(TriangleChecker, FollowsHillsBetweenWaypoints) {
    LevelBuilder level;
    level.add_terrain({0, 24}, {0, 10}, 1, [](Vec2 p) { return 1.8F * std::sin(p.x * 0.5F); });
    const TraversalCase hills{.name = "hills", .scene = level.get_scene(), .agent = {.radius = 1, .max_step = 0.2F}};
    expect_check_result(hills, {{6.283F, 0, 2}, {18.85F, 0, 8}}, {});
}

TEST(TriangleChecker, MeasuresHeights) {
    const TriangleChecker checker(get_traversal_case("planks_10").scene.triangles, test_agent);
    EXPECT_TRUE(checker.is_on_floor({0.065F, 0.02F, 4}, 0.03F));
    EXPECT_FALSE(checker.is_on_floor({0.13F, 0.04F, 4}, 0.03F));
}

TEST(TriangleChecker, DistinguishesASolidFromARoom) {
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 8}, 0);
    level.add_bottomless_box({1, 7}, {0, 3}, {1, 7});
    level.with_flipped_faces([&] { level.add_box({11, 17}, {0, 3}, {1, 7}); });
    level.add_floor_quad({21, 27}, {1, 7}, 3);
    const TriangleChecker checker(level.get_scene().triangles, test_agent);
    EXPECT_TRUE(checker.is_inside_solid({4, 0, 4}));
    for (const float x : {9.0F, 14.0F, 24.0F}) EXPECT_FALSE(checker.is_inside_solid({x, 0, 4})) << x;
}

TEST(SamplePoints, StandOnTheFloorAndAgainstWalls) {
    const TriangleChecker checker(get_traversal_case("carved_door_wide_radius_30").scene.triangles, test_agent);
    const std::vector<Vec3> standing_points = sample_standing_points(checker, 200, 1);
    ASSERT_EQ(standing_points.size(), 200);
    const std::vector<Vec3> wall_points = sample_points_near_walls(checker, standing_points, 1);
    ASSERT_GT(wall_points.size(), 150);
    const auto is_touching_wall = [&](Vec3 point) { return checker.check_position(point).has_value(); };
    EXPECT_GT(std::count_if(wall_points.begin(), wall_points.end(), is_touching_wall), 130);
}

TEST(GeneratedLevels, HaveTheirStatedSizes) {
    const baker::Scene scene = make_building();
    EXPECT_NEAR(scene.triangles.size(), 230'000, 15'000);
    EXPECT_NEAR(compute_scene_bounds(scene).max.x, 96, 0.2);
    EXPECT_NEAR(make_countryside(200).triangles.size(), 100'000, 10'000);
}

TEST(Recast, ConnectsEveryRoomOfABuildingSoloAndTiled) {
    const RecastInput input(make_building({.storey_count = 3, .rooms_per_side = 4, .stairwell_count = 1}).triangles);
    for (const int tile_cell_count : {0, 64}) {
        DetourMesh mesh(bake_with_recast(input, {}, {.tile_cell_count = tile_cell_count}).value(), {});
        const Vec3 start = BuildingParams::get_room_centre(0, 0, 0);
        for (int room = 0; room < 48; ++room) {
            const Vec3 goal = BuildingParams::get_room_centre(room % 4, room / 4 % 4, room / 16);
            ASSERT_TRUE(mesh.find_path(start, goal)) << room;
            EXPECT_LT(distance(mesh.get_waypoints().back().position, goal), 0.3F);
            EXPECT_EQ(mesh.find_component(start), mesh.find_component(goal));
        }
        EXPECT_FALSE(mesh.find_path(start, {100, 0, 100}));
    }
}

TEST(Recast, KeepsComponentsSeparate) {
    const TraversalCase& gap = get_traversal_case("gap_80");
    DetourMesh mesh(bake_with_recast(RecastInput(gap.scene.triangles), gap.agent).value(), gap.agent);
    EXPECT_FALSE(mesh.find_path(gap.start, gap.goal));
    EXPECT_NE(mesh.find_component(gap.start).value(), mesh.find_component(gap.goal).value());
}

}  // namespace
}  // namespace navgraph::support
