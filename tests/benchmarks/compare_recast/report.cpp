#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compare_recast.hpp"

namespace navgraph::benchmark {
namespace {

constexpr double no_target = 0;

/// One comparison, as a ratio that is higher when navgraph does better.
struct ReportColumn {
    const char* name;
    const char* description;
    double (*compute_ratio)(const ComparisonResult&);
    double (*get_level_target)(const BenchmarkLevel&);
    double mean_target;
    /// Excludes the small levels.
    bool large_only = false;

    [[nodiscard]] bool is_applicable(const ComparisonResult& result) const {
        return !large_only || result.level->is_large;
    }
};

template <double Metrics::* metric>
double compute_recast_ratio(const ComparisonResult& result) {
    return result.recast_metrics.*metric / result.navgraph_metrics.*metric;
}

/// The first five are plotted.
const std::array<ReportColumn, 8> report_columns{{
    {"bake", "times faster than Recast, on one thread", compute_recast_ratio<&Metrics::bake_seconds>,
     [](const BenchmarkLevel&) { return 3.0; }, 5},
    {"find_path", "times faster than Detour", compute_recast_ratio<&Metrics::query_mean_seconds>,
     [](const BenchmarkLevel& level) { return level.query_target; }, 4},
    {"99th", "the same, at the 99th percentile", compute_recast_ratio<&Metrics::query_p99_seconds>,
     [](const BenchmarkLevel&) { return 1.0; }, 3},
    {"file", "times smaller than Detour's, nodes included", compute_recast_ratio<&Metrics::file_bytes>,
     [](const BenchmarkLevel&) { return 1.0; }, 2},
    {"memory", "times smaller than Detour's, for a graph and one query", compute_recast_ratio<&Metrics::memory_bytes>,
     [](const BenchmarkLevel&) { return 0.5; }, no_target},
    {"2 threads", "times faster than navgraph's bake on one thread, for large levels",
     [](const ComparisonResult& result) {
         return result.navgraph_metrics.bake_seconds / result.two_thread_bake_seconds;
     },
     [](const BenchmarkLevel&) { return 1.7; }, no_target, true},
    {"load", "times faster than navgraph's bake",
     [](const ComparisonResult& result) {
         return result.navgraph_metrics.bake_seconds / result.navgraph_metrics.load_seconds;
     },
     [](const BenchmarkLevel&) { return 10.0; }, no_target},
    {"length", "Detour's path length over navgraph's, including its paths that cut into walls",
     compute_recast_ratio<&Metrics::path_length>, [](const BenchmarkLevel&) { return no_target; }, no_target},
}};

/// Returns NaN if `column` applies to no level.
double compute_geometric_mean(const ReportColumn& column, std::span<const ComparisonResult> results) {
    double sum = 0, count = 0;
    for (const ComparisonResult& result : results) {
        if (!column.is_applicable(result)) continue;
        sum += std::log(column.compute_ratio(result));
        ++count;
    }
    return count > 0 ? std::exp(sum / count) : NAN;
}

/// Returns whether `ratio` misses `target`.
bool print_cell(double ratio, double target) {
    const bool is_missed = ratio < target;
    fmt::print("{:>10}{}", std::isnan(ratio) ? "-" : fmt::format("{:.{}f}", ratio, ratio < 2 ? 3 : 1),
               is_missed ? '!' : ' ');
    return is_missed;
}

void print_library_metrics(const char* name, const Metrics& metrics) {
    fmt::print(
        "  {:<8} bake {:8.1f} ms, load {:7.3f} ms, path {:7.2f} us (99th {:7.1f}) of {:6.1f} m, file {:7.1f} kB, "
        "memory {:7.1f} kB\n",
        name, metrics.bake_seconds * 1e3, metrics.load_seconds * 1e3, metrics.query_mean_seconds * 1e6,
        metrics.query_p99_seconds * 1e6, metrics.path_length, metrics.file_bytes / 1e3, metrics.memory_bytes / 1e3);
}

/// Returns the SVG for `column`: bars on a logarithmic scale that start at a ratio of 1.
std::string plot_panel(const ReportColumn& column, std::span<const ComparisonResult> results, int width,
                       int row_height) {
    const auto compute_x = [&](double ratio) { return width * (std::clamp(std::log2(ratio), -2.0, 6.0) + 2) / 10; };
    const auto format_bar = [&](std::size_t row, double ratio, double target) {
        const std::size_t y = (row + 1) * row_height;
        const double left = compute_x(std::min(ratio, 1.0)), right = compute_x(std::max(ratio, 1.0));
        std::string svg = fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="14" fill="{}"/>)", left, y - 11,
                                      right - left, ratio < target ? "#e08a3c" : "#5b9bd5");
        if (target != no_target)
            svg += fmt::format(R"(<path d="M{:.1f} {}v3" stroke="#222" stroke-width="3"/>)", compute_x(target), y + 3);
        return svg + fmt::format("<text x=\"{:.1f}\" y=\"{}\">{:.1f}</text>\n", right + 4, y, ratio);
    };
    std::string svg =
        fmt::format(R"(<text x="{0:.1f}" font-weight="bold">{1}</text><path d="M{0:.1f} 6v{2}" stroke="#888"/>)",
                    compute_x(1), column.name, (results.size() + 1) * row_height);
    for (std::size_t row = 0; row < results.size(); ++row)
        svg += format_bar(row, column.compute_ratio(results[row]), column.get_level_target(*results[row].level));
    return svg + format_bar(results.size(), compute_geometric_mean(column, results), column.mean_target);
}

}  // namespace

void print_metrics(const ComparisonResult& result) {
    fmt::print("{}: {} triangles, {} pairs\n", result.level->name, result.triangle_count, result.pair_count);
    print_library_metrics("navgraph", result.navgraph_metrics);
    print_library_metrics("Recast", result.recast_metrics);
}

int print_ratios(std::span<const ComparisonResult> results) {
    int missed_count = 0;
    fmt::print("\n{:<20}", "");
    for (const ReportColumn& column : report_columns) fmt::print("{:>10} ", column.name);
    for (const ComparisonResult& result : results) {
        fmt::print("\n{:<20}", result.level->name);
        for (const ReportColumn& column : report_columns)
            missed_count += print_cell(column.is_applicable(result) ? column.compute_ratio(result) : NAN,
                                       column.get_level_target(*result.level));
    }
    fmt::print("\n{:<20}", "geometric mean");
    for (const ReportColumn& column : report_columns)
        missed_count += print_cell(compute_geometric_mean(column, results), column.mean_target);
    fmt::print("\n{:<20}", "target, each level");
    for (const ReportColumn& column : report_columns)
        print_cell(column.get_level_target({}) == no_target ? NAN : column.get_level_target({}), no_target);
    fmt::print("\n{:<20}", "target, mean");
    for (const ReportColumn& column : report_columns)
        print_cell(column.mean_target == no_target ? NAN : column.mean_target, no_target);

    fmt::print("\n\nHigher is better. Targets missed, marked with !: {}. On the buildings, find_path's target is 10.\n",
               missed_count);
    for (const ReportColumn& column : report_columns) fmt::print("  {:<10} {}\n", column.name, column.description);
    return missed_count;
}

void write_csv(std::span<const ComparisonResult> results, const std::filesystem::path& file) {
    auto csv = fmt::output_file(file.string());
    csv.print(
        "level,side,triangles,pairs,bake_s,load_s,query_mean_s,query_99th_s,file_bytes,memory_bytes,path_length_m,bake_"
        "2_threads_s\n");
    for (const ComparisonResult& result : results) {
        const auto write_row = [&](const char* side, const Metrics& metrics, const std::string& two_threads) {
            csv.print("{},{},{},{},{:.6g},{:.6g},{:.6g},{:.6g},{:.0f},{:.0f},{:.3f},{}\n", result.level->name, side,
                      result.triangle_count, result.pair_count, metrics.bake_seconds, metrics.load_seconds,
                      metrics.query_mean_seconds, metrics.query_p99_seconds, metrics.file_bytes, metrics.memory_bytes,
                      metrics.path_length, two_threads);
        };
        write_row("navgraph", result.navgraph_metrics, fmt::format("{:.6g}", result.two_thread_bake_seconds));
        write_row("recast", result.recast_metrics, "");
    }
}

void write_plot(std::span<const ComparisonResult> results, const std::filesystem::path& file) {
    constexpr int panel_count = 5, left = 140, top = 50, panel_width = 160, row_height = 22;
    auto svg = fmt::output_file(file.string());
    svg.print(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12">)"
        "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
        R"(<text x="8" y="20">Times faster or smaller than Recast and Detour, on a logarithmic scale. )"
        "A tick marks the target; orange bars miss it.</text>\n",
        left + panel_count * panel_width, top + (results.size() + 2) * row_height);
    for (std::size_t row = 0; row <= results.size(); ++row)
        svg.print("<text x=\"8\" y=\"{}\">{}</text>\n", top + (row + 1) * row_height,
                  row < results.size() ? results[row].level->name : "geometric mean");
    for (int panel = 0; panel < panel_count; ++panel)
        svg.print("<g transform=\"translate({} {})\">\n{}</g>\n", left + panel * panel_width, top,
                  plot_panel(report_columns[panel], results, panel_width, row_height));
    svg.print("</svg>\n");
}

}  // namespace navgraph::benchmark
