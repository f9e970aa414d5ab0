#include <fmt/format.h>
#include <navgraph/baker/settings_file.hpp>

#include "support/baked_level.hpp"
#include "support/level_variants.hpp"
#include "support/shared_levels.hpp"
#include "unit/import/fixtures.hpp"
#include "unit/level/prefabs.hpp"

// Tests level files and settings end to end, through the public API only.
namespace navgraph::import_tests {
namespace {

using namespace baker;
using support::BakedLevel;

bool has_travel_kind(const Path& path, Travel kind) {
    return std::ranges::count(path.waypoints(), kind, &Waypoint::kind) > 0;
}

class Designers : public testing::Test {
protected:
    TemporaryDirectory directory;
    support::LevelBuilder builder;
    Path path;

    Settings parse_settings(const std::string& yaml) const {
        return resolve_settings(directory.write("level.nav.yaml", yaml)).agents[0].settings;
    }
    static std::string_view get_area_name(BakedLevel& level, Vec3 point) {
        SurfacePoint found;
        if (level.query.snap(point, found, {.sideways = 0.1F}) != Status::found) return "nothing";
        return level.graph.areas()[found.area].name;
    }
};

TEST_F(Designers, EveryExportGivesTheSameFloorsStairsAndPaths) {
    const Vec3 downstairs{2, 0, 6.5F}, upstairs{14, 2.88F, 6.5F};
    std::optional<float> first_length;
    for (const std::string& name : get_export_names()) {
        SCOPED_TRACE(name);
        BakedLevel level(import_file(get_export_path(name)).scene);
        ASSERT_EQ(level.graph.floors().size(), 2U);
        EXPECT_NEAR(level.graph.floors()[1].height, 2.88, 0.03);
        ASSERT_EQ(level.graph.stairs().size(), 1U);
        EXPECT_NEAR(level.graph.stairs()[0].rise(), 2.88, 0.05);
        EXPECT_GT(level.graph.stairs()[0].direction.x, 0.99);
        ASSERT_EQ(level.query.find_path(downstairs, upstairs, path), Status::found);
        EXPECT_TRUE(has_travel_kind(path, Travel::stairs));
        first_length = first_length.value_or(path.length());
        EXPECT_NEAR(path.length(), *first_length, 0.2);
        EXPECT_EQ(level.query.find_path(downstairs, {-2, 0, 1}, path), Status::found);
        EXPECT_EQ(get_area_name(level, {2, 0, 11}), "nothing");
    }
}

TEST_F(Designers, PropertiesAndMaterialsGiveAreas) {
    for (const char* name : {"level.glb", "level_gltfpack_cc_keep.glb", "level_props.fbx"}) {
        BakedLevel level(import_file(get_export_path(name)).scene, parse_settings("areas: {mud: 3}"));
        EXPECT_EQ(get_area_name(level, {6, 0, 6}), "mud") << name;
        ASSERT_EQ(level.query.find_path({5, 0, 6}, {7, 0, 6}, path), Status::found);
        EXPECT_NEAR(path.cost(), 6, 0.1);
    }
    BakedLevel level(import_file(get_export_path("level_default.fbx")).scene,
                     parse_settings("rules: [{material: Mud, area: mud}]"));
    EXPECT_EQ(get_area_name(level, {6, 0, 6}), "mud");
    EXPECT_EQ(get_area_name(level, {6, 0, 3}), "default");
}

TEST_F(Designers, VolumesPaintAndBlockOneStorey) {
    builder.begin_object("Floors");
    builder.add_slab({0, 20}, {0, 20}, 0);
    builder.add_slab({0, 20}, {0, 20}, 4);
    builder.begin_object("Pit_nav_volume");
    builder.add_box({14, 16}, {0, 1}, {14, 16});
    BakedLevel level(builder.get_scene(),
                     parse_settings("areas: {water: 10, mud: 3}\nvolumes:\n"
                                    "- {min: [8, 0, 0], max: [12, 1, 10], area: water}\n"
                                    "- {polygon: [[0, 12], [8, 20], [0, 20]], bottom: 3, area: mud}"));
    EXPECT_EQ(get_area_name(level, {10, 0, 5}), "water");
    EXPECT_EQ(get_area_name(level, {10, 4, 5}), "default");
    EXPECT_EQ(get_area_name(level, {2, 4, 18}), "mud");
    EXPECT_EQ(get_area_name(level, {2, 0, 18}), "default");
    EXPECT_EQ(get_area_name(level, {15, 0, 15}), "nothing");
    ASSERT_EQ(level.query.find_path({4, 0, 7}, {16, 0, 7}, path), Status::found);
    EXPECT_NEAR(path.cost(), 14, 0.4);
}

TEST_F(Designers, IgnoredObjectsDoNotBlockAndObstaclesAreNotWalkable) {
    builder.begin_object("Floor");
    builder.add_slab({0, 20}, {0, 10}, 0);
    builder.begin_object("Trigger");
    builder.add_box({4, 5}, {0, 3}, {0, 10});
    builder.begin_object("Stage_nav_obstacle");
    builder.add_box({12, 16}, {0, 1}, {3, 7});
    BakedLevel level(builder.get_scene(), parse_settings("rules: [{object: Trigger, role: ignore}]"));
    EXPECT_EQ(level.query.find_path({1, 0, 1}, {19, 0, 1}, path), Status::found);
    EXPECT_EQ(get_area_name(level, {14, 1, 5}), "nothing");
}

TEST_F(Designers, EmptiesLinkIslandsAndSeedsPruneTheRest) {
    builder.begin_object("Islands");
    for (const float x : {0.0F, 10.0F, 20.0F}) builder.add_slab({x, x + 6}, {0, 6}, x / 2);
    builder.add_marker("nav_from_lift_nav_one_way_nav_cost_2", {5, 0, 3});
    builder.add_marker("nav_to_lift", {11, 5, 3});
    builder.add_marker("PlayerStart", {1, 0, 1});
    BakedLevel level(builder.get_scene(), parse_settings("seeds: [PlayerStart]"));
    ASSERT_EQ(level.query.find_path({1, 0, 3}, {15, 5, 3}, path), Status::found);
    EXPECT_TRUE(has_travel_kind(path, Travel::link));
    EXPECT_NEAR(path.cost(), 10, 0.2);
    EXPECT_EQ(level.graph.off_mesh_links()[0].name, "lift");
    EXPECT_EQ(level.query.find_path({15, 5, 3}, {1, 0, 3}, path), Status::unreachable);
    EXPECT_EQ(get_area_name(level, {23, 10, 3}), "nothing");
}

TEST_F(Designers, MarkedStairsConnectTheirFloors) {
    for (const PrefabLevel& prefab : make_prefab_levels())
        for (const auto& [transform, nodes_per_tile, index] : support::select_level_variants()) {
            SCOPED_TRACE(prefab.name + " at " + std::to_string(transform.degrees));
            const Vec3 start = transform.apply(prefab.start), goal = transform.apply(prefab.goal);
            const Scene scene = transform.apply(prefab.scene);
            BakedLevel level(scene, {.nodes_per_tile = nodes_per_tile});
            EXPECT_EQ(level.query.find_path(start, goal, path), Status::found);
            EXPECT_TRUE(has_travel_kind(path, Travel::stairs));
            if (transform.degrees != 0) continue;
            BakedLevel unmarked(scene, {.rules = {{.object = "*", .role = RuleRole::solid}}});
            EXPECT_EQ(unmarked.query.find_path(start, goal, path), Status::unreachable);
        }
}

TEST_F(Designers, ABuildingIsAssembledFromAKit) {
    if (!support::find_shared_directory()) GTEST_SKIP() << support::no_shared_directory_message;
    fs::copy(*support::find_shared_directory() / "levels/kits", directory / "");
    for (const std::string stairs :
         {"stairs.glb", "stairs_walled.glb", "stairs_wood.glb", "stairs.fbx", "stairs_walled.fbx", "stairs_wood.fbx"}) {
        // The head of each prefab is at its origin, and its foot is towards +z.
        std::string yaml = "rules: [{object: 'stairs*', role: stairs}]\nfiles:\n- " + stairs + "\n";
        for (const int x : {-4, 0, 4})
            for (const int z : {-2, 2, 6, 10})
                yaml += fmt::format("- {{file: floor_tile_large.glb, position: [{}, 0, {}]}}\n", x, z);
        for (const int x : {-4, 0, 4})
            yaml += fmt::format(
                "- {{file: floor_tile_large.glb, position: [{0}, 4, -2]}}\n- {{file: wall.glb, position: [{0}, 0, "
                "-4]}}\n",
                x);
        Settings settings = parse_settings(yaml);
        const Scene scene = import_level(directory / "level.nav.yaml", settings).scene;
        for (const auto& [transform, nodes_per_tile, index] : support::select_level_variants()) {
            SCOPED_TRACE(stairs + " at " + std::to_string(transform.degrees));
            settings.nodes_per_tile = nodes_per_tile;
            BakedLevel level(transform.apply(scene), settings);
            EXPECT_EQ(level.graph.floors().size(), 2U);
            EXPECT_EQ(level.graph.stairs().size(), 1U);
            EXPECT_EQ(level.query.find_path(transform.apply(Vec3{4, 0, 1}), transform.apply(Vec3{4, 4, -2}), path),
                      Status::found);
            // The path must enter at the foot of the stairs, not through a side.
            EXPECT_GT(path.length(), 13);
            if (stairs.starts_with("stairs_wood")) continue;
            EXPECT_EQ(get_area_name(level, transform.apply(Vec3{0, 0, 1})), "nothing");
        }
    }
}

}  // namespace
}  // namespace navgraph::import_tests
