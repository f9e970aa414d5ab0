#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <navgraph/baker/bake_level.hpp>

namespace navgraph::baker {

/// Level files and directories, as given on the command line.
struct LevelRequest {
    std::vector<std::filesystem::path> paths;
    /// The output file for a single level. It is treated as a directory if it is an existing directory, if it ends in a
    /// slash, or if `paths` has a directory or several levels. The subdirectories of the input are then recreated in
    /// it.
    std::filesystem::path output;
    SettingsRequest settings;
};

struct FoundLevels {
    /// One job for each distinct level, in the order of `paths` and sorted by path within a directory.
    std::vector<BakeJob> jobs;
    /// All graph files found in the directories, whether or not they belong to a level.
    std::vector<std::filesystem::path> graphs;
    /// Errors for directories that could not be listed, and for levels that were skipped because they share an output
    /// file.
    std::vector<std::string> errors;
};

/// Searches directories recursively, except hidden ones, for the files that the `levels` setting selects. Any other
/// path is treated as a level, whether or not it exists.
[[nodiscard]] FoundLevels find_levels(const LevelRequest& request);

}  // namespace navgraph::baker
