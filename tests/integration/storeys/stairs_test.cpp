// The detected storeys and stairs must be those that a designer would count.
#include <gtest/gtest.h>

#include <set>

#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

/// Expects two storeys connected by one staircase, which paths label in both directions.
const Stairs& expect_one_staircase(LevelFixture& fixture, Vec3 bottom, Vec3 top) {
    const LocalPath path_up = fixture.expect_path(bottom, top), path_down = fixture.expect_path(top, bottom);
    fixture.expect_floors_and_stairs(2, 1);
    require(path_up.uses_travel_kind(Travel::stairs) && path_down.uses_travel_kind(Travel::stairs),
            "a path does not label the stairs");
    require(path_up.waypoints.front().kind == Travel::walk, "the walk to the stairs is labelled as stairs");
    require(path_up.waypoints.front().floor == 0 && path_up.waypoints.back().floor == 1, "the ends' floors are wrong");
    require_near("the lower floor's height", fixture.baked.graph.floors()[0].height, fixture.to_world(bottom).y, 0.05);
    require_near("the upper floor's height", fixture.baked.graph.floors()[1].height, fixture.to_world(top).y, 0.05);

    const Stairs& stairs = fixture.baked.graph.stairs()[0];
    require(stairs.lower_floor == 0 && stairs.upper_floor == 1, "the stairs join the wrong floors");
    require_near("the rise", stairs.rise(), top.y - bottom.y, 0.1);
    return stairs;
}

/// The stairs must start towards +x.
void expect_stairs_shape(const LevelFixture& fixture, const Stairs& stairs, Vec3 foot, Vec3 head, float width) {
    require_near("the foot", fixture.to_local(stairs.foot), foot, 0.75F);
    require_near("the head", fixture.to_local(stairs.head), head, 0.75F);
    require_near("the direction", at_height(stairs.direction, 0),
                 at_height(make_direction(fixture.variant.transform.degrees), 0), 0.26F);
    require_near("the width", stairs.width, width, 0.3);
}

class StraightStairs : public testing::TestWithParam<std::size_t> {};

TEST_P(StraightStairs, AreFoundAndLabelled) {
    const NamedFlight named_flight = get_walkable_flights()[GetParam()];
    const TraversalCase& test_case = get_traversal_case(named_flight.name);
    for_each_variant(test_case.scene, {.agent = test_case.agent}, [&](LevelFixture& fixture) {
        const Stairs& stairs = expect_one_staircase(fixture, test_case.start, test_case.goal);
        require(!stairs.ramp, "the steps are called a ramp");
        expect_stairs_shape(fixture, stairs, named_flight.flight.foot, named_flight.flight.get_head(),
                            named_flight.flight.width);
    });
}

INSTANTIATE_TEST_SUITE_P(Storeys, StraightStairs, testing::Range<std::size_t>(0, get_walkable_flights().size()),
                         [](const auto& test) { return get_walkable_flights()[test.param].name; });

TEST(Storeys, ARampIsStairsWithNoSteps) {
    for (const char* name : {"ramp_20", "ramp_45"}) {
        const TraversalCase& test_case = get_traversal_case(name);
        const Vec3 foot{4, 0, 4};
        for_each_variant(test_case.scene, {.agent = test_case.agent}, [&](LevelFixture& fixture) {
            const Stairs& stairs = expect_one_staircase(fixture, test_case.start, test_case.goal);
            require(stairs.ramp, "the ramp is said to have steps");
            expect_stairs_shape(fixture, stairs, foot, test_case.feature_position * 2 - foot, 2);
        });
    }
}

TEST(Storeys, TwoFlightsAndAHalfLandingAreOneStaircase) {
    const Flight first{.foot = {8, 0, 2}, .step_count = 9};
    LevelBuilder level;
    level.add_slab({0, 14}, {0, 8}, 0);
    const Vec3 head = level.add_switchback(first);
    level.add_slab({0, 8}, {0, 8}, head.y);
    for_each_variant(level, [&](LevelFixture& fixture) {
        expect_stairs_shape(fixture, expect_one_staircase(fixture, {2, 0, 6}, {2, head.y, 6}), first.foot, head,
                            first.width);
        fixture.expect_valid_nodes();
    });
}

TEST(Storeys, TheTurnsOfASpiralAreNotLinked) {
    const SpiralStairs spiral{.rise = 0.18F, .step_count = 32};
    const float top = spiral.rise * spiral.step_count;
    LevelBuilder level;
    level.add_slab({-4, 9}, {-4, 9}, 0);
    level.add_spiral(spiral);
    level.add_slab({spiral.inner_radius, 9}, {0, 9}, top);
    for_each_variant(level, [&](LevelFixture& fixture) {
        // The shortest ascent, against the column, is 1.8 m long for each metre that it climbs.
        const NodeGraph& graph = fixture.baked.get_node_graph();
        for (NodeId node = 0; node < graph.nodes().size(); ++node)
            for (const NodeLink& link : graph.links(node)) {
                const Vec3 from = graph.nodes()[node].position, to = graph.nodes()[link.to].position;
                if (link.length < 1.4F * (std::abs(to.y - from.y) - test_agent.max_step))
                    require(false, "a link skips a turn, from " + format_point(from) + " to " + format_point(to));
            }
        fixture.expect_valid_nodes();
        expect_one_staircase(fixture, {6, 0, -2}, {6, top, 6});
    });
}

TEST(Storeys, StairsDoNotDependOnADistantBuilding) {
    const auto make_level_with_building = [](Vec3 offset) {
        LevelBuilder shed;
        shed.add_slab({0, 9}, {0, 7}, 0);
        shed.add_box({2, 5}, {0, 3}, {2, 5});
        baker::Scene scene = get_traversal_case("stairs_18_by_28").scene;
        for (const baker::Triangle& triangle : shed.get_scene().triangles)
            scene.triangles.push_back(LevelTransform{.offset = offset}.apply(triangle));
        return scene;
    };
    const auto describe_node_graph = [](LevelFixture& fixture) {
        const NodeGraph& graph = fixture.baked.get_node_graph();
        std::set<std::string> lines;
        for (NodeId node = 0; node < graph.nodes().size(); ++node) {
            const Vec3 position = graph.nodes()[node].position;
            if (distance(fixture.to_local(position), {8, 0, 4}) > 12) continue;
            lines.insert(format_point(position));
            for (const NodeLink& link : graph.links(node))
                lines.insert(format_point(position) + " to " + format_point(graph.nodes()[link.to].position) + " for " +
                             std::to_string(link.cost));
        }
        return lines;
    };
    for_each_variant(make_level_with_building({-35.13F, 0, -7.71F}), {.agent = test_agent}, [&](LevelFixture& fixture) {
        LevelFixture moved(make_level_with_building({-31.9F, -1.37F, -20.3F}), {.agent = test_agent}, fixture.variant);
        const std::set<std::string> before = describe_node_graph(fixture), after = describe_node_graph(moved);
        require(!before.empty() && before.size() == after.size(), "the number of nodes and links changed");
        for (const std::string& line : before) require(after.contains(line), "moving the building changed " + line);
    });
}

TEST(Storeys, KerbsTablesAndSmallPlatformsAreNeitherFloorsNorStairs) {
    LevelBuilder level;
    level.add_slab({0, 20}, {0, 16}, 0);
    level.add_box({0, 20}, {0, 0.15F}, {12, 16});
    level.add_slab({2, 4}, {2, 3.5F}, 0.8F);
    const Flight steps{.foot = {10, 0, 5}, .step_count = 4};
    level.add_stairs(steps);
    level.add_box({steps.get_head().x, 14}, {0, steps.get_head().y}, {3.5F, 6.5F});
    for_each_variant(level, [&](LevelFixture& fixture) {
        fixture.expect_floors_and_stairs(1, 0);
        require(!fixture.expect_path({6, 0, 6}, {6, 0.15F, 14}).uses_travel_kind(Travel::stairs),
                "a kerb is labelled as stairs");
        fixture.expect_path({6, 0, 6}, {13, steps.get_head().y, 5});
    });
}

TEST(Storeys, OpenTerrainIsOneFloor) {
    const auto test_variant = [](LevelFixture& fixture) { fixture.expect_floors_and_stairs(1, 0); };
    for_each_variant(make_landscape({.size = 120, .trees_per_hectare = 30, .built_fraction = 0}), {.agent = test_agent},
                     test_variant, VariantCoverage::large_level);
}

TEST(Storeys, EveryStoreyAndFlightOfABuildingIsFound) {
    const auto test_variant = [](LevelFixture& fixture) {
        fixture.expect_floors_and_stairs(5, 8);
        for (const Node& node : fixture.baked.get_node_graph().nodes()) {
            const float height_in_storeys = fixture.to_local(node.position).y / BuildingParams::storey_height;
            const bool on_a_slab = std::abs(height_in_storeys - std::round(height_in_storeys)) < 0.01F;
            if (on_a_slab && node.stairs == no_index && node.floor != std::lround(height_in_storeys))
                require(false,
                        "the node at " + format_point(node.position) + " is on floor " + std::to_string(node.floor));
        }
    };
    for_each_variant(make_building({.storey_count = 5, .rooms_per_side = 3, .stairwell_count = 2}),
                     {.agent = test_agent}, test_variant, VariantCoverage::large_level);
}

}  // namespace
}  // namespace navgraph::support
