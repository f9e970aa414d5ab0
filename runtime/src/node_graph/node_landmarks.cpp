// ALT landmarks (Goldberg and Harrelson, 2005): the cost between two nodes is at least the difference of their costs to
// a landmark. Links count as two-way here, which can only lower a cost.
#include <navgraph/filter.hpp>

#include "node_graph/delta_stepping.hpp"
#include "pathfinding/landmark_distances.hpp"

namespace navgraph::detail {
namespace {

/// Labels the weakly connected components in `regions`, and appends one node of each to `first_nodes`.
bool find_regions(const NodeData& data, Array<NodeId>& regions, Array<NodeId>& first_nodes) {
    Array<NodeId> stack(data.surface->allocator);
    if (!regions.resize(data.nodes.size(), no_index)) return false;
    for (NodeId first = 0; first < regions.size(); ++first) {
        if (regions[first] != no_index) continue;
        regions[first] = static_cast<NodeId>(first_nodes.size());
        if (!first_nodes.push(first) || !stack.push(first)) return false;
        while (!stack.empty()) {
            const IndexRange links = data.get_full_link_range(stack.back());
            stack.pop();
            for (const NodeLink& link : data.get_links(links))
                if (std::exchange(regions[link.to], regions[first]) == no_index && !stack.push(link.to)) return false;
        }
    }
    return true;
}

float compute_min_length_per_cost(const NodeData& data) {
    float min_ratio = 1e9F;
    for (const NodeLink& link : data.links.get_items())
        if (const float length = compute_link_length(*data.surface, link); length < min_ratio * link.cost)
            min_ratio = length / link.cost;
    // A heuristic this weak would cost more time than it saves.
    return min_ratio * data.surface->costs.min_cost < 0.4F ? 0 : min_ratio;
}

// Farthest-point selection. One search per iteration finds the next landmark of every region.
bool compute_landmark_distances(NodeData& data, const LinkCosts& costs) {
    const Allocator& allocator = data.surface->allocator;
    Array<NodeId> regions(allocator), first_nodes(allocator), landmarks(allocator);
    FarthestPointSelector selector(allocator);
    if (!find_regions(data, regions, first_nodes) || !landmarks.assign(first_nodes) ||
        !data.landmark_distances.allocate(regions.size()))
        return false;
    DeltaSteppingSearch search(data);
    // Iteration 0 only finds the first landmark and the quantum.
    for (std::size_t iteration = 0; iteration <= NodeLandmarkDistances{}.size(); ++iteration) {
        if (!search.reset({DeltaSteppingSearch::Direction::undirected}, costs)) return false;
        for (const NodeId landmark : landmarks)
            if (!search.add_source(landmark)) return false;
        if (search.run_search(costs, 0) != Status::found) return false;

        if ((iteration <= 1 && !selector.reset(regions.size())) || !landmarks.assign(first_nodes)) return false;
        const std::span<const float> node_costs = search.get_costs();
        for (NodeId node = 0; node < node_costs.size(); ++node) {
            selector.record_cost(node, node_costs[node], landmarks[regions[node]]);
            if (iteration == 0) {
                data.landmark_quantum =
                    data.landmarks_count_steps
                        ? 1
                        : std::max({data.landmark_quantum, 1e-6F, 2 * node_costs[node] / INT16_MAX});
            } else {
                data.landmark_distances[node][iteration - 1] =
                    to_landmark_distance(node_costs[node] / data.landmark_quantum);
            }
        }
    }
    return true;
}

}  // namespace

bool build_node_landmarks(NodeData& data, const Graph& graph, const NodeGraphOptions& rules) noexcept {
    data.landmarks_use_four_neighbours = rules.four_neighbours;
    data.landmarks_count_steps = rules.step_cost == StepCost::square;
    NodeOptions options{.four_neighbours = rules.four_neighbours};
    if (!data.landmarks_count_steps) {
        data.min_length_per_cost = compute_min_length_per_cost(data);
        return compute_landmark_distances(data, LinkCosts(data, {data.graph}, options));
    }
    // With this filter, each step costs 1.
    Result<Filter> unit_cost_filter = Filter::create(graph);
    if (!unit_cost_filter) return false;
    for (std::uint32_t area = 0; area < graph.areas().size(); ++area) unit_cost_filter->set_area_cost(area, 1);
    for (const Travel kind : {Travel::jump, Travel::drop, Travel::link}) unit_cost_filter->set_travel_factor(kind, 0);
    QueryContext context{data.graph};
    options.step_cost = StepCost::square;
    return context.set_filter(&*unit_cost_filter) == Status::found &&
           compute_landmark_distances(data, LinkCosts(data, context, options));
}

}  // namespace navgraph::detail
