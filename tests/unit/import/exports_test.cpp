#include <navgraph/formats/hash.hpp>

#include "support/shared_levels.hpp"
#include "support/sweep.hpp"
#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

/// Returns the directed Hausdorff distance from the vertices of `scene` to those of `reference`.
float compute_max_vertex_distance(const Scene& scene, const Scene& reference) {
    float max_distance = 0;
    for (const Triangle& triangle : scene.triangles)
        for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
            float min_distance = HUGE_VALF;
            for (const Triangle& other : reference.triangles)
                min_distance = std::min(
                    {min_distance, distance(corner, other.a), distance(corner, other.b), distance(corner, other.c)});
            max_distance = std::max(max_distance, min_distance);
        }
    return max_distance;
}

TEST(Exports, AllContainTheSameTriangles) {
    const Scene reference = import_file(get_export_path("level.glb")).scene;
    EXPECT_LT(distance(compute_scene_bounds(reference).min, {-4, 0, -0.2F}), 1e-4);
    EXPECT_LT(distance(compute_scene_bounds(reference).max, {16.2F, 5.38F, 12}), 1e-4);
    for (const std::string& name : get_export_names()) {
        SCOPED_TRACE(name);
        const Scene scene = import_file(get_export_path(name)).scene;
        EXPECT_EQ(scene.triangles.size(), 278U);
        EXPECT_NEAR(compute_upward_area(scene.triangles), 186.78, 0.03);
        EXPECT_LT(
            std::max(compute_max_vertex_distance(scene, reference), compute_max_vertex_distance(reference, scene)),
            0.001);
        EXPECT_EQ(join_warning_codes(scene.warnings), "");
    }
}

TEST(Exports, KeepNamesPropertiesAndEmpties) {
    for (const char* name : {"level.glb", "level_draco.glb", "level_props.fbx", "level_zup.fbx", "level_cm.fbx"}) {
        SCOPED_TRACE(name);
        const Scene scene = import_file(get_export_path(name)).scene;
        const auto mud = std::ranges::find(scene.parts, "Mud", &ScenePart::material);
        ASSERT_NE(mud, scene.parts.end());
        EXPECT_EQ(scene.objects[mud->object].name, "Floor_Mud");
        EXPECT_EQ(scene.objects[mud->object].properties, (Properties{{"nav_area", "mud"}}));
        const auto inner = std::ranges::find(scene.objects, "Upper_Inner", &SceneObject::name);
        ASSERT_NE(inner, scene.objects.end());
        EXPECT_EQ(scene.objects.at(inner->parent).name, "Upper");
        EXPECT_LT(distance(inner->position, {14, 2.88F, 2}), 1e-4);
    }
}

TEST(Exports, ReportEveryFileRead) {
    const std::vector<SourceFile> sources = import_file(get_export_path("level_missing_texture.gltf")).sources;
    ASSERT_EQ(sources.size(), 2U);
    EXPECT_EQ(sources[1].path, get_export_path("level_missing_texture.bin"));
    for (const SourceFile& source : sources) {
        const std::string bytes = read_file_contents(source.path);
        EXPECT_EQ(source.fingerprint, formats::hash_bytes(std::as_bytes(std::span(bytes))));
        EXPECT_EQ(source.size, bytes.size());
    }
}

TEST(Exports, OnlyTheDracoFileIsDetectedAsDraco) {
    for (const std::string& name : get_export_names())
        EXPECT_EQ(uses_draco(get_export_path(name)), name == "level_draco.glb") << name;
    EXPECT_FALSE(uses_draco(get_export_path("absent.glb")));
}

TEST(Exports, TruncatedFilesAreRejected) {
    const TemporaryDirectory directory;
    for (const std::string name : {"level.glb", "level_draco.glb", "level_embedded.gltf", "level_default.fbx"}) {
        const std::string bytes = read_file_contents(get_export_path(name));
        for (std::size_t size = 0; size < bytes.size() - 400; size += 397)
            EXPECT_TRUE(
                throws_bake_error([&] { return import_file(directory.write(name, bytes.substr(0, size))); }, {name}))
                << size;
    }
}

TEST(Exports, CorruptFilesImportOrAreRejected) {
    const TemporaryDirectory directory;
    std::mt19937 random(1);
    for (const std::string name :
         {"level.glb", "level_gltfpack_cc.glb", "level_gltfpack_instanced.glb", "level_draco.glb"}) {
        int rejection_count = 0;
        for (int round = 0; round < support::select_sweep_count(200, 50); ++round) {
            std::string bytes = read_file_contents(get_export_path(name));
            bytes[random() % bytes.size()] = static_cast<char>(round % 2 == 0 ? '0' + random() % 10 : random());
            try {
                for (const Triangle& t : import_file(directory.write(name, bytes)).scene.triangles)
                    ASSERT_TRUE(is_finite(t.a) && is_finite(t.b) && is_finite(t.c));
            } catch (const BakeError&) {
                ++rejection_count;
            }
        }
        EXPECT_GT(rejection_count, support::select_sweep_count(10, 2)) << name;
    }
}

TEST(SharedImports, FbxMatchesItsReferenceGeometry) {
    if (!support::find_shared_directory()) GTEST_SKIP() << support::no_shared_directory_message;
    int comparison_count = 0;
    for (const fs::path& file : fs::directory_iterator(*support::find_shared_directory() / "fbx-reference")) {
        const std::string name = file.filename().string();
        if (level_format(file) != LevelFormat::fbx) continue;
        SCOPED_TRACE(name);
        const ImportSettings source_units =
            name.starts_with("max") ? ImportSettings{0.0254F, UpAxis::z} : ImportSettings{0.01F};
        const Scene reference =
            import_file(file.parent_path() / (name.substr(0, name.find("_7")) + ".obj"), source_units).scene;
        const Scene scene = import_file(file).scene;
        const Bounds bounds = compute_scene_bounds(reference);
        EXPECT_EQ(scene.triangles.size(), reference.triangles.size());
        EXPECT_LT(
            std::max(compute_max_vertex_distance(scene, reference), compute_max_vertex_distance(reference, scene)),
            1e-4 * distance(bounds.min, bounds.max));
        ++comparison_count;
    }
    EXPECT_EQ(comparison_count, 8);
}

}  // namespace
}  // namespace navgraph::import_tests
