#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/find_levels.hpp>
#include <navgraph/baker/record.hpp>

namespace navgraph::baker {

struct CheckReport {
    enum class Status : std::uint8_t { fresh, stale, missing };
    Status status = Status::fresh;
    std::filesystem::path graph;
    /// The job that the graph was compared with. Running it makes the graph fresh. Its `level` is empty if unknown.
    BakeJob job;
    /// True if the recorded level file does not exist, which is normal where graphs ship without their sources.
    bool level_missing = false;
    /// True if the settings fail to load. The last entry of `reasons` is then the error. `check_all` reports this case
    /// as an error instead.
    bool bad_settings = false;
    /// The reasons why the graph is not fresh, worded for a level designer.
    std::vector<std::string> reasons;
    /// The changes that do not make the graph stale.
    std::vector<std::string> notes;
    /// Bounding boxes of the geometry changes, accurate to a few metres.
    std::vector<Bounds> changes;
    /// True if the bytes of a source file differ from the recorded ones. The game's `check_source` then reports the
    /// graph as stale, even if `status` is `fresh`.
    bool source_bytes_changed = false;
};

[[nodiscard]] const char* to_string(CheckReport::Status status);

/// Returns the job that produced the graph in `file`, with paths that are valid from the working directory.
[[nodiscard]] BakeJob recorded_job(const std::filesystem::path& file, const BakeOrigin& origin);

/// Returns the command line for `job`, quoted for the platform's shell.
[[nodiscard]] std::string bake_command(const BakeJob& job);

/// Checks a graph against the level, -c and --set options that it records. It writes nothing, and imports the level
/// only if the contents of a source file have changed. A corrupt graph, or a level that no longer loads, is reported as
/// stale and not as an error.
[[nodiscard]] CheckReport check_graph(const std::filesystem::path& file, const Importer& importer = import_level);

struct CheckResults {
    std::vector<CheckReport> reports;
    /// Invalid input: a path that does not exist, a file that is not a graph, or settings that fail to load.
    std::vector<std::string> errors;
};

/// Checks graphs, the graphs of levels, and all levels and graphs in directories, in parallel. If the request has
/// settings, they replace those that the graphs record.
[[nodiscard]] CheckResults check_all(const LevelRequest& request, const Importer& importer = import_level);

}  // namespace navgraph::baker
