// Units that slide along walls and across borders stand exactly on polygon edges.
#include "graph/graph_data.hpp"
#include "navmesh/nav_mesh_view.hpp"
#include "support/formatting.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

using PolygonEdgeHeights = testing::TestWithParam<std::uint32_t>;

TEST_P(PolygonEdgeHeights, MatchTheHeightJustInsideThePolygon) {
    const TestWorld world = make_random_world(GetParam());
    const detail::NavMeshView view(world.graph.data().surface);
    const detail::NavMesh& mesh = *view.mesh;
    for (std::uint32_t polygon = 0, edge = 0; polygon < mesh.polygons.size(); ++polygon) {
        const Vec2 centroid = mesh.compute_centroid(polygon);
        for (const std::uint32_t end = edge + mesh.polygons[polygon].edge_count; edge < end; ++edge) {
            const Vec2 from = mesh.edges[edge].from;
            const Vec2 edge_vector = mesh.get_edge_end(polygon, edge) - from;
            const int sample_count = 1 + static_cast<int>(length(edge_vector) / 0.05F);
            for (int sample = 0; sample < sample_count; ++sample) {
                const Vec2 point = from + edge_vector * (static_cast<float>(sample) / static_cast<float>(sample_count));
                const Vec2 inside = point + (centroid - point) * std::min(1.0F, 0.05F / distance(centroid, point));
                const Vec3 position = view.project_to_surface(polygon, point);
                ASSERT_NEAR(position.y, view.project_to_surface(polygon, inside).y, 2 * world.graph.agent().max_step)
                    << format_point(position);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, PolygonEdgeHeights, testing::Range(1U, 9U));
INSTANTIATE_TEST_SUITE_P(StairsOverTheirOwnFloor, PolygonEdgeHeights,
                         testing::Values(346U, 394U, 406U, 1396U, 1511U, 2270U));

// The ramp's two triangles exceed the format's maximum detail mesh extent, and the part within one chunk rises more
// than 65 m.
TEST(DetailMeshHeights, AreCorrectOnALargeSteepSlope) {
    LevelBuilder level;
    level.add_ramp({0, 900}, {0, 810}, {0, 6});
    TestWorld world(level.get_scene(), {.nodes_per_tile = 1});
    for (int i = 1; i < 300; ++i) {
        const float x = 2.99F * static_cast<float>(i);
        float height = 0;
        ASSERT_EQ(world.query.height_at({x, 0.9F * x, 1 + 0.01F * static_cast<float>(i)}, height), Status::found);
        ASSERT_NEAR(height, 0.9F * x, 0.01F);
    }
}

// Two rows of small triangles, 20 m apart, so that the bins between them are empty.
TEST(DetailMeshHeights, OutsideTheTrianglesComeFromTheNearestEdgeAtAnyDistance) {
    std::vector<formats::HeightVertex> vertices;
    std::vector<formats::HeightTriangle> triangles;
    const auto add_triangle = [&](std::int32_t x, std::int32_t y, std::int32_t z) {
        const auto add_vertex = [&](formats::HeightVertex vertex) {
            vertices.push_back(vertex);
            return static_cast<std::uint16_t>(vertices.size() - 1);
        };
        triangles.push_back({add_vertex({x, y, z}), add_vertex({x + 10, y, z}), add_vertex({x, y, z + 10})});
    };
    for (std::int32_t z = 0; z < 2000; z += 10) {
        add_triangle(0, 1000, z);
        add_triangle(2000, 2000, z);
        add_triangle(2000, 2200, z);
    }
    const formats::DetailMeshRecord detail_mesh{0, 2200, false, static_cast<std::uint16_t>(vertices.size()),
                                                static_cast<std::uint16_t>(triangles.size())};
    const auto heights = detail::DetailMeshSet::create({&detail_mesh, 1}, vertices, triangles, {.unit = 0.01}, {});
    ASSERT_TRUE(heights);
    EXPECT_FLOAT_EQ(heights->get_height(0, {9, 10}), 1);
    EXPECT_FLOAT_EQ(heights->get_height(0, {11, 10}), 2.2F) << "of two that are as near, the higher";
}

}  // namespace
}  // namespace navgraph::support
