#include <fstream>
#include <iostream>
#include <iterator>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>
#include <navgraph/node_query.hpp>

#include "block_arguments.hpp"
#include "graph_file.hpp"
#include "path_report.hpp"
#include "snap_arguments.hpp"
#include "text/console.hpp"
#include "text/numbers.hpp"

namespace navgraph::cli {
namespace {

using baker::BakeError;

std::vector<PathRequest> read_queries(const std::string& file) {
    const auto read_stream = [](std::istream& stream) {
        return std::string(std::istreambuf_iterator<char>(stream), {});
    };
    if (file == "-") return parse_queries(read_stream(std::cin), "standard input");
    if (std::error_code error; std::filesystem::is_fifo(file, error)) {
        std::ifstream pipe(file, std::ios::binary);
        if (pipe) return parse_queries(read_stream(pipe), file);
    }
    const std::vector<std::byte> bytes = baker::read_whole_file(file);
    return parse_queries({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, file);
}

/// Returns why a query did not reach its goal, or an empty string if it did.
std::string describe_failure(Status status, const PathRequest& request, Query& query, SnapOptions snap) {
    switch (status) {
        case Status::found:
            return {};
        case Status::partial:
            return "the goal cannot be reached, and the path ends as near to it as it can";
        case Status::unreachable:
            return "no path leads from the start to the goal";
        case Status::out_of_budget:
            return "the search was stopped by --max-steps";
        case Status::off_graph: {
            if (snap.mode == SnapMode::reachable) snap.mode = SnapMode::nearest;
            SurfacePoint point;
            const bool is_start_on_graph = query.snap(request.from, point, snap) == Status::found;
            return fmt::format(
                "the {} {} has no floor in reach; positions are metres with Y up, and --reach looks further",
                is_start_on_graph ? "goal" : "start", format_point(is_start_on_graph ? request.to : request.from));
        }
        case Status::out_of_memory:
            throw std::bad_alloc();
        case Status::invalid_argument:
            break;
    }
    throw BakeError(fmt::format("the query from {} to {} has a value out of range", format_point(request.from),
                                format_point(request.to)));
}

class PathCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options{
            make_graph_option(file_),
            {"--from", "X,Y,Z", "The start", &from_},
            {"--to", "X,Y,Z", "The goal", &to_},
            {"--queries", "FILE", "Six numbers a line, start then goal; - for standard input", &queries_},
            {"--nodes", "", "Find the optimal node path instead of the any-angle path", &use_nodes_},
            {"--partial", "", "If the goal cannot be reached, lead as near to it as possible", &options_.allow_partial},
            {"--max-steps", "N", "Give up after this many search steps", &options_.max_steps},
            block_arguments_.make_option(),
        };
        snap_arguments_.add_options(options);
        options.push_back(make_json_option(json_));
        return {"path", "Find a path between two points",
                "Exit status: 0 found, 1 not found; with --queries, 0 once every line has its answer.\n\n"
                "Examples:\n"
                "  navgraph path tower.navgraph --from=1,0,1 --to=9,3.2,2\n"
                "  navgraph path tower.navgraph --queries patrols.txt --json",
                options};
    }

    ExitCode run() override {
        const std::vector<PathRequest> requests = read_requests();
        options_.snap = snap_arguments_.make_snap_options();
        const Graph graph = open_graph(file_).graph;
        Query query(graph);
        std::optional<NodeGraph> nodes;
        // Computing landmarks takes as long as many searches without them.
        if (use_nodes_) nodes = baker::load_nodes(graph, {.landmarks = requests.size() > 16});
        std::optional<NodeQuery> node_query;
        const Obstacles* obstacles = block_arguments_.create_obstacles(graph, nodes ? &*nodes : nullptr);
        query.set_obstacles(obstacles);
        if (nodes) node_query.emplace(*nodes).set_obstacles(obstacles);
        Path path;
        Status status = Status::found;
        for (const PathRequest& request : requests) {
            status = node_query ? find_node_path(*node_query, query, request, path)
                                : query.find_path(request.from, request.to, path, options_);
            print_path(graph, status, path, describe_failure(status, request, query, options_.snap), json_);
        }
        return status == Status::found || !queries_.empty() ? ExitCode::success : ExitCode::negative_result;
    }

private:
    Status find_node_path(NodeQuery& node_query, Query& query, const PathRequest& request, Path& path) const {
        const NodeOptions options{.snap = options_.snap, .max_steps = options_.max_steps};
        Status status = node_query.find_path(request.from, request.to, path, options);
        if (!options_.allow_partial || (status != Status::unreachable && status != Status::off_graph)) return status;
        // Only the any-angle search finds the nearest reachable point.
        status = query.find_path(request.from, request.to, path, options_);
        if (path.waypoints().empty()) return status;
        status = node_query.find_path(request.from, path.waypoints().back().position, path, options);
        return status == Status::found ? Status::partial : status;
    }

    [[nodiscard]] std::vector<PathRequest> read_requests() const {
        if (!queries_.empty() && from_.empty() && to_.empty()) return read_queries(queries_);
        if (queries_.empty() && !from_.empty() && !to_.empty())
            return {{parse_point(from_, "--from"), parse_point(to_, "--to")}};
        throw BakeError("give either both --from=X,Y,Z and --to=X,Y,Z, or --queries FILE");
    }

    std::string file_, from_, to_, queries_;
    SnapArguments snap_arguments_;
    BlockArguments block_arguments_;
    PathOptions options_;
    bool use_nodes_ = false, json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_path_command() { return std::make_unique<PathCommand>(); }

}  // namespace navgraph::cli
