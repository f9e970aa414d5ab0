#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <navgraph/formats/world.hpp>
#include <navgraph/memory.hpp>

#include "core/geometry.hpp"

namespace navgraph::detail {

/// A convex navmesh polygon. The agent can walk in a straight line between any two of its points.
struct Polygon {
    std::uint32_t first_edge = 0;
    std::uint16_t edge_count = 0;
    std::uint32_t attribute_index = 0;
};

/// A half-edge from `from` to the start of the polygon's next edge, with the polygon on its left.
struct Edge {
    Vec2 from;
    /// The polygon on the right, which has the opposite half-edge; `no_index` for a boundary edge.
    std::uint32_t neighbour = no_index;
};

inline bool is_inside_convex_polygon(std::span<const Edge> edges, Vec2 point) {
    Vec2 a = edges.back().from - point;
    float min_cross = infinity;
    for (const Edge& edge : edges) {
        const Vec2 b = edge.from - point;
        min_cross = std::min(min_cross, cross(a, b));
        a = b;
    }
    return min_cross >= 0;
}

[[nodiscard]] Vec2 find_nearest_point(std::span<const Edge> edges, Vec2 point) noexcept;

/// Convex polygons in the XZ plane and their adjacency.
struct NavMesh {
    explicit NavMesh(const Allocator& allocator) noexcept : polygons(allocator), edges(allocator) {}

    Array<Polygon> polygons;
    Array<Edge> edges;

    [[nodiscard]] std::span<const Edge> get_edges(std::uint32_t polygon) const {
        return {edges.data() + polygons[polygon].first_edge, polygons[polygon].edge_count};
    }
    [[nodiscard]] std::uint32_t get_next_edge(std::uint32_t polygon, std::uint32_t edge) const {
        return select(edge + 1 < polygons[polygon].first_edge + polygons[polygon].edge_count, edge + 1,
                      polygons[polygon].first_edge);
    }
    [[nodiscard]] std::uint32_t get_previous_edge(std::uint32_t polygon, std::uint32_t edge) const {
        return select(edge > polygons[polygon].first_edge, edge, edge + polygons[polygon].edge_count) - 1;
    }
    [[nodiscard]] Vec2 get_edge_end(std::uint32_t polygon, std::uint32_t edge) const {
        return edges[get_next_edge(polygon, edge)].from;
    }

    /// Returns the opposite half-edge in the adjacent polygon. Valid only for a mesh that obstacles have not edited.
    [[nodiscard]] std::uint32_t find_twin_edge(std::uint32_t polygon, std::uint32_t edge) const noexcept;

    [[nodiscard]] bool contains(std::uint32_t polygon, Vec2 point) const {
        return is_inside_convex_polygon(get_edges(polygon), point);
    }
    [[nodiscard]] Vec2 find_nearest_point(std::uint32_t polygon, Vec2 point) const noexcept {
        return detail::find_nearest_point(get_edges(polygon), point);
    }
    /// Returns the mean of the vertices, which is inside the polygon.
    [[nodiscard]] Vec2 compute_centroid(std::uint32_t polygon) const noexcept;
    [[nodiscard]] float compute_area(std::uint32_t polygon) const noexcept;
    [[nodiscard]] Bounds compute_xz_bounds(std::uint32_t polygon) const noexcept;
};

/// A position on the navmesh and the polygon that contains it.
struct NavLocation {
    Vec3 position;
    std::uint32_t polygon = 0;
};

/// The polygon in which a raycast ended.
struct RaycastResult {
    std::uint32_t polygon = 0;
    /// The edge of `polygon` that stopped the ray, or `no_index` if it reached its target.
    std::uint32_t edge = no_index;
};

/// Casts a ray along the navmesh from `from`, which is in `polygon`, to `to`. It crosses an edge only if
/// `may_cross(polygon, edge)` is true, and stops on entering `last_polygon`, which may be `no_index`.
template <class MayCross>
RaycastResult raycast_mesh(const NavMesh& mesh, std::uint32_t polygon, Vec2 from, Vec2 to, std::uint32_t last_polygon,
                           MayCross may_cross) {
    const Vec2 direction = to - from;
    for (std::size_t remaining_steps = mesh.polygons.size(); polygon != last_polygon; --remaining_steps) {
        // Adjacent polygons share vertices exactly, so they classify each vertex to the same side of the ray despite
        // rounding.
        const std::uint32_t first = mesh.polygons[polygon].first_edge;
        const std::uint32_t end = first + mesh.polygons[polygon].edge_count;
        std::uint32_t edge = end - 1;
        std::uint32_t next = first;
        bool on_right = cross(direction, mesh.edges[edge].from - from) <= 0;
        for (; next < end; edge = next++) {
            const bool next_on_right = cross(direction, mesh.edges[next].from - from) <= 0;
            if (on_right && !next_on_right) break;
            on_right = next_on_right;
        }
        if (next == end) return {polygon, mesh.find_nearest_point(polygon, to) == to ? no_index : edge};
        const Vec2 a = mesh.edges[edge].from, b = mesh.edges[next].from;
        // For an edge that is collinear with the ray, the sign of the cross product is rounding error.
        const bool ends_before_edge =
            cross(b - a, to - a) >= 0 || (dot(direction, a - to) > 0 && dot(direction, b - to) > 0);
        if (ends_before_edge && mesh.edges[edge].neighbour != last_polygon) break;
        if (mesh.edges[edge].neighbour == no_index) return {polygon, mesh.contains(polygon, to) ? no_index : edge};
        if (remaining_steps == 0 || !may_cross(polygon, edge)) return {polygon, edge};
        polygon = mesh.edges[edge].neighbour;
    }
    return {polygon, no_index};
}

}  // namespace navgraph::detail
