// The input is a settings file, followed by one --set option after each zero byte. It must be rejected with a
// BakeError, or give settings with which a small level can be prepared and baked.
#include <sstream>

#include <navgraph/baker/bake.hpp>
#include <navgraph/baker/settings_file.hpp>

#include "fuzz/fuzzer.hpp"
#include "integration/pipeline/temporary_project.hpp"

using namespace navgraph;

namespace {

baker::Scene make_ledge_scene() {
    support::LevelBuilder level;
    level.begin_object("Floor", {.material = "Mud", .properties = {{"surface", "ice"}}});
    level.add_floor_quad({0, 3}, {0, 3}, 0);
    level.begin_object("Stairs");
    level.add_box({3.5F, 5}, {0, 0.6F}, {0, 2});
    level.add_marker("Start", {1, 0, 1});
    return std::move(level).get_scene();
}

bool is_quick_to_bake(const baker::Settings& settings) { return settings.tile_size / settings.nodes_per_tile > 0.1F; }

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const support::TemporaryProject project;
    static baker::Scene scene = make_ledge_scene();
    std::istringstream parts({reinterpret_cast<const char*>(data), size});
    std::string part;
    std::getline(parts, part, '\0');
    project.write("settings.yaml", part);
    baker::SettingsRequest request{project / "settings.yaml"};
    while (std::getline(parts, part, '\0')) request.overrides.push_back(part);
    try {
        const baker::ResolvedSettings resolved = baker::resolve_settings(project / "level.glb", request);
        std::ignore = resolved.levels.selects(project / "maps/castle/keep_old.glb");
        const baker::Settings& settings = resolved.agents.back().settings;
        std::ignore = baker::describe(settings);
        scene.masks.assign(settings.masks.size(), {2, 1, {0, 0, 255, 255, 255, 0, 0, 255}});
        if (is_quick_to_bake(settings)) std::ignore = baker::bake(scene, settings, {.threads = 1});
    } catch (const baker::BakeError&) {
        // Rejecting the input is a valid outcome.
    }
    return 0;
}
