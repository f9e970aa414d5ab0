#include "support/path_oracles/oracle_mesh.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <navgraph/filter.hpp>

#include "graph/query_view.hpp"
#include "support/formatting.hpp"

namespace navgraph::support {
namespace {

PlanPoint to_plan_point(Vec2 point) { return {point.x, point.z}; }

OracleMesh::Polygon copy_polygon(const detail::QueryView& view, std::uint32_t runtime_index,
                                 const std::vector<std::uint32_t>& oracle_indices) {
    OracleMesh::Polygon polygon{.min = {HUGE_VAL, HUGE_VAL},
                                .max = {-HUGE_VAL, -HUGE_VAL},
                                .cost = view.get_polygon_cost(runtime_index),
                                .runtime_index = runtime_index};
    if (const auto heights = view.get_height_range(runtime_index); heights.low == heights.high)
        polygon.constant_height = heights.low;
    const auto& source = view.mesh->polygons[runtime_index];
    for (std::uint32_t i = 0; i < source.edge_count; ++i) {
        const auto& edge = view.mesh->edges[source.first_edge + i];
        const PlanPoint from = to_plan_point(edge.from);
        polygon.edges.push_back({from,
                                 to_plan_point(view.mesh->edges[source.first_edge + (i + 1) % source.edge_count].from),
                                 edge.neighbour == no_index ? no_index : oracle_indices[edge.neighbour]});
        polygon.min = {std::min(polygon.min.x, from.x), std::min(polygon.min.z, from.z)};
        polygon.max = {std::max(polygon.max.x, from.x), std::max(polygon.max.z, from.z)};
    }
    return polygon;
}

bool contains_point(const OracleMesh::Polygon& polygon, PlanPoint point) {
    // The bounds reject points on the line of a polygon that has no area.
    return point.x >= polygon.min.x && point.x <= polygon.max.x && point.z >= polygon.min.z &&
           point.z <= polygon.max.z && std::ranges::all_of(polygon.edges, [&](const OracleMesh::Edge& edge) {
               return cross(edge.to - edge.from, point - edge.from) >= 0;
           });
}

}  // namespace

PlanPoint find_nearest_on_edge(const OracleMesh::Edge& edge, PlanPoint point) {
    const PlanPoint direction = edge.to - edge.from;
    const double projection = dot(point - edge.from, direction), squared_length = dot(direction, direction);
    if (projection <= 0) return edge.from;
    return projection >= squared_length ? edge.to : edge.from + direction * (projection / squared_length);
}

OracleMesh::OracleMesh(const Query& query) {
    const detail::QueryView view(query.conditions());
    get_surface_height_ = [view](std::uint32_t polygon, Vec2 point) {
        return view.project_to_surface(polygon, point).y;
    };
    std::vector<std::uint32_t> oracle_indices(view.mesh->polygons.size(), no_index), runtime_indices;
    view.for_each_polygon([&](std::uint32_t polygon) {
        if (view.get_polygon_cost(polygon) == banned) return true;
        oracle_indices[polygon] = static_cast<std::uint32_t>(runtime_indices.size());
        runtime_indices.push_back(polygon);
        return true;
    });
    for (const std::uint32_t polygon : runtime_indices) polygons.push_back(copy_polygon(view, polygon, oracle_indices));
    merge_vertices();

    const auto locate_link_end = [&](std::uint32_t link_end) -> std::optional<OracleLocation> {
        const auto end = view.surface->get_link_end_location(link_end);
        const std::uint32_t fragment = view.find_fragment(end.polygon, plan(end.position));
        if (fragment == no_index || oracle_indices[fragment] == no_index) return {};
        const std::uint32_t polygon = oracle_indices[fragment];
        return make_location(polygon, find_nearest_point(polygon, to_plan_point(plan(end.position))));
    };
    for (std::uint32_t link = 0; link < view.surface->world.links.size(); ++link) {
        const std::optional from = locate_link_end(2 * link), to = locate_link_end(2 * link + 1);
        if (!from || !to || view.link_costs[link] == banned) continue;
        links.push_back({*from, *to, view.link_costs[link]});
        if (view.surface->world.links[link].two_way) links.push_back({*to, *from, view.link_costs[link]});
    }
}

// Corners are merged only across shared edges, because storeys have vertices at equal plan-view positions.
void OracleMesh::merge_vertices() {
    std::uint32_t corner_count = 0;
    for (Polygon& polygon : polygons)
        for (Edge& edge : polygon.edges) edge.vertex = corner_count++;
    std::vector<std::uint32_t> parents(corner_count);
    std::ranges::iota(parents, 0U);
    const auto find_root = [&](std::uint32_t corner) {
        while (parents[corner] != corner) corner = parents[corner] = parents[parents[corner]];
        return corner;
    };
    for (const Polygon& polygon : polygons)
        for (const Edge& edge : polygon.edges) {
            if (edge.neighbour == no_index) continue;
            for (const Edge& other : polygons[edge.neighbour].edges)
                if (other.from == edge.from) parents[find_root(other.vertex)] = find_root(edge.vertex);
        }

    std::vector<std::uint32_t> vertex_indices(corner_count, no_index);
    for (std::uint32_t index = 0; index < polygons.size(); ++index) {
        Polygon& polygon = polygons[index];
        const Edge* previous = &polygon.edges.back();
        for (Edge& edge : polygon.edges) {
            std::uint32_t& vertex = vertex_indices[find_root(edge.vertex)];
            if (vertex == no_index) {
                vertex = static_cast<std::uint32_t>(vertices.size());
                vertices.push_back({make_location(index, edge.from)});
            }
            edge.vertex = vertex;
            if (is_boundary(polygon, edge) || is_boundary(polygon, *previous)) vertices[vertex].is_on_boundary = true;
            previous = &edge;
        }
    }
}

OracleLocation OracleMesh::make_location(std::uint32_t polygon, PlanPoint point) const {
    if (const std::optional<double>& height = polygons[polygon].constant_height) return {point, *height, polygon};
    const Vec2 rounded{static_cast<float>(point.x), static_cast<float>(point.z)};
    return {point, get_surface_height_(polygons[polygon].runtime_index, rounded), polygon};
}

PlanPoint OracleMesh::find_nearest_point(std::uint32_t polygon, PlanPoint point) const {
    if (contains_point(polygons[polygon], point)) return point;
    PlanPoint nearest = polygons[polygon].edges.front().from;
    for (const Edge& edge : polygons[polygon].edges)
        if (const PlanPoint candidate = find_nearest_on_edge(edge, point);
            length(candidate - point) < length(nearest - point))
            nearest = candidate;
    return nearest;
}

OracleLocation OracleMesh::locate_point(Vec3 position) const {
    constexpr double max_gap = 0.01, max_height_error = 0.5;
    const PlanPoint point = to_plan_point(plan(position));
    std::optional<OracleLocation> best;
    double best_gap = max_gap;
    for (std::uint32_t index = 0; index < polygons.size(); ++index) {
        const Polygon& polygon = polygons[index];
        if (point.x < polygon.min.x - max_gap || point.x > polygon.max.x + max_gap ||
            point.z < polygon.min.z - max_gap || point.z > polygon.max.z + max_gap)
            continue;
        const PlanPoint nearest = find_nearest_point(index, point);
        if (length(nearest - point) > max_gap) continue;
        const OracleLocation location = make_location(index, nearest);
        const double height_error = std::abs(location.height - position.y);
        const double gap = length(nearest - point) + height_error * max_gap / max_height_error;
        if (gap >= best_gap) continue;
        best = location;
        best_gap = gap;
    }
    if (!best) throw std::runtime_error("no passable polygon contains position " + format_exact_point(position));
    return *best;
}

std::vector<PlanPoint> OracleMesh::list_lattice_points(std::uint32_t polygon, double spacing) const {
    const Polygon& source = polygons[polygon];
    std::vector<PlanPoint> points;
    for (double column = std::ceil(source.min.x / spacing); column * spacing <= source.max.x; ++column)
        for (double row = std::ceil(source.min.z / spacing); row * spacing <= source.max.z; ++row)
            if (const PlanPoint point{column * spacing, row * spacing}; contains_point(source, point))
                points.push_back(point);
    return points;
}

double OracleMesh::measure_distance(std::uint32_t polygon, Vec3 position, double max_distance) const {
    const double spacing = std::max(0.1, max_distance / 30);
    const PlanPoint target = to_plan_point(plan(position));
    double min_distance = HUGE_VAL;
    const auto test_point = [&](PlanPoint point) {
        const double plan_distance = length(point - target);
        if (plan_distance >= std::min(min_distance, max_distance)) return;
        min_distance =
            std::min(min_distance, std::hypot(plan_distance, make_location(polygon, point).height - position.y));
    };
    test_point(find_nearest_point(polygon, target));
    if (std::max(min_distance, max_distance) == HUGE_VAL || polygons[polygon].constant_height) return min_distance;
    for (const PlanPoint point : list_lattice_points(polygon, spacing)) test_point(point);
    for (const Edge& edge : polygons[polygon].edges) {
        const double sample_count = std::ceil(length(edge.to - edge.from) / spacing);
        for (double i = 0; i < sample_count; ++i) test_point(edge.from + (edge.to - edge.from) * (i / sample_count));
    }
    return min_distance;
}

bool OracleMesh::has_uniform_cost() const {
    return std::ranges::all_of(polygons, [&](const Polygon& polygon) { return polygon.cost == polygons[0].cost; });
}

}  // namespace navgraph::support
