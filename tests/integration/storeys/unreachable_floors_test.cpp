// Tests the warnings about unreachable floors and disconnected stairs.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

void expect_warning_text(LevelFixture& fixture, const std::string& code, const std::vector<std::string>& substrings) {
    fixture.expect_warning("is " + code + " with " + substrings.back(), [&](const baker::Warning& warning) {
        return warning.code == code && std::ranges::all_of(substrings, [&](const std::string& substring) {
                   return warning.message.contains(substring);
               });
    });
}

void expect_no_warnings(LevelFixture& fixture) {
    for (const baker::Warning& warning : fixture.baked.result.warnings) require(false, warning.message);
}

TEST(UnreachableFloors, TheWarningNamesTheObjectAndTheSetting) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {"one_tall_riser", {"ascent", "agent.max_step", "0.38 m"}},
        {"ramp_55", {"ascent", "agent.max_slope", "55 degrees"}}};
    for (const auto& test_case : cases)
        for_each_variant(get_traversal_case(test_case.first).scene, {.agent = test_agent}, [&](LevelFixture& fixture) {
            expect_warning_text(fixture, "floor_cut_off", test_case.second);
        });
}

TEST(UnreachableFloors, AStoreyWithoutStairsIsNamedButNotItsRoof) {
    LevelBuilder level;
    level.add_slab({-2, 12}, {-2, 12}, 0);
    level.add_wall_with_door({0, 0.2F}, {0, 3}, {0, 10}, {4, 6}, 2.2F);
    const auto add_storey = [&](float y) {
        level.add_box({9.8F, 10}, {y, y + 3}, {0, 10});
        level.add_box({0, 10}, {y, y + 3}, {0, 0.2F});
        level.add_box({0, 10}, {y, y + 3}, {9.8F, 10});
        level.add_slab({0, 10}, {0, 10}, y + 3.2F);
    };
    level.begin_object("Loft");
    add_storey(0);
    for_each_variant(level, expect_no_warnings);
    level.begin_object("Roof");
    level.add_box({0, 0.2F}, {3.2F, 6.2F}, {0, 10});
    add_storey(3.2F);
    for_each_variant(level, [](LevelFixture& fixture) {
        expect_warning_text(fixture, "floor_cut_off", {"Loft"});
        require(fixture.baked.result.warnings.size() == 1, "the roof has a warning too");
    });
}

TEST(UnreachableFloors, MarkedStairsMustLeadSomewhere) {
    const Flight flight{.foot = {4, 0, 4}, .rise = 0.5F, .run = 0.5F, .step_count = 6};
    const auto make_stairs_level = [](const Flight& stairs, float gap) {
        LevelBuilder level;
        level.add_slab({0, 20}, {0, 8}, 0);
        level.add_box({stairs.get_head().x + gap, 16}, {0, stairs.get_head().y}, {0, 8});
        level.begin_object("Steps_nav_stairs");
        level.add_stairs(stairs);
        return level;
    };
    for_each_variant(make_stairs_level(flight, 0), expect_no_warnings);
    Flight short_flight = flight, narrow_flight = flight;
    short_flight.step_count = 2;
    narrow_flight.width = 0.4F;
    for_each_variant(make_stairs_level(short_flight, 0), expect_no_warnings);
    for_each_variant(make_stairs_level(flight, 2), [](LevelFixture& fixture) {
        expect_warning_text(fixture, "stairs_join_nothing", {"Steps", "head"});
    });
    for_each_variant(make_stairs_level(narrow_flight, 0), [](LevelFixture& fixture) {
        expect_warning_text(fixture, "stairs_join_nothing", {"Steps", "clearance"});
    });
}

TEST(UnreachableFloors, MarkedStairsWithANarrowSectionAreReported) {
    const Flight flight{.foot = {4, 0, 4}, .width = 2, .rise = 0.5F, .run = 0.5F, .step_count = 8};
    LevelBuilder level;
    level.add_slab({0, 20}, {0, 8}, 0);
    level.add_box({flight.get_head().x, 16}, {0, flight.get_head().y}, {0, 8});
    level.add_box({5.7F, 5.8F}, {0, 6}, {2.9F, 4.55F});
    level.begin_object("Steps_nav_stairs");
    level.add_stairs(flight);
    for_each_variant(level, [](LevelFixture& fixture) {
        expect_warning_text(fixture, "stairs_join_nothing", {"Steps", "clearance"});
        for (const baker::Warning& warning : fixture.baked.result.warnings)
            require(!warning.message.contains("mark them"), warning.message);
    });
}

}  // namespace
}  // namespace navgraph::support
