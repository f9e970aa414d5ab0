#include "support/path_oracles/visibility_oracle.hpp"

#include <queue>

namespace navgraph::support {

VisibilityOracle::VisibilityOracle(const OracleMesh& mesh, const OracleLocation& source, SearchDirection direction)
    : mesh_(&mesh), polygon_windows_(mesh.polygons.size()) {
    for (const OracleMesh::Vertex& vertex : mesh.vertices) roots_.push_back({vertex.location});
    const std::size_t first_link_root = roots_.size();
    std::vector<std::vector<std::size_t>> polygon_link_roots(mesh.polygons.size());
    for (OracleMesh::Link link : mesh.links) {
        if (direction == SearchDirection::to_source) std::swap(link.from, link.to);
        polygon_link_roots[link.from.polygon].push_back(roots_.size());
        roots_.push_back({link.from});
        roots_.push_back({link.to});
    }
    const std::size_t source_root = roots_.size();
    roots_.push_back({source});

    using Entry = std::pair<double, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto relax_root = [&](std::size_t root, Costs costs, std::uint32_t window) {
        if (costs.plan >= roots_[root].costs.plan) return;
        roots_[root].costs = costs;
        roots_[root].window = window;
        queue.emplace(costs.plan, root);
    };
    relax_root(source_root, {0, 0}, no_index);
    while (!queue.empty()) {
        const auto [cost, index] = queue.top();
        queue.pop();
        Root& root = roots_[index];
        if (cost > root.costs.plan) continue;
        if (root.window != no_index) root.costs.walked = measure_walked_cost(root.window, root.location);
        if (index >= first_link_root && index < source_root && (index - first_link_root) % 2 == 0) {
            const double link_cost = mesh.links[(index - first_link_root) / 2].cost;
            relax_root(index + 1, {cost + link_cost, root.costs.walked + link_cost}, no_index);
            continue;
        }

        append_visibility_windows(mesh, root.location, HUGE_VAL, windows_);
        for (auto window = static_cast<std::uint32_t>(window_roots_.size()); window < windows_.size(); ++window) {
            const std::uint32_t polygon = windows_[window].polygon;
            window_roots_.push_back(static_cast<std::uint32_t>(index));
            polygon_windows_[polygon].push_back(window);
            const auto relax_if_visible = [&](std::size_t target) {
                const PlanPoint offset = roots_[target].location.point - root.location.point;
                if (windows_[window].contains(offset))
                    relax_root(target, {cost + length(offset) * mesh.polygons[polygon].cost}, window);
            };
            for (const OracleMesh::Edge& edge : mesh.polygons[polygon].edges)
                if (mesh.vertices[edge.vertex].is_on_boundary) relax_if_visible(edge.vertex);
            for (const std::size_t link_root : polygon_link_roots[polygon]) relax_if_visible(link_root);
        }
    }
}

double VisibilityOracle::measure_walked_cost(std::uint32_t window, const OracleLocation& target) const {
    const Root& root = roots_[window_roots_[window]];
    return root.costs.walked + measure_segment_cost(*mesh_, windows_, window, root.location, target);
}

VisibilityOracle::Costs VisibilityOracle::compute_costs(const OracleLocation& target) const {
    Costs costs;
    std::uint32_t best_window = no_index;
    for (const std::uint32_t window : polygon_windows_[target.polygon]) {
        const Root& root = roots_[window_roots_[window]];
        const PlanPoint offset = target.point - root.location.point;
        const double cost = root.costs.plan + length(offset) * mesh_->polygons[target.polygon].cost;
        if (cost >= costs.plan || !windows_[window].contains(offset)) continue;
        costs.plan = cost;
        best_window = window;
    }
    if (best_window != no_index) costs.walked = measure_walked_cost(best_window, target);
    return costs;
}

double VisibilityOracle::measure_reachable_distance(Vec3 position) const {
    double min_distance = HUGE_VAL;
    // The first pass finds an upper bound without sampling, so that the second samples only the nearest polygons.
    for (int pass = 0; pass < 2; ++pass)
        for (std::uint32_t polygon = 0; polygon < polygon_windows_.size(); ++polygon)
            if (!polygon_windows_[polygon].empty())
                min_distance = std::min(
                    min_distance, mesh_->measure_distance(polygon, position, pass == 0 ? HUGE_VAL : min_distance));
    return min_distance;
}

}  // namespace navgraph::support
