#include <navgraph/baker/check.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>

#include "builder/common/parallel.hpp"
#include "pipeline/bake_prepared.hpp"
#include "pipeline/origin.hpp"
#include "pipeline/stale_reasons.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;
using Status = CheckReport::Status;

bool file_exists(const fs::path& file) {
    std::error_code error;
    return fs::exists(file, error);
}

std::string quote_shell_argument(const std::string& text) {
    constexpr std::string_view safe_characters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@";
    if (!text.empty() && text.find_first_not_of(safe_characters) == std::string::npos) return text;
#ifdef _WIN32
    constexpr char quote = '"';
    constexpr std::string_view escaped_quote = "\"\"";
#else
    constexpr char quote = '\'';
    constexpr std::string_view escaped_quote = "'\\''";
#endif
    std::string quoted(1, quote);
    for (const char& character : text) quoted += character == quote ? escaped_quote : std::string_view(&character, 1);
    return quoted + quote;
}

std::string quote_shell_path(const fs::path& path) {
    const std::string text = path_text(path);
    return quote_shell_argument(text.starts_with('-') ? "./" + text : text);
}

/// One graph to check. Absent fields are taken from the graph's record.
struct CheckInput {
    fs::path graph;
    std::optional<BakeJob> job;
    std::optional<SettingsRequest> settings;
};

class StalenessChecker {
public:
    StalenessChecker(const CheckInput& input, const Importer& importer)
        : input_(input), importer_(importer), report_{.graph = input.graph, .job = input.job.value_or(BakeJob{})} {}

    CheckReport check_staleness() {
        if (!file_exists(report_.graph)) {
            report_.status = Status::missing;
            report_.reasons.emplace_back("it has not been baked");
            return std::move(report_);
        }
        stored_ = read_stored_graph(report_.graph);
        if (!stored_.error.empty())
            report_.reasons.push_back(stored_.error);
        else if (!stored_.record || stored_.record->origin.level.empty())
            report_.reasons.emplace_back("it was baked from memory, and records no level to compare it with");
        else
            compare_record(*stored_.record);
        report_.status = report_.reasons.empty() ? Status::fresh : Status::stale;
        return std::move(report_);
    }

private:
    void add_reasons(const std::vector<std::string>& reasons) { report_.reasons.append_range(reasons); }

    void compare_record(const BakeRecord& record) {
        const BakeJob recorded = recorded_job(report_.graph, record.origin);
        if (!input_.job) report_.job = recorded;
        report_.job.settings = input_.settings.value_or(recorded.settings);
        const BakeJob& job = report_.job;
        if (record.algorithm_version != algorithm_version)
            report_.reasons.push_back(fmt::format("the baker changed: algorithm version {} -> {}",
                                                  record.algorithm_version, algorithm_version));
        if (!file_exists(job.level)) {
            report_.level_missing = true;
            report_.reasons.push_back("source missing: " + path_text(job.level));
            return;
        }
        if (!input_.settings && !job.settings.file.empty() && !file_exists(job.settings.file)) {
            report_.reasons.push_back("settings missing: " + path_text(job.settings.file));
            return;
        }
        report_.bad_settings = true;
        try {
            const ResolvedSettings resolved = resolve_settings(job.level, job.settings);
            report_.bad_settings = false;
            const auto agent = std::ranges::find(resolved.agents, record.origin.agent, &AgentSettings::name);
            if (agent == resolved.agents.end()) {
                report_.reasons.push_back(
                    record.origin.agent.empty()
                        ? "the settings now have named agents, whose graphs have other file names; delete this graph"
                        : fmt::format("the settings no longer have the agent {}; delete its graph",
                                      record.origin.agent));
                return;
            }
            add_reasons(describe_settings_changes(record.settings, get_non_default_settings(agent->settings)));
            compare_sources(record, agent->settings, canonicalize_path(job.level) == canonicalize_path(recorded.level));
        } catch (const BakeError& error) {
            report_.reasons.emplace_back(error.what());
        }
    }

    void compare_sources(const BakeRecord& record, const Settings& settings, bool same_level) {
        const fs::path& level = report_.job.level;
        const bool is_already_stale = !report_.reasons.empty();
        std::vector<fs::path> changed;
        if (same_level) {
            for (const RecordedSource& source : record.origin.sources)
                if (const fs::path file = resolve_recorded_path(level, source.path); !matches_fingerprint(file, source))
                    changed.push_back(file);
        } else {
            changed.push_back(level);
        }
        if (changed.empty()) return;

        const ImportedLevel imported = import_changed_level(settings, changed);
        report_.source_bytes_changed = std::ranges::any_of(imported.sources, [&](const SourceFile& source) {
            return !std::ranges::contains(record.origin.sources, source.fingerprint, &RecordedSource::fingerprint);
        });
        const PreparedLevel prepared(imported.scene, settings);
        if (prepared.digest.hash == record.geometry_hash) {
            if (is_already_stale) return;
            for (const fs::path& file : changed)
                report_.notes.push_back(
                    fmt::format("{} changed, but not its geometry; bake to update the fingerprint that the game checks",
                                path_text(file)));
            return;
        }
        report_.changes = locate_changes(record.slabs, prepared.digest);
        const auto is_mask = [&](const fs::path& file) {
            return file != level && level_format(file) == LevelFormat::png;
        };
        for (const fs::path& file : changed)
            if (is_mask(file)) report_.reasons.push_back(fmt::format("mask {} changed", path_text(file)));
        if (report_.changes.empty() && std::ranges::all_of(changed, is_mask)) return;
        const auto graph = Graph::load(stored_.bytes);
        add_reasons(describe_geometry_changes(report_.changes, graph ? graph->floors() : std::span<const Floor>()));
    }

    /// A missing source file is an error only if the level still references it.
    ImportedLevel import_changed_level(const Settings& settings, const std::vector<fs::path>& changed) const {
        try {
            return importer_(report_.job.level, settings);
        } catch (const BakeError& error) {
            const auto missing = std::ranges::find_if_not(changed, file_exists);
            if (missing != changed.end()) throw BakeError("source missing: " + path_text(*missing));
            throw BakeError(fmt::format("the level changed, and no longer loads: {}", error.what()));
        }
    }

    const CheckInput& input_;
    const Importer& importer_;
    CheckReport report_;
    StoredGraph stored_;
};

/// A -c or --set option may have defined other agents than the level's own settings do. Their graphs then represent the
/// level.
std::vector<CheckInput> find_graphs_baked_with_options(const BakeJob& job) {
    const fs::path default_file = job.graph_file();
    const std::string prefix = path_text(default_file.stem()) + '.';
    std::vector<CheckInput> inputs;
    std::error_code error;
    for (fs::directory_iterator entry(canonicalize_path(default_file).parent_path(), error), end;
         !error && entry != end; entry.increment(error)) {
        const fs::path file = default_file.parent_path() / entry->path().filename();
        if (file.extension() != ".navgraph" || !path_text(file.filename()).starts_with(prefix)) continue;
        const std::optional<BakeRecord> record = read_stored_graph(file).record;
        if (record && record->origin.level == make_recorded_path(file, job.level) &&
            file == job.graph_file(record->origin.agent) &&
            !(record->origin.settings_file.empty() && record->origin.overrides.empty()))
            inputs.push_back({file, job});
    }
    std::ranges::sort(inputs, {}, &CheckInput::graph);
    return inputs;
}

std::vector<CheckInput> find_job_graphs(const BakeJob& job, const std::optional<SettingsRequest>& settings) {
    std::vector<CheckInput> inputs;
    for (const AgentSettings& agent : resolve_settings(job.level, job.settings).agents)
        inputs.push_back({job.graph_file(agent.name), job, settings});
    if (settings || std::ranges::any_of(inputs, file_exists, &CheckInput::graph)) return inputs;
    std::vector<CheckInput> alternatives = find_graphs_baked_with_options(job);
    return alternatives.empty() ? inputs : alternatives;
}

}  // namespace

const char* to_string(CheckReport::Status status) {
    constexpr std::array names{"fresh", "stale", "missing"};
    return names[std::to_underlying(status)];
}

BakeJob recorded_job(const fs::path& file, const BakeOrigin& origin) {
    BakeJob job{.level = resolve_recorded_path(file, origin.level), .settings = {.overrides = origin.overrides}};
    if (!origin.settings_file.empty()) job.settings.file = resolve_recorded_path(file, origin.settings_file);
    if (canonicalize_path(job.graph_file(origin.agent)) == canonicalize_path(file)) return job;
    job.output = file;
    if (!origin.agent.empty() && file.stem().extension() == "." + origin.agent)
        job.output.replace_filename(file.stem().stem().concat(file.extension().native()));
    return job;
}

std::string bake_command(const BakeJob& job) {
    std::string command = "navgraph bake " + quote_shell_path(job.level);
    if (!job.output.empty()) command += " -o " + quote_shell_path(job.output);
    if (!job.settings.file.empty()) command += " -c " + quote_shell_path(job.settings.file);
    for (const std::string& text : job.settings.overrides) command += " --set " + quote_shell_argument(text);
    return command;
}

CheckReport check_graph(const fs::path& file, const Importer& importer) {
    return StalenessChecker({file}, importer).check_staleness();
}

CheckResults check_all(const LevelRequest& request, const Importer& importer) {
    std::optional<SettingsRequest> settings;
    if (!request.settings.file.empty() || !request.settings.overrides.empty()) settings = request.settings;
    CheckResults results;
    LevelRequest levels{.output = request.output, .settings = request.settings};
    std::vector<fs::path> graphs;
    for (const fs::path& path : request.paths) {
        std::error_code error;
        if (fs::is_directory(path, error) || (file_exists(path) && level_format(path) != LevelFormat::unknown))
            levels.paths.push_back(path);
        else if (path.extension() == ".navgraph" || (file_exists(path) && !read_stored_graph(path).is_other_file_type))
            graphs.push_back(path);
        else
            results.errors.push_back(fmt::format(
                "{}: {}", path_text(path),
                file_exists(path) ? "it is neither a graph nor a level" : "there is no such file or directory"));
    }
    const FoundLevels found = find_levels(levels);
    results.errors.append_range(found.errors);
    graphs.append_range(found.graphs);

    // Many levels may share one invalid settings file.
    const auto add_error = [&](const std::string& error) {
        if (!std::ranges::contains(results.errors, error)) results.errors.push_back(error);
    };
    std::vector<CheckInput> inputs;
    std::set<fs::path> visited;
    const auto add_input = [&](const CheckInput& input) {
        if (visited.insert(canonicalize_path(input.graph)).second) inputs.push_back(input);
    };
    for (const BakeJob& job : found.jobs) {
        try {
            std::ranges::for_each(find_job_graphs(job, settings), add_input);
        } catch (const BakeError& error) {
            add_error(error.what());
        }
    }
    for (const fs::path& graph : graphs) add_input({.graph = graph, .settings = settings});

    results.reports.resize(inputs.size());
    const auto check_input = [&](std::size_t i) {
        results.reports[i] = StalenessChecker(inputs[i], importer).check_staleness();
    };
    // Starting the thread pool would dominate the time to check one fresh graph.
    if (inputs.size() == 1)
        check_input(0);
    else
        parallel_for(inputs.size(), check_input);
    for (const CheckReport& report : results.reports)
        if (report.bad_settings) add_error(report.reasons.back());
    std::erase_if(results.reports, [](const CheckReport& report) { return report.bad_settings; });
    return results;
}

}  // namespace navgraph::baker
