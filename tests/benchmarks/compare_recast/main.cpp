// Compares navgraph with Recast and Detour on the same triangles, agent and queries, interleaved in one run.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "compare_recast.hpp"
#include "support/generated_levels.hpp"
#include "support/level_builder.hpp"
#include "support/shared_levels.hpp"

namespace navgraph::benchmark {
namespace {

std::vector<BenchmarkLevel> make_benchmark_levels() {
    std::vector<BenchmarkLevel> levels;
    if (!support::find_shared_directory())
        fmt::print("Skipping the public levels: {}.\n", support::no_shared_directory_message);
    for (const support::SharedLevel& level : support::get_shared_levels())
        if (support::find_shared_directory() && !level.is_miniature) {
            const bool is_large = level.get_name() == "accident" || level.get_name() == "bepu_playground";
            levels.push_back({level.get_name(), [&level] { return level.load_scene(); }, is_large});
        }
    levels.push_back({"building", [] { return support::make_building(); }, true, 10});
    levels.push_back({"building_turned",
                      [] { return support::LevelTransform{.degrees = 27}.apply(support::make_building()); }, true, 10});
    levels.push_back({"town", [] { return support::make_landscape(); }, true});
    return levels;
}

int run_program(int argc, char** argv) {
    std::vector<std::string> filters;
    std::string csv, plot;
    bool quick = false, strict = false;
    CLI::App app("Compares navgraph with Recast and Detour. NAVGRAPH_SHARED names a directory of public levels.");
    app.add_option("levels", filters, "Run only the levels whose names contain one of these");
    app.add_flag("--quick", quick, "Fewer rounds and queries");
    app.add_flag("--strict", strict, "Exit with status 1 when a target is missed");
    app.add_option("--csv", csv, "Write every figure to this file");
    app.add_option("--plot", plot, "Draw the ratios in this SVG file");
    CLI11_PARSE(app, argc, argv);

    std::vector<BenchmarkLevel> levels = make_benchmark_levels();
    std::erase_if(levels, [&](const BenchmarkLevel& level) {
        const auto is_match = [&](const std::string& part) { return level.name.contains(part); };
        return !filters.empty() && std::none_of(filters.begin(), filters.end(), is_match);
    });
    if (levels.empty()) throw std::runtime_error("no level name matches the filters");

    std::vector<ComparisonResult> results;
    for (const BenchmarkLevel& level : levels) {
        try {
            results.push_back(
                run_comparison(level, quick ? SampleCounts{.round_count = 2, .pair_count = 500} : SampleCounts{}));
            print_metrics(results.back());
        } catch (const std::exception& error) {
            fmt::print("{}: FAILED: {}\n", level.name, error.what());
        }
        std::fflush(stdout);
    }
    if (results.empty()) return 2;

    const int missed_count = print_ratios(results);
    if (!csv.empty()) write_csv(results, csv);
    if (!plot.empty()) write_plot(results, plot);
    if (results.size() < levels.size()) throw std::runtime_error("some levels failed, and are missing from the means");
    return strict && missed_count > 0 ? 1 : 0;
}

}  // namespace
}  // namespace navgraph::benchmark

int main(int argc, char** argv) {
    try {
        return navgraph::benchmark::run_program(argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "compare_recast: {}\n", error.what());
        return 2;
    }
}
