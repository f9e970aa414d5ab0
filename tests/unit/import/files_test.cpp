#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

TEST(Files, ErrorsStateWhyTheyCannotBeRead) {
    const TemporaryDirectory directory;
    const auto is_rejected = [](const fs::path& file, std::string_view substring) {
        return throws_bake_error([&] { return import_level(file, {}); }, {file.filename().string(), substring});
    };
    EXPECT_TRUE(is_rejected(directory / "absent.glb", "no such file"));
    EXPECT_TRUE(is_rejected(directory.write("empty.fbx", ""), "empty"));
    EXPECT_TRUE(
        is_rejected(directory.write("lfs.fbx", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
    EXPECT_TRUE(is_rejected(directory.write("scene.blend", "BLENDER"), ".glb"));
    EXPECT_TRUE(is_rejected(directory.write("photo.png", "\xFF\xD8\xFF"), "not a PNG"));
    EXPECT_TRUE(is_rejected(
        directory.write("old.fbx", "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\n"), "2011"));
    EXPECT_TRUE(is_rejected(directory.write("deep.fbx", std::string(1000, '{')), "limit of 200"));
    EXPECT_TRUE(is_rejected(directory.write("castle.nav.yaml", "tile_size: 2"), "files"));
    fs::resize_file(directory.write("huge.glb", ""), std::uint64_t{3} << 30);
    EXPECT_TRUE(is_rejected(directory / "huge.glb", "limit"));
    const std::string huge_image("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x30\0\0\0\x30\0\x08\0\0\0\0CRC!\0\0\0\0IDAT", 41);
    EXPECT_TRUE(is_rejected(directory.write("huge.png", huge_image), "12288 x 12288"));
}

TEST(Files, ObjKeepsNamesAndConcaveFaces) {
    const TemporaryDirectory directory;
    // A 4 m square with a 2 m hole, as one face with a keyhole.
    const Scene scene =
        import_file(directory.write("Yard.OBJ",
                                    "\xEF\xBB\xBFv 0 0 0\r\nv 0 0 4\r\nv 4 0 4\r\nv 4 0 0\r\nv 1 0 1\r\n"
                                    "v 3 0 1\r\nv 3 0 3\r\nv 1 0 3\r\nmtllib absent.mtl\r\no Yard\r\n"
                                    "usemtl Gravel\r\nf 1 2 3 4 1 5 6 7 8 5\r\n"))
            .scene;
    EXPECT_EQ(compute_upward_area(scene.triangles), 12);
    EXPECT_EQ(join_warning_codes(scene.warnings), "");
    ASSERT_EQ(scene.parts.size(), 1U);
    EXPECT_EQ(scene.parts[0].material, "Gravel");
    EXPECT_EQ(scene.objects[scene.parts[0].object].name, "Yard");
}

TEST(Files, ScaleAndUpAxisCorrectWrongMetadata) {
    const TemporaryDirectory directory;
    const Scene scene =
        import_file(directory.write("z.obj", "v 0 0 50\nv 100 0 50\nv 0 200 50\nf 1 2 3\n"), {0.01F, UpAxis::z}).scene;
    EXPECT_NEAR(compute_upward_area(scene.triangles), 1, 1e-6);
    EXPECT_LT(distance(compute_scene_bounds(scene).min, {0, 0.5F, -2}), 1e-6);
}

TEST(Files, AreCombinedIntoOneLevel) {
    const TemporaryDirectory directory;
    directory.write("kit/tile.obj", "o Tile\nv 0 0 0\nv 0 0 1\nv 2 0 0\nf 1 2 3\n");
    const Settings settings{.files = {{"kit\\tile.obj", {10, 1, 0}, 90}, {"kit/tile.obj", {}, 30, {-2, 1, 2}}}};
    const ImportedLevel level = import_level(directory / "castle.nav.yaml", settings);
    EXPECT_EQ(level.sources.size(), 1U);
    ASSERT_EQ(level.scene.triangles.size(), 2U);
    EXPECT_EQ(level.scene.triangles[0].c, (Vec3{10, 1, -2}));
    EXPECT_LT(distance(level.scene.triangles[1].b, {-2 * std::sqrt(3.0F), 0, 2}), 1e-6);
    EXPECT_NEAR(compute_upward_area(level.scene.triangles), 5, 1e-5);
    const SceneObject& tile = level.scene.objects[level.scene.parts[level.scene.triangles[1].part].object];
    EXPECT_EQ(level.scene.objects.at(tile.parent).name, "tile");
}

}  // namespace
}  // namespace navgraph::import_tests
