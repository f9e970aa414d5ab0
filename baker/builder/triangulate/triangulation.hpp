#pragma once

#include <algorithm>

#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

struct Point {
    std::int32_t x = 0, z = 0;
};

/// Returns twice the signed area of the triangle, which is positive for counter-clockwise points.
[[nodiscard]] inline std::int64_t orient2d(Point a, Point b, Point c) {
    return std::int64_t{b.x - a.x} * (c.z - a.z) - std::int64_t{b.z - a.z} * (c.x - a.x);
}

[[nodiscard]] inline std::int64_t squared_distance(Point a, Point b) {
    return std::int64_t{b.x - a.x} * (b.x - a.x) + std::int64_t{b.z - a.z} * (b.z - a.z);
}

struct HalfEdge {
    std::uint32_t from = 0;
    std::uint32_t twin = no_index;
    /// An index into Triangulation::constraints, for the surface's boundary and for borders within it.
    std::uint32_t constraint = no_index;
};

/// An edge that may not be flipped or removed.
struct ConstraintEdge {
    /// An `external_portal` is shared with a neighbour outside this mesh, such as another chunk.
    enum class Kind : std::uint8_t { boundary, external_portal, interior_border };
    Kind kind = Kind::boundary;
    /// One of its half-edges, or `no_index` once it has been merged into another constraint.
    std::uint32_t edge = no_index;
    /// The linked list, in Triangulation::dropped_points, of the vertices that it replaced.
    std::uint32_t first_dropped = no_index, last_dropped = no_index;
};

struct DroppedPoint {
    Point point;
    std::uint32_t next = no_index;
};

/// A constrained half-edge triangulation. It may overlap itself in plan view: storeys are separate only because no edge
/// connects them.
struct Triangulation {
    static constexpr std::uint32_t multiple_detail_meshes = no_index - 1;

    std::vector<Point> points;
    /// Triangle t has edges 3t, 3t + 1 and 3t + 2, counter-clockwise.
    std::vector<HalfEdge> edges;
    /// The detail mesh of each triangle, or `no_index` once the triangle is removed.
    std::vector<std::uint32_t> detail_meshes;
    std::vector<ConstraintEdge> constraints;
    std::vector<DroppedPoint> dropped_points;

    [[nodiscard]] static std::uint32_t get_next(std::uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    [[nodiscard]] static std::uint32_t get_previous(std::uint32_t edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }
    [[nodiscard]] static std::uint32_t merge_detail_mesh_indices(std::uint32_t detail_mesh, std::uint32_t other) {
        return detail_mesh == other ? detail_mesh : multiple_detail_meshes;
    }
    [[nodiscard]] Point get_origin(std::uint32_t edge) const { return points[edges[edge].from]; }

    /// Stores `value` at `edge`, and updates the back references of its twin and its constraint.
    void set_edge(std::uint32_t edge, const HalfEdge& value) {
        edges[edge] = value;
        if (value.twin != no_index) edges[value.twin].twin = edge;
        if (value.constraint != no_index) constraints[value.constraint].edge = edge;
    }

    /// Marks `edge` and its twin as a constraint.
    void add_constraint(std::uint32_t edge, ConstraintEdge::Kind kind) {
        edges[edge].constraint = static_cast<std::uint32_t>(constraints.size());
        if (edges[edge].twin != no_index) edges[edges[edge].twin].constraint = edges[edge].constraint;
        constraints.push_back({kind, edge});
    }

    /// Returns whether `predicate(point)` holds for every original vertex that would be replaced by merging the
    /// constraint edges `first` and `second`.
    template <class Predicate>
    [[nodiscard]] bool all_replaced_points_satisfy(std::uint32_t first, std::uint32_t second,
                                                   Predicate predicate) const {
        if (!predicate(get_origin(second))) return false;
        for (const std::uint32_t edge : {first, second})
            for (std::uint32_t i = constraints[edges[edge].constraint].first_dropped; i != no_index;
                 i = dropped_points[i].next)
                if (!predicate(dropped_points[i].point)) return false;
        return true;
    }
};

/// Flips edges (Lawson's algorithm) until `mesh` is a constrained Delaunay triangulation.
void make_delaunay(Triangulation& mesh);

/// Convex polygons, made of a triangulation's edges.
struct ConvexPolygons {
    /// Their `votes_index` is left 0.
    std::vector<SurfacePolygon> polygons;
    std::vector<formats::EdgeRecord> edges;
    /// The origin vertex of each edge.
    std::vector<std::uint32_t> points;
};

/// Merges triangles into convex polygons, ordered by their triangles. Vertices are translated by `offset`.
[[nodiscard]] ConvexPolygons merge_into_polygons(const Triangulation& mesh, Point offset);

}  // namespace navgraph::baker
