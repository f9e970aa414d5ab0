#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <navgraph/baker/check.hpp>
#include <navgraph/baker/why.hpp>
#include <navgraph/node_graph.hpp>

namespace navgraph::viewer {

struct LoadedGraph {
    explicit LoadedGraph(Graph loaded);

    Graph graph;
    NodeGraph nodes;
    baker::BakeRecord record;
};

/// The files' contents at one instant. A request uses one snapshot, regardless of later saves.
struct Snapshot {
    std::filesystem::path file;
    /// The most recent graph that loaded.
    std::shared_ptr<const LoadedGraph> graph;
    /// Null when the level is missing or invalid; `level_error` then gives the reason.
    std::shared_ptr<const baker::LevelSource> level;
    std::string level_error;
    /// Each version changes whenever the corresponding data does.
    std::string graph_version, level_version;
    baker::CheckReport check;
};

/// Tracks a graph, its level and its settings on disk. Thread-safe. When the settings no longer have the graph's agent,
/// it switches to the first agent's graph once that is baked.
class Session {
public:
    /// Throws BakeError when `file` is not a valid graph.
    Session(std::filesystem::path file, baker::LevelOptions options);

    [[nodiscard]] std::shared_ptr<const Snapshot> get_snapshot() const;
    /// Reloads the files if they have changed and have been stable since the previous call.
    void poll();
    /// Bakes with the options recorded in the graph. Throws BakeError on failure.
    void bake();

private:
    struct FileStat {
        std::filesystem::path file;
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        friend bool operator==(const FileStat&, const FileStat&) = default;
    };
    static FileStat get_file_stat(const std::filesystem::path& file);
    void reload();

    std::filesystem::path file_;
    const baker::LevelOptions options_;
    std::mutex work_mutex_;
    /// The graph first, then its inputs.
    std::vector<FileStat> loaded_stats_, polled_stats_;
    mutable std::mutex snapshot_mutex_;
    std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace navgraph::viewer
