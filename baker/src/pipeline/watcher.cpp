#include <navgraph/baker/watcher.hpp>

#include <algorithm>
#include <map>
#include <utility>

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = Watcher::Clock;

/// Files must be unchanged for this long before they are read.
constexpr Clock::duration debounce_interval = 50ms;
/// An error must persist for this long before it is reported.
constexpr Clock::duration error_report_timeout = 1s;

/// File metadata that changes on every write. It only triggers a bake, which then compares contents.
using FileStat = std::array<std::int64_t, 4>;

FileStat read_file_stat(const fs::path& file) {
    std::error_code error;
    FileStat file_stat{fs::last_write_time(file, error).time_since_epoch().count(),
                       static_cast<std::int64_t>(fs::file_size(file, error))};
#ifndef _WIN32
    // Copying and version control can restore an old modification time, but not the status change time.
    struct stat status{};
    if (stat(file.c_str(), &status) == 0) {
#ifdef __APPLE__
        const timespec change_time = status.st_ctimespec;
#else
        const timespec change_time = status.st_ctim;
#endif
        file_stat[2] = change_time.tv_sec * std::int64_t{1'000'000'000} + change_time.tv_nsec;
        file_stat[3] = static_cast<std::int64_t>(status.st_ino);
    }
#endif
    return file_stat;
}

/// Returns a delay that limits periodic work to about 5% of one core.
Clock::duration compute_backoff(Clock::time_point start_time, Clock::duration min_delay) {
    return std::max(min_delay, (Clock::now() - start_time) * 20);
}

struct WatchedLevel {
    BakeJob job;
    /// The metadata at the last poll, which always precedes the bake that reads the files.
    std::map<fs::path, FileStat> inputs;
    std::vector<fs::path> graphs;
    std::optional<Clock::time_point> due_time;
    Clock::time_point last_change_time;
    /// The error last passed to the listener, or "" for a success.
    std::optional<std::string> last_reported_error;

    void poll_files(Clock::time_point now) {
        for (auto& [file, file_stat] : inputs) {
            const FileStat current = read_file_stat(file);
            if (std::exchange(file_stat, current) == current) continue;
            last_change_time = now;
            // A partly written OBJ file is still valid, so it needs a longer debounce interval.
            due_time = now + (level_format(file) == LevelFormat::obj ? error_report_timeout : debounce_interval);
        }
        std::error_code ignored;
        if (!due_time &&
            !std::ranges::all_of(graphs, [&](const fs::path& graph) { return fs::exists(graph, ignored); }))
            due_time = now + debounce_interval;
    }

    void update_watched_files(const LevelReport& report) {
        std::map<fs::path, FileStat> watched_inputs{{job.level, inputs[job.level]}};
        // A new input may have changed since it was read. Its zero FileStat triggers one more bake.
        for (const auto* files : {&report.inputs, &report.absent_inputs})
            for (const fs::path& file : *files) watched_inputs[file] = inputs[file];
        inputs = std::move(watched_inputs);
        graphs.clear();
        for (const BakedGraph& graph : report.graphs) graphs.push_back(graph.file);
    }
};

}  // namespace

class Watcher::State {
public:
    State(LevelRequest request, LevelOptions options, Listener listener)
        : request_(std::move(request)), options_(std::move(options)), listener_(std::move(listener)) {}

    void poll(Clock::time_point now) {
        const bool is_first_poll = !next_scan_time_;
        if (is_first_poll || now >= *next_scan_time_) rescan_levels(now);
        std::vector<BakeJob> jobs;
        for (auto& [file, level] : levels_) {
            level.poll_files(now);
            if (is_first_poll) level.last_change_time = now - error_report_timeout;
            if (is_first_poll || (level.due_time && now >= *level.due_time)) jobs.push_back(level.job);
        }
        if (jobs.empty()) return;
        const Clock::time_point start_time = Clock::now();
        bake_levels(jobs, options_, [&](const LevelReport& report) { handle_report(report, now, start_time); });
        options_.force = false;
    }

private:
    void rescan_levels(Clock::time_point now) {
        const Clock::time_point start_time = Clock::now();
        FoundLevels found = find_levels(request_);
        std::map<fs::path, WatchedLevel> levels;
        for (const BakeJob& job : found.jobs) {
            const auto existing = levels_.find(job.level);
            levels[job.level] =
                existing != levels_.end() ? std::move(existing->second) : WatchedLevel{job, {{job.level, {}}}};
        }
        levels_ = std::move(levels);
        for (const std::string& error : found.errors)
            if (!std::ranges::contains(scan_errors_, error)) listener_({.error = error});
        scan_errors_ = std::move(found.errors);
        next_scan_time_ = now + compute_backoff(start_time, 250ms);
    }

    void handle_report(const LevelReport& report, Clock::time_point now, Clock::time_point start_time) {
        WatchedLevel& level = levels_.at(report.level);
        if (report.error.empty()) {
            level.due_time.reset();
            level.update_watched_files(report);
        } else {
            // Retries periodically because the fix may be in a file that is not watched yet, such as a buffer that has
            // not been written.
            level.due_time = now + compute_backoff(start_time, 250ms);
            if (now < level.last_change_time + error_report_timeout) {
                level.due_time = std::min(*level.due_time, level.last_change_time + error_report_timeout);
                return;
            }
        }
        const bool wrote_graph = std::ranges::any_of(
            report.graphs, [](const BakedGraph& graph) { return graph.outcome != BakedGraph::Outcome::up_to_date; });
        if (std::exchange(level.last_reported_error, report.error) != report.error || wrote_graph) listener_(report);
    }

    LevelRequest request_;
    LevelOptions options_;
    Listener listener_;
    std::map<fs::path, WatchedLevel> levels_;
    std::vector<std::string> scan_errors_;
    std::optional<Clock::time_point> next_scan_time_;
};

Watcher::Watcher(LevelRequest request, LevelOptions options, Listener listener)
    : state_(std::make_unique<State>(std::move(request), std::move(options), std::move(listener))) {}

Watcher::~Watcher() = default;

void Watcher::poll(Clock::time_point now) { state_->poll(now); }

}  // namespace navgraph::baker
