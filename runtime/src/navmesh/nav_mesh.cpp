#include "navmesh/nav_mesh.hpp"

namespace navgraph::detail {
namespace {

bool is_inside_by_crossing_number(std::span<const Edge> edges, Vec2 point) {
    bool inside = false;
    Vec2 a = edges.back().from - point;
    for (const Edge& edge : edges) {
        const Vec2 b = edge.from - point;
        inside ^= (a.z > 0) != (b.z > 0) && (cross(a, b) > 0) == (b.z > 0);
        a = b;
    }
    return inside;
}

}  // namespace

// Where obstacles split an edge, rounding makes the polygon slightly concave, so a failed half-plane test does not
// prove that `point` is outside.
Vec2 find_nearest_point(std::span<const Edge> edges, Vec2 point) noexcept {
    if (is_inside_convex_polygon(edges, point)) return point;
    Vec2 nearest = point;
    float min_squared_distance = infinity;
    Vec2 a = edges.back().from;
    for (const Edge& edge : edges) {
        const Vec2 candidate = find_nearest_on_segment(point, std::exchange(a, edge.from), edge.from);
        if (const float squared_gap = squared_distance(candidate, point); squared_gap < min_squared_distance) {
            min_squared_distance = squared_gap;
            nearest = candidate;
        }
    }
    return min_squared_distance > 1e-6F && is_inside_by_crossing_number(edges, point) ? point : nearest;
}

std::uint32_t NavMesh::find_twin_edge(std::uint32_t polygon, std::uint32_t edge) const noexcept {
    NAVGRAPH_ASSERT(edges[edge].neighbour != no_index);
    const Vec2 end = get_edge_end(polygon, edge);
    const Edge* twin = get_edges(edges[edge].neighbour).data();
    while (twin->neighbour != polygon || twin->from != end) ++twin;
    return static_cast<std::uint32_t>(twin - edges.data());
}

Vec2 NavMesh::compute_centroid(std::uint32_t polygon) const noexcept {
    const std::span<const Edge> polygon_edges = get_edges(polygon);
    Vec2 sum;
    for (const Edge& edge : polygon_edges) sum = sum + (edge.from - polygon_edges[0].from);
    return polygon_edges[0].from + sum * (1 / static_cast<float>(polygon_edges.size()));
}

float NavMesh::compute_area(std::uint32_t polygon) const noexcept {
    const std::span<const Edge> polygon_edges = get_edges(polygon);
    float doubled_area = 0;
    for (std::size_t i = 2; i < polygon_edges.size(); ++i)
        doubled_area +=
            cross(polygon_edges[i - 1].from - polygon_edges[0].from, polygon_edges[i].from - polygon_edges[0].from);
    return doubled_area / 2;
}

Bounds NavMesh::compute_xz_bounds(std::uint32_t polygon) const noexcept {
    Bounds bounds = empty_bounds;
    for (const Edge& edge : get_edges(polygon)) bounds = including(bounds, at_height(edge.from, 0));
    return bounds;
}

}  // namespace navgraph::detail
