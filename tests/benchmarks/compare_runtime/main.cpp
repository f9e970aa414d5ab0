// Compares node paths and flow fields with Boost.Graph, and obstacles with DetourTileCache, in one run. The exit status
// is 1 if a target is missed.
#include <fmt/format.h>

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <ctime>

#include "support/baked_level.hpp"
#include "support/detour_mesh.hpp"
#include "support/generated_levels.hpp"
#include "support/random.hpp"
#include "tile_cache.hpp"

namespace navgraph::support {
namespace {

/// Boost's fastest graph type.
using BoostGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, float, boost::no_property,
                                                      std::uint32_t, std::uint32_t>;

/// Returns the mean processor time of `call_count` calls, the best of `round_count` rounds.
template <class Call>
double measure_microseconds(std::size_t call_count, int round_count, Call call) {
    double best = HUGE_VAL;
    for (; round_count > 0; --round_count) {
        const std::clock_t start = std::clock();
        for (std::size_t i = 0; i < call_count; ++i) call(i);
        best = std::min(best, static_cast<double>(std::clock() - start));
    }
    return best * 1e6 / CLOCKS_PER_SEC / static_cast<double>(call_count);
}

/// Measures two calls in alternating rounds, so that both run under the same machine load.
template <class NavgraphCall, class BaselineCall>
std::pair<double, double> measure_interleaved(std::size_t call_count, NavgraphCall navgraph_call,
                                              BaselineCall baseline_call) {
    std::pair best(HUGE_VAL, HUGE_VAL);
    for (int round = 0; round < 3; ++round) {
        best.first = std::min(best.first, measure_microseconds(call_count, 1, navgraph_call));
        best.second = std::min(best.second, measure_microseconds(call_count, 1, baseline_call));
    }
    return best;
}

void require(bool condition, const char* description) {
    if (!condition) throw std::runtime_error(description);
}

struct StopAtGoal : boost::default_astar_visitor {
    void examine_vertex(NodeId node, const BoostGraph& /*graph*/) const {
        if (node == goal) throw StopAtGoal(*this);
    }
    NodeId goal = 0;
};

class RuntimeComparison {
public:
    RuntimeComparison(const std::string& name, const baker::Scene& scene, Vec3 seed_position)
        : scene_(scene), level_(scene) {
        NodeId first = 0;
        require(level_.get_node_graph().node_at(seed_position, first, {.sideways = 10, .down = 50, .up = 50}) ==
                    Status::found,
                "no node near the seed position");
        const std::vector<bool> reached = find_reachable_nodes(level_.get_node_graph(), first);
        for (NodeId node = 0; node < reached.size(); ++node)
            if (reached[node]) reachable_nodes_.push_back(node);
        const double load_time = measure_microseconds(
            1, 1, [&](std::size_t) { require(!!NodeGraph::load(level_.graph), "NodeGraph::load failed"); });
        fmt::print("{}: {} nodes, loaded with landmarks in {:.1f} ms\n", name, reached.size(), load_time / 1000);
    }

    /// A `path_target` of 0 means no target.
    void compare_node_queries(double path_target) {
        const std::span<const Node> nodes = level_.get_node_graph().nodes();
        std::vector<std::pair<NodeId, NodeId>> edges;
        std::vector<float> weights;
        for (NodeId node = 0; node < nodes.size(); ++node)
            for (const NodeLink& link : level_.get_node_graph().links(node)) {
                edges.emplace_back(node, link.to);
                weights.push_back(link.cost);
            }
        const BoostGraph graph(boost::edges_are_sorted, edges.begin(), edges.end(), weights.begin(),
                               static_cast<NodeId>(nodes.size()));
        std::vector<float> costs(nodes.size()), ranks(nodes.size());
        std::vector<NodeId> parents(nodes.size());
        std::vector<boost::default_color_type> colors(nodes.size());
        const auto make_property_map = [&](auto& values) {
            return boost::make_iterator_property_map(values.begin(), get(boost::vertex_index, graph));
        };
        const auto make_named_parameters = [&] { return boost::weight_map(get(boost::edge_bundle, graph)); };

        std::vector<std::pair<NodeId, NodeId>> queries(nodes.size() > 20000 ? 60 : 600);
        for (auto& endpoints : queries) endpoints = {pick_random_node(), pick_random_node()};
        std::vector<float> navgraph_costs(queries.size());
        NodeQuery query(level_.get_node_graph());
        const auto find_navgraph_path = [&](std::size_t i) {
            require(query.find_path(queries[i].first, queries[i].second, path_) == Status::found, "no node path");
            navgraph_costs[i] = path_.cost();
        };
        const auto find_boost_path = [&](std::size_t i) {
            const NodeId goal = queries[i].second;
            const auto estimate_cost = [&](NodeId node) {
                return distance(nodes[node].position, nodes[goal].position);
            };
            try {
                boost::astar_search(graph, queries[i].first, estimate_cost,
                                    make_named_parameters()
                                        .distance_map(make_property_map(costs))
                                        .predecessor_map(make_property_map(parents))
                                        .rank_map(make_property_map(ranks))
                                        .color_map(make_property_map(colors))
                                        .visitor(StopAtGoal{{}, goal}));
            } catch (const StopAtGoal&) {
                require(std::abs(costs[goal] - navgraph_costs[i]) <= 1e-4 * (1 + navgraph_costs[i]),
                        "the costs differ");
            }
        };
        const auto [navgraph_path_time, baseline_path_time] =
            measure_interleaved(queries.size(), find_navgraph_path, find_boost_path);
        print_row("node path / astar_search", navgraph_path_time, baseline_path_time, path_target);

        FlowField field;
        const auto build_navgraph_field = [&](std::size_t i) {
            require(query.build_field({&nodes[queries[i].second].position, 1}, field) == Status::found,
                    "build_field failed");
        };
        const auto build_boost_field = [&](std::size_t i) {
            boost::dijkstra_shortest_paths(graph, queries[i].second,
                                           make_named_parameters()
                                               .distance_map(make_property_map(costs))
                                               .predecessor_map(make_property_map(parents)));
        };
        const auto [navgraph_field_time, baseline_field_time] =
            measure_interleaved(queries.size() / 12, build_navgraph_field, build_boost_field);
        print_row("flow field / dijkstra_shortest_paths", navgraph_field_time, baseline_field_time, 4);
        FlowSample sample;
        fmt::print("  sampling a field: {:.2f} us\n", measure_microseconds(5000, 2, [&](std::size_t) {
                       (void)query.sample_field(field, nodes[pick_random_node()].position, sample);
                   }));
    }

    void compare_obstacles() {
        std::vector<Bounds> boxes(200);
        for (Bounds& box : boxes) {
            const Vec3 base = pick_random_point();
            box = {base - Vec3{1, 0, 1}, base + Vec3{1, 2, 1}};
        }
        std::vector<ObstacleId> ids(boxes.size());
        const auto add_all_obstacles = [&](Obstacles& target) {
            return measure_microseconds(boxes.size(), 1, [&](std::size_t i) {
                require(target.add(boxes[i], ids[i]) == Status::found, "Obstacles::add failed");
            });
        };
        // Each round starts with new objects, so that no obstacle reuses allocated memory.
        std::optional<TileCache> cache;
        std::optional<Obstacles> navmesh_obstacles;
        double baseline_time = HUGE_VAL, navgraph_time = HUGE_VAL, with_nodes_time = HUGE_VAL, removal_time = HUGE_VAL;
        for (int round = 0; round < 3; ++round) {
            cache.emplace(RecastInput(scene_.triangles), level_.graph.agent());
            baseline_time =
                std::min(baseline_time,
                         measure_microseconds(boxes.size(), 1, [&](std::size_t i) { cache->add_obstacle(boxes[i]); }));
            navgraph_time =
                std::min(navgraph_time, add_all_obstacles(navmesh_obstacles.emplace(*Obstacles::create(level_.graph))));
            Obstacles node_obstacles = *Obstacles::create(level_.get_node_graph());
            with_nodes_time = std::min(with_nodes_time, add_all_obstacles(node_obstacles));
            removal_time = std::min(removal_time, measure_microseconds(ids.size(), 1, [&](std::size_t i) {
                                        (void)node_obstacles.remove(ids[i]);
                                    }));
        }
        fmt::print("  DetourTileCache has tiles of {} cells\n", cache->get_tile_cell_count());
        print_row("add a 2 m obstacle / DetourTileCache", navgraph_time, baseline_time, 5);
        print_row("  updating the nodes too", with_nodes_time, baseline_time, 0);
        print_row("  removing it", removal_time, baseline_time, 0);

        // Only queries for which both libraries find a path are compared.
        DetourMesh detour(cache->get_tiles(), level_.graph.agent());
        Query query(level_.graph);
        query.set_obstacles(&*navmesh_obstacles);
        std::vector<std::pair<Vec3, Vec3>> queries;
        double navgraph_length = 0, detour_length = 0;
        for (int attempt_count = 0; attempt_count < 20000 && queries.size() < 500; ++attempt_count) {
            const Vec3 start = pick_random_point(), goal = pick_random_point();
            if (query.find_path(start, goal, path_) != Status::found || !detour.find_path(start, goal)) continue;
            queries.emplace_back(start, goal);
            navgraph_length += path_.length();
            detour_length += compute_path_length(detour.get_waypoints());
        }
        const auto [navgraph_path_time, baseline_path_time] = measure_interleaved(
            queries.size(), [&](std::size_t i) { (void)query.find_path(queries[i].first, queries[i].second, path_); },
            [&](std::size_t i) { (void)detour.find_path(queries[i].first, queries[i].second); });
        print_row("find_path among 200 / Detour", navgraph_path_time, baseline_path_time, 1);
        fmt::print("    {} paths, {:.3f} times as long as Detour's\n", queries.size(), navgraph_length / detour_length);
    }

    int missed_count = 0;

private:
    NodeId pick_random_node() { return reachable_nodes_[random_.next_index(reachable_nodes_.size())]; }
    Vec3 pick_random_point() { return level_.get_node_graph().nodes()[pick_random_node()].position; }

    void print_row(const char* description, double navgraph_time, double baseline_time, double target) {
        const bool is_target_met = baseline_time >= navgraph_time * target;
        missed_count += static_cast<int>(!is_target_met);
        fmt::print("  {:<38} {:9.1f} us {:9.1f} us {:6.1f}x  {}\n", description, navgraph_time, baseline_time,
                   baseline_time / navgraph_time,
                   target > 0 ? fmt::format("target {}x {}", target, is_target_met ? "met" : "MISSED") : "");
    }

    baker::Scene scene_;
    BakedLevel level_;
    std::vector<NodeId> reachable_nodes_;
    Random random_{1};
    Path path_;
};

int compare_level(const std::string& name, const baker::Scene& scene, Vec3 seed_position, double path_target) {
    RuntimeComparison comparison(name, scene, seed_position);
    comparison.compare_node_queries(path_target);
    try {
        comparison.compare_obstacles();
    } catch (const std::runtime_error& error) {
        fmt::print("  obstacles were not compared: {}\n", error.what());
        ++comparison.missed_count;
    }
    return comparison.missed_count;
}

}  // namespace
}  // namespace navgraph::support

int main() {
    using namespace navgraph::support;
    const navgraph::Vec3 room_centre = BuildingParams::get_room_centre(0, 0, 0);
    int missed_count =
        compare_level("small building", make_building({.storey_count = 3, .rooms_per_side = 5, .stairwell_count = 2}),
                      room_centre, 3);
    missed_count += compare_level("large building", make_building(), room_centre, 10);
    missed_count += compare_level("town", make_landscape({.size = 300}), {1, 0, 1}, 0);
    return missed_count == 0 ? 0 : 1;
}
