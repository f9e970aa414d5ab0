// Tests files that are valid but unusual, and import.offset.
#include <nlohmann/json.hpp>

#include "support/shared_levels.hpp"
#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

fs::path get_import_fixture(const char* name) { return fs::path(NAVGRAPH_SOURCE_DIR) / "tests/fixtures/import" / name; }

Scene import_obj_text(std::string_view text, const ImportSettings& settings = {}) {
    const TemporaryDirectory directory;
    return import_file(directory.write("level.obj", text), settings).scene;
}

/// Returns "parent/object:material " for each triangle.
std::string list_triangle_owners(const Scene& scene) {
    std::string text;
    for (const Triangle& triangle : scene.triangles) {
        const ScenePart& part = scene.parts.at(triangle.part);
        const SceneObject& object = scene.objects.at(part.object);
        if (object.parent != no_index) text += scene.objects.at(object.parent).name + "/";
        text += object.name + ":" + part.material + " ";
    }
    return text;
}

void expect_bounds(const Scene& scene, Vec3 min, Vec3 max, float tolerance = 1e-4F) {
    const Bounds bounds = compute_scene_bounds(scene);
    EXPECT_LE(distance(bounds.min, min), tolerance);
    EXPECT_LE(distance(bounds.max, max), tolerance);
}

TEST(Obj, KeepsObjectAndGroupNames) {
    const std::string vertices = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
    EXPECT_EQ(list_triangle_owners(import_obj_text(vertices + "o Wall\nf 1 2 3\no Grass\nf 1 2 3\no Wall\nf 1 2 3\n")),
              "Wall: Wall: Grass: ");
    EXPECT_EQ(list_triangle_owners(
                  import_obj_text(vertices + "o Old wall\ng Trim\nusemtl Red brick\nf 1 2 3\no Door\nf 1 2 3\n")),
              "Old wall/Trim:Red brick Door:Red brick ");
    EXPECT_EQ(
        list_triangle_owners(import_obj_text("g default\n" + vertices + "g Floor\nf 1 2 3\ng Trim\no Door\nf 1 2 3\n")),
        "Floor: Door/Trim: ");
}

TEST(Obj, ReadsEverySpellingOfATriangle) {
    for (const char* text :
         {"  v 0 0 0\n\tv 0 0 2\n  v 2 0 0\n  f 1 2 3", "v 0 0 0 1 1 1 1\rv 0 0 2 1 1 1\rv 4 0 0 2\rf 1/1/1 2//2 3/3\r",
          "v 0 0 0 # origin\nv 0,0 0 +2\nv 2e0 0 0\n# C:\\\nf -3 \\\r\n-2 -1\nl 1 2\n",
          "f 1 2 3\nv 0 0 0\nv 0 0 2\nv 2 0 0\n"}) {
        SCOPED_TRACE(text);
        const Scene scene = import_obj_text(text);
        EXPECT_EQ(compute_upward_area(scene.triangles), 2);
        expect_bounds(scene, {0, 0, 0}, {2, 0, 2});
    }
}

TEST(Obj, RejectsMalformedStatements) {
    const auto is_rejected = [](const std::string& text, std::string_view substring) {
        return throws_bake_error([&] { return import_obj_text("v 0 0 0\nv 0 0 1\n" + text); }, {substring});
    };
    EXPECT_TRUE(is_rejected("v 1 0", "line 3"));
    EXPECT_TRUE(is_rejected("v 1 0 0m", "'0m'"));
    EXPECT_TRUE(is_rejected("f 1 2 0", "vertex index"));
    EXPECT_TRUE(is_rejected("f 1 2 -3", "vertex index"));
    EXPECT_TRUE(is_rejected("f 1 2 3", "out of range"));
}

TEST(GltfSkins, JointsPositionTheMeshAndItsNodeDoesNot) {
    expect_bounds(import_file(get_import_fixture("skinned.gltf")).scene, {0, -0.2F, 0}, {10, 0, 10});

    auto file = nlohmann::json::parse(read_file_contents(get_import_fixture("skinned.gltf")));
    file["nodes"][0]["translation"] = {5000, 0, 0};
    file["nodes"][2]["translation"] = {0, 3, 0};
    file["nodes"][1]["scale"] = {-2, 1, 1};
    const TemporaryDirectory directory;
    const Scene scene = import_file(directory.write("posed.gltf", file.dump())).scene;
    expect_bounds(scene, {-20, 2.8F, 0}, {0, 3, 10});
    for (const Triangle& triangle : scene.triangles)
        EXPECT_TRUE(cross(triangle.b - triangle.a, triangle.c - triangle.a).y < 1 || triangle.a.y > 2.9F);

    file["skins"][0]["joints"] = {1, 1};
    EXPECT_TRUE(
        throws_bake_error([&] { return import_file(directory.write("bad.gltf", file.dump())); }, {"inverse bind"}));
}

TEST(GltfDraco, HonoursANormalizedAccessor) {
    expect_bounds(import_file(get_import_fixture("quantized_draco.glb")).scene, {-4, 0, -0.2F}, {16.2F, 5.38F, 12},
                  0.01F);
}

TEST(Fbx, WarnsOfParametricSurfaces) {
    std::string text = read_file_contents(get_import_fixture("collision_namespace.fbx"));
    const std::string model = "kit:UCX_Wall_00\", \"";
    text.replace(text.find(model) + model.size(), 4, "NurbsSurface");
    const TemporaryDirectory directory;
    const Scene scene = import_file(directory.write("nurbs.fbx", text)).scene;
    ASSERT_EQ(join_warning_codes(scene.warnings), "unsupported_geometry");
    EXPECT_EQ(scene.warnings[0].object, "kit:UCX_Wall_00");
}

TEST(SharedSamples, AreImportedOrExplained) {
    const auto shared_directory = support::find_shared_directory();
    if (!shared_directory) GTEST_SKIP() << support::no_shared_directory_message;
    const fs::path samples = *shared_directory / "import-samples";
    EXPECT_FALSE(import_file(samples / "MeshoptCubeTest.gltf").scene.triangles.empty());
    const Scene nurbs = import_file(samples / "maya_nurbs_surface_plane_7500_binary.fbx").scene;
    ASSERT_EQ(join_warning_codes(nurbs.warnings), "unsupported_geometry");
    EXPECT_EQ(nurbs.warnings[0].object, "nurbsPlane1");
    try {
        std::ignore = import_file(samples / "maya_audio_7700_binary.fbx");
    } catch (const BakeError& error) {
        EXPECT_TRUE(std::string_view(error.what()).contains("audio clips")) << error.what();
    }
}

TEST(ImportOffset, IsAddedInDoublePrecision) {
    const ImportSettings settings{.offset = {-1'842'000.125, 2, 5'173'300}};
    expect_bounds(import_file(get_import_fixture("georeferenced.glb"), settings).scene, {0.375F, 1.8F, 4.75F},
                  {20.375F, 2, 24.75F});
    expect_bounds(
        import_obj_text("v 1842000.135 0 -5173300.02\nv 1842000.135 0 -5173299\nv 1842001 0 -5173300.02\nf 1 2 3",
                        settings),
        {0.01F, 2, -0.02F}, {0.875F, 2, 1});
}

TEST(ImportOffset, IsAddedAfterThePlacementOfAFile) {
    const TemporaryDirectory directory;
    directory.write("tile.obj", "v 0 0 0\nv 0 0 1\nv 2 0 0\nf 1 2 3\n");
    const Settings settings{.import = {.offset = {100, 10, 50}}, .files = {{"tile.obj", {1, 0, 0}, 90, {2, 2, 2}}}};
    expect_bounds(import_level(directory / "level.nav.yaml", settings).scene, {101, 10, 46}, {103, 10, 50});
}

}  // namespace
}  // namespace navgraph::import_tests
