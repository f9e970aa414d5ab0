// Checks the path oracles against closed-form optima and against each other.
#include <gtest/gtest.h>

#include <numbers>

#include "support/baked_level.hpp"
#include "support/generated_levels.hpp"
#include "support/level_builder.hpp"
#include "support/path_oracles/path_quality.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

double compute_subdivision_cost(const OracleMesh& mesh, Vec3 start, Vec3 goal) {
    SubdivisionOracle oracle(mesh);
    oracle.search_from(mesh.locate_point(start));
    return oracle.compute_cost(mesh.locate_point(goal));
}

VisibilityOracle::Costs compute_visibility_costs(const OracleMesh& mesh, Vec3 start, Vec3 goal,
                                                 SearchDirection direction = SearchDirection::from_source) {
    return VisibilityOracle(mesh, mesh.locate_point(start), direction).compute_costs(mesh.locate_point(goal));
}

TEST(PathOracles, FindTheTangentPathAroundAColumn) {
    LevelBuilder level;
    level.add_slab({-12, 12}, {-12, 12}, 0);
    level.add_column({0, 0}, {0, 3}, 3.6F, 3.6F, 96);
    const BakedLevel baked(level.get_scene());
    const OracleMesh mesh(baked.query);
    const double radius = 3.6 + baked.graph.agent().radius;
    const double expected = 2 * std::sqrt(100 - radius * radius) + 2 * radius * std::asin(radius / 10);
    EXPECT_NEAR(compute_visibility_costs(mesh, {-10, 0, 0}, {10, 0, 0}).plan, expected, 0.05);
    EXPECT_NEAR(compute_subdivision_cost(mesh, {-10, 0, 0}, {10, 0, 0}), expected, 0.01 * expected);
}

TEST(PathOracles, UseAOneWayLinkOnlyForwards) {
    LevelBuilder level;
    level.add_slab({0, 10}, {0, 10}, 0);
    level.add_slab({20, 30}, {0, 10}, 0);
    const BakedLevel baked(level.get_scene(), {.links = {{"zip_line", {{8, 0, 5}}, {{22, 0, 5}}, 2.0F, false}}});
    const OracleMesh mesh(baked.query);
    const Vec3 start{4, 0, 2}, goal{26, 0, 8};
    EXPECT_NEAR(compute_visibility_costs(mesh, start, goal).walked, 12, 0.01);
    EXPECT_NEAR(compute_visibility_costs(mesh, goal, start, SearchDirection::to_source).walked, 12, 0.01);
    EXPECT_EQ(compute_visibility_costs(mesh, goal, start).walked, unreachable_cost);
    EXPECT_NEAR(compute_subdivision_cost(mesh, start, goal), 12, 0.12);
    EXPECT_EQ(compute_subdivision_cost(mesh, goal, start), unreachable_cost);
}

TEST(PathOracles, MeasureStairsAsASlope) {
    const Flight flight{.foot = {4, 0, 2}, .width = 3};
    const Vec3 head = flight.get_head();
    LevelBuilder level;
    level.add_slab({0, 4}, {0, 4}, 0);
    level.add_stairs(flight);
    level.add_slab({head.x, 14}, {0, 4}, head.y);
    const BakedLevel baked(level.get_scene());
    const OracleMesh mesh(baked.query);
    const Vec3 start{2, 0, 2}, goal = head + Vec3{2, 0, 0};
    const double expected = 4 + distance(flight.foot, head);
    EXPECT_NEAR(compute_visibility_costs(mesh, start, goal).walked, expected, 0.015 * expected);
    EXPECT_NEAR(compute_subdivision_cost(mesh, start, goal), expected, 0.015 * expected);
}

TEST(PathOracles, SubdivisionFollowsSnellsLaw) {
    LevelBuilder level;
    level.add_slab({-15, 15}, {-15, 15}, 0);
    for (const float cost : {1.5F, 3.0F, 10.0F}) {
        const BakedLevel baked(level.get_scene(),
                               {.areas = {{"mud", cost}},
                                .volumes = {{.outline = {{0, -20}, {20, -20}, {20, 20}, {0, 20}}, .area = "mud"}}});
        const OracleMesh mesh(baked.query);
        for (const double degrees : {0, 20, 45, 70}) {
            const double incidence = degrees * std::numbers::pi / 180;
            const double refraction = std::asin(std::sin(incidence) / cost);
            const auto make_point = [](double angle, double offset) {
                return Vec3{static_cast<float>(offset * std::cos(angle)), 0,
                            static_cast<float>(0.3 + offset * std::sin(angle))};
            };
            const double expected = 11 + 4 * cost;
            const double actual = compute_subdivision_cost(mesh, make_point(incidence, -11), make_point(refraction, 4));
            EXPECT_GT(actual, 0.999 * expected) << "cost " << cost << ", degrees " << degrees;
            EXPECT_LT(actual, 1.01 * expected) << "cost " << cost << ", degrees " << degrees;
        }
    }
}

TEST(PathOracles, SubdivisionFindsTheGeodesicAroundACone) {
    constexpr float slope = 0.8F, radius = 10;
    LevelBuilder level;
    level.add_terrain({-12, 12}, {-12, 12}, 0.5F, [&](Vec2 point) { return slope * (radius - length(point)); });
    const BakedLevel baked(level.get_scene());
    // The geodesic is a chord of the unrolled cone. It is 6% shorter than the path over the apex.
    const double slant_ratio = std::hypot(1.0, slope);
    const double expected = 2 * radius * slant_ratio * std::sin(std::numbers::pi / 2 / slant_ratio);
    EXPECT_NEAR(compute_subdivision_cost(OracleMesh(baked.query), {-radius, 0, 0}, {radius, 0, 0}), expected,
                0.01 * expected);
}

TEST(PathOracles, AgreeOnFlatLevels) {
    for (std::uint32_t seed = 1; seed <= select_sweep_count(4U, 1U); ++seed) {
        Random random(offset_seed(seed));
        BakedLevel baked(LevelTransform{random.next_float(0, 360)}.apply(
            make_building({.storey_count = 1, .rooms_per_side = 3, .stairwell_count = 0, .seed = offset_seed(seed)})));
        const OracleMesh mesh(baked.query);
        const OracleLocation source = mesh.locate_point(pick_surface_point(baked.query, random));
        const VisibilityOracle visibility(mesh, source);
        SubdivisionOracle subdivision(mesh);
        subdivision.search_from(source);
        for (int i = 0; i < 500; ++i) {
            const OracleLocation target = mesh.locate_point(pick_surface_point(baked.query, random));
            const double optimum = visibility.compute_costs(target).plan;
            ASSERT_GE(subdivision.compute_cost(target), optimum - 1e-3);
            ASSERT_LE(subdivision.compute_cost(target), 1.01 * optimum + 0.02);
        }
    }
}

}  // namespace
}  // namespace navgraph::support
