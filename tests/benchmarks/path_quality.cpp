// Compares path costs with the oracles, on baked graphs or generated worlds. Exits with 1 if a bound is violated.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iterator>

#include "unit/runtime/quality_worlds.hpp"

namespace {

using namespace navgraph;
using namespace navgraph::support;

struct SweepOptions {
    std::vector<std::string> graph_files, family_names;
    std::uint32_t first_seed = 1, seed_count = 10;
    std::size_t pair_count = 2000, pairs_per_source = 200;
    bool is_hilly = false, is_verbose = false;
};

struct SweepResult {
    PathQualityReport report;
    bool is_exact = true;
};

SweepResult measure_query(Query& query, Relief relief, std::uint32_t seed, const SweepOptions& options) {
    // make_world uses `seed` itself, and equal sequences would put the sources on its links and obstacles.
    Random random(~seed);
    PathQualityChecker checker(query, relief);
    checker.check_random_pairs(random, std::max(1UZ, options.pair_count / options.pairs_per_source),
                               options.pairs_per_source);
    return {checker.get_report(), checker.is_exact()};
}

/// Returns whether `result` is within all bounds.
bool print_result(const std::string& name, const SweepResult& result) {
    const bool is_within_bounds =
        result.report.get_violation_count() == 0 &&
        (!result.is_exact || result.report.get_mean_ratio() <= PathQualityReport::max_mean_ratio);
    fmt::print("{} {}: {}\n", is_within_bounds ? "pass" : "FAIL", name, result.report.format_summary());
    std::fflush(stdout);
    return is_within_bounds;
}

bool sweep_graph_file(const std::string& file, const SweepOptions& options) {
    std::ifstream stream(file, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(stream), {});
    const auto graph = Graph::load(std::as_bytes(std::span(bytes)));
    if (!graph) throw std::runtime_error(file + ": " + graph.error().message());
    Query query(*graph);
    return print_result(
        file, measure_query(query, options.is_hilly ? Relief::hilly : Relief::flat, options.first_seed, options));
}

bool sweep_family(const WorldFamily& family, const SweepOptions& options) {
    SweepResult total;
    for (std::uint32_t seed = options.first_seed; seed < options.first_seed + options.seed_count; ++seed) {
        TestWorld world = family.make_world(seed);
        SweepResult result = measure_query(world.query, family.relief, seed, options);
        if (options.is_verbose) print_result(fmt::format("{} {}", family.name, seed), result);
        for (std::string* description : {&result.report.worst_pair, &result.report.first_violation})
            if (!description->empty()) *description = fmt::format("seed {}, {}", seed, *description);
        total.report.merge(result.report);
        total.is_exact = total.is_exact && result.is_exact;
    }
    return print_result(family.name, total);
}

}  // namespace

int main(int argc, char** argv) try {
    SweepOptions options;
    std::vector<std::string> valid_names;
    for (const WorldFamily& family : get_world_families()) valid_names.emplace_back(family.name);
    CLI::App app("Compares path costs with the oracles. With no graph and no --family, it runs every family.");
    app.option_defaults()->always_capture_default();
    app.add_option("graphs", options.graph_files, "Baked graph files")->check(CLI::ExistingFile);
    app.add_option("--family", options.family_names, "Families of generated worlds")->check(CLI::IsMember(valid_names));
    app.add_option("--first-seed", options.first_seed, "The first world's seed, or the seed of a graph's pairs");
    app.add_option("--seeds", options.seed_count, "Worlds per family")->check(CLI::PositiveNumber);
    app.add_option("--pairs", options.pair_count, "Pairs per graph or world");
    app.add_option("--pairs-per-source", options.pairs_per_source, "Pairs that share one end")
        ->check(CLI::Range(2, 1'000'000));
    app.add_flag("--hilly", options.is_hilly, "Use the subdivision oracle and the 1.10 bound for the graph files");
    app.add_flag("--verbose", options.is_verbose, "Print each world's result");
    CLI11_PARSE(app, argc, argv);
    if (options.graph_files.empty() && options.family_names.empty()) options.family_names = valid_names;

    bool has_failed = false;
    for (const std::string& file : options.graph_files) has_failed |= !sweep_graph_file(file, options);
    for (const WorldFamily& family : get_world_families())
        if (std::ranges::contains(options.family_names, family.name)) has_failed |= !sweep_family(family, options);
    return has_failed ? 1 : 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
