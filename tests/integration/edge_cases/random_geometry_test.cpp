// Bakes random geometry. Its walkable surface is unknown, but the graph must be consistent.
#include <gtest/gtest.h>

#include "support/baked_level.hpp"
#include "support/level_builder.hpp"
#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

baker::Scene make_random_geometry(Random& random) {
    // Quantized coordinates make faces coincide with each other, with scanlines and with chunk borders.
    const float quantum = random.next_bool(0.4) ? 0.1F : 0;
    const auto pick_number = [&](float min, float max) {
        const float value = random.next_float(min, max);
        return quantum > 0 ? std::round(value / quantum) * quantum : value;
    };
    const auto pick_point = [&](float half_extent, float height) {
        return Vec3{pick_number(-half_extent, half_extent), pick_number(0, height),
                    pick_number(-half_extent, half_extent)};
    };
    LevelBuilder level;
    const float hill_height = random.next_bool(0.5) ? 0 : pick_number(0, 1);
    level.add_terrain({-10, 10}, {-10, 10}, 2,
                      [&](Vec2 p) { return hill_height * std::sin(p.x * 0.7F) * std::cos(p.z); });
    for (int i = 0; i < 60; ++i) {
        const Vec3 size = pick_point(2, 2) + Vec3{2.1F, 0.1F, 2.1F};
        const LevelTransform transform{.degrees = quantum > 0 ? 0 : pick_number(0, 360),
                                       .offset = pick_point(9, 4) - Vec3{0, 1.5F, 0}};
        level.with_transform(transform, [&] {
            switch (random.next_index(5)) {
                case 0:
                    return level.add_box({0, size.x}, {0, size.y}, {0, size.z / 4});
                case 1:
                    return level.add_ramp({0, size.x}, {0, size.y}, {0, size.z});
                case 2:
                    return level.add_floor_quad({0, size.x}, {0, size.z}, 0);
                case 3:
                    return level.add_stairs({.width = size.x, .step_count = 6, .tread_style = TreadStyle::floating});
                default:
                    return level.add_triangle(pick_point(2, 1), pick_point(2, 1), pick_point(2, 1));
            }
        });
    }
    return std::move(level).get_scene();
}

TEST(RandomGeometry, PolygonsAndNodesAgreeOnConnectivity) {
    for (std::uint32_t seed = 1; seed <= select_sweep_count(300U, 28U); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Agent agent{.radius = std::array{0.0F, 0.15F, 0.3F, 0.4F}[seed % 4],
                          .height = seed % 3 == 0 ? 0.9F : 1.8F};
        BakedLevel baked(make_random_geometry(random), {.nodes_per_tile = 1 + seed % 7, .agent = agent});
        const std::span<const Node> nodes = baked.get_node_graph().nodes();
        const Vec3 start = nodes[random.next_index(nodes.size())].position;
        NodeId start_node = 0;
        ASSERT_EQ(baked.get_node_graph().node_at(start, start_node), Status::found);
        const std::vector<bool> reached = find_reachable_nodes(baked.get_node_graph(), start_node);
        Path path;
        for (int pair = 0; pair < 40; ++pair) {
            const auto goal_node = static_cast<NodeId>(random.next_index(nodes.size()));
            const Vec3 goal = nodes[goal_node].position;
            ASSERT_EQ(baked.query.find_path(start, goal, path),
                      reached[goal_node] ? Status::found : Status::unreachable)
                << format_query_options(start, goal);
            if (!reached[goal_node]) continue;
            ASSERT_GE(path.length(), distance(plan(start), plan(goal)) - 0.02F);
        }
    }
}

TEST(BakeLimits, AnOversizedFloorIsRejectedBeforeItIsBaked) {
    LevelBuilder level;
    level.add_floor_quad({0, 11'000}, {0, 11'000}, 0);
    level.add_box({1, 2}, {0, 1}, {1, 2});
    std::size_t finished_chunk_count = 0;
    try {
        static_cast<void>(baker::bake(level.get_scene(), {.check_units = false},
                                      {.progress = [&](auto, auto) { ++finished_chunk_count; }}));
        FAIL() << "it was baked";
    } catch (const baker::BakeError& error) {
        EXPECT_NE(std::string(error.what()).find("nodes_per_tile"), std::string::npos) << error.what();
    }
    EXPECT_EQ(finished_chunk_count, 0U);
}

}  // namespace
}  // namespace navgraph::support
