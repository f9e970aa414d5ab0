#include <set>

#include "integration/pipeline/pipeline_test.hpp"
#include "support/generated_levels.hpp"
#include "support/threaded_bake.hpp"

namespace navgraph::baker {
namespace {

TEST(GeometryHash, IgnoresTheOrderOfTrianglesAndOfTheirCorners) {
    Scene scene = support::make_building({.storey_count = 3, .rooms_per_side = 10});
    const std::uint64_t hash = geometry_hash(scene);
    std::ranges::shuffle(scene.triangles, std::mt19937(1));
    for (std::size_t i = 0; i < scene.triangles.size(); i += 3) {
        Triangle& triangle = scene.triangles[i];
        triangle = {triangle.b, triangle.c, triangle.a, triangle.part};
    }
    EXPECT_EQ(geometry_hash(scene), hash);
}

TEST(GeometryHash, IgnoresNamesMaterialsAndTheSignOfZero) {
    Scene scene = make_hall();
    for (SceneObject& object : scene.objects) object.name += ".001";
    for (ScenePart& part : scene.parts) part.material = "Red";
    for (Triangle& triangle : scene.triangles)
        if (triangle.a.y == 0) triangle.a.y = -0.0F;
    EXPECT_EQ(geometry_hash(scene), geometry_hash(make_hall()));
}

TEST(GeometryHash, DetectsTheSmallestMoveAFlipAndADuplicate) {
    const Scene original = make_hall();
    std::set<std::uint64_t> hashes{geometry_hash(original)};
    const auto expect_new_hash = [&](const auto& edit) {
        Scene scene = original;
        edit(scene.triangles);
        EXPECT_TRUE(hashes.insert(geometry_hash(scene)).second);
    };
    for (std::size_t i = 0; i < original.triangles.size(); ++i) {
        for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z})
            expect_new_hash(
                [&](auto& triangles) { triangles[i].b.*axis = std::nextafter(triangles[i].b.*axis, 99.0F); });
        expect_new_hash([&](auto& triangles) { std::swap(triangles[i].a, triangles[i].b); });
        expect_new_hash([&](auto& triangles) { triangles.push_back(triangles[i]); });
    }
}

TEST(GeometryHash, IncludesTagsAndExcludesIgnoredObjects) {
    const Settings area_settings{.areas = {{"mud", 3}}, .rules = {{.object = "Crate", .area = "mud"}}};
    const Settings obstacle_settings{.rules = {{.object = "Crate", .role = RuleRole::obstacle}}};
    const Settings ignore_settings{.rules = {{.object = "Crate", .role = RuleRole::ignore}}};
    EXPECT_NE(geometry_hash(make_hall(), area_settings), geometry_hash(make_hall()));
    EXPECT_NE(geometry_hash(make_hall(), obstacle_settings), geometry_hash(make_hall()));
    EXPECT_EQ(geometry_hash(make_hall({20, 0, 6}), ignore_settings), geometry_hash(make_hall(), ignore_settings));
}

TEST(GeometryHash, IncludesAnEmptyThatPositionsALink) {
    const auto compute_hash_with_top = [](Vec3 top) {
        Scene scene = make_hall();
        scene.objects.push_back({.name = "Top", .position = top});
        return geometry_hash(scene, {.links = {{.name = "ladder", .from = {{20, 0, 6}}, .to = {.object = "Top"}}}});
    };
    EXPECT_NE(compute_hash_with_top({20, 3, 6}), compute_hash_with_top({21, 3, 6}));
}

TEST(Bake, GivesTheSameBytesAtAnyThreadCount) {
    const Scene scene = support::make_building({.storey_count = 3, .rooms_per_side = 10});
    const BakeResult single_threaded = bake(scene, {}, {.threads = 1});
    EXPECT_EQ(single_threaded.geometry_hash, geometry_hash(scene));
    EXPECT_TRUE(support::bake_on_threads(scene, {}, 64) == single_threaded.bytes);
}

// These levels contain every kind of record. tests/golden/hashes.cmake cannot use more threads than there are cores.
TEST(GoldenLevels, GiveTheSameBytesOnMoreThreadsThanCores) {
    const support::TemporaryProject project;
    for (const char* source : {"tests/golden/levels", "tests/fixtures/exports/level.glb",
                               "tests/fixtures/exports/level_gltfpack_cc.glb", "samples/tower/tower.glb"})
        fs::copy(fs::path(NAVGRAPH_SOURCE_DIR) / source, project.get_root());
    for (const char* name : {"house.nav.yaml", "tower.nav.yaml", "village.nav.yaml"}) {
        const Settings settings = resolve_settings(project / name).agents.at(0).settings;
        const Scene scene = import_level(project / name, settings).scene;
        EXPECT_TRUE(support::bake_on_threads(scene, settings, 64) == bake(scene, settings, {.threads = 1}).bytes)
            << name;
    }
}

TEST(Bake, RejectsSettingsOutOfRange) {
    EXPECT_THAT([] { return bake(make_hall(), {.agent = {.radius = -1}}); }, throws_error_containing("agent.radius"));
}

TEST(BakeRecord, SurvivesARoundTripAndRejectsEveryTruncation) {
    const BakeRecord record{.algorithm_version = 3,
                            .geometry_hash = 0x0123456789abcdef,
                            .origin = {"../a.glb", "big", "s.yaml", {"tile_size=2"}, {{"a.glb", 300, 7}}},
                            .settings = {{"tile_size", "2"}},
                            .level_warnings = {{"first", "no position"}},
                            .graph_warnings = {{"second", "a position", Vec3{1, 2, 3}}},
                            .slabs = {{{-5, 2, {1, 2}}, {0, 1, {3}}, {7, 1, {4}}}}};
    const std::vector<std::byte> bytes = write_record(record);
    const BakeRecord parsed = read_record(bytes).value();
    EXPECT_EQ(parsed.origin, record.origin);
    EXPECT_EQ(parsed.warnings().at(1).position, (Vec3{1, 2, 3}));
    EXPECT_EQ(write_record(parsed), bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(read_record(std::span(bytes).first(size)));
}

}  // namespace
}  // namespace navgraph::baker
