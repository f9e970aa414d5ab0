#include <algorithm>

#include <navgraph/baker/files.hpp>
#include <navgraph/movement_range.hpp>
#include <navgraph/node_query.hpp>

#include "block_arguments.hpp"
#include "graph_file.hpp"
#include "snap_arguments.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

namespace navgraph::cli {
namespace {

class RangeCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options{
            make_graph_option(file_),
            {"--from", "X,Y,Z", "The start", &from_, true},
            {"--budget", "COST", "The maximum cost of a path; a metre of plain floor costs 1", &budget_, true},
            {"--four", "", "No diagonal steps", &four_neighbours_},
            {"--per-square", "", "Pay the cost of each square entered, instead of distance", &per_square_},
            block_arguments_.make_option(),
        };
        snap_arguments_.add_options(options);
        options.push_back(make_json_option(json_));
        return {"range", "List the nodes that can be reached within a budget",
                "Exit status: 0 done, 1 the start has no floor in reach.\n\n"
                "Examples:\n"
                "  navgraph range tower.navgraph --from=1,0,1 --budget 12\n"
                "  navgraph range board.navgraph --from=1,0,1 --budget 5 --four --per-square --json",
                options};
    }

    ExitCode run() override {
        const Vec3 start = parse_point(from_, "--from");
        const float budget = parse_numbers(budget_, 1, "--budget")[0];
        if (budget < 0) throw baker::BakeError("--budget must not be negative");
        NodeOptions options{snap_arguments_.make_snap_options(), four_neighbours_,
                            per_square_ ? StepCost::square : StepCost::ground};
        options.snap.from = start;
        const Graph graph = open_graph(file_).graph;
        const NodeGraph nodes = baker::load_nodes(graph, {.landmarks = false});
        NodeQuery query(nodes);
        query.set_obstacles(block_arguments_.create_obstacles(graph, &nodes));
        MovementRange range;
        const Status status = query.find_range(start, budget, range, options);
        if (status == Status::out_of_memory) throw std::bad_alloc();

        std::vector<RangeNode> reached(range.nodes().begin(), range.nodes().end());
        std::ranges::stable_sort(reached, {}, &RangeNode::cost);
        const std::string heading =
            status == Status::found
                ? fmt::format("{} within {}", format_count(reached.size(), "node"), format_number(budget))
                : fmt::format("the start {} has no floor in reach", format_point(start));
        Json list = Json::array();
        if (!json_) print(fmt::format("{}: {}", to_string(status), heading));
        for (const RangeNode& entry : reached) {
            const Node& node = nodes.nodes()[entry.node];
            if (json_) {
                list.push_back({{"position", make_json(node.position)},
                                {"cost", entry.cost},
                                {"floor", node.floor},
                                {"id", entry.node},
                                {"previous", entry.previous == no_index ? Json() : Json(entry.previous)}});
            } else {
                print(fmt::format("{:>8}  {}  {}", format_number(entry.cost), format_point(node.position),
                                  format_floor(graph, node.floor)));
            }
        }
        if (json_) print_json({{"status", to_string(status)}, {"message", heading}, {"nodes", list}});
        return status == Status::found ? ExitCode::success : ExitCode::negative_result;
    }

private:
    std::string file_, from_, budget_;
    SnapArguments snap_arguments_;
    BlockArguments block_arguments_;
    bool four_neighbours_ = false, per_square_ = false, json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_range_command() { return std::make_unique<RangeCommand>(); }

}  // namespace navgraph::cli
