#include "support/shared_levels.hpp"

#include <array>
#include <cstdlib>
#include <fstream>

#include <navgraph/baker/import.hpp>
#include <nlohmann/json.hpp>

namespace navgraph::support {

std::optional<std::filesystem::path> find_shared_directory() {
    const char* directory = std::getenv("NAVGRAPH_SHARED");
    if (directory == nullptr || *directory == '\0') return {};
    return directory;
}

std::span<const SharedLevel> get_shared_levels() {
    constexpr Agent arena_agent{0.47F, 1.75F, 0.57F}, tiny_agent{0.1F, 0.5F, 0.3F}, recast_demo_agent{0.6F, 2, 0.9F};
    static constexpr std::array levels{
        SharedLevel{.file = "czest1dm.glb", .agent = arena_agent, .has_connected_spawns = true},
        SharedLevel{.file = "oacmpdm1.glb", .agent = arena_agent, .has_connected_spawns = true},
        SharedLevel{.file = "dm4ish.glb", .agent = arena_agent, .has_connected_spawns = true},
        SharedLevel{.file = "accident.glb", .agent = {0.5F, 2.15F, 0.57F}},
        SharedLevel{.file = "rusty_dm6.fbx", .agent = {0.3F, 1.6F, 0.4F}, .scale = 39.37F},
        SharedLevel{.file = "bepu_character_test.fbx", .agent = {0.4F, 1.7F, 0.5F}},
        SharedLevel{.file = "bepu_playground.fbx", .agent = {0.6F, 1.7F, 1}, .scale = 100},
        SharedLevel{.file = "navcat_tower.glb", .agent = tiny_agent, .is_miniature = true},
        SharedLevel{.file = "tower_meshopt.glb", .agent = tiny_agent, .is_miniature = true},
        SharedLevel{.file = "dive_level.glb", .agent = {0.4F, 1.8F, 0.4F}},
        SharedLevel{.file = "ecctrl_testmap.glb", .agent = {0.3F, 1.8F, 0.4F}},
        SharedLevel{.file = "recast_dungeon.gltf", .agent = recast_demo_agent},
        SharedLevel{.file = "recast_nav_test.obj", .agent = recast_demo_agent},
        SharedLevel{.file = "recast_undulating.obj", .agent = recast_demo_agent},
    };
    return levels;
}

std::string SharedLevel::get_name() const { return std::filesystem::path(file).stem().string(); }

std::filesystem::path SharedLevel::get_path() const { return find_shared_directory().value() / "levels" / file; }

baker::Settings SharedLevel::get_settings() const { return {.agent = agent, .import = {.scale = scale}}; }

baker::Scene SharedLevel::load_scene() const { return baker::import_file(get_path(), get_settings().import).scene; }

std::vector<Vec3> SharedLevel::load_spawns() const {
    const auto points = nlohmann::json::parse(std::ifstream(get_path().replace_extension(".points.json")));
    std::vector<Vec3> result;
    for (const auto& spawn : points.at("spawns"))
        result.push_back({spawn.at("position").at(0), spawn.at("floor_y"), spawn.at("position").at(2)});
    return result;
}

}  // namespace navgraph::support
