// Checks that paths are correct for detours, floor gaps, heights, off-mesh links and long searches.
#include <gtest/gtest.h>

#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/level_fixture.hpp"
#include "support/random.hpp"

namespace navgraph::support {
namespace {

void expect_straight_path(LevelFixture& fixture, Vec3 start, Vec3 goal) {
    const LocalPath path = fixture.expect_path(start, goal);
    require(path.waypoints.size() == 2, "not a straight line: " + format_waypoints(path.waypoints));
    require_near("the length", path.length, distance(start, goal), 0.02);
}

/// Uses markers because they are transformed with the level variant, unlike coordinates in the settings.
baker::Settings add_link(LevelBuilder& level, Vec3 from, Vec3 to, std::optional<float> cost = {}) {
    level.add_marker("entry", from);
    level.add_marker("exit", to);
    return {.agent = test_agent,
            .links = {{.name = "shortcut", .from = {.object = "entry"}, .to = {.object = "exit"}, .cost = cost}}};
}

TEST(Detours, OpenFloorIsCrossedInOneLine) {
    LevelBuilder level;
    level.add_slab({0, 60}, {0, 60}, 0);
    for (int x = 4; x < 60; x += 4) level.add_box({x - 0.3F, x + 0.3F}, {0, 3}, {4.7F, 5.3F});
    for_each_variant(level, [](LevelFixture& fixture) {
        expect_straight_path(fixture, {2, 0, 8}, {58, 0, 50});
        expect_straight_path(fixture, {58, 0, 7}, {3, 0, 58});
    });
}

TEST(Detours, TheShorterEndOfAWallIsTaken) {
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 20}, 0);
    level.add_box({8, 28}, {0, 3}, {9, 11});
    for_each_variant(level, [](LevelFixture& fixture) {
        require_near("the length", fixture.expect_path({14, 0, 2}, {14, 0, 18}).length, 20.9, 0.25);
        require_near("the length back", fixture.expect_path({14, 0, 18}, {14, 0, 2}).length, 20.9, 0.25);
    });
}

TEST(Detours, ACheapLinkBeatsAStraightCorridor) {
    LevelBuilder level;
    level.add_slab({0, 52}, {0, 3}, 0);
    const baker::Settings settings = add_link(level, {2, 0, 1.5F}, {50, 0, 1.5F}, 1);
    for_each_variant(level.get_scene(), settings, [](LevelFixture& fixture) {
        require_near("the cost", fixture.expect_path({1, 0, 1.5F}, {51, 0, 1.5F}).cost, 3, 0.2);
        require_near("the cost of going back to the link", fixture.expect_path({12, 0, 1.5F}, {45, 0, 1.5F}).cost, 16,
                     0.3);
    });
}

TEST(FloorGaps, SeparateSlabsFormOneSurface) {
    Random random(1);
    LevelBuilder level;
    for (int x = 0; x < 20; ++x)
        for (int z = 0; z < 20; ++z)
            level.add_slab({x + 0.0005F, x + 0.9995F}, {z + 0.0005F, z + 0.9995F}, random.next_float(-0.001F, 0.001F));
    for_each_variant(level, [](LevelFixture& fixture) {
        expect_straight_path(fixture, {1, 0, 1}, {19, 0, 19});
        expect_straight_path(fixture, {1, 0, 10}, {19, 0, 10});
        require_near("the number of components", fixture.baked.graph.component_count(), 1, 0);
        fixture.expect_floors_and_stairs(1, 0);
    });
}

TEST(FloorGaps, PlanksFormOneSurface) {
    for (const char* name : {"planks_10", "planks_17", "planks_25"})
        for_each_variant(get_traversal_case(name).scene, {.agent = test_agent}, [](LevelFixture& fixture) {
            expect_straight_path(fixture, {1, 0, 1}, {11, 0, 7});
            expect_straight_path(fixture, {5, 0, 1}, {5, 0, 7});
            require_near("the number of components", fixture.baked.graph.component_count(), 1, 0);
        });
}

TEST(PathHeights, StairsBesideAWall) {
    const Flight flight{.foot = {3, 0, 0.95F}};
    LevelBuilder level;
    level.add_slab({0, 14}, {0, 6}, 0);
    level.add_box({0, 14}, {0, 6}, {0, 0.2F});
    level.add_stairs(flight);
    level.add_slab({flight.get_head().x, 14}, {0.2F, 6}, flight.get_head().y);
    for_each_variant(level, [&](LevelFixture& fixture) {
        fixture.expect_valid_nodes();
        fixture.expect_path({10, 0, 4}, {12, flight.get_head().y, 4});
    });
}

TEST(PathHeights, APathUnderABridgeStaysOnTheGround) {
    LevelBuilder level;
    level.add_slab({0, 26}, {0, 14}, 0);
    level.add_ramp({2, 8}, {0, 2.4F}, {6, 8});
    level.add_slab({8, 18}, {6, 8}, 2.4F);
    level.add_ramp({18, 24}, {2.4F, 0}, {6, 8});
    for_each_variant(level, [](LevelFixture& fixture) {
        fixture.expect_valid_nodes();
        expect_straight_path(fixture, {12, 0, 1}, {14, 0, 13});
        expect_straight_path(fixture, {10, 0, 7}, {16, 0, 7});
        require(fixture.expect_path({13, 0, 7}, {13, 2.4F, 7}).length > 18, "the path onto the bridge is too short");
    });
}

TEST(FalseConnections, ADeckAcrossChunkBordersIsNotConnectedToTheGround) {
    LevelBuilder level;
    level.add_slab({-4, 32}, {-2, 6}, 0);
    level.add_floor_quad({-3, 31}, {0, 4}, 2);
    for (const float radius : {0.3F, 0.0F}) {
        Agent agent = test_agent;
        agent.radius = radius;
        for_each_variant(level.get_scene(), {.agent = agent}, [](LevelFixture& fixture) {
            fixture.expect_no_path({0, 0, 2}, {28, 2, 2});
            expect_straight_path(fixture, {0, 2, 2}, {28, 2, 2});
        });
    }
}

TEST(OffMeshLinks, OneOfAnyLengthWorks) {
    LevelBuilder level;
    level.add_slab({0, 8}, {0, 8}, 0);
    level.add_slab({200, 208}, {0, 8}, 30);
    const baker::Settings settings = add_link(level, {4, 0, 4}, {204, 30, 4});
    for_each_variant(level.get_scene(), settings, [](LevelFixture& fixture) {
        const LocalPath path = fixture.expect_path({1, 0, 4}, {207, 30, 4});
        require(path.uses_travel_kind(Travel::link), "the path has no link in it");
        require_near("the cost", path.cost, 6 + std::hypot(200, 30), 0.3);
        fixture.expect_path({207, 30, 4}, {1, 0, 4});
    });
}

TEST(OffMeshLinks, AnEndWithNoFloorIsReported) {
    LevelBuilder level;
    level.add_slab({0, 8}, {0, 8}, 0);
    const Vec3 unsupported_end{20, 10, 4};
    const baker::Settings settings = add_link(level, {4, 0, 4}, unsupported_end);
    for_each_variant(level.get_scene(), settings, [&](LevelFixture& fixture) {
        fixture.expect_warning("names the link and its end", [&](const baker::Warning& warning) {
            return warning.message.contains("shortcut") && warning.position &&
                   distance(*warning.position, unsupported_end) < 0.1F;
        });
    });
}

TEST(OffMeshLinks, ARailingPreventsADrop) {
    baker::Settings settings{.agent = test_agent};
    settings.agent.drop_height = 3;
    const Vec3 top{3, 2, 4}, bottom{11, 0, 4};
    LevelBuilder level;
    level.add_slab({6, 14}, {0, 8}, 0);
    level.add_box({0, 6}, {-0.2F, 2}, {0, 8});
    for_each_variant(level.get_scene(), settings, [&](LevelFixture& fixture) {
        require(fixture.expect_path(top, bottom).uses_travel_kind(Travel::drop), "the path has no drop in it");
        fixture.expect_no_path(bottom, top);
    });
    level.add_box({5.9F, 5.95F}, {2.95F, 3}, {0, 8});
    for_each_variant(level.get_scene(), settings, [&](LevelFixture& fixture) { fixture.expect_no_path(top, bottom); });
}

TEST(SearchLimits, ALongSerpentineIsFollowedToItsEnd) {
    LevelBuilder level;
    level.add_slab({0, 78}, {0, 42}, 0);
    for (int wall = 1; wall < 39; ++wall)
        level.add_box({2 * wall - 0.1F, 2 * wall + 0.1F}, {0, 3}, wall % 2 == 1 ? Range{0, 40} : Range{2, 42});
    for_each_variant(
        level,
        [](LevelFixture& fixture) {
            require_near("the length", fixture.expect_path({1, 0, 1}, {77, 0, 41}).length, 1530, 25);
        },
        VariantCoverage::large_level);
}

TEST(SearchLimits, TenStoreysAreClimbedToAGoalOverhead) {
    const auto test_variant = [](LevelFixture& fixture) {
        const LocalPath path =
            fixture.expect_path(BuildingParams::get_room_centre(0, 0, 0), BuildingParams::get_room_centre(0, 0, 9));
        require(path.waypoints.front().floor == 0 && path.waypoints.back().floor == 9, "the ends' floors are wrong");
    };
    for_each_variant(make_building({.storey_count = 10, .rooms_per_side = 3, .stairwell_count = 1}),
                     {.agent = test_agent}, test_variant, VariantCoverage::large_level);
}

TEST(SearchLimits, AnIslandIsUnreachableWithNoSearch) {
    LevelBuilder level;
    level.add_slab({0, 500}, {0, 500}, 0);
    level.add_slab({503, 509}, {0, 6}, 0);
    const auto test_variant = [](LevelFixture& fixture) {
        Path path;
        const Status status =
            fixture.baked.query.find_path(fixture.to_world({5, 0, 490}), fixture.to_world({506, 0, 3}), path);
        require(status == Status::unreachable, std::string("the island is ") + to_string(status));
        require_near("the number of search steps", fixture.baked.query.steps_taken(), 0, 0);
    };
    for_each_variant(level, test_variant, VariantCoverage::large_level);
}

}  // namespace
}  // namespace navgraph::support
