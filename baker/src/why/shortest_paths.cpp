#include "why/shortest_paths.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

namespace navgraph::baker {
namespace {

/// A path length and the last vertex of the path, which breaks ties.
using PathKey = std::pair<float, std::uint32_t>;
using WeightedGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                         boost::no_property, std::uint32_t, std::size_t>;

struct ExpansionRecorder : boost::default_dijkstra_visitor {
    std::vector<std::uint32_t>* order = nullptr;
    void examine_vertex(std::uint32_t vertex, const WeightedGraph& /*graph*/) const { order->push_back(vertex); }
};

}  // namespace

std::vector<ShortestPath> find_shortest_paths(std::size_t vertex_count, std::span<const WeightedEdge> edges,
                                              std::span<const std::uint32_t> sources) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> endpoints(edges.size());
    std::vector<PathKey> weights(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
        endpoints[i] = {edges[i].from, edges[i].to};
        weights[i] = {edges[i].length, edges[i].to};
    }
    const WeightedGraph graph(boost::edges_are_sorted, endpoints.begin(), endpoints.end(),
                              static_cast<std::uint32_t>(vertex_count), edges.size());

    std::vector<PathKey> keys(vertex_count, {HUGE_VALF, 0});
    for (const std::uint32_t source : sources) keys[source] = {0, source};
    std::vector<std::uint32_t> predecessors(vertex_count), order;
    std::iota(predecessors.begin(), predecessors.end(), 0U);
    std::vector<boost::default_color_type> colors(vertex_count, boost::white_color);
    const auto extend_path = [](PathKey path, PathKey edge) { return PathKey(path.first + edge.first, edge.second); };
    const auto vertex_indices = get(boost::vertex_index, graph);
    boost::dijkstra_shortest_paths_no_init(
        graph, sources.begin(), sources.end(), predecessors.data(),
        boost::make_iterator_property_map(keys.data(), vertex_indices),
        boost::make_iterator_property_map(weights.data(), get(boost::edge_index, graph)), vertex_indices, std::less<>(),
        extend_path, PathKey(), ExpansionRecorder{{}, &order}, colors.data());

    std::vector<ShortestPath> paths;
    for (const std::uint32_t vertex : order)
        if (predecessors[vertex] != vertex) paths.push_back({vertex, predecessors[vertex], keys[vertex].first});
    return paths;
}

}  // namespace navgraph::baker
