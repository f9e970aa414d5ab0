#include <navgraph/baker/bake_level.hpp>

#include <algorithm>
#include <chrono>
#include <mutex>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>

#include "builder/common/parallel.hpp"
#include "pipeline/bake_prepared.hpp"
#include "pipeline/disk_cache.hpp"
#include "pipeline/origin.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;
using Outcome = BakedGraph::Outcome;

class Stopwatch {
public:
    [[nodiscard]] double get_elapsed_seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Prevents a mistyped -o from overwriting a level or another file.
void check_output_is_graph(const fs::path& file, const StoredGraph& stored) {
    std::error_code error;
    if (stored.is_other_file_type && file.extension() != ".navgraph" && fs::file_size(file, error) > 0)
        throw BakeError(
            fmt::format("{} exists and is not a graph; remove it, or write the graph somewhere else", path_text(file)));
}

/// Returns the stored graph in `graph` with its record replaced. The bytes are unchanged if the record is equal.
void reuse_stored_graph(BakedGraph& graph, StoredGraph stored, const BakeRecord& record) {
    std::vector<std::byte> section = write_record(record);
    graph.outcome = Outcome::up_to_date;
    if (!std::ranges::equal(section, formats::find_section(stored.bytes, formats::tags::provenance))) {
        std::vector<formats::Section> sections = formats::read_sections(stored.bytes);
        std::ranges::find(sections, formats::tags::provenance, &formats::Section::tag)->bytes = std::move(section);
        stored.bytes = formats::write_container(sections);
        graph.outcome = Outcome::refreshed;
    }
    graph.result = {std::move(stored.bytes), record.warnings(),    0,
                    record.chunk_count,      record.geometry_hash, record.pruned};
    graph.result.dropped = record.dropped;
}

void require_no_warnings(const BakedGraph& graph) {
    std::string warning_list;
    for (const Warning& warning : graph.result.warnings)
        // Most exported levels have degenerate triangles, which have no area and cannot affect the graph.
        if (warning.code != "degenerate_triangles")
            warning_list += fmt::format("\n  {} [{}]", warning.message, warning.code);
    if (!warning_list.empty())
        throw BakeError(fmt::format("{} was not written, because a strict bake allows no warnings:{}",
                                    path_text(graph.file), warning_list));
}

/// Bakes all agents of one level, which share a single import.
class LevelBaker {
public:
    LevelBaker(const BakeJob& job, const LevelOptions& options) : job_(job), options_(options) {}

    LevelReport bake_graphs() {
        ResolvedSettings resolved = resolve_settings(job_.level, job_.settings);
        LevelReport report{.level = job_.level, .absent_inputs = std::move(resolved.absent)};
        // All graphs are built before any is written, so that a failure leaves the agents' graphs consistent with each
        // other.
        for (const AgentSettings& agent : resolved.agents) report.graphs.push_back(make_graph(agent));
        if (options_.strict) std::ranges::for_each(report.graphs, require_no_warnings);
        for (BakedGraph& graph : report.graphs) {
            const Stopwatch write_timer;
            if (graph.outcome != Outcome::up_to_date) replace_file(graph.file, graph.result.bytes);
            graph.seconds.write = write_timer.get_elapsed_seconds();
        }
        for (const RecordedSource& source : *sources_)
            report.inputs.push_back(resolve_recorded_path(job_.level, source.path));
        for (const SourceFile& file : resolved.files) report.inputs.push_back(file.path);
        return report;
    }

private:
    BakedGraph make_graph(const AgentSettings& agent) {
        BakedGraph graph{.file = job_.graph_file(agent.name), .agent = agent.name};
        StoredGraph stored = read_stored_graph(graph.file);
        check_output_is_graph(graph.file, stored);
        BakeRecord record = stored.record.value_or(BakeRecord{});
        const bool settings_match = !options_.force && record.algorithm_version == algorithm_version &&
                                    record.settings == get_non_default_settings(agent.settings);
        BakeOrigin origin = make_bake_origin(job_, agent.name);
        const bool sources_match =
            settings_match && record.origin.level == origin.level && are_sources_unchanged(record.origin.sources);
        if (!sources_match) graph.seconds.import = import_once(agent.settings);
        origin.sources = *sources_;
        record.origin = origin;

        if (!sources_match) {
            const Stopwatch bake_timer;
            const PreparedLevel prepared =
                run_with_level_context([&] { return PreparedLevel(*scene_, agent.settings); });
            graph.seconds.bake = bake_timer.get_elapsed_seconds();
            if (!settings_match || record.geometry_hash != prepared.digest.hash) {
                stored = {};
                rebuild_graph(graph, prepared, agent, origin);
                return graph;
            }
            record.level_warnings = prepared.level.warnings;
        }
        reuse_stored_graph(graph, std::move(stored), record);
        return graph;
    }

    bool are_sources_unchanged(const std::vector<RecordedSource>& recorded) {
        const auto is_unchanged = [&](const RecordedSource& source) {
            return matches_fingerprint(resolve_recorded_path(job_.level, source.path), source);
        };
        if (!sources_ && std::ranges::all_of(recorded, is_unchanged)) sources_ = recorded;
        return sources_ == recorded;
    }

    /// Returns the duration in seconds.
    double import_once(const Settings& settings) {
        if (scene_) return 0;
        const Stopwatch import_timer;
        ImportedLevel imported = options_.importer(job_.level, settings);
        scene_ = std::move(imported.scene);
        sources_ = record_sources(job_.level, imported.sources);
        return import_timer.get_elapsed_seconds();
    }

    void rebuild_graph(BakedGraph& graph, const PreparedLevel& prepared, const AgentSettings& agent,
                       const BakeOrigin& origin) {
        const Stopwatch bake_timer;
        std::optional<DiskCache> cache;
        if (!options_.cache.folder.empty()) cache.emplace(options_.cache, job_.level, agent.name);
        if (cache && !options_.force) cache->load();
        graph.result = run_with_level_context(
            [&] { return bake_prepared(prepared, agent.settings, options_.bake, origin, cache ? &*cache : nullptr); });
        graph.seconds.bake += bake_timer.get_elapsed_seconds();
    }

    /// Prefixes errors with the level's path, which the in-memory stages do not know.
    template <class Stage>
    auto run_with_level_context(Stage stage) const -> decltype(stage()) {
        try {
            return stage();
        } catch (const BakeError& error) {
            throw BakeError(fmt::format("{}: {}", path_text(job_.level), error.what()));
        }
    }

    const BakeJob& job_;
    const LevelOptions& options_;
    /// The current source files, once an import or a fingerprint comparison has established them.
    std::optional<std::vector<RecordedSource>> sources_;
    std::optional<Scene> scene_;
};

LevelReport try_bake_level(const BakeJob& job, const LevelOptions& options) {
    try {
        return LevelBaker(job, options).bake_graphs();
    } catch (const BakeError& error) {
        return {.level = job.level, .error = error.what()};
    } catch (const std::bad_alloc&) {
        return {.level = job.level, .error = fmt::format("{}: there is not enough memory", path_text(job.level))};
    } catch (const std::exception& error) {
        return {.level = job.level, .error = fmt::format("{}: {}", path_text(job.level), error.what())};
    }
}

}  // namespace

fs::path BakeJob::graph_file(const std::string& agent) const {
    fs::path file = output.empty() ? level_stem(level).concat(".navgraph") : output;
    if (!agent.empty()) file.replace_extension(text_path(agent).concat(file.extension().native()));
    return file;
}

LevelReport bake_level(const BakeJob& job, const LevelOptions& options) {
    return compute_with_thread_limit(options.bake.threads, [&] { return LevelBaker(job, options).bake_graphs(); });
}

void bake_levels(std::span<const BakeJob> jobs, const LevelOptions& options,
                 const std::function<void(const LevelReport&)>& on_done) {
    if (jobs.size() == 1)
        return on_done(
            compute_with_thread_limit(options.bake.threads, [&] { return try_bake_level(jobs[0], options); }));
    LevelOptions job_options = options;
    job_options.bake.progress = nullptr;
    std::mutex mutex;
    std::size_t finished_count = 0;
    const auto bake_job = [&](std::size_t i) {
        // Without isolation, a thread that waits for its level's chunks could steal the task of another whole level.
        LevelReport report;
        run_isolated([&] { report = try_bake_level(jobs[i], job_options); });
        const std::lock_guard lock(mutex);
        on_done(report);
        if (options.bake.progress) options.bake.progress(++finished_count, jobs.size());
    };
    run_with_thread_limit(options.bake.threads, [&] { parallel_for_unbatched(jobs.size(), bake_job); });
}

Graph load_or_bake(const BakeJob& job, const LevelOptions& options, const std::string& agent) {
    const LevelReport report = bake_level(job, options);
    std::string names;
    for (const BakedGraph& graph : report.graphs) {
        if (graph.agent == agent || (agent.empty() && report.graphs.size() == 1))
            return load_graph(graph.result.bytes, graph.file);
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", graph.agent);
    }
    throw BakeError(fmt::format("{} has no agent \"{}\"; its settings have {}", path_text(job.level), agent, names));
}

}  // namespace navgraph::baker
