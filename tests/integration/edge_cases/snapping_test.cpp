#include <gtest/gtest.h>

#include "support/level_fixture.hpp"
#include "support/sample_points.hpp"

namespace navgraph::support {
namespace {

LevelBuilder make_ground_slab() {
    LevelBuilder level;
    level.add_slab({0, 12}, {0, 8}, 0);
    return level;
}

TEST(WrongFloor, BelowGivesTheGroundBesideALedge) {
    LevelBuilder level = make_ground_slab();
    level.add_box({6, 12}, {0, 4}, {0, 8});
    for_each_variant(level, [](LevelFixture& fixture) {
        require_near("the point", fixture.snap_point({5.4F, 3.5F, 4}, {.mode = SnapMode::below}), {5.4F, 0, 4}, 0.05F);
        require_near("the point by the wall", fixture.snap_point({5.9F, 3.5F, 4}, {.mode = SnapMode::below}),
                     {5.7F, 0, 4}, 0.25F);
    });
}

TEST(WrongFloor, ReachableGivesTheFloorByABed) {
    LevelBuilder level = make_ground_slab();
    level.add_box({5, 7}, {0, 0.6F}, {3, 4.8F});
    for_each_variant(level, [](LevelFixture& fixture) {
        const Vec3 over_bed{6, 0.7F, 3.4F};
        require_near("the nearest floor's height", fixture.snap_point(over_bed, {}).y, 0.6, 0.03);
        const Vec3 beside_bed = fixture.snap_point(over_bed, {.mode = SnapMode::reachable, .from = {1, 0, 1}});
        // The navmesh boundary is accurate only to the scanline spacing plus the floor dilation, so its nearest point
        // may be slightly offset along the bed.
        require_near("the height beside the bed", beside_bed.y, 0, 0.03);
        require_near("the distance to the floor", distance(plan(beside_bed), plan(over_bed)), 0.7, 0.12);
    });
}

TEST(WrongFloor, SameStoreyGivesTheBoundaryOfAHole) {
    LevelBuilder level = make_ground_slab();
    level.add_slab_with_hole({0, 12}, {0, 8}, 1.2F, {5, 8}, {2.5F, 5.5F});
    for_each_variant(level, [](LevelFixture& fixture) {
        require_near("the point", fixture.snap_point({5.4F, 1.2F, 4}, {.mode = SnapMode::same_storey}), {4.7F, 1.2F, 4},
                     0.25F);
    });
}

TEST(WrongFloor, APointAgainstAThinWallStaysOnItsSide) {
    for_each_variant(get_traversal_case("quad_wall_radius_30").scene, {.agent = test_agent}, [](LevelFixture& fixture) {
        require_near("the point before the wall", fixture.snap_point({5.85F, 0, 4}, {}), {5.7F, 0, 4}, 0.25F);
        require_near("the point behind the wall", fixture.snap_point({6.15F, 0, 4}, {}), {6.3F, 0, 4}, 0.25F);
    });
}

TEST(WrongFloor, APointBeyondTheSnapDistanceIsOffTheGraph) {
    for_each_variant(make_ground_slab(), [](LevelFixture& fixture) {
        require_near("the point from above", fixture.snap_point({6, 1.7F, 4}, {}), {6, 0, 4}, 0.05F);
        require_near("the point from below", fixture.snap_point({6, -0.8F, 4}, {}), {6, 0, 4}, 0.05F);
        SurfacePoint result;
        for (const Vec3 point : {Vec3{6, 1.9F, 4}, Vec3{6, -1, 4}, Vec3{13, 0, 4}, Vec3{1e30F, 0, 4}})
            require(fixture.baked.query.snap(fixture.to_world(point), result) == Status::off_graph,
                    "a far point snaps");
    });
}

TEST(Endpoints, NextToWallsGiveWalkablePaths) {
    for (const char* name : {"door_wide_radius_30", "carved_door_wide_radius_30", "walled_staircase_wide_radius_30"})
        for_each_variant(get_traversal_case(name).scene, {.agent = test_agent}, [](LevelFixture& fixture) {
            const std::vector<Vec3> points =
                sample_points_near_walls(fixture.checker, sample_standing_points(fixture.checker, 200, 1), 1);
            require(points.size() >= 10, "too few points are against walls");
            Path path;
            int found_count = 0;
            for (std::size_t i = 1; i < points.size(); ++i) {
                if (fixture.baked.query.find_path(points[i - 1], points[i], path) != Status::found) continue;
                ++found_count;
                if (const std::optional<WalkError> error = fixture.checker.check_path(path.waypoints()))
                    require(false, format_query_options(points[i - 1], points[i]) + " fails with " + error->message);
            }
            require(found_count > 0, "no pair is connected");
        });
}

}  // namespace
}  // namespace navgraph::support
