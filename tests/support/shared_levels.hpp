#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::support {

/// Returns the directory of third-party levels and grids that NAVGRAPH_SHARED names. They are not part of the project.
[[nodiscard]] std::optional<std::filesystem::path> find_shared_directory();
inline constexpr const char* no_shared_directory_message = "NAVGRAPH_SHARED does not name a directory of levels";

struct SharedLevel {
    const char* file = "";
    Agent agent;
    /// Corrects a file whose units are wrong.
    float scale = 1;
    /// The level is too small for a human-sized agent.
    bool is_miniature = false;
    /// All the level's spawn points are reachable from each other on foot.
    bool has_connected_spawns = false;

    [[nodiscard]] std::string get_name() const;
    /// This function and those below require the shared directory.
    [[nodiscard]] std::filesystem::path get_path() const;
    [[nodiscard]] baker::Settings get_settings() const;
    [[nodiscard]] baker::Scene load_scene() const;
    /// Returns the floor position under each spawn point.
    [[nodiscard]] std::vector<Vec3> load_spawns() const;
};

[[nodiscard]] std::span<const SharedLevel> get_shared_levels();

}  // namespace navgraph::support
