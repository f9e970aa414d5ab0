// Heights beside steps and creases, where the borders of the polygons do not follow those of the source faces.
#include <gtest/gtest.h>

#include "support/height_errors.hpp"
#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

void expect_exact_heights(const LevelBuilder& level) {
    for_each_variant(level, [](LevelFixture& fixture) {
        const std::vector<std::string> errors = find_height_errors(fixture.baked, fixture.checker, 10'000);
        if (!errors.empty()) require(false, std::to_string(errors.size()) + " errors; " + errors[0]);
    });
}

TEST(HeightsBesideSteps, MatchPlatformsAndPits) {
    LevelBuilder level;
    level.add_slab_with_hole({-10, 10}, {-6, 6}, 0, {-8, -3}, {-2, 3});
    level.add_slab({-8, -3}, {-2, 3}, -0.25F);
    level.add_box({-1, 4}, {0, 0.28F}, {-4, 1});
    level.add_box({0.3F, 3.9F}, {0, 0.5F}, {-3.95F, 0});
    level.add_column({7, 2}, {0, 0.2F}, 2.2F, 2.2F, 24);
    expect_exact_heights(level);
}

TEST(HeightsBesideSteps, MatchBothEndsOfAFlight) {
    for (const TreadStyle style : {TreadStyle::solid, TreadStyle::open}) {
        const Flight flight{.width = 2, .step_count = 12, .tread_style = style};
        LevelBuilder level;
        level.add_slab({-4, 9}, {-4, 4}, 0);
        level.add_stairs(flight);
        level.add_slab({flight.get_head().x, 9}, {-4, 4}, flight.get_head().y + flight.rise);
        expect_exact_heights(level);
    }
}

TEST(HeightsBesideSteps, MatchRampsThatPenetrateTheFloor) {
    LevelBuilder level;
    level.add_slab({-5, 12}, {-5, 5}, 0);
    level.add_ramp({-1, 6}, {-0.7F, 4.2F}, {-2, 2});
    level.add_slab({6, 12}, {-5, 5}, 4.2F);
    expect_exact_heights(level);
}

TEST(HeightsBesideSteps, MatchASpiral) {
    LevelBuilder level;
    level.add_slab({-5, 5}, {-5, 5}, 0);
    level.add_spiral({.outer_radius = 2.5F, .step_count = 36});
    expect_exact_heights(level);
}

// Many of these strips lie between two scanlines.
TEST(HeightsBesideSteps, MatchNarrowThresholds) {
    LevelBuilder level;
    level.add_slab({-4, 4}, {-4, 4}, 0);
    for (const float z : {-2.97F, -1.48F, 0.03F, 1.55F}) level.add_box({-4, 4}, {0, 0.08F}, {z, z + 0.04F});
    expect_exact_heights(level);
}

// The kerb is about as wide as the agent's radius, so erosion leaves it no polygon of its own.
TEST(HeightsBesideSteps, MatchAKerbAlongAWall) {
    for (const float rise : {-0.2F, 0.2F}) {
        LevelBuilder level;
        level.add_slab({-4, 0}, {-4, 4}, 0);
        level.add_slab({0, test_agent.radius + 0.02F}, {-4, 4}, rise);
        level.add_box({test_agent.radius + 0.02F, 1}, {-1, 3}, {-4, 4});
        expect_exact_heights(level);
    }
}

}  // namespace
}  // namespace navgraph::support
