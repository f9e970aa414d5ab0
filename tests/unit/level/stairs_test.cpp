#include "markup/prepare_level.hpp"
#include "support/level_variants.hpp"
#include "unit/import/fixtures.hpp"
#include "unit/level/prefabs.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

Scene extract_ramps(const Level& level) {
    Scene ramps;
    std::ranges::copy_if(level.added, std::back_inserter(ramps.triangles),
                         [&](const Triangle& triangle) { return level.get_tags(triangle).role == Role::stairs; });
    return ramps;
}

TEST(StairsPrefabs, BecomeTheSameRampInEveryVariant) {
    for (const PrefabLevel& prefab : make_prefab_levels()) {
        const double area = compute_upward_area(extract_ramps(prepare_level(prefab.scene, {})).triangles);
        for (const support::LevelVariant& variant : support::select_level_variants()) {
            SCOPED_TRACE(prefab.name + " at " + std::to_string(variant.transform.degrees));
            const Scene scene = variant.transform.apply(prefab.scene);
            const Level level = prepare_level(scene, {});
            const Scene ramps = extract_ramps(level);
            EXPECT_EQ(join_warning_codes(level.warnings), "");
            EXPECT_NEAR(compute_scene_bounds(ramps).min.y - variant.transform.offset.y, 0, 0.01);
            EXPECT_NEAR(compute_scene_bounds(ramps).max.y - variant.transform.offset.y, 4, 0.01);
            EXPECT_NEAR(compute_upward_area(ramps.triangles), area, area / 20);
        }
    }
}

TEST(StairsPrefabs, DoNotDependOnTheOrderOfTriangles) {
    for (const PrefabLevel& prefab : make_prefab_levels()) {
        Scene scene = support::LevelTransform{31}.apply(prefab.scene);
        const auto get_sorted_vertices = [&] {
            std::vector<std::array<float, 3>> vertices;
            for (const Triangle& triangle : prepare_level(scene, {}).added)
                for (const Vec3 corner : {triangle.a, triangle.b, triangle.c})
                    vertices.push_back({corner.x, corner.y, corner.z});
            std::ranges::sort(vertices);
            return vertices;
        };
        const auto expected = get_sorted_vertices();
        std::ranges::shuffle(scene.triangles, std::mt19937(1));
        EXPECT_EQ(get_sorted_vertices(), expected) << prefab.name;
    }
}

TEST(StairsPrefabs, WithoutAShapeStayAsTheyAre) {
    support::LevelBuilder builder;
    builder.begin_object("Crate_nav_stairs");
    builder.add_box({0, 1}, {0, 1}, {0, 1});
    const Level level = prepare_level(builder.get_scene(), {});
    EXPECT_EQ(join_warning_codes(level.warnings), "stairs_without_shape");
    ASSERT_EQ(level.added.size(), 12U);
    EXPECT_EQ(level.get_tags(level.added[0]).role, Role::solid);
}

}  // namespace
}  // namespace navgraph::import_tests
