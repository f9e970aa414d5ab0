#include <navgraph/baker/check.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <navgraph/baker/files.hpp>

#include "bake_report.hpp"
#include "isolated_import.hpp"
#include "level_arguments.hpp"
#include "text/json.hpp"

#include <utility>

namespace navgraph::cli {
namespace {

using baker::CheckReport;
using baker::path_text;

/// Returns an empty string when no bake is needed or a bake would not help.
std::string get_fix_command(const CheckReport& report) {
    const bool needed = report.status != CheckReport::Status::fresh || !report.notes.empty();
    return needed && !report.job.level.empty() && !report.level_missing ? baker::bake_command(report.job) : "";
}

void print_check_report(const CheckReport& report) {
    print(fmt::format("{}: {}", path_text(report.graph), to_string(report.status)));
    const baker::SettingsRequest& settings = report.job.settings;
    if (!settings.file.empty()) print("  judged with -c " + path_text(settings.file));
    if (!settings.overrides.empty())
        print(fmt::format("  judged with --set {}", fmt::join(settings.overrides, " --set ")));
    for (const std::string& reason : report.reasons) print("  " + reason);
    for (const std::string& note : report.notes) print("  " + note);
    if (const std::string fix = get_fix_command(report); !fix.empty()) print("  run: " + fix);
    if (report.level_missing) print("  restore the level, or delete the graph");
}

Json make_report_json(const CheckReport& report) {
    return {{"status", to_string(report.status)},
            {"graph", path_text(report.graph)},
            {"level", path_text(report.job.level)},
            {"reasons", report.reasons},
            {"notes", report.notes},
            {"changes", make_json(report.changes)},
            {"config", path_text(report.job.settings.file)},
            {"set", report.job.settings.overrides},
            {"fix", get_fix_command(report)}};
}

class CheckCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options = level_arguments_.make_options("Graphs, levels, or directories of them");
        options.push_back(
            {"--strict", "", "Also fail if only a source file's bytes changed, as the game's check does", &strict_});
        options.push_back(make_json_option(json_));
        return {"check", "Report which graphs are stale or missing, and why; write nothing",
                "A graph is judged by the -c and --set that it was baked with, unless others are given here.\n"
                "Exit status: 0 all fresh, 1 some stale or missing, 2 bad input.\n\n"
                "Examples:\n"
                "  navgraph check tower.navgraph\n"
                "  navgraph check levels -o build/graphs",
                options};
    }

    ExitCode run() override {
        baker::CheckResults results = baker::check_all(level_arguments_.make_request(), import_isolated);
        if (results.reports.empty() && results.errors.empty()) throw baker::BakeError(no_levels_message);
        bool fresh = true;
        for (CheckReport& report : results.reports) {
            if (strict_ && report.source_bytes_changed && report.status == CheckReport::Status::fresh) {
                report.status = CheckReport::Status::stale;
                report.reasons = std::exchange(report.notes, {});
            }
            fresh = fresh && report.status == CheckReport::Status::fresh;
            if (json_)
                print_json(make_report_json(report));
            else
                print_check_report(report);
        }
        for (const std::string& error : results.errors) print_report({.error = error}, json_);
        if (!results.errors.empty()) return ExitCode::bad_input;
        return fresh ? ExitCode::success : ExitCode::negative_result;
    }

private:
    LevelArguments level_arguments_;
    bool json_ = false, strict_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace navgraph::cli
