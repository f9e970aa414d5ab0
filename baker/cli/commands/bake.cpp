#include <navgraph/baker/files.hpp>

#include "bake_report.hpp"
#include "level_arguments.hpp"

namespace navgraph::cli {
namespace {

namespace fs = std::filesystem;

class BakeCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options =
            level_arguments_.make_options("Levels (glTF, GLB, FBX, OBJ or PNG), or directories of them");
        bake_arguments_.add_options(options);
        options.push_back({"--depfile", "FILE", "List the files that were read, for Make or Ninja", &depfile_});
        options.push_back({"--depfile-format", "make|ninja", "How to escape =, ; and % in the depfile (default: make)",
                           &depfile_format_});
        options.push_back(make_json_option(json_));
        return {"bake", "Bake the levels whose graphs are stale or missing",
                "Examples:\n"
                "  navgraph bake tower.glb\n"
                "  navgraph bake tower.fbx --set agent.radius=0.3 --set nodes_per_tile=2\n"
                "  navgraph bake levels -o build/graphs",
                options};
    }

    ExitCode run() override {
        if (depfile_format_ != "make" && depfile_format_ != "ninja")
            throw baker::BakeError("--depfile-format must be make or ninja, not '" + depfile_format_ + "'");
        const baker::FoundLevels found = baker::find_levels(level_arguments_.make_request());
        if (found.jobs.empty() && found.errors.empty()) throw baker::BakeError(no_levels_message);
        for (const std::string& error : found.errors) print_report({.error = error}, json_);
        bool failed = !found.errors.empty();
        std::vector<baker::LevelReport> reports;
        baker::bake_levels(found.jobs, bake_arguments_.make_level_options(), [&](const baker::LevelReport& report) {
            print_report(report, json_);
            failed = failed || !report.error.empty();
            baker::LevelReport& dependencies = reports.emplace_back(baker::LevelReport{.inputs = report.inputs});
            for (const baker::BakedGraph& graph : report.graphs) dependencies.graphs.push_back({graph.file});
        });
        if (failed) return ExitCode::bad_input;
        if (!depfile_.empty()) write_depfile(reports);
        return ExitCode::success;
    }

private:
    void write_depfile(const std::vector<baker::LevelReport>& reports) const {
        const std::string text = baker::depfile_text(
            reports, depfile_format_ == "ninja" ? baker::DepfileFormat::ninja : baker::DepfileFormat::make);
        baker::replace_file(depfile_, std::as_bytes(std::span(text)));
        // Build tools compare timestamps, and would rerun this command forever for a graph older than its inputs.
        std::error_code ignored;
        const fs::file_time_type now = fs::last_write_time(depfile_);
        for (const baker::LevelReport& report : reports)
            for (const baker::BakedGraph& graph : report.graphs) fs::last_write_time(graph.file, now, ignored);
    }

    LevelArguments level_arguments_;
    BakeArguments bake_arguments_;
    std::string depfile_, depfile_format_ = "make";
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bake_command() { return std::make_unique<BakeCommand>(); }

}  // namespace navgraph::cli
