#include "support/path_oracles/subdivision_oracle.hpp"

#include <algorithm>
#include <queue>

namespace navgraph::support {

template <class Visitor>
void SubdivisionOracle::for_each_arc(const OracleLocation& origin, std::uint32_t min_node, Visitor visit) const {
    std::vector<VisibilityWindow> windows;
    append_visibility_windows(*mesh_, origin, max_arc_length_, windows);
    const auto get_x = [&](std::uint32_t node) { return nodes_[node].point.x; };
    for (std::uint32_t window = 0; window < windows.size(); ++window) {
        const std::vector<std::uint32_t>& candidates = polygon_nodes_[windows[window].polygon];
        for (auto node = std::ranges::lower_bound(candidates, origin.point.x - max_arc_length_, {}, get_x);
             node != candidates.end() && get_x(*node) <= origin.point.x + max_arc_length_; ++node) {
            const PlanPoint offset = nodes_[*node].point - origin.point;
            if (*node >= min_node && dot(offset, offset) <= max_arc_length_ * max_arc_length_ &&
                windows[window].contains(offset))
                visit(*node, measure_segment_cost(*mesh_, windows, window, origin, nodes_[*node]));
        }
    }
}

SubdivisionOracle::SubdivisionOracle(const OracleMesh& mesh, double spacing)
    : mesh_(&mesh), max_arc_length_(4.2 * spacing), polygon_nodes_(mesh.polygons.size()) {
    for (const OracleMesh::Link& link : mesh.links) {
        add_node(link.from);
        add_node(link.to);
    }
    add_boundary_nodes(spacing);
    for (std::uint32_t polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
        for (const PlanPoint point : mesh.list_lattice_points(polygon, spacing))
            add_node(mesh.make_location(polygon, point));
        std::ranges::sort(polygon_nodes_[polygon], {}, [&](std::uint32_t node) { return nodes_[node].point.x; });
    }
    arcs_.resize(nodes_.size());
    for (std::uint32_t from = 0; from < nodes_.size(); ++from)
        for_each_arc(nodes_[from], from + 1, [&](std::uint32_t to, double cost) {
            arcs_[from].push_back({to, static_cast<float>(cost)});
            arcs_[to].push_back({from, static_cast<float>(cost)});
        });
}

std::uint32_t SubdivisionOracle::add_node(const OracleLocation& location) {
    const auto node = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(location);
    polygon_nodes_[location.polygon].push_back(node);
    return node;
}

void SubdivisionOracle::add_boundary_nodes(double spacing) {
    std::vector<std::uint32_t> vertex_nodes(mesh_->vertices.size(), no_index);
    for (std::uint32_t index = 0; index < mesh_->polygons.size(); ++index) {
        const OracleMesh::Polygon& polygon = mesh_->polygons[index];
        for (const OracleMesh::Edge& edge : polygon.edges) {
            if (vertex_nodes[edge.vertex] != no_index)
                polygon_nodes_[index].push_back(vertex_nodes[edge.vertex]);
            else if (mesh_->vertices[edge.vertex].is_on_boundary)
                vertex_nodes[edge.vertex] = add_node(mesh_->make_location(index, edge.from));
            if (!mesh_->is_boundary(polygon, edge) || edge.neighbour < index) continue;
            // A cost boundary needs denser points, because the error of a crossing is multiplied by the higher cost.
            const bool is_wall = edge.neighbour == no_index;
            const double interval_count =
                std::ceil(length(edge.to - edge.from) / (is_wall ? 2 * spacing : spacing / 4));
            for (double i = 1; i < interval_count; ++i) {
                const std::uint32_t node =
                    add_node(mesh_->make_location(index, edge.from + (edge.to - edge.from) * (i / interval_count)));
                if (!is_wall) polygon_nodes_[edge.neighbour].push_back(node);
            }
        }
    }
}

void SubdivisionOracle::search_from(const OracleLocation& source, SearchDirection direction) {
    source_ = source;
    source_windows_.clear();
    append_visibility_windows(*mesh_, source, HUGE_VAL, source_windows_);
    costs_.assign(nodes_.size(), unreachable_cost);

    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto relax_node = [&](std::uint32_t node, double cost) {
        if (cost >= costs_[node]) return;
        costs_[node] = cost;
        queue.emplace(cost, node);
    };
    for_each_arc(source, 0, relax_node);
    const std::uint32_t entry_parity = direction == SearchDirection::from_source ? 0 : 1;
    while (!queue.empty()) {
        const auto [cost, node] = queue.top();
        queue.pop();
        if (cost > costs_[node]) continue;
        for (const Arc& arc : arcs_[node]) relax_node(arc.to, cost + arc.cost);
        if (node / 2 < mesh_->links.size() && node % 2 == entry_parity)
            relax_node(node ^ 1U, cost + mesh_->links[node / 2].cost);
    }
}

double SubdivisionOracle::compute_cost(const OracleLocation& target) const {
    double min_cost = unreachable_cost;
    for_each_arc(target, 0,
                 [&](std::uint32_t node, double cost) { min_cost = std::min(min_cost, costs_[node] + cost); });
    for (std::uint32_t window = 0; window < source_windows_.size(); ++window)
        if (source_windows_[window].polygon == target.polygon &&
            source_windows_[window].contains(target.point - source_.point))
            min_cost = std::min(min_cost, measure_segment_cost(*mesh_, source_windows_, window, source_, target));
    return min_cost;
}

}  // namespace navgraph::support
