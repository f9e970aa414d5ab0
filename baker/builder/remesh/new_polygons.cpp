#include "builder/remesh/old_polygons.hpp"
#include "builder/triangulate/one_ring.hpp"

namespace navgraph::baker {
namespace {

using formats::EdgeRecord;
using Kind = ConstraintEdge::Kind;

// In quanta. A contour moves at most this far, which is only rounding error.
constexpr std::int64_t max_deviation = 2;
// Open terrain keeps some vertices. Otherwise its polygons would be slivers from one side to the other.
constexpr std::int64_t max_edge_length = std::int64_t{3} * quanta_per_chunk;

/// Triangulates the dirty polygons. Vertex i is the origin of old edge i.
class PolygonTriangulator {
public:
    explicit PolygonTriangulator(const OldPolygons& old) : old_(old), new_edge_indices_(old.edges.size()) {}

    Triangulation triangulate(std::span<const std::uint32_t> detail_meshes) {
        mesh_.points.reserve(old_.edges.size());
        for (const EdgeRecord& edge : old_.edges) mesh_.points.push_back({edge.x, edge.z});

        for (std::uint32_t polygon = 0; polygon < old_.polygons.size(); ++polygon) {
            if (!old_.is_dirty(polygon)) continue;
            clip_ears(old_.polygons[polygon]);
            mesh_.detail_meshes.resize(mesh_.edges.size() / 3, detail_meshes[polygon]);
        }
        for (std::uint32_t edge = 0; edge < old_.edges.size(); ++edge) {
            const std::uint32_t twin = old_.edges[edge].twin;
            if (!old_.is_dirty(old_.edge_polygons[edge])) continue;
            if (twin == no_index || !old_.is_dirty(old_.edge_polygons[twin])) {
                mesh_.add_constraint(new_edge_indices_[edge],
                                     twin == no_index ? Kind::boundary : Kind::external_portal);
            } else if (twin < edge) {
                mesh_.set_edge(new_edge_indices_[edge], {edge, new_edge_indices_[twin]});
                if (!old_.is_edge_removable(edge)) mesh_.add_constraint(new_edge_indices_[edge], Kind::interior_border);
            }
        }
        return std::move(mesh_);
    }

private:
    // A side without a twin is an old edge, and any other is a diagonal.
    void add_side(const HalfEdge& side) {
        const auto edge = static_cast<std::uint32_t>(mesh_.edges.size());
        mesh_.edges.push_back(side);
        (side.twin == no_index ? new_edge_indices_[side.from] : mesh_.edges[side.twin].twin) = edge;
    }

    // Vertices may be collinear, so an ear must not leave a degenerate remainder. The shortest diagonal needs the
    // fewest flips.
    void clip_ears(const SurfacePolygon& polygon) {
        sides_.clear();
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i) sides_.push_back({polygon.first_edge + i});
        while (sides_.size() > 3) {
            const std::size_t count = sides_.size();
            const auto wrap_index = [&](std::size_t i) { return i < count ? i : i - count; };
            const auto get_point = [&](std::size_t i) { return mesh_.points[sides_[wrap_index(i)].from]; };
            std::size_t best = 0;
            std::int64_t shortest = INT64_MAX;
            for (std::size_t i = 0; i < count; ++i) {
                const std::int64_t length_squared = squared_distance(get_point(i), get_point(i + 2));
                if (length_squared >= shortest || orient2d(get_point(i), get_point(i + 1), get_point(i + 2)) <= 0 ||
                    orient2d(get_point(i), get_point(i + 2), get_point(i + 3)) <= 0)
                    continue;
                best = i;
                shortest = length_squared;
            }
            add_side(sides_[best]);
            add_side(sides_[wrap_index(best + 1)]);
            sides_[best].twin = static_cast<std::uint32_t>(mesh_.edges.size());
            mesh_.edges.push_back({sides_[wrap_index(best + 2)].from});
            sides_.erase(sides_.begin() + static_cast<std::ptrdiff_t>(wrap_index(best + 1)));
        }
        for (const HalfEdge& side : sides_) add_side(side);
    }

    const OldPolygons& old_;
    Triangulation mesh_;
    /// For each old edge, its index in `mesh_`.
    std::vector<std::uint32_t> new_edge_indices_;
    std::vector<HalfEdge> sides_;
};

bool is_constraint_vertex_removable(const Triangulation& mesh, const OneRing& one_ring) {
    const Kind kind = mesh.constraints[mesh.edges[one_ring.incoming_edge].constraint].kind;
    if (kind == Kind::external_portal) return false;
    const Point from = mesh.get_origin(one_ring.incoming_edge);
    const Point to = mesh.get_origin(Triangulation::get_next(one_ring.outgoing_edges[0]));
    const std::int64_t length_squared = squared_distance(from, to);
    return length_squared <= max_edge_length * max_edge_length &&
           mesh.all_replaced_points_satisfy(one_ring.incoming_edge, one_ring.outgoing_edges[0], [&](Point point) {
               const std::int64_t lateral = orient2d(from, to, point);
               // No polygon may grow: the BSP tree would have no detail mesh for the added sliver.
               const bool only_shrinks = lateral == 0 || (lateral < 0 && kind == Kind::boundary);
               return only_shrinks && lateral * lateral <= max_deviation * max_deviation * length_squared &&
                      std::max(squared_distance(from, point), squared_distance(to, point)) < length_squared;
           });
}

bool is_interior_vertex_removable(const Triangulation& mesh, const OneRing& one_ring) {
    const Point centre = mesh.get_origin(one_ring.outgoing_edges[0]);
    return one_ring.closed && std::ranges::all_of(one_ring.outgoing_edges, [&](std::uint32_t outgoing_edge) {
               return squared_distance(centre, mesh.get_origin(Triangulation::get_next(outgoing_edge))) <=
                      max_edge_length * max_edge_length;
           });
}

void remove_interior_vertices(Triangulation& mesh, const OldPolygons& old) {
    for (std::uint32_t edge = 0; edge < mesh.edges.size();) {
        if (mesh.detail_meshes[edge / 3] != no_index && old.has_interior_origin(mesh.edges[edge].from)) {
            const OneRing one_ring(mesh, edge);
            if (is_interior_vertex_removable(mesh, one_ring) && remove_interior_vertex(mesh, one_ring)) {
                // The triangle has different vertices now, so restart at its first edge.
                edge -= edge % 3;
                continue;
            }
        }
        ++edge;
    }
}

}  // namespace

ConvexPolygons make_new_polygons(const OldPolygons& old, std::span<const std::uint32_t> detail_meshes) {
    Triangulation mesh = PolygonTriangulator(old).triangulate(detail_meshes);
    // A vertex that cannot be removed at first may become removable after Delaunay flips.
    for (int pass = 0; pass < 2; ++pass) {
        simplify_constraints(mesh,
                             [&](const OneRing& one_ring) { return is_constraint_vertex_removable(mesh, one_ring); });
        remove_interior_vertices(mesh, old);
        make_delaunay(mesh);
    }
    return merge_into_polygons(mesh, {});
}

}  // namespace navgraph::baker
