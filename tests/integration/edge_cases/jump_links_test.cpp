#include <gtest/gtest.h>

#include "support/level_fixture.hpp"
#include "support/threaded_bake.hpp"

namespace navgraph::support {
namespace {

constexpr Vec3 jump_start{2, 0, 4};

baker::Settings make_jump_settings(float jump_distance, float drop_height, float radius = test_agent.radius) {
    baker::Settings settings{.agent = test_agent};
    settings.agent.radius = radius;
    settings.agent.jump_distance = jump_distance;
    settings.agent.drop_height = drop_height;
    return settings;
}

/// Builds two floors separated by `gap`. The first ends at x = 6.
LevelBuilder make_gap_level(float gap, float far_height = 0) {
    LevelBuilder level;
    level.add_slab({0, 6}, {0, 8}, 0);
    level.add_slab({6 + gap, 14}, {0, 8}, far_height);
    return level;
}

void expect_connectivity(const LevelBuilder& level, const baker::Settings& settings, Vec3 goal,
                         std::optional<Travel> forward_kind, bool has_return_path) {
    for_each_variant(level.get_scene(), settings, [&](LevelFixture& fixture) {
        if (forward_kind)
            require(fixture.expect_path(jump_start, goal).uses_travel_kind(*forward_kind),
                    "the path has another kind of link");
        else
            fixture.expect_no_path(jump_start, goal);
        if (has_return_path)
            fixture.expect_path(goal, jump_start);
        else
            fixture.expect_no_path(goal, jump_start);
    });
}

TEST(Jumps, TheRealGapCountsAtAnyRadius) {
    for (const float radius : {0.0F, 0.3F, 0.8F}) {
        SCOPED_TRACE(radius);
        expect_connectivity(make_gap_level(1.5F), make_jump_settings(1.5F, 0, radius), {12, 0, 4}, Travel::jump, true);
        expect_connectivity(make_gap_level(1.55F), make_jump_settings(1.5F, 0, radius), {12, 0, 4}, {}, false);
    }
}

TEST(Jumps, GoUpAStepAndDownADrop) {
    expect_connectivity(make_gap_level(2, 0.35F), make_jump_settings(2, 0), {12, 0.35F, 4}, Travel::jump, true);
    expect_connectivity(make_gap_level(2, -1), make_jump_settings(2, 0), {12, -1, 4}, {}, false);
    expect_connectivity(make_gap_level(2, -1), make_jump_settings(2, 1), {12, -1, 4}, Travel::jump, false);
}

TEST(Jumps, NeedAClearArc) {
    const std::vector<std::pair<Range, Range>> blockers{
        {{5.9F, 5.95F}, {0.95F, 1}}, {{8.05F, 8.1F}, {0.95F, 1}}, {{7, 7.01F}, {-1, 3}}, {{6.9F, 7.1F}, {1.95F, 3}}};
    for (const auto& [x, y] : blockers) {
        SCOPED_TRACE(x.min);
        LevelBuilder level = make_gap_level(2);
        level.add_box(x, y, {-1, 9});
        expect_connectivity(level, make_jump_settings(2, 0), {12, 0, 4}, {}, false);
    }
}

TEST(Jumps, FindAnOpeningInARailing) {
    LevelBuilder level = make_gap_level(2);
    level.add_wall_with_door({5.9F, 6}, {0, 1}, {0, 8}, {6, 7}, 1);
    expect_connectivity(level, make_jump_settings(2, 0), {12, 0, 4}, Travel::jump, true);
}

TEST(Jumps, AreOmittedWhereWalkingIsNearlyAsShort) {
    LevelBuilder level;
    level.add_slab_with_hole({0, 12}, {0, 8}, 0, {5, 6.5F}, {3, 4.5F});
    for_each_variant(level.get_scene(), make_jump_settings(2, 2), [](LevelFixture& fixture) {
        require(fixture.baked.graph.off_mesh_links().empty(), "a small hole is jumped");
    });
}

TEST(Jumps, AreFewAlongALongTrenchButAlwaysNear) {
    LevelBuilder level;
    level.add_slab_with_hole({0, 12}, {0, 44}, 0, {5, 6.5F}, {2, 42});
    for_each_variant(level.get_scene(), make_jump_settings(2, 0), [](LevelFixture& fixture) {
        require_near("the number of jumps", fixture.baked.graph.off_mesh_links().size(), 7, 3);
        for (const float z : {9.0F, 16.0F, 22.0F, 31.0F}) {
            require(fixture.expect_path({2, 0, z}, {10, 0, z}).uses_travel_kind(Travel::jump),
                    "the path does not jump the trench");
            float min_distance = 100;
            for (const OffMeshLink& link : fixture.baked.graph.off_mesh_links())
                min_distance = std::min(min_distance, std::abs(fixture.to_local(link.from).z - z));
            // The tolerance is the spacing of the links plus that of the boundary samples.
            require_near("the distance to the nearest jump", min_distance, 0, 2.5 * test_agent.height + 0.3);
        }
    });
}

TEST(Drops, TheRealHeightCountsAndTheyAreOneWay) {
    expect_connectivity(make_gap_level(0, -2), make_jump_settings(0, 2), {12, -2, 4}, Travel::drop, false);
    expect_connectivity(make_gap_level(-3, -2.5F), make_jump_settings(0, 2.5F), {12, -2.5F, 4}, Travel::drop, false);
    expect_connectivity(make_gap_level(0, -2.05F), make_jump_settings(0, 2), {12, -2.05F, 4}, {}, false);
    expect_connectivity(make_gap_level(1.2F, -3), make_jump_settings(0, 3), {12, -3, 4}, {}, false);
}

TEST(Drops, GoDownASteepBank) {
    LevelBuilder level = make_gap_level(1, -2);
    level.add_ramp({6, 7}, {0, -2}, {0, 8});
    expect_connectivity(level, make_jump_settings(0, 2), {12, -2, 4}, Travel::drop, false);
}

TEST(Drops, DoNotPassThroughARoof) {
    LevelBuilder level = make_gap_level(0, -4);
    level.begin_object("awning_nav_obstacle");
    level.add_box({5, 14}, {-1.1F, -1}, {-4, 12});
    expect_connectivity(level, make_jump_settings(0, 5), {12, -4, 4}, {}, false);
}

TEST(JumpLinks, SteppingStonesSurvivePruning) {
    LevelBuilder level;
    level.add_slab({0, 4}, {0, 8}, 0);
    level.add_slab({5, 6.2F}, {3.4F, 4.6F}, -1);
    level.add_slab({7.2F, 14}, {0, 8}, -2);
    level.add_slab({1, 2.2F}, {6, 7.2F}, 0.9F);
    baker::Settings settings = make_jump_settings(1, 1);
    settings.min_island_area = 4;
    for (const bool has_seed : {false, true}) {
        if (has_seed) level.add_marker("nav_seed", jump_start);
        for_each_variant(level.get_scene(), settings, [](LevelFixture& fixture) {
            fixture.expect_path(jump_start, {12, -2, 4});
            fixture.expect_no_node("on the table, which drops only leave", [](Vec3 p) { return p.y > 0.5F; });
        });
    }
}

TEST(JumpLinks, AreTheSameOnAnyNumberOfThreads) {
    LevelBuilder level;
    for (int row = 0; row < 20; ++row)
        for (int column = 0; column < 20; ++column)
            level.add_box({4.0F * column, 4.0F * column + 3}, {-3, 0.3F * ((row * 7 + column * 3) % 5)},
                          {4.0F * row, 4.0F * row + 3});
    const baker::Scene scene = LevelTransform{.degrees = 17}.apply(level.get_scene());
    const BakedLevel single_threaded(scene, make_jump_settings(1.2F, 1));
    EXPECT_GT(single_threaded.graph.off_mesh_links().size(), 400U);
    EXPECT_TRUE(bake_on_threads(scene, make_jump_settings(1.2F, 1), 4) == single_threaded.result.bytes);
}

}  // namespace
}  // namespace navgraph::support
