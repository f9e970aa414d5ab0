// Ground whose triangles are smaller than the agent's foot. TriangleChecker judges the slope of each triangle, so these
// tests compare paths and heights with the known mean surface instead.
#include <gtest/gtest.h>

#include <cmath>

#include "support/height_errors.hpp"
#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

using HeightFunction = std::function<float(Vec2)>;

constexpr Range rough_x{0, 3}, rough_z{0, 2};

/// Returns noise in [-`amplitude`, `amplitude`] that depends only on the vertex.
float sample_noise(Vec2 point, float amplitude) {
    // The finalizer of MurmurHash3.
    auto hash = static_cast<std::uint32_t>(std::lround(point.x * 1000) * 10007 + std::lround(point.z * 1000));
    hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    return amplitude * (static_cast<float>((hash ^ hash >> 16) & 0xFFFF) / 32768 - 1);
}

/// Adds slabs at both ends of `rough_x`, the second at `end_height`.
LevelBuilder make_approaches(float end_x = rough_x.max, float end_height = 0) {
    LevelBuilder level;
    level.add_slab({-3, 0}, rough_z, 0);
    level.add_slab({end_x, end_x + 3}, rough_z, end_height);
    return level;
}

/// Expects that all of `rough_x` is floor within `tolerance` of `get_height`, and that paths cross it straight.
void expect_walkable_ground(const LevelBuilder& level, const HeightFunction& get_height, float tolerance,
                            float end_height = 0) {
    const auto check_variant = [&](LevelFixture& fixture) {
        for (const float z : {0.45F, 1.0F, 1.55F}) {
            const Vec3 start = fixture.to_world({-2, 0, z}), goal = fixture.to_world({5, end_height, z});
            Path path;
            require(fixture.baked.query.find_path(start, goal, path) == Status::found, "no path crosses the ground");
            float plan_length = 0;
            for (std::size_t i = 1; i < path.waypoints().size(); ++i)
                plan_length += distance(plan(path.waypoints()[i - 1].position), plan(path.waypoints()[i].position));
            require_near("the plan length of the path", plan_length, 7, 0.02);
            require(fixture.baked.are_nodes_connected(start, goal), "no node path crosses the ground");
            for (int i = 3; i < 28; ++i) {
                const Vec2 point{0.1F * static_cast<float>(i), z};
                const Vec3 expected = fixture.to_world(at_height(point, get_height(point)));
                float height = 0;
                require(fixture.baked.query.height_at(expected, height) == Status::found, "the ground has a hole");
                require_near("the height of the ground", height, expected.y, tolerance);
            }
        }
        if (end_height == 0) fixture.expect_floors_and_stairs(1, 0);
    };
    for_each_variant(level, check_variant, VariantCoverage::large_level);
}

TEST(RoughGround, CobblesAreWalkable) {
    for (const float size : {0.1F, 0.15F, 0.25F}) {
        SCOPED_TRACE(size);
        const auto get_dome = [&](float coordinate) {
            const float t = 2 * (coordinate / size - std::floor(coordinate / size)) - 1;
            return std::sqrt(std::max(0.0F, 1 - t * t));
        };
        LevelBuilder level = make_approaches();
        level.add_terrain(rough_x, rough_z, 0.025F, [&](Vec2 p) { return 0.05F * get_dome(p.x) * get_dome(p.z); });
        expect_walkable_ground(level, [](Vec2) { return 0.025F; }, 0.025F);
    }
}

TEST(RoughGround, RibsWithNoWalkableFacetAreWalkable) {
    for (const float height : {0.02F, 0.04F}) {
        SCOPED_TRACE(height);
        LevelBuilder level = make_approaches();
        const int facet_count = static_cast<int>(std::lround(rough_x.max / (0.75F * height)));
        for (int i = 0; i < facet_count; ++i) {
            const float from = 0.75F * height * static_cast<float>(i), to = 0.75F * height * static_cast<float>(i + 1);
            const float from_y = i % 2 == 0 ? 0 : height, to_y = height - from_y;
            level.add_quad({Vec3{from, from_y, 0}, {from, from_y, 2}, {to, to_y, 2}, {to, to_y, 0}});
        }
        expect_walkable_ground(level, [&](Vec2) { return height / 2; }, 0.02F);
    }
}

TEST(RoughGround, NoisySlopesAreWalkableWithinTheLimit) {
    for (const float gradient : {0.0F, 0.3F, 0.8F}) {
        SCOPED_TRACE(gradient);
        LevelBuilder level = make_approaches(rough_x.max, gradient * rough_x.max);
        level.add_terrain(rough_x, rough_z, 0.025F, [&](Vec2 p) { return gradient * p.x + sample_noise(p, 0.015F); });
        expect_walkable_ground(level, [&](Vec2 p) { return gradient * p.x; }, 0.02F, gradient * rough_x.max);
    }
}

TEST(RoughGround, NoisyCliffsAreNotClimbed) {
    for (const float gradient : {1.3F, 1.75F, 3.0F})
        for (const float cell_size : {0.025F, 0.05F}) {
            SCOPED_TRACE(testing::Message() << gradient << ", " << cell_size);
            LevelBuilder level = make_approaches(1.5F, 1.5F * gradient);
            level.add_terrain({0, 1.5F}, rough_z, cell_size,
                              [&](Vec2 p) { return gradient * p.x + sample_noise(p, 0.04F); });
            const auto check_variant = [&](LevelFixture& fixture) {
                fixture.expect_no_path({-2, 0, 1}, {3.5F, 1.5F * gradient, 1});
                fixture.expect_no_node("on the cliff", [](Vec3 p) { return p.x > 0.2F && p.x < 1.3F; });
            };
            for_each_variant(level, check_variant, VariantCoverage::large_level);
        }
}

TEST(RoughGround, ScannedLedgesFollowTheStepLimit) {
    for (const float rise : {0.2F, 0.5F}) {
        SCOPED_TRACE(rise);
        LevelBuilder level = make_approaches(rough_x.max, rise);
        level.add_terrain(rough_x, rough_z, 0.025F,
                          [&](Vec2 p) { return (p.x > 1.51F ? rise : 0) + sample_noise(p, 0.008F); });
        const auto check_variant = [&](LevelFixture& fixture) {
            Path path;
            const Status status =
                fixture.baked.query.find_path(fixture.to_world({-2, 0, 1}), fixture.to_world({5, rise, 1}), path);
            require(status == (rise < test_agent.max_step ? Status::found : Status::unreachable), to_string(status));
        };
        for_each_variant(level, check_variant, VariantCoverage::large_level);
    }
}

TEST(RoughGround, JumpsStartAndLandOnIt) {
    LevelBuilder level;
    for (const Range x : {Range{-3, 0}, Range{1, 4}})
        level.add_terrain(x, rough_z, 0.025F, [](Vec2 p) { return std::lround(p.x / 0.025F) % 2 == 0 ? 0 : 0.04F; });
    Agent agent = test_agent;
    agent.jump_distance = 1.2F;
    const auto check_variant = [](LevelFixture& fixture) {
        Path path;
        const Status status =
            fixture.baked.query.find_path(fixture.to_world({-2, 0, 1}), fixture.to_world({3, 0, 1}), path);
        require(status == Status::found, to_string(status));
    };
    for_each_variant(level.get_scene(), {.agent = agent}, check_variant, VariantCoverage::large_level);
}

TEST(RoughGround, NoiseWithinTheHeightToleranceHardlyEnlargesTheGraph) {
    const auto measure_graph = [](float amplitude) {
        LevelBuilder level;
        level.add_terrain({0, 6}, {0, 6}, 0.04F,
                          [&](Vec2 p) { return 0.3F * std::sin(p.x) + sample_noise(p, amplitude); });
        return BakedLevel(level.get_scene()).result.bytes.size();
    };
    EXPECT_LE(measure_graph(0.01F), measure_graph(0) * 5 / 4);
}

// These triangles are wider than the foot, so only the detail mesh's simplification can remove their noise.
TEST(RoughGround, NoiseOnCoarseTerrainHardlyEnlargesTheGraphOrItsHeightError) {
    const auto measure_graph = [](float amplitude) {
        LevelBuilder level;
        level.add_terrain({0, 20}, {0, 20}, 0.2F, [&](Vec2 p) {
            return 1.2F * std::sin(0.3F * p.x) * std::cos(0.23F * p.z) + sample_noise(p, amplitude);
        });
        BakedLevel baked(level.get_scene(), {.agent = test_agent});
        const std::vector<std::string> errors =
            find_height_errors(baked, TriangleChecker(level.get_scene().triangles, test_agent), 20'000);
        EXPECT_TRUE(errors.empty()) << amplitude << ": " << errors.size() << " errors; " << errors[0];
        return baked.result.bytes.size();
    };
    const std::size_t smooth_size = measure_graph(0);
    for (const float amplitude : {0.005F, 0.01F}) EXPECT_LE(measure_graph(amplitude), smooth_size * 5 / 4) << amplitude;
}

TEST(SlopeLimit, HoldsUpToTheLargestSetting) {
    for (const auto& [degrees, run] : {std::pair(80.0F, 0.25F),
                                       {88.0F, 0.25F},
                                       {89.0F, 0.25F},
                                       {88.0F, 0.1F},
                                       {89.0F, 0.1F},
                                       {85.0F, 0.1F},
                                       {88.0F, 0.05F}}) {
        SCOPED_TRACE(testing::Message() << degrees << " degrees, " << run << " m deep");
        const Vec2 direction = make_direction(degrees);
        const float rise = run * direction.z / direction.x;
        LevelBuilder level = make_approaches(run, rise);
        level.add_quad({Vec3{0, 0, 0}, {0, 0, 2}, {run, rise, 2}, {run, rise, 0}});
        Agent agent = test_agent;
        agent.max_slope = 89;
        for_each_variant(level.get_scene(), {.agent = agent}, [&](LevelFixture& fixture) {
            require(fixture.baked.are_nodes_connected(fixture.to_world({-2, 0, 1}), fixture.to_world({2, rise, 1})),
                    "no path climbs the slope");
        });
    }
}

}  // namespace
}  // namespace navgraph::support
