// Polygons may span the borders of chunks and detail meshes, which must not affect heights.
#include <gtest/gtest.h>

#include "support/baked_level.hpp"
#include "support/level_builder.hpp"

namespace navgraph::support {
namespace {

/// Builds a floor that spans four chunks, with a dais 0.2 m high over their common corner.
LevelBuilder make_dais_level() {
    LevelBuilder level;
    level.add_floor_quad({-15, 15}, {-15, 15}, 0);
    level.add_box({-4, 6}, {0, 0.2F}, {-3, 5});
    return level;
}

TEST(Remesh, APolygonOverSeveralDetailMeshesHasEachHeight) {
    BakedLevel baked(make_dais_level().get_scene(), {});
    for (int row = -14; row < 14; ++row) {
        for (int column = -14; column < 14; ++column) {
            const Vec3 point{static_cast<float>(column) + 0.5F, 0.3F, static_cast<float>(row) + 0.5F};
            const bool on_dais = point.x > -4 && point.x < 6 && point.z > -3 && point.z < 5;
            float height = -1;
            ASSERT_EQ(baked.query.height_at(point, height), Status::found);
            ASSERT_NEAR(height, on_dais ? 0.2 : 0, 0.01) << point.x << ", " << point.z;
        }
    }
}

TEST(Remesh, NeitherADaisNorAChunkBorderAddsVertices) {
    LevelBuilder level = make_dais_level();
    level.add_box({8, 9}, {0, 3}, {-16, 10});
    BakedLevel baked(std::move(level).get_scene(), {});
    Path path;
    ASSERT_EQ(baked.query.find_path({-12, 0, -12}, {12, 0, -12}, path), Status::found);
    int vertex_count = 0;
    const auto check_quad = [](void* user, const std::array<Vec3, 4>& corners, Color) {
        for (const Vec3 corner : corners) {
            const bool is_on_outline = std::max(std::abs(corner.x), std::abs(corner.z)) > 14.4F;
            const bool is_at_wall = corner.x > 7.4F && corner.x < 9.6F && corner.z < 10.6F;
            EXPECT_TRUE(is_on_outline || is_at_wall) << corner.x << ", " << corner.z;
            ++*static_cast<int*>(user);
        }
    };
    draw_surface(baked.query, {.quad = check_quad, .user = &vertex_count});
    EXPECT_GT(vertex_count, 8);
    // Straight over the dais to the wall's end, and back down its other side.
    EXPECT_NEAR(path.length(), 29.8 + 1.4 + 22.4, 0.5);
}

TEST(Remesh, ALinkKeepsItsEnds) {
    baker::Settings settings;
    settings.links.push_back({.name = "portal", .from = {{-14, 0, -14}}, .to = {{0.5F, 0.2F, 0.5F}}, .cost = 1});
    BakedLevel baked(make_dais_level().get_scene(), settings);
    Path path;
    ASSERT_EQ(baked.query.find_path({-13, 0, -14}, {1.5F, 0.2F, 0.5F}, path), Status::found);
    EXPECT_NEAR(path.cost(), 3, 0.02);
}

}  // namespace
}  // namespace navgraph::support
