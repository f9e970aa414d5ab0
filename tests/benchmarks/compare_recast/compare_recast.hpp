#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/scene.hpp>

namespace navgraph::benchmark {

struct BenchmarkLevel {
    std::string name;
    std::function<baker::Scene()> make_scene;
    /// The level is large enough to benefit from a second thread.
    bool is_large = false;
    /// The target speedup of queries over Detour.
    double query_target = 2;
};

struct SampleCounts {
    /// The number of bakes and of passes over the queries. The fastest of each is used, since noise only adds time.
    int round_count = 5;
    std::size_t pair_count = 2000;
};

/// The measurements of one library.
struct Metrics {
    double bake_seconds = 0, load_seconds = 0, query_mean_seconds = 0, query_p99_seconds = 0, file_bytes = 0,
           memory_bytes = 0, path_length = 0;
};

struct ComparisonResult {
    const BenchmarkLevel* level = nullptr;
    std::size_t triangle_count = 0, pair_count = 0;
    Metrics navgraph_metrics;
    /// For each metric, the better of the solo mesh and the tiled mesh.
    Metrics recast_metrics;
    double two_thread_bake_seconds = 0;
};

/// Throws if either library cannot bake `level`, or if both connect no pair of points.
[[nodiscard]] ComparisonResult run_comparison(const BenchmarkLevel& level, const SampleCounts& counts);

void print_metrics(const ComparisonResult& result);
/// Prints the ratios and their geometric means, and returns the number of targets missed.
int print_ratios(std::span<const ComparisonResult> results);
void write_csv(std::span<const ComparisonResult> results, const std::filesystem::path& file);
void write_plot(std::span<const ComparisonResult> results, const std::filesystem::path& file);

}  // namespace navgraph::benchmark
