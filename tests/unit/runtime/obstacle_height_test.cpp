// An obstacle on a slope or on stairs removes the floor that it reaches, and no other.
#include "support/formatting.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

enum class Incline : std::uint8_t { ramp, stairs, hill, steep_ramp };

/// Each level climbs at least 7 m between x = 0 and 12, for z from 0 to 6.
baker::Scene make_incline(Incline incline) {
    LevelBuilder level;
    if (incline == Incline::stairs)
        level.add_stairs({.foot = {0, 0, 3}, .width = 6, .step_count = 43});
    else if (incline == Incline::hill)
        level.add_terrain({0, 12}, {0, 6}, 0.5F,
                          [](Vec2 point) { return 0.6F * point.x + 0.3F * std::sin(point.z + point.x / 2); });
    else
        level.add_ramp({0, 12}, {0, incline == Incline::ramp ? 7.0F : 30.0F}, {0, 6});
    return std::move(level).get_scene();
}

/// The obstacle is a horizontal slab that passes through the incline, and covers its whole length in plan view.
struct ObstacleOnIncline : testing::TestWithParam<std::tuple<Incline, double>> {
    static constexpr float bottom = 3.5F, top = 4.5F, half_width = 1.5F;

    void SetUp() override {
        ObstacleId id{};
        const Box slab{transform.apply(Vec3{6, (bottom + top) / 2, 3}),
                       {7, (top - bottom) / 2, half_width},
                       make_direction(transform.degrees)};
        ASSERT_EQ(world.obstacles.add(slab, id), Status::found);
    }

    /// Returns how far an agent at `position` is above or below the obstacle. It is negative if their heights overlap.
    [[nodiscard]] float get_vertical_clearance(Vec3 position) const {
        return std::max(position.y - top, bottom - (position.y + world.graph.agent().height));
    }
    [[nodiscard]] bool is_inside_outline(Vec3 position) const {
        return std::abs(transform.apply_inverse(position).z - 3) < half_width + world.graph.agent().radius - 0.02F;
    }

    bool is_steep = std::get<0>(GetParam()) == Incline::steep_ramp;
    /// The height that the incline gains in 0.4 m, plus a step.
    float max_excess_height = is_steep ? 1.05F : 0.45F;
    LevelTransform transform{std::get<1>(GetParam())};
    TestWorld world{transform.apply(make_incline(std::get<0>(GetParam()))),
                    {.agent = {.max_slope = is_steep ? 70.0F : 45.0F}}};
};

TEST_P(ObstacleOnIncline, RemovesOnlyTheFloorThatItReaches) {
    Query baked_query(world.graph);
    std::uint64_t seed = offset_seed(1);
    int covered_count = 0, free_count = 0;
    for (int i = 0; i < select_sweep_count(4000, 1500); ++i) {
        SurfacePoint point, snapped;
        ASSERT_EQ(baked_query.random_point(seed, point), Status::found);
        if (!is_inside_outline(point.position)) continue;
        const Status status = world.query.snap(point.position, snapped, {.sideways = 0.005F});
        if (const float clearance = get_vertical_clearance(point.position); clearance < -0.1F) {
            ASSERT_EQ(status, Status::off_graph) << format_point(point.position);
            ++covered_count;
        } else if (clearance > max_excess_height) {
            ASSERT_EQ(status, Status::found) << format_point(point.position);
            ++free_count;
        }
    }
    EXPECT_GT(covered_count, 30);
    EXPECT_GT(free_count, 30);
}

TEST_P(ObstacleOnIncline, ClosesOnlyTheNodeLinksThatPassThroughIt) {
    const NodeGraph& nodes = world.get_node_graph();
    int closed_count = 0, open_count = 0;
    for (NodeId node = 0; node < nodes.nodes().size(); ++node)
        for (std::uint32_t link = 0; link < nodes.links(node).size(); ++link) {
            const Vec3 from = nodes.nodes()[node].position, to = nodes.nodes()[nodes.links(node)[link].to].position;
            bool is_covered = false;
            float min_clearance = HUGE_VALF;
            for (int sample = 0; sample <= 16; ++sample) {
                const Vec3 point = from + (to - from) * (static_cast<float>(sample) / 16);
                min_clearance = std::min(min_clearance, get_vertical_clearance(point));
                // The margin is more than a step, because `point` is on the link and not on the surface.
                is_covered = is_covered || (is_inside_outline(point) && get_vertical_clearance(point) < -0.25F);
            }
            float cost = 0;
            ASSERT_EQ(world.node_query.link_cost(node, link, cost), Status::found);
            if (is_covered) {
                ASSERT_EQ(cost, banned) << format_query_options(from, to);
                ++closed_count;
            } else if (min_clearance > max_excess_height) {
                ASSERT_LT(cost, banned) << format_query_options(from, to);
                ++open_count;
            }
        }
    EXPECT_GT(closed_count, 30);
    EXPECT_GT(open_count, 30);
}

INSTANTIATE_TEST_SUITE_P(Variants, ObstacleOnIncline,
                         testing::Combine(testing::Values(Incline::ramp, Incline::stairs, Incline::hill,
                                                          Incline::steep_ramp),
                                          testing::Values(0.0, 37.0, 90.0)));

}  // namespace
}  // namespace navgraph::support
