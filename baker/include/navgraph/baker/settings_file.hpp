#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <navgraph/baker/import.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// The settings options of the command line.
struct SettingsRequest {
    /// Unless empty, this file is read instead of the settings files in the level's directory and its ancestors.
    std::filesystem::path file;
    /// Assignments such as "agent.radius=0.4", with the value in YAML. They take precedence over the files, and later
    /// ones over earlier ones. A path in an assignment is relative to the level's directory.
    std::vector<std::string> overrides;
};

struct AgentSettings {
    /// Empty unless the settings have `agents`. It contains only letters, digits, '_' and '-', so it is safe in a file
    /// name.
    std::string name;
    Settings settings;
};

/// The `levels` key, which selects the files of a directory that are levels.
struct LevelSelection {
    /// The base directory of the globs, which is the directory of the settings file that defines them.
    std::filesystem::path folder;
    /// An empty list selects every glTF and FBX file.
    std::vector<std::string> include;
    std::vector<std::string> exclude;

    /// Tests the path alone. Use `is_own_export` to exclude exported graphs.
    [[nodiscard]] bool selects(const std::filesystem::path& file) const;
};

struct ResolvedSettings {
    /// One entry for each graph, in declaration order. It is never empty. The settings that `import_level` reads are
    /// equal in all entries.
    std::vector<AgentSettings> agents;
    /// The settings files that were read, in increasing order of precedence.
    std::vector<SourceFile> files;
    /// The paths at which a settings file was searched for and not found. Creating one of them changes the result.
    std::vector<std::filesystem::path> absent;
    LevelSelection levels;
};

/// Returns the validated settings of `level`, which need not exist. They are NAME.nav.yaml merged over the nearest
/// navgraph.yaml, or the request's file, with the request's overrides applied last. Throws BakeError with the file, the
/// line and the closest valid spelling. For a PNG level the agent's radius becomes 0, because the image already marks
/// the valid positions of the agent's centre.
[[nodiscard]] ResolvedSettings resolve_settings(const std::filesystem::path& level,
                                                const SettingsRequest& request = {});

/// Returns the `levels` key of the request, or of the navgraph.yaml in `directory` or its nearest ancestor.
[[nodiscard]] LevelSelection resolve_level_selection(const std::filesystem::path& directory,
                                                     const SettingsRequest& request = {});

/// Throws BakeError with the name of the key if a value is out of range.
void validate(const Settings& settings);

/// Returns every effective setting as a key and a value, such as {"agent.radius", "0.4"} or {"rules.0.object",
/// "Tree*"}, in a fixed order. Keys are unique, and settings that can produce different graphs give different lists.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> describe(const Settings& settings);

}  // namespace navgraph::baker
