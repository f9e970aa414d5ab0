#include "bake_report.hpp"

#include <navgraph/baker/files.hpp>

#include "graph_file.hpp"
#include "text/json.hpp"

namespace navgraph::cli {
namespace {

using baker::path_text;
using Outcome = baker::BakedGraph::Outcome;

std::string format_size(std::size_t bytes) {
    const auto size = static_cast<double>(bytes);
    return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string format_duration(double seconds) {
    return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1e3) : fmt::format("{:.2f} s", seconds);
}

void print_summary(const baker::BakedGraph& baked) {
    const std::string file = path_text(baked.file);
    if (baked.outcome == Outcome::up_to_date) return print(file + " is up to date");
    if (baked.outcome == Outcome::refreshed) return print(file + " is up to date; updated its record of the sources");

    print(fmt::format("baked {} ({})", file, format_size(baked.result.bytes.size())));
    print("  " + format_contents(baked.result.contents));
    print("  walkable " + format_bounds(baked.result.contents.bounds));
    print_pruned(baked.result.pruned, "  ", 3);
    print_dropped(baked.result.dropped, "  ", 3);
    print(fmt::format("  import {}, bake {} ({} of {}), write {}", format_duration(baked.seconds.import),
                      format_duration(baked.seconds.bake), baked.result.chunks_rebuilt,
                      format_count(baked.result.chunks_total, "chunk"), format_duration(baked.seconds.write)));
}

Json make_summary_json(const baker::LevelReport& report, const baker::BakedGraph& baked) {
    return {
        {"status", baked.outcome == Outcome::baked ? "baked" : "up_to_date"},
        {"level", path_text(report.level)},
        {"graph", path_text(baked.file)},
        {"agent", baked.agent},
        {"written", baked.outcome != Outcome::up_to_date},
        {"bytes", baked.result.bytes.size()},
        {"geometry_hash", format_hash(baked.result.geometry_hash)},
        {"chunks_rebuilt", baked.result.chunks_rebuilt},
        {"chunks_total", baked.result.chunks_total},
        {"seconds", {{"import", baked.seconds.import}, {"bake", baked.seconds.bake}, {"write", baked.seconds.write}}},
        {"pruned", make_json(baked.result.pruned)},
        {"dropped", make_json(baked.result.dropped)},
        {"warnings", make_json(baked.result.warnings)}};
}

}  // namespace

void print_report(const baker::LevelReport& report, bool json) {
    if (!report.error.empty()) {
        print_error(report.error);
        if (json) print_json({{"status", "error"}, {"level", path_text(report.level)}, {"error", report.error}});
    }
    for (const baker::BakedGraph& baked : report.graphs) {
        if (baked.outcome != Outcome::up_to_date)
            for (const baker::Warning& warning : baked.result.warnings)
                print_warning(fmt::format("{}{}: {}", path_text(report.level),
                                          baked.agent.empty() ? "" : " (" + baked.agent + ")", warning.message));
        if (json)
            print_json(make_summary_json(report, baked));
        else
            print_summary(baked);
    }
    std::fflush(stdout);
}

}  // namespace navgraph::cli
