#include <gtest/gtest.h>

#include <navgraph/baker/why.hpp>

#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

using baker::Barrier;

struct ExpectedObstacle {
    std::string rule;
    Vec3 position;
    /// A substring of the obstacle's message.
    std::string message_part;
};

/// Expects exactly the obstacles in `expected`, each within 1 m of its position.
baker::Explanation expect_obstacles(LevelFixture& fixture, baker::Settings settings, Vec3 start, Vec3 goal,
                                    const std::vector<ExpectedObstacle>& expected) {
    settings.nodes_per_tile = fixture.variant.nodes_per_tile;
    baker::Explanation explanation = baker::Explainer(fixture.baked.graph, {fixture.scene, settings})
                                         .explain(fixture.to_world(start), fixture.to_world(goal));
    std::string messages;
    for (const baker::Obstacle& obstacle : explanation.obstacles) messages += "\n    " + obstacle.message;
    require(explanation.obstacles.size() == expected.size(), "unexpected number of obstacles:" + messages);
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const baker::Obstacle& obstacle = explanation.obstacles[i];
        require(to_string(obstacle.rule) == expected[i].rule, "the rule is not " + expected[i].rule + messages);
        require(obstacle.message.contains(expected[i].message_part), "no " + expected[i].message_part + messages);
        require_near(obstacle.message, fixture.to_local(obstacle.position), expected[i].position, 1);
    }
    return explanation;
}

/// Bakes the whole level again with the suggested agent, or else with the suggested links.
void expect_remedy_works(LevelFixture& fixture, baker::Settings settings, Vec3 start, Vec3 goal,
                         const baker::Explanation& explanation) {
    for (const baker::Obstacle& obstacle : explanation.obstacles) {
        if (obstacle.passable_by)
            settings.agent = *obstacle.passable_by;
        else
            settings.links.push_back({"link" + std::to_string(settings.links.size()), {obstacle.from}, {obstacle.to}});
    }
    Path path;
    require(
        BakedLevel(fixture.scene, settings).query.find_path(fixture.to_world(start), fixture.to_world(goal), path) ==
            Status::found,
        "the remedy does not connect the points: " + explanation.obstacles.back().remedy);
}

void expect_explained(const LevelBuilder& level, const baker::Settings& settings, Vec3 start, Vec3 goal,
                      const std::vector<ExpectedObstacle>& expected) {
    for_each_variant(level.get_scene(), settings, [&](LevelFixture& fixture) {
        expect_remedy_works(fixture, settings, start, goal, expect_obstacles(fixture, settings, start, goal, expected));
    });
}

/// Adds ribs along z over `x`, on a plane that rises by `gradient` from height 0. Each facet is too steep to walk on.
void add_ribbed_ground(LevelBuilder& level, Range x, float gradient) {
    constexpr float facet_width = 0.025F, rib_height = 0.04F;
    const auto get_point = [&](long i, float z) {
        const float run = facet_width * static_cast<float>(i);
        return Vec3{x.min + run, gradient * run + (i % 2 == 0 ? 0 : rib_height), z};
    };
    for (long i = 0; i < std::lround((x.max - x.min) / facet_width); ++i)
        level.add_quad({get_point(i, 0), get_point(i, 2), get_point(i + 1, 2), get_point(i + 1, 0)});
}

TEST(RoughGroundExplanation, NamesTheGapAndNotTheRibsBeforeIt) {
    LevelBuilder level;
    add_ribbed_ground(level, {0, 3}, 0);
    level.add_slab({3.8F, 7}, {0, 2}, 0);
    expect_explained(level, {.agent = test_agent}, {1, 0, 1}, {6, 0, 1}, {{"gap", {3.4F, 0, 1}, ""}});
}

TEST(RoughGroundExplanation, GivesTheSlopeOfTheMeanSurface) {
    LevelBuilder level;
    level.add_slab({-3, 0}, {0, 2}, 0);
    add_ribbed_ground(level, {0, 1}, 1.732F);
    level.add_slab({1, 4}, {0, 2}, 1.732F);
    for_each_variant(level, [](LevelFixture& fixture) {
        const baker::Explanation explanation = expect_obstacles(fixture, {.agent = test_agent}, {-2, 0, 1},
                                                                {3, 1.732F, 1}, {{"slope", {0.5F, 0.9F, 1}, ""}});
        require_near("the slope", explanation.obstacles[0].measured, 60, 4);
    });
}

std::vector<std::string> get_blocked_case_names() {
    std::vector<std::string> names;
    for (const TraversalCase& test_case : get_traversal_cases())
        if (!test_case.is_traversable()) names.push_back(test_case.name);
    return names;
}

using BlockedCaseExplanation = testing::TestWithParam<std::string>;

TEST_P(BlockedCaseExplanation, LocatesTheObstacleAndGivesAWorkingRemedy) {
    const TraversalCase& test_case = get_traversal_case(GetParam());
    const baker::Settings settings{.agent = test_case.agent};
    const bool is_wall = test_case.name.starts_with("quad_wall") || test_case.name.starts_with("boxes_touching");
    for_each_variant(test_case.scene, settings, [&](LevelFixture& fixture) {
        for (const auto& [start, goal] :
             {std::pair(test_case.start, test_case.goal), std::pair(test_case.goal, test_case.start)}) {
            const auto explanation = expect_obstacles(fixture, settings, start, goal,
                                                      {{test_case.blocking_rule, test_case.feature_position}});
            require(explanation.status == Status::unreachable, "the status is not unreachable");
            require(explanation.changes.size() == (is_wall ? 0 : 1),
                    "not one setting: " + explanation.obstacles[0].remedy);
            expect_remedy_works(fixture, settings, start, goal, explanation);
        }
    });
}

INSTANTIATE_TEST_SUITE_P(Why, BlockedCaseExplanation, testing::ValuesIn(get_blocked_case_names()),
                         [](const auto& test) { return test.param; });

const baker::Settings default_test_settings{.agent = test_agent};

LevelBuilder make_yard() {
    LevelBuilder level;
    level.begin_object("Yard");
    level.add_slab({0, 20}, {0, 8}, 0);
    return level;
}

TEST(Why, AReachableGoalHasNoObstacles) {
    for_each_variant(make_yard(), [](LevelFixture& fixture) {
        require(expect_obstacles(fixture, default_test_settings, {1, 0, 1}, {19, 0, 7}, {}).status == Status::found,
                "not found");
    });
}

TEST(Why, ConsecutiveBarriersAreListedInOrderWithTheirObjects) {
    LevelBuilder level = make_yard();
    level.begin_object("Wall_04");
    level.add_box({4, 4.2F}, {0, 3}, {0, 2});
    level.begin_object("Wall_05");
    level.add_box({4, 4.2F}, {0, 3}, {2.55F, 8});
    level.begin_object("Arch");
    level.add_wall_with_door({9, 9.2F}, {0, 3}, {0, 8}, {5, 6.2F}, 1.6F);
    level.begin_object("Stage");
    level.add_box({14, 20}, {0, 0.42F}, {0, 8});
    expect_explained(level, default_test_settings, {1, 0, 4}, {18, 0.42F, 5.6F},
                     {{"narrow", {4.1F, 0, 2.3F}, R"(between "Wall_04" and "Wall_05"; the agent needs 0.60)"},
                      {"low", {9.1F, 0, 5.6F}, "headroom of 1.60 m"},
                      {"step", {14, 0, 5.6F}, "step of 0.42 m"}});
}

TEST(Why, ADistantNarrowDoorIsPreferredToTheWallInBetween) {
    LevelBuilder level;
    level.add_slab({0, 10}, {0, 60}, 0);
    level.add_wall_with_door({5, 5.2F}, {0, 3}, {0, 60}, {55, 55.5F}, 2.2F);
    expect_explained(level, default_test_settings, {3, 0, 2}, {7, 0, 2}, {{"narrow", {5.1F, 0, 55.25F}, "gap 0.50 m"}});
}

TEST(Why, ACrawlwayIsFollowedRoundItsBend) {
    LevelBuilder level = make_yard();
    level.add_box({6, 9}, {0, 3}, {2, 8});
    level.add_box({6, 14}, {0, 3}, {0, 1});
    level.add_box({10, 14}, {0, 3}, {1, 6});
    level.add_box({9, 14}, {0, 3}, {7, 8});
    level.add_box({6, 14}, {1.4F, 3}, {0, 8});
    for_each_variant(level, [](LevelFixture& fixture) {
        const auto explanation = baker::Explainer(fixture.baked.graph, {fixture.scene, default_test_settings})
                                     .explain(fixture.to_world({1, 0, 4}), fixture.to_world({18, 0, 4}));
        require(explanation.changes == std::vector<std::string>{"agent.height=1.4"},
                explanation.obstacles.at(0).message);
    });
}

TEST(Why, AGableThatIsHighOnlyInTheMiddleIsLow) {
    LevelBuilder level = make_yard();
    level.add_wall_with_door({9, 10}, {0, 3}, {0, 8}, {3, 5}, 3);
    level.begin_object("Gable");
    for (const float side : {3.0F, 5.0F})
        level.add_quad({Vec3{9, 0.9F, side}, Vec3{10, 0.9F, side}, Vec3{10, 1.9F, 4}, Vec3{9, 1.9F, 4}});
    expect_explained(level, default_test_settings, {1, 0, 4}, {18, 0, 4}, {{"low", {9.5F, 0, 4}, "Gable"}});
}

TEST(Why, AOneWayLinkIsNamed) {
    LevelBuilder level = make_yard();
    level.add_slab({0, 8}, {0, 8}, 6);
    level.add_marker("nav_from_chute_nav_one_way", {4, 6, 4});
    level.add_marker("nav_to_chute", {12, 0, 4});
    expect_explained(level, default_test_settings, {18, 0, 4}, {2, 6, 2}, {{"one_way", {12, 0, 4}, "chute"}});
}

TEST(Why, ADropIsOneWayAndACliffSuggestsADrop) {
    LevelBuilder level = make_yard();
    level.add_box({0, 6}, {0, 2}, {3, 5});
    expect_explained(level, default_test_settings, {5, 2, 4}, {12, 0, 4}, {{"step", {6, 0, 4}, "step of 2.00 m"}});
    baker::Settings drop_settings = default_test_settings;
    drop_settings.agent.drop_height = 2;
    for_each_variant(level.get_scene(), drop_settings, [&](LevelFixture& fixture) {
        baker::Explainer explainer(fixture.baked.graph, {fixture.scene, drop_settings});
        require(explainer.explain(fixture.to_world({12, 0, 4}), fixture.to_world({5, 2, 4})).obstacles.at(0).rule ==
                    Barrier::one_way,
                "the drop is not reported");
    });
}

TEST(Why, RulesThatRemoveFloorAreReported) {
    for (const char* name : {"Bridge_nav_obstacle", "Bridge_nav_ignore", "Bridge"}) {
        SCOPED_TRACE(name);
        LevelBuilder level;
        level.begin_object("Banks");
        level.add_slab({0, 5}, {0, 8}, 0);
        level.add_slab({9, 14}, {0, 8}, 0);
        level.begin_object(name);
        level.add_slab({5, 9}, {3.25F, 4.75F}, 0);
        if (name == std::string("Bridge")) {
            level.begin_object("Fire_nav_volume");
            level.add_box({6, 8}, {-1, 1}, {0, 8});
        }
        expect_explained(level, default_test_settings, {1, 0, 1}, {13, 0, 7}, {{"excluded", {7, 0, 4}, "Bridge"}});
    }
}

TEST(Why, APointOffTheGraphGetsItsReason) {
    LevelBuilder level = make_yard();
    level.begin_object("Shelf");
    level.add_box({10, 18}, {1.2F, 1.3F}, {0, 8});
    for_each_variant(level, [](LevelFixture& fixture) {
        const auto explanation = expect_obstacles(fixture, default_test_settings, {1, 0, 4}, {1, 0, 30},
                                                  {{"off_graph", {1, 0, 30}, "goal"}});
        require(explanation.status == Status::off_graph, "the status is not off_graph");
        require_near("the distance to the nearest floor",
                     distance(fixture.to_local(explanation.obstacles[0].to), {1, 0, 30}), 22.3, 0.1);
        expect_obstacles(fixture, default_test_settings, {14, 0, 4}, {1, 0, 4},
                         {{"off_graph", {14, 0, 4}, "under \"Shelf\""}});
    });
}

TEST(Why, PrunedFloorGetsItsBarrierToo) {
    LevelBuilder level = make_yard();
    level.add_wall_with_door({9, 9.2F}, {0, 3}, {0, 8}, {4, 4.5F}, 2.2F);
    level.add_marker("nav_seed", {1, 0, 1});
    for_each_variant(level, [](LevelFixture& fixture) {
        expect_obstacles(fixture, default_test_settings, {1, 0, 4}, {18, 0, 4},
                         {{"narrow", {9.1F, 0, 4.25F}}, {"excluded", {18, 0, 4}, "pruned"}});
    });
}

TEST(Why, AFarIslandIsAGap) {
    LevelBuilder level = make_yard();
    level.add_slab({120, 130}, {3.5F, 4.5F}, 30);
    expect_explained(level, default_test_settings, {1, 0, 4}, {125, 30, 4}, {{"gap", {70, 15, 4}, "30.0 m higher"}});
}

/// Adds open ground beside the yard, large enough that the search covers only part of the level.
LevelBuilder make_yard_in_large_level() {
    LevelBuilder level = make_yard();
    level.add_slab({-700, 0}, {-300, 400}, 0);
    return level;
}

/// Adds a walkway from the yard's east side, `length` metres north and then west into the open ground.
void add_detour(LevelBuilder& level, float length, float width) {
    level.add_slab({16, 16 + width}, {8, length + width}, 0);
    level.add_slab({0, 16}, {length, length + width}, 0);
}

void expect_explained_once(const LevelBuilder& level, Vec3 start, Vec3 goal, const std::string& rule, Vec3 position,
                           float max_distance) {
    const BakedLevel baked(level.get_scene(), default_test_settings);
    baker::Explainer explainer(baked.graph, {level.get_scene(), default_test_settings});
    for (const auto& [from, to] : {std::pair(start, goal), std::pair(goal, start)}) {
        const baker::Explanation explanation = explainer.explain(from, to);
        ASSERT_EQ(explanation.obstacles.size(), 1U);
        EXPECT_EQ(to_string(explanation.obstacles[0].rule), rule) << explanation.obstacles[0].message;
        EXPECT_LE(distance(explanation.obstacles[0].position, position), max_distance)
            << explanation.obstacles[0].message;
        EXPECT_EQ(explanation.changes.size(), 1U);
    }
}

TEST(WhyInALargeLevel, FindsANarrowDoor) {
    LevelBuilder level = make_yard_in_large_level();
    level.add_wall_with_door({9, 9.2F}, {0, 3}, {0, 8}, {4, 4.5F}, 2.2F);
    expect_explained_once(level, {-5, 0, 4}, {18, 0, 4}, "narrow", {9.1F, 0, 4.25F}, 1);
}

TEST(WhyInALargeLevel, FollowsALowTunnelFarFromBothPoints) {
    LevelBuilder level = make_yard_in_large_level();
    level.add_box({9, 9.2F}, {0, 3}, {0, 8});
    add_detour(level, 150, 2);
    level.add_box({16, 18}, {1.7F, 9}, {8, 152});
    level.add_box({0, 16}, {1.7F, 9}, {150, 152});
    expect_explained_once(level, {-5, 0, 4}, {18, 0, 4}, "low", {17, 0, 80}, 80);
}

TEST(WhyInALargeLevel, FollowsAChainOfIslands) {
    LevelBuilder level = make_yard_in_large_level();
    level.add_box({9, 9.2F}, {0, 3}, {0, 8});
    add_detour(level, 150, 2);
    for (const float z : {10.0F, 70.0F, 140.0F}) level.add_box({16, 18}, {1.7F, 9}, {z, z + 1});
    const BakedLevel baked(level.get_scene(), default_test_settings);
    const auto explanation =
        baker::Explainer(baked.graph, {level.get_scene(), default_test_settings}).explain({-5, 0, 4}, {18, 0, 4});
    ASSERT_EQ(explanation.obstacles.size(), 3U);
    for (const baker::Obstacle& obstacle : explanation.obstacles)
        EXPECT_EQ(obstacle.rule, Barrier::low) << obstacle.message;
}

TEST(Why, AStaleGraphIsReported) {
    LevelBuilder walled = make_yard();
    walled.add_box({9, 9.2F}, {0, 3}, {0, 8});
    const BakedLevel old(walled.get_scene(), default_test_settings);
    const auto explanation =
        baker::Explainer(old.graph, {make_yard().get_scene(), default_test_settings}).explain({1, 0, 4}, {18, 0, 4});
    ASSERT_EQ(explanation.obstacles.size(), 1U);
    EXPECT_NE(explanation.obstacles[0].message.find("stale"), std::string::npos);
}

TEST(Why, NamesStairsWhoseTreadsFaceDown) {
    const Flight flight{.foot = {5, 0, 1}};
    LevelBuilder level;
    level.add_slab({0, 16}, {0, 8}, 0);
    level.add_slab({flight.get_head().x, 16}, {0, 8}, flight.get_head().y);
    level.begin_object("Flight");
    level.with_flipped_faces([&] { level.add_stairs(flight); });
    level.begin_object("Annex");
    level.with_flipped_faces([&] { level.add_floor_quad({20, 24}, {0, 4}, 0); });
    expect_explained(level, {.agent = test_agent}, {2, 0, 1}, {14, flight.get_head().y, 4},
                     {{"gap", flight.foot, "the treads of 'Flight'"}});
}

}  // namespace
}  // namespace navgraph::support
