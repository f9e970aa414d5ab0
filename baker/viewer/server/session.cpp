#include "session.hpp"

#include <algorithm>
#include <chrono>

#include <navgraph/baker/files.hpp>
#include <navgraph/formats/hash.hpp>

namespace navgraph::viewer {
namespace {

namespace fs = std::filesystem;
using baker::BakeError;

/// Above this count, computing landmarks delays startup by more than they save on interactive queries.
constexpr std::uint32_t max_landmark_node_count = 100'000;

/// Returns every file whose modification or creation can make the graph stale.
std::vector<fs::path> list_input_files(const fs::path& file, const baker::BakeOrigin& origin) {
    const baker::BakeJob job = baker::recorded_job(file, origin);
    if (job.level.empty()) return {};
    std::vector<fs::path> inputs{job.level};
    const auto add_input = [&](const std::string& name) {
        inputs.push_back(job.level.parent_path() / baker::text_path(name));
    };
    for (const baker::RecordedSource& source : origin.sources) add_input(source.path);
    const baker::ResolvedSettings resolved = baker::resolve_settings(job.level, job.settings);
    for (const baker::SourceFile& source : resolved.files) inputs.push_back(source.path);
    inputs.append_range(resolved.absent);
    for (const baker::PlacedFile& placed_file : resolved.agents[0].settings.files) add_input(placed_file.file);
    for (const baker::MaskSetting& mask : resolved.agents[0].settings.masks) add_input(mask.file);
    return inputs;
}

/// Returns the graph file that replaces `file`, or an empty path while the settings still produce `file`.
fs::path find_replacement_file(const fs::path& file, const baker::BakeOrigin& origin) {
    const baker::BakeJob job = baker::recorded_job(file, origin);
    if (job.level.empty()) return {};
    const std::vector<baker::AgentSettings> agents = baker::resolve_settings(job.level, job.settings).agents;
    if (std::ranges::contains(agents, origin.agent, &baker::AgentSettings::name)) return {};
    return job.graph_file(agents[0].name);
}

}  // namespace

LoadedGraph::LoadedGraph(Graph loaded)
    : graph(std::move(loaded)),
      nodes(baker::load_nodes(graph, {.landmarks = graph.node_count() <= max_landmark_node_count})),
      record(baker::read_record(graph.provenance()).value_or(baker::BakeRecord{})) {}

Session::Session(fs::path file, baker::LevelOptions options) : file_(std::move(file)), options_(std::move(options)) {
    reload();
}

std::shared_ptr<const Snapshot> Session::get_snapshot() const {
    const std::lock_guard lock(snapshot_mutex_);
    return snapshot_;
}

Session::FileStat Session::get_file_stat(const fs::path& file) {
    std::error_code ignored_error;
    return {file, fs::last_write_time(file, ignored_error), fs::file_size(file, ignored_error)};
}

void Session::poll() {
    const std::lock_guard lock(work_mutex_);
    std::vector<FileStat> current_stats;
    current_stats.reserve(loaded_stats_.size());
    for (const FileStat& previous_stat : loaded_stats_) current_stats.push_back(get_file_stat(previous_stat.file));
    if (current_stats != loaded_stats_ && current_stats == polled_stats_) reload();
    polled_stats_ = std::move(current_stats);
}

void Session::bake() {
    const std::lock_guard lock(work_mutex_);
    const baker::BakeJob job = baker::recorded_job(file_, get_snapshot()->graph->record.origin);
    if (job.level.empty()) throw BakeError("the graph records no level to bake");
    baker::bake_level(job, options_);
    reload();
}

// Each file's metadata is read before its contents, so that the next poll detects a save in between.
void Session::reload() {
    Snapshot next = snapshot_ ? *snapshot_ : Snapshot{};
    next.file = file_;
    std::vector<FileStat> file_stats{get_file_stat(file_)};
    try {
        const std::vector<std::byte> bytes = baker::read_whole_file(file_);
        if (const std::string version = std::to_string(formats::hash_bytes(bytes)); version != next.graph_version) {
            next.graph = std::make_shared<LoadedGraph>(baker::load_graph(bytes, file_));
            next.graph_version = version;
        }
    } catch (const BakeError&) {
        // The staleness check below reports the error to the page.
        if (!next.graph) throw;
    }

    const baker::BakeOrigin& origin = next.graph->record.origin;
    std::vector<fs::path> inputs;
    try {
        inputs = list_input_files(file_, origin);
        if (const fs::path replacement = find_replacement_file(file_, origin); !replacement.empty()) {
            // The file that the user opened is always shown first.
            if (snapshot_ &&
                baker::check_graph(replacement, options_.importer).status == baker::CheckReport::Status::fresh) {
                file_ = replacement;
                return reload();
            }
            inputs.push_back(replacement);
        }
    } catch (const BakeError&) {
        // Invalid settings cannot list their files, so watch every file in which they could be corrected.
        const baker::BakeJob job = baker::recorded_job(file_, origin);
        inputs = {job.level, job.settings.file, baker::level_stem(job.level) += ".nav.yaml"};
        for (fs::path directory = fs::absolute(job.level); directory.has_relative_path();)
            inputs.push_back((directory = directory.parent_path()) / "navgraph.yaml");
    }
    for (const fs::path& input : inputs) file_stats.push_back(get_file_stat(input));

    const bool same_job =
        snapshot_ && snapshot_->file == file_ && snapshot_->graph->record.origin.overrides == origin.overrides;
    if (!same_job ||
        !std::equal(file_stats.begin() + 1, file_stats.end(), loaded_stats_.begin() + 1, loaded_stats_.end())) {
        next.level_version = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
        try {
            next.level =
                std::make_shared<baker::LevelSource>(baker::load_source(next.graph->graph, file_, options_.importer));
            next.level_error.clear();
        } catch (const BakeError& error) {
            next.level = nullptr;
            next.level_error = error.what();
        }
    }
    try {
        next.check = baker::check_graph(file_, options_.importer);
    } catch (const BakeError& error) {
        next.check = {.status = baker::CheckReport::Status::stale, .reasons = {error.what()}};
    }
    loaded_stats_ = std::move(file_stats);
    const std::lock_guard lock(snapshot_mutex_);
    snapshot_ = std::make_shared<Snapshot>(std::move(next));
}

}  // namespace navgraph::viewer
