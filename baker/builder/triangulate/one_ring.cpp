#include "builder/triangulate/one_ring.hpp"

#include <optional>
#include <utility>

namespace navgraph::baker {
namespace {

template <class T>
using OneRingVector = boost::container::static_vector<T, OneRing::max_valence + 1>;

/// The indices, in a one-ring's boundary, of the vertices to clip as ears, in clipping order.
using Ears = OneRingVector<std::uint8_t>;

bool is_ear(const OneRingVector<Point>& ring, std::size_t i) {
    const Point a = ring[i - 1];
    const Point b = ring[i];
    const Point c = ring[i + 1];
    if (orient2d(a, b, c) <= 0) return false;
    for (std::size_t other = 0; other < ring.size(); ++other)
        if ((other + 1 < i || other > i + 1) && orient2d(c, a, ring[other]) >= 0 && orient2d(a, b, ring[other]) >= 0 &&
            orient2d(b, c, ring[other]) >= 0)
            return false;
    return true;
}

/// Plans ear clipping. Returns false if the one-ring's boundary, closed by a new edge from its last vertex to its
/// first, cannot be triangulated.
bool find_ears(const Triangulation& mesh, const OneRing& one_ring, Ears& ears) {
    // A single triangle is removed, and its neighbour takes over the constraint.
    if (one_ring.outgoing_edges.size() == 1)
        return mesh.edges[Triangulation::get_next(one_ring.outgoing_edges[0])].constraint == no_index;
    OneRingVector<Point> ring;
    for (const std::uint32_t outgoing_edge : one_ring.outgoing_edges)
        ring.push_back(mesh.get_origin(Triangulation::get_next(outgoing_edge)));
    if (!one_ring.closed) {
        ring.push_back(mesh.get_origin(one_ring.incoming_edge));
        const bool shrinks = orient2d(ring.back(), mesh.get_origin(one_ring.outgoing_edges[0]), ring.front()) >= 0;
        for (std::size_t i = 1; shrinks && i + 1 < ring.size(); ++i)
            if (orient2d(ring.back(), ring.front(), ring[i]) <= 0) return false;
    }
    for (std::size_t i = 1; ring.size() > 2;) {
        if (i + 1 == ring.size()) return false;
        if (!is_ear(ring, i)) {
            ++i;
            continue;
        }
        ears.push_back(static_cast<std::uint8_t>(i));
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
        i = std::max<std::size_t>(i - 1, 1);
    }
    return true;
}

/// Retriangulates the one-ring without its centre vertex, and returns the edge that closes its boundary.
std::uint32_t retriangulate(Triangulation& mesh, const OneRing& one_ring, const Ears& ears) {
    OneRingVector<HalfEdge> ring;
    std::uint32_t detail_mesh = mesh.detail_meshes[one_ring.outgoing_edges[0] / 3];
    for (const std::uint32_t outgoing_edge : one_ring.outgoing_edges) {
        ring.push_back(mesh.edges[Triangulation::get_next(outgoing_edge)]);
        detail_mesh = Triangulation::merge_detail_mesh_indices(
            detail_mesh, std::exchange(mesh.detail_meshes[outgoing_edge / 3], no_index));
    }
    const std::uint32_t last_vertex = one_ring.closed ? ring.back().from : mesh.edges[one_ring.incoming_edge].from;
    if (one_ring.closed) ring.pop_back();
    for (std::size_t n = 0; n < ears.size(); ++n) {
        const std::size_t i = ears[n];
        const std::uint32_t first = one_ring.outgoing_edges[n] / 3 * 3;
        mesh.detail_meshes[first / 3] = detail_mesh;
        mesh.set_edge(first, ring[i - 1]);
        mesh.set_edge(first + 1, ring[i]);
        mesh.edges[first + 2] = {i + 1 < ring.size() ? ring[i + 1].from : last_vertex};
        ring[i - 1] = {ring[i - 1].from, first + 2};
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
    }
    std::uint32_t& adjacent_detail_mesh = mesh.detail_meshes[ring[0].twin / 3];
    adjacent_detail_mesh = Triangulation::merge_detail_mesh_indices(adjacent_detail_mesh, detail_mesh);
    return ring[0].twin;
}

void merge_constraints(Triangulation& mesh, ConstraintEdge& target, ConstraintEdge& source, Point removed_point) {
    mesh.dropped_points.push_back({removed_point, source.first_dropped});
    const auto dropped_index = static_cast<std::uint32_t>(mesh.dropped_points.size() - 1);
    (target.last_dropped == no_index ? target.first_dropped : mesh.dropped_points[target.last_dropped].next) =
        dropped_index;
    target.last_dropped = source.last_dropped == no_index ? dropped_index : source.last_dropped;
    source.edge = no_index;
}

}  // namespace

bool remove_interior_vertex(Triangulation& mesh, const OneRing& one_ring) {
    Ears ears;
    if (!find_ears(mesh, one_ring, ears)) return false;
    const HalfEdge closing = mesh.edges[Triangulation::get_next(one_ring.outgoing_edges.back())];
    mesh.set_edge(retriangulate(mesh, one_ring, ears), closing);
    return true;
}

bool remove_constraint_vertex(Triangulation& mesh, const OneRing& one_ring) {
    const HalfEdge outgoing = mesh.edges[one_ring.outgoing_edges[0]];
    const HalfEdge incoming = mesh.edges[one_ring.incoming_edge];
    std::optional<OneRing> opposite_ring;
    Ears opposite_ears;
    if (incoming.twin != no_index) {
        opposite_ring.emplace(mesh, incoming.twin);
        if (opposite_ring->incoming_edge != outgoing.twin || !find_ears(mesh, *opposite_ring, opposite_ears))
            return false;
    }
    Ears ears;
    if (!find_ears(mesh, one_ring, ears)) return false;

    merge_constraints(mesh, mesh.constraints[outgoing.constraint], mesh.constraints[incoming.constraint],
                      mesh.points[outgoing.from]);
    const std::uint32_t base = retriangulate(mesh, one_ring, ears);
    const std::uint32_t opposite_base = opposite_ring ? retriangulate(mesh, *opposite_ring, opposite_ears) : no_index;
    mesh.set_edge(base, {mesh.edges[base].from, opposite_base, outgoing.constraint});
    if (opposite_ring) mesh.edges[opposite_base].constraint = outgoing.constraint;
    return true;
}

}  // namespace navgraph::baker
