#include <navgraph/baker/find_levels.hpp>

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>

#include "pipeline/origin.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

bool is_existing_directory(const fs::path& path) {
    std::error_code error;
    return fs::is_directory(path, error);
}

/// Returns sorted entries without the hidden ones, which include exporters' temporary files and macOS "._" files.
std::vector<fs::directory_entry> list_directory(const fs::path& directory) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error))
        if (!path_text(entry->path().filename()).starts_with('.')) entries.push_back(*entry);
    if (error) throw BakeError(fmt::format("cannot list {}: {}", path_text(directory), error.message()));
    std::sort(entries.begin(), entries.end());
    return entries;
}

class LevelFinder {
public:
    explicit LevelFinder(const LevelRequest& request) : request_(request) {}

    FoundLevels find_all() {
        const bool is_single_output_file =
            request_.paths.size() == 1 && request_.output.has_filename() && !is_existing_directory(request_.output);
        for (const fs::path& path : request_.paths) {
            if (is_existing_directory(path))
                search_directory(path, request_.output);
            else
                add_job(path, is_single_output_file ? request_.output : get_output_path(request_.output, path));
        }
        remove_output_conflicts();
        return std::move(found_);
    }

private:
    static fs::path get_output_path(const fs::path& directory, const fs::path& level) {
        return directory.empty() ? directory : directory / BakeJob{level}.graph_file().filename();
    }

    void add_job(const fs::path& level, const fs::path& output) {
        if (visited_.insert(canonicalize_path(level)).second) found_.jobs.push_back({level, output, request_.settings});
    }

    void search_directory(const fs::path& directory, const fs::path& output) {
        // Symbolic links may form a cycle.
        if (!visited_.insert(canonicalize_path(directory / "")).second) return;
        std::vector<fs::path> subdirectories, files;
        try {
            std::error_code error;
            for (const fs::directory_entry& entry : list_directory(directory))
                (entry.is_directory(error) ? subdirectories : files)
                    .push_back(directory == "." ? entry.path().filename() : entry.path());
            add_files(directory, files, output);
        } catch (const BakeError& error) {
            if (!std::ranges::contains(found_.errors, error.what())) found_.errors.emplace_back(error.what());
        }
        for (const fs::path& subdirectory : subdirectories)
            search_directory(subdirectory, output.empty() ? output : output / subdirectory.filename());
    }

    void add_files(const fs::path& directory, std::vector<fs::path> files, const fs::path& output) {
        for (const fs::path& file : files)
            if (file.extension() == ".navgraph") found_.graphs.push_back(file);
        std::erase_if(files, [](const fs::path& file) { return level_format(file) == LevelFormat::unknown; });
        if (files.empty()) return;

        // A NAME.nav.yaml next to a model with the same stem is that model's settings file, not a level.
        std::set<fs::path> models;
        for (const fs::path& file : files)
            if (level_format(file) != LevelFormat::assembly) models.insert(level_stem(file));
        const LevelSelection selection = resolve_level_selection(directory, request_.settings);
        for (const fs::path& file : files) {
            const bool is_settings_file =
                level_format(file) == LevelFormat::assembly && models.contains(level_stem(file));
            if (!is_settings_file && selection.selects(file) && !is_own_export(file))
                add_job(file, get_output_path(output, file));
        }
    }

    static std::vector<fs::path> list_graph_files(const BakeJob& job) {
        try {
            std::vector<fs::path> files;
            for (const AgentSettings& agent : resolve_settings(job.level, job.settings).agents)
                files.push_back(job.graph_file(agent.name));
            return files;
        } catch (const BakeError&) {
            return {};  // The bake reports this error.
        }
    }

    void remove_output_conflicts() {
        if (found_.jobs.size() < 2) return;
        std::map<fs::path, fs::path> owners;
        std::set<fs::path> conflicting_levels;
        for (const BakeJob& job : found_.jobs)
            for (const fs::path& file : list_graph_files(job)) {
                const auto [owner, is_new] = owners.emplace(canonicalize_path(file), job.level);
                if (is_new || !conflicting_levels.insert(job.level).second) continue;
                conflicting_levels.insert(owner->second);
                found_.errors.push_back(fmt::format(
                    "{} and {} would both bake to {}; rename one, or exclude it with levels.exclude in navgraph.yaml",
                    path_text(owner->second), path_text(job.level), path_text(file)));
            }
        std::erase_if(found_.jobs, [&](const BakeJob& job) { return conflicting_levels.contains(job.level); });
    }

    const LevelRequest& request_;
    FoundLevels found_;
    std::set<fs::path> visited_;
};

}  // namespace

FoundLevels find_levels(const LevelRequest& request) { return LevelFinder(request).find_all(); }

}  // namespace navgraph::baker
