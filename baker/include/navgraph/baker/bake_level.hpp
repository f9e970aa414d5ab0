#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/bake.hpp>
#include <navgraph/baker/settings_file.hpp>
#include <navgraph/graph.hpp>

namespace navgraph::baker {

/// A level file, its settings and the output path of its graphs.
struct BakeJob {
    std::filesystem::path level;
    /// If empty, the output is NAME.navgraph in the level's directory. An agent's name is inserted before the
    /// extension.
    std::filesystem::path output;
    SettingsRequest settings;

    [[nodiscard]] std::filesystem::path graph_file(const std::string& agent = {}) const;
};

/// Returns NAVGRAPH_CACHE if it is set, otherwise `navgraph` in the user's cache directory, otherwise an empty path.
[[nodiscard]] std::filesystem::path default_cache_folder();

/// Configures the on-disk chunk cache. The contents of the cache affect only the duration of a bake.
struct CacheOptions {
    /// The cache directory. An empty path disables the cache. Bakes on any number of machines may share it.
    std::filesystem::path folder = default_cache_folder();
    /// Above this size, the chunks of the least recently baked levels are evicted.
    std::uint64_t max_bytes = std::uint64_t{1} << 30;
};

using Importer = std::function<ImportedLevel(const std::filesystem::path&, const Settings&)>;

struct LevelOptions {
    BakeOptions bake;
    CacheOptions cache;
    /// Ignores the existing graph and the cache.
    bool force = false;
    /// Fails without writing anything if there is a warning other than "degenerate_triangles".
    bool strict = false;
    Importer importer = import_level;
};

struct BakedGraph {
    enum class Outcome : std::uint8_t {
        baked,
        up_to_date,
        /// The contents or path of a source file changed without affecting navigation. Only the bake record was
        /// rewritten.
        refreshed,
    };
    std::filesystem::path file;
    /// Empty unless the settings have several agents.
    std::string agent;
    Outcome outcome = Outcome::baked;
    /// Set for every outcome. A graph that was not rebaked reports its recorded warnings.
    BakeResult result;
    /// Wall-clock durations. Agents share one import, which is attributed to the first agent that needed it.
    struct {
        double import = 0, bake = 0, write = 0;
    } seconds;
};

struct LevelReport {
    std::filesystem::path level;
    /// One graph for each agent.
    std::vector<BakedGraph> graphs;
    /// Every file that the graphs depend on: the level's source files, then the settings files.
    std::vector<std::filesystem::path> inputs;
    /// Settings files that do not exist but would be read if they did.
    std::vector<std::filesystem::path> absent_inputs;
    /// The error message if the level failed, in which case only `level` is set. Only `bake_levels` and Watcher set it.
    std::string error;
};

/// Brings the graphs of one level up to date and skips the stages whose inputs are unchanged. It compares file
/// contents, never modification times. Throws BakeError on invalid input or a failed write. Each graph file is replaced
/// atomically.
LevelReport bake_level(const BakeJob& job, const LevelOptions& options = {});

/// Bakes the jobs in parallel and passes each report to `on_done` as soon as it is ready. Calls are serialized. A level
/// that fails does not stop the others. With several jobs, the progress callback counts levels instead of chunks.
void bake_levels(std::span<const BakeJob> jobs, const LevelOptions& options,
                 const std::function<void(const LevelReport&)>& on_done);

/// Returns the level's graph, and bakes it first if it is stale or missing. It is intended for editors and development
/// builds. `agent` selects the graph when the settings have several agents. Throws as `bake_level` does.
[[nodiscard]] Graph load_or_bake(const BakeJob& job, const LevelOptions& options = {}, const std::string& agent = {});
[[nodiscard]] inline Graph load_or_bake(const std::filesystem::path& level) { return load_or_bake(BakeJob{level}); }

/// The formats differ only for file names that contain `=`, `;` or `%`. CMake reads the Ninja format.
enum class DepfileFormat : std::uint8_t { make, ninja };

/// Returns a rule that makes the graphs of `reports` depend on their inputs.
[[nodiscard]] std::string depfile_text(std::span<const LevelReport> reports,
                                       DepfileFormat format = DepfileFormat::make);

}  // namespace navgraph::baker
