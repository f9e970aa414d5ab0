#include "support/path_oracles/visibility_windows.hpp"

#include <algorithm>

namespace navgraph::support {
namespace {

/// In metres. An origin this close to an edge is in both of its polygons.
constexpr double on_edge_tolerance = 1e-6;

/// Returns the fraction of the segment from `origin` along `offset` at which it enters `window`.
double compute_entry_fraction(const VisibilityWindow& window, PlanPoint origin, PlanPoint offset) {
    if (window.portal == nullptr) return 0;
    const PlanPoint direction = window.portal->to - window.portal->from;
    const double denominator = cross(offset, direction);
    return denominator == 0 ? 0 : std::max(0.0, cross(window.portal->from - origin, direction) / denominator);
}

/// A line enters a convex polygon only once, but rounding leaves fragments slightly concave, which can form a cycle.
bool has_crossed_polygon(std::span<const VisibilityWindow> windows, std::size_t window, std::uint32_t polygon) {
    while (window != no_index && windows[window].polygon != polygon) window = windows[window].parent;
    return window != no_index;
}

}  // namespace

void append_visibility_windows(const OracleMesh& mesh, const OracleLocation& origin, double max_distance,
                               std::vector<VisibilityWindow>& windows) {
    const auto get_distance = [&](const OracleMesh::Edge& edge) {
        return length(find_nearest_on_edge(edge, origin.point) - origin.point);
    };
    const std::size_t first = windows.size();
    windows.push_back({origin.polygon});
    for (std::size_t index = first; index < windows.size(); ++index)
        for (const OracleMesh::Edge& edge : mesh.polygons[windows[index].polygon].edges)
            if (edge.neighbour != no_index && get_distance(edge) <= on_edge_tolerance &&
                !std::ranges::contains(std::span(windows).subspan(first), edge.neighbour, &VisibilityWindow::polygon))
                windows.push_back({edge.neighbour});

    for (std::size_t index = first; index < windows.size(); ++index) {
        const VisibilityWindow window = windows[index];
        for (const OracleMesh::Edge& edge : mesh.polygons[window.polygon].edges) {
            PlanPoint right = edge.from - origin.point, left = edge.to - origin.point;
            if (edge.neighbour == no_index || cross(right, left) <= 0) continue;
            if (window.portal != nullptr) {
                if (cross(window.right, right) < 0) right = window.right;
                if (cross(left, window.left) < 0) left = window.left;
                if (cross(right, left) <= 0) continue;
            }
            if (const double gap = get_distance(edge);
                gap > on_edge_tolerance && gap <= max_distance && !has_crossed_polygon(windows, index, edge.neighbour))
                windows.push_back({edge.neighbour, static_cast<std::uint32_t>(index), &edge, right, left});
        }
    }
}

double measure_segment_cost(const OracleMesh& mesh, std::span<const VisibilityWindow> windows, std::uint32_t window,
                            const OracleLocation& origin, const OracleLocation& target, double sample_spacing) {
    const PlanPoint offset = target.point - origin.point;
    const double plan_length = length(offset);
    const int interval_count = std::max(1, static_cast<int>(std::lround(plan_length / sample_spacing)));
    const double interval_length = plan_length / interval_count;
    // Goes from `target` to `origin`, because each window refers to its parent.
    double cost = 0, fraction = 1, height = target.height;
    double entry_fraction = compute_entry_fraction(windows[window], origin.point, offset);
    for (int interval = interval_count - 1; interval >= 0; --interval) {
        const double end_fraction = static_cast<double>(interval) / interval_count;
        double weighted_cost = 0;
        while (entry_fraction > end_fraction) {
            entry_fraction = std::min(entry_fraction, fraction);
            weighted_cost += (fraction - entry_fraction) * mesh.polygons[windows[window].polygon].cost;
            fraction = entry_fraction;
            window = windows[window].parent;
            entry_fraction = compute_entry_fraction(windows[window], origin.point, offset);
        }
        weighted_cost += (fraction - end_fraction) * mesh.polygons[windows[window].polygon].cost;
        fraction = end_fraction;
        const double end_height =
            interval == 0 ? origin.height
                          : mesh.make_location(windows[window].polygon, origin.point + offset * fraction).height;
        cost += weighted_cost * interval_count * length(PlanPoint{interval_length, end_height - height});
        height = end_height;
    }
    return cost;
}

}  // namespace navgraph::support
