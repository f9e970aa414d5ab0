#include <cmath>

#include "graph/obstacle_overlay.hpp"
#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/level_variants.hpp"
#include "support/sweep.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

/// Expects every edge of a live polygon to lead to a live polygon that has the reverse edge, and the fragments to cover
/// the baked polygons.
void expect_valid_mesh(const Obstacles& obstacles) {
    const detail::ObstacleOverlay& overlay = obstacles.overlay();
    detail::NavMeshView view(*overlay.surface);
    view.apply_overlay(overlay, true);
    const detail::NavMesh& mesh = overlay.mesh;
    const detail::NavMesh& baked_mesh = overlay.surface->mesh;
    std::vector<bool> in_use(mesh.polygons.size());
    std::vector<double> areas(baked_mesh.polygons.size());
    view.for_each_polygon([&](std::uint32_t polygon) {
        areas[view.get_baked_polygon(polygon)] += mesh.compute_area(polygon);
        in_use[polygon] = true;
        return true;
    });
    for (std::uint32_t polygon = 0; polygon < areas.size(); ++polygon)
        ASSERT_NEAR(areas[polygon], baked_mesh.compute_area(polygon), 0.01 + 1e-3 * areas[polygon]);
    for (std::uint32_t polygon = 0; polygon < in_use.size(); ++polygon) {
        if (!in_use[polygon]) continue;
        const detail::Polygon& record = mesh.polygons[polygon];
        ASSERT_GE(record.edge_count, 3);
        for (std::uint32_t edge = record.first_edge; edge < record.first_edge + record.edge_count; ++edge) {
            const auto [from, neighbour] = mesh.edges[edge];
            if (neighbour == no_index) continue;
            ASSERT_TRUE(in_use[neighbour]);
            const auto is_twin = [&](const detail::Edge& other) {
                return other.neighbour == polygon && distance(other.from, mesh.get_edge_end(polygon, edge)) < 0.002;
            };
            ASSERT_TRUE(std::ranges::any_of(mesh.get_edges(neighbour), is_twin)) << format_point(at_height(from, 0));
        }
    }
}

struct RandomObstacles : testing::TestWithParam<std::uint32_t> {
    std::uint32_t seed = offset_seed(GetParam());
    testing::ScopedTrace seed_trace{__FILE__, __LINE__, "seed " + std::to_string(seed)};
};

TEST_P(RandomObstacles, PathsKeepClearOfThem) {
    TestWorld world(make_random_building(seed));
    Random random(seed);
    LevelBuilder solids;
    for (int i = 0; i < 40; ++i) world.add_random_obstacle(random, banned, &solids);
    expect_valid_mesh(world.obstacles);
    std::vector<baker::Triangle> triangles = world.scene.triangles;
    triangles.append_range(solids.get_scene().triangles);
    const TriangleChecker checker(triangles, world.graph.agent());

    int found_count = 0;
    for (int i = 0; i < 60; ++i) {
        const Vec3 start = world.pick_random_point(random);
        const Vec3 goal = world.pick_random_point(random);
        SCOPED_TRACE(format_query_options(start, goal));
        const Status status = world.query.find_path(start, goal, world.path);
        ASSERT_EQ(status, world.query.is_reachable(start, goal));
        found_count += static_cast<int>(status == Status::found);
        if (const auto error = checker.check_path(world.path.waypoints())) FAIL() << error->message;

        // Node connectivity is a subset of navmesh connectivity.
        if (world.node_query.find_path(start, goal, world.path) != Status::found) continue;
        ASSERT_EQ(status, Status::found);
        for (const Waypoint& waypoint : world.path.waypoints())
            if (const auto error = checker.check_position(waypoint.position)) FAIL() << error->message;
    }
    EXPECT_GT(found_count, 5);
}

TEST_P(RandomObstacles, TheResultIsIndependentOfEarlierAddsAndRemoves) {
    TestWorld edited = make_random_world(seed);
    TestWorld reference = make_random_world(seed);
    Random random(seed);
    std::vector<ObstacleId> temporary_ids;
    std::vector<ObstacleId> permanent_ids;
    for (std::uint32_t i = 0; i < 90; ++i) {
        const float cost = random.next_bool(0.3) ? 2 : banned;
        Random shape_random(i);
        Random same_shape_random(i);
        (i % 3 == 0 ? permanent_ids : temporary_ids).push_back(edited.add_random_obstacle(shape_random, cost));
        if (i % 3 == 0) reference.add_random_obstacle(same_shape_random, cost);
        if (temporary_ids.empty() || random.next_bool(0.6)) continue;
        std::swap(temporary_ids[random.next_index(temporary_ids.size())], temporary_ids.back());
        ASSERT_EQ(edited.obstacles.remove(temporary_ids.back()), Status::found);
        temporary_ids.pop_back();
        ASSERT_NO_FATAL_FAILURE(expect_valid_mesh(edited.obstacles));
    }
    for (const ObstacleId id : temporary_ids) ASSERT_EQ(edited.obstacles.remove(id), Status::found);
    ASSERT_NO_FATAL_FAILURE(expect_valid_mesh(edited.obstacles));
    EXPECT_TRUE(std::ranges::equal(edited.obstacles.overlay().link_extra_costs,
                                   reference.obstacles.overlay().link_extra_costs));
    double edited_cost = 0;
    double reference_cost = 0;
    for (int i = 0; i < 100; ++i) {
        const Vec3 start = reference.pick_random_point(random);
        const Vec3 goal = reference.pick_random_point(random);
        ASSERT_EQ(edited.query.find_path(start, goal, edited.path),
                  reference.query.find_path(start, goal, reference.path));
        edited_cost += edited.path.cost();
        reference_cost += reference.path.cost();
    }
    EXPECT_NEAR(edited_cost, reference_cost, reference_cost * 0.002);

    for (const ObstacleId id : permanent_ids) ASSERT_EQ(edited.obstacles.remove(id), Status::found);
    Query baked_query(edited.graph);
    for (int i = 0; i < 50; ++i) {
        const Vec3 start = edited.pick_random_point(random);
        const Vec3 goal = edited.pick_random_point(random);
        ASSERT_EQ(edited.query.find_path(start, goal, edited.path), baked_query.find_path(start, goal, reference.path));
        ASSERT_EQ(get_waypoint_positions(edited.path), get_waypoint_positions(reference.path));
    }
}

// The reference path length comes from a bake with the same shapes as level geometry.
TEST_P(RandomObstacles, DetoursAreAsShortAsAroundBakedGeometry) {
    TestWorld world(make_open_floor(60));
    Random random(seed);
    LevelBuilder level;
    level.add_slab({0, 60}, {0, 60}, 0);
    for (int i = 0; i < 150; ++i) world.add_random_obstacle(random, banned, &level);
    BakedLevel baked(level.get_scene());
    Path reference_path;
    double total = 0;
    double reference_total = 0;
    for (int i = 0; i < 200; ++i) {
        const Vec3 start = world.pick_random_point(random);
        const Vec3 goal = world.pick_random_point(random);
        if (world.query.find_path(start, goal, world.path) != Status::found ||
            baked.query.find_path(start, goal, reference_path) != Status::found)
            continue;
        total += world.path.length();
        reference_total += reference_path.length();
    }
    EXPECT_GT(total, 4000);
    EXPECT_NEAR(total / reference_total, 1, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomObstacles, testing::Range(1U, 13U));
INSTANTIATE_TEST_SUITE_P(SliversStairsAndBentLinks, RandomObstacles,
                         testing::Values(5061U, 5121U, 5134U, 5154U, 5157U, 5199U));

TEST(Obstacles, AGapAdmitsOnlyTheAgentThatFits) {
    for (const LevelVariant& variant : select_level_variants())
        for (const float radius : {0.3F, 0.5F}) {
            const LevelTransform& transform = variant.transform;
            TestWorld world(transform.apply(make_open_floor(10)),
                            {.nodes_per_tile = variant.nodes_per_tile, .agent = {.radius = radius}});
            ObstacleId id{};
            for (const float z : {2.3F, 7.7F})
                ASSERT_EQ(world.obstacles.add(
                              Box{transform.apply(Vec3{5, 1, z}), {1, 1, 2.3F}, make_direction(transform.degrees)}, id),
                          Status::found);
            expect_valid_mesh(world.obstacles);
            EXPECT_EQ(world.query.find_path(transform.apply(Vec3{1, 0, 1}), transform.apply(Vec3{9, 0, 9}), world.path),
                      radius < 0.4 ? Status::found : Status::unreachable);
        }
}

TEST(Obstacles, AnExactFitIsOpenToBothKindsOfPath) {
    TestWorld world(make_open_floor(20));
    // A row of nodes runs along z = 10.
    world.add_box_obstacle({{8, 0, -1}, {12, 1, 9.6F}});
    world.add_box_obstacle({{8, 0, 10.4F}, {12, 1, 21}});
    ASSERT_EQ(world.query.find_path({2, 0, 10}, {18, 0, 10}, world.path), Status::found);
    EXPECT_NEAR(world.path.length(), 16, 0.01);
    EXPECT_EQ(world.node_query.find_path(Vec3{2, 0, 10}, Vec3{18, 0, 10}, world.path), Status::found);
}

TEST(Obstacles, AffectOnlyTheStoreysThatTheyReach) {
    TestWorld world(make_deck_level(), make_deck_settings());
    const auto is_walkable = [&](float y) {
        float height = 0;
        return world.query.height_at({22, y, 10}, height) == Status::found;
    };
    struct HeightCase {
        float bottom, top;
        bool ground_free, deck_free;
    };
    for (const HeightCase& test_case :
         {HeightCase{0, deck_height, false, true}, HeightCase{deck_height, deck_height + 1, true, false},
          HeightCase{1.8F, 2.5F, true, true}, HeightCase{1.7F, 2.5F, false, true}, HeightCase{0, 0, false, true},
          HeightCase{-5, 9, false, false}}) {
        const ObstacleId id = world.add_box_obstacle({{21, test_case.bottom, 9}, {23, test_case.top, 11}});
        EXPECT_EQ(is_walkable(0), test_case.ground_free) << test_case.bottom << " to " << test_case.top;
        EXPECT_EQ(is_walkable(deck_height), test_case.deck_free) << test_case.bottom << " to " << test_case.top;
        ASSERT_EQ(world.obstacles.remove(id), Status::found);
    }
}

TEST(Obstacles, CostsAddUpWhereTheyOverlap) {
    TestWorld world(make_open_floor(20));
    world.add_box_obstacle({{5.4F, 0, -1}, {10.6F, 1, 21}}, 2);
    world.add_box_obstacle({{8.4F, 0, -1}, {11.6F, 1, 21}}, 1);
    ASSERT_EQ(world.query.find_path({2, 0, 10}, {18, 0, 10}, world.path), Status::found);
    EXPECT_NEAR(world.path.cost(), 16 + 6 * 2 + 4 * 1, 0.02);
    ASSERT_EQ(world.node_query.find_path(Vec3{2, 0, 10}, Vec3{18, 0, 10}, world.path), Status::found);
    EXPECT_NEAR(world.path.cost(), 16 + 6 * 2 + 4 * 1, 0.02);
}

TEST(Obstacles, CloseALinkWhoseEndTheyCover) {
    TestWorld world(make_deck_level(), make_deck_settings());
    const auto uses_lift = [&] {
        EXPECT_EQ(world.node_query.find_path(Vec3{25, 0, 10}, Vec3{25, deck_height, 10}, world.path), Status::found);
        const bool node_path_uses_lift = uses_travel_kind(world.path, Travel::link);
        EXPECT_EQ(world.query.find_path({25, 0, 10}, {25, deck_height, 10}, world.path), Status::found);
        EXPECT_EQ(uses_travel_kind(world.path, Travel::link), node_path_uses_lift);
        return node_path_uses_lift;
    };
    world.add_box_obstacle({{26, 0, 12}, {27, 9, 13}});
    EXPECT_TRUE(uses_lift());
    const ObstacleId id = world.add_box_obstacle({{27.5F, deck_height, 9.5F}, {28.5F, deck_height + 1, 10.5F}});
    EXPECT_FALSE(uses_lift());
    ASSERT_EQ(world.obstacles.remove(id), Status::found);
    EXPECT_TRUE(uses_lift());
}

TEST(Obstacles, AThinWallStopsAnAgentWithNoRadiusAndAHugeBoxCoversAll) {
    TestWorld world(make_open_floor(10), {.agent = {.radius = 0}});
    world.add_box_obstacle({{5, 0, -1}, {5, 2, 11}});
    EXPECT_EQ(world.query.find_path({1, 0, 1}, {9, 0, 9}, world.path), Status::unreachable);
    EXPECT_EQ(world.node_query.find_path(Vec3{1, 0, 1}, Vec3{9, 0, 9}, world.path), Status::unreachable);
    ASSERT_EQ(world.query.find_path({1, 0, 1}, {9, 0, 9}, world.path, {.allow_partial = true}), Status::partial);
    EXPECT_LT(distance(world.path.waypoints().back().position, {5, 0, 9}), 0.05);
    world.add_box_obstacle({{-3e38F, -3e38F, -3e38F}, {3e38F, 3e38F, 3e38F}});
    EXPECT_EQ(world.query.find_path({1, 0, 1}, {2, 0, 2}, world.path), Status::off_graph);
}

TEST(Obstacles, RejectInvalidShapesCostsHandlesAndGraphs) {
    TestWorld world(make_open_floor(10));
    const Bounds box{{1, 0, 1}, {2, 1, 2}};
    ObstacleId id{};
    EXPECT_EQ(world.obstacles.add(Bounds{{NAN, 0, 1}, {2, 1, 2}}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(Bounds{box.max, box.min}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(Box{{1, 0, 1}, {1, 1, 1}, {0, 0}}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(Cylinder{{1, 0, 1}, -1, 1}, id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(box, id, -1), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.add(box, id, NAN), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.remove(ObstacleId::none), Status::invalid_argument);
    id = world.add_box_obstacle(box);
    ASSERT_EQ(world.obstacles.remove(id), Status::found);
    world.add_box_obstacle(box);
    EXPECT_EQ(world.obstacles.remove(id), Status::invalid_argument);
    EXPECT_EQ(world.obstacles.count(), 1U);

    TestWorld other(make_open_floor(10));
    EXPECT_EQ(other.query.set_obstacles(&world.obstacles), Status::invalid_argument);
    EXPECT_EQ(other.query.set_filter(&world.filter), Status::invalid_argument);
    const auto without_nodes = Obstacles::create(world.graph);
    EXPECT_EQ(world.node_query.set_obstacles(&*without_nodes), Status::invalid_argument);
}

TEST(Obstacles, BlockNodesAndNavMeshConsistentlyOnASteepRamp) {
    LevelBuilder level;
    level.add_ramp({0, 12}, {0, 30}, {0, 4});
    TestWorld world(level.get_scene(), {.agent = {.max_slope = 70}});
    world.add_box_obstacle({{1, 2, 1.5F}, {10, 14, 2.5F}});
    int covered_count = 0;
    for (NodeId node = 0; node < world.get_node_graph().nodes().size(); ++node) {
        const Vec3 position = world.get_node_graph().nodes()[node].position;
        SurfacePoint point;
        if (world.query.snap(position, point, {.sideways = 0.02F}) == Status::found) continue;
        ++covered_count;
        for (std::uint32_t link = 0; link < world.get_node_graph().links(node).size(); ++link) {
            float cost = 0;
            ASSERT_EQ(world.node_query.link_cost(node, link, cost), Status::found);
            EXPECT_EQ(cost, banned) << format_point(position);
        }
    }
    EXPECT_GT(covered_count, 10);
}

}  // namespace
}  // namespace navgraph::support
