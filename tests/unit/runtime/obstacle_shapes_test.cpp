// Convex outlines as obstacles, and moving an obstacle in one call.
#include <algorithm>
#include <array>

#include "support/formatting.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

bool is_point_free(TestWorld& world, Vec3 position) {
    SurfacePoint point;
    return world.query.snap(position, point, {.sideways = 0.005F}) == Status::found;
}

/// Returns 0 inside `outline`, which is counter-clockwise.
float measure_outline_distance(std::span<const Vec2> outline, Vec2 point) {
    float min_distance = HUGE_VALF;
    bool is_inside = outline.size() > 2;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 from = outline[i], edge = outline[(i + 1) % outline.size()] - from;
        const float fraction = std::clamp(dot(point - from, edge) / std::max(dot(edge, edge), 1e-12F), 0.0F, 1.0F);
        min_distance = std::min(min_distance, distance(point, from + edge * fraction));
        is_inside = is_inside && cross(edge, point - from) >= 0;
    }
    return is_inside ? 0 : min_distance;
}

TEST(PrismObstacles, CoverTheirOutlineInflatedByTheRadius) {
    TestWorld world(make_open_floor(12));
    Random random(offset_seed(1));
    for (std::size_t vertex_count = 1; vertex_count <= Prism::max_vertex_count; ++vertex_count)
        for (const bool is_clockwise : {false, true}) {
            SCOPED_TRACE(testing::Message() << vertex_count << " vertices, is_clockwise " << is_clockwise);
            std::vector<Vec2> outline;
            for (std::size_t i = 0; i < vertex_count; ++i) {
                const Vec2 direction = make_direction((static_cast<double>(i) + random.next_float(0, 0.6F)) * 360 /
                                                      static_cast<double>(vertex_count));
                outline.push_back({6 + 4 * direction.x, 6 + 2 * direction.z});
            }
            std::vector<Vec2> argument = outline;
            if (is_clockwise) std::ranges::reverse(argument);
            ObstacleId id{};
            ASSERT_EQ(world.obstacles.add(Prism{argument, 0, 1}, id), Status::found);
            for (int i = 0; i < select_sweep_count(1000, 200); ++i) {
                const Vec3 point{random.next_float(1, 11), 0, random.next_float(3, 9)};
                // Rounded corners are polygons that lie outside the true arc.
                if (const float gap = measure_outline_distance(outline, plan(point)); gap < 0.38F || gap > 0.5F) {
                    ASSERT_EQ(is_point_free(world, point), gap > 0.5F) << format_point(point);
                }
            }
            ASSERT_EQ(world.obstacles.remove(id), Status::found);
        }
}

TEST(PrismObstacles, RejectInvalidOutlinesAndHeights) {
    TestWorld world(make_open_floor(12));
    std::vector<Vec2> too_many_vertices;
    for (std::size_t i = 0; i <= Prism::max_vertex_count; ++i)
        too_many_vertices.push_back(make_direction(20.0 * static_cast<double>(i)));
    std::vector<Vec2> pentagram;
    for (const double degrees : {0, 144, 288, 72, 216}) pentagram.push_back(make_direction(degrees));
    const std::vector<Vec2> concave{{0, 0}, {4, 0}, {1, 1}, {0, 4}}, not_finite{{0, 0}, {4, 0}, {NAN, 4}};
    ObstacleId id{};
    for (const std::vector<Vec2>& outline : {std::vector<Vec2>{}, too_many_vertices, pentagram, concave, not_finite})
        EXPECT_EQ(world.obstacles.add(Prism{outline, 0, 1}, id), Status::invalid_argument) << outline.size();
    const std::vector<Vec2> triangle{{0, 0}, {4, 0}, {0, 4}};
    EXPECT_EQ(world.obstacles.add(Prism{triangle, 1, 0}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(Prism{triangle, NAN, 1}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.count(), 0U);
}

TEST(MovedObstacles, KeepTheirIdAndCost) {
    TestWorld world(make_open_floor(20));
    const ObstacleId id = world.add_box_obstacle({{1, 0, 1}, {2, 1, 2}}, 2);
    ASSERT_EQ(world.obstacles.move(id, Bounds{{5.4F, 0, -1}, {10.6F, 1, 21}}), Status::found);
    EXPECT_EQ(world.obstacles.count(), 1U);
    ASSERT_EQ(world.query.find_path({2, 0, 10}, {18, 0, 10}, world.path), Status::found);
    EXPECT_NEAR(world.path.cost(), 16 + 6 * 2, 0.02);
    ASSERT_EQ(world.obstacles.remove(id), Status::found);
    ASSERT_EQ(world.query.find_path({2, 0, 10}, {18, 0, 10}, world.path), Status::found);
    EXPECT_NEAR(world.path.cost(), 16, 0.001);
}

TEST(MovedObstacles, StayInPlaceIfTheCallFails) {
    TestWorld world(make_open_floor(20));
    const Bounds box{{4, 0, 4}, {6, 1, 6}};
    const ObstacleId removed_id = world.add_box_obstacle(box);
    ASSERT_EQ(world.obstacles.remove(removed_id), Status::found);
    const ObstacleId id = world.add_box_obstacle(box);
    const Cylinder cylinder{{15, 0, 15}, 1, 1};
    EXPECT_EQ(world.obstacles.move(removed_id, cylinder), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.move(ObstacleId::none, cylinder), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.move(id, Cylinder{cylinder.base, -1, 1}), Status::invalid_argument);
    EXPECT_FALSE(is_point_free(world, {5, 0, 5}));
    EXPECT_TRUE(is_point_free(world, cylinder.base));
}

TEST(MovedObstacles, GiveTheSameResultsAsNewOnes) {
    for (std::uint32_t index = 1; index <= select_sweep_count(4U, 1U); ++index) {
        SCOPED_TRACE(testing::Message() << "seed " << offset_seed(index));
        Random random(offset_seed(index));
        TestWorld moved = make_random_world(offset_seed(index)), reference = make_random_world(offset_seed(index));
        std::array<ObstacleId, 12> moved_ids{}, reference_ids{};
        for (std::size_t i = 0; i < moved_ids.size(); ++i) {
            moved_ids[i] = moved.add_box_obstacle({});
            reference_ids[i] = reference.add_box_obstacle({});
        }
        FlowField field, reference_field;
        const Vec3 goal = moved.build_large_field(random, 0.25, field);
        for (int edit = 0; edit < 60; ++edit) {
            const std::size_t i = random.next_index(moved_ids.size());
            const auto set_shape = [&](const auto& shape) {
                ASSERT_EQ(moved.obstacles.move(moved_ids[i], shape), Status::found);
                ASSERT_EQ(reference.obstacles.remove(reference_ids[i]), Status::found);
                ASSERT_EQ(reference.obstacles.add(shape, reference_ids[i]), Status::found);
            };
            const Vec3 base = moved.pick_random_point(random);
            // An obstacle on the goal would change where it snaps to.
            if (distance(base, goal) < 4) continue;
            const std::array triangle{plan(base), plan(base) + Vec2{2, 0.3F}, plan(base) + Vec2{0.5F, 1}};
            if (edit % 4 == 0) set_shape(Bounds{base, base + Vec3{1, 1, 2}});
            if (edit % 4 == 1) set_shape(Box{base, {1, 1, 0.3F}, make_direction(random.next_float(0, 360))});
            if (edit % 4 == 2) set_shape(Cylinder{base, 0.6F, 1});
            if (edit % 4 == 3) set_shape(Prism{triangle, base.y, base.y + 1});
            ASSERT_EQ(moved.node_query.update_field(field), Status::found);
        }
        ASSERT_EQ(reference.node_query.build_field({&goal, 1}, reference_field), Status::found);
        for (NodeId node = 0; node < field.costs().size(); ++node) {
            const Vec3 position = moved.get_node_graph().nodes()[node].position + Vec3{0.13F, 0, 0.07F};
            ASSERT_EQ(is_point_free(moved, position), is_point_free(reference, position)) << format_point(position);
            const float cost = field.costs()[node], expected = reference_field.costs()[node];
            ASSERT_TRUE(cost == expected || std::abs(cost - expected) < 0.01) << cost << " at node " << node;
        }
    }
}

}  // namespace
}  // namespace navgraph::support
