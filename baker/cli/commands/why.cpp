#include <fmt/format.h>
#include <fmt/ranges.h>

#include <navgraph/baker/why.hpp>

#include "graph_file.hpp"
#include "isolated_import.hpp"
#include "snap_arguments.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

namespace navgraph::cli {
namespace {

Json make_explanation_json(const baker::Explanation& explanation) {
    Json obstacles = Json::array();
    for (const baker::Obstacle& obstacle : explanation.obstacles)
        obstacles.push_back({{"rule", to_string(obstacle.rule)},
                             {"position", make_json(obstacle.position)},
                             {"message", obstacle.message},
                             {"remedy", obstacle.remedy},
                             {"objects", obstacle.objects},
                             {"measured", obstacle.measured},
                             {"limit", obstacle.limit},
                             {"from", make_json(obstacle.from)},
                             {"to", make_json(obstacle.to)}});
    return {{"status", to_string(explanation.status)}, {"obstacles", obstacles}, {"changes", explanation.changes}};
}

void print_explanation(const baker::Explanation& explanation) {
    if (explanation.status == Status::found)
        return print("found: nothing stops the agent; `navgraph path` shows the path");
    print(fmt::format("{}: {}", to_string(explanation.status), format_count(explanation.obstacles.size(), "obstacle")));
    for (std::size_t number = 1; const baker::Obstacle& obstacle : explanation.obstacles) {
        print(fmt::format("  {}. {}: {}", number++, to_string(obstacle.rule), obstacle.message));
        print("     " + obstacle.remedy);
    }
    if (!explanation.changes.empty())
        print(fmt::format("to open a path, bake with --set {}", fmt::join(explanation.changes, " --set ")));
}

class WhyCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options{
            make_graph_option(file_),
            {"--from", "X,Y,Z", "The start", &from_, true},
            {"--to", "X,Y,Z", "The goal", &to_, true},
        };
        snap_arguments_.add_options(options);
        options.push_back(make_json_option(json_));
        return {"why", "Report what blocks the agent between two points",
                "It reads the level that the graph was baked from. Exit status: 0 there is a path, 1 there is none.\n\n"
                "Example:\n"
                "  navgraph why tower.navgraph --from=1,0,1 --to=9,3.2,2",
                options};
    }

    ExitCode run() override {
        const Vec3 from = parse_point(from_, "--from"), to = parse_point(to_, "--to");
        const SnapOptions snap = snap_arguments_.make_snap_options();
        const Graph graph = open_graph(file_).graph;
        baker::Explanation explanation;
        // If a path exists, the level is not needed; it may be slow to read or missing.
        if (Path path; Query(graph).find_path(from, to, path, {.snap = snap}) != Status::found)
            explanation =
                baker::Explainer(graph, baker::load_source(graph, file_, import_isolated)).explain(from, to, snap);
        if (json_)
            print_json(make_explanation_json(explanation));
        else
            print_explanation(explanation);
        return explanation.status == Status::found ? ExitCode::success : ExitCode::negative_result;
    }

private:
    std::string file_, from_, to_;
    SnapArguments snap_arguments_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_why_command() { return std::make_unique<WhyCommand>(); }

}  // namespace navgraph::cli
