#pragma once

#include <boost/container/static_vector.hpp>

#include "builder/triangulate/triangulation.hpp"

namespace navgraph::baker {

/// The triangles around a vertex, up to the first constraint edge.
struct OneRing {
    static constexpr std::size_t max_valence = 64;

    /// Rotates counter-clockwise from `edge`, until a constraint edge or a full turn.
    OneRing(const Triangulation& mesh, std::uint32_t edge) {
        do {
            outgoing_edges.push_back(edge);
            incoming_edge = Triangulation::get_previous(edge);
            ends_at_constraint = mesh.edges[incoming_edge].constraint != no_index;
            edge = mesh.edges[incoming_edge].twin;
            closed = !ends_at_constraint && edge == outgoing_edges.front();
        } while (!ends_at_constraint && !closed && outgoing_edges.size() < max_valence);
    }

    /// The half-edges that leave the vertex, and the last one that enters it.
    boost::container::static_vector<std::uint32_t, max_valence> outgoing_edges;
    std::uint32_t incoming_edge = 0;
    /// Both are false if the valence exceeds `max_valence`.
    bool ends_at_constraint = false, closed = false;
};

// Both removal functions leave `mesh` unchanged and return false if the hole cannot be triangulated.

/// Removes the centre vertex of a closed one-ring.
bool remove_interior_vertex(Triangulation& mesh, const OneRing& one_ring);

/// Removes the centre vertex of a one-ring between two constraint edges, and merges those edges.
bool remove_constraint_vertex(Triangulation& mesh, const OneRing& one_ring);

/// Removes each constraint vertex for which `may_remove(one_ring)` is true.
template <class MayRemove>
void simplify_constraints(Triangulation& mesh, MayRemove may_remove) {
    const auto try_remove_origin = [&](std::uint32_t edge) {
        const OneRing one_ring(mesh, edge);
        const auto get_kind = [&](std::uint32_t side) { return mesh.constraints[mesh.edges[side].constraint].kind; };
        return one_ring.ends_at_constraint && get_kind(edge) == get_kind(one_ring.incoming_edge) &&
               may_remove(one_ring) && remove_constraint_vertex(mesh, one_ring);
    };
    for (const ConstraintEdge& constraint : mesh.constraints) {
        while (constraint.edge != no_index) {
            const std::uint32_t edge = constraint.edge;
            const std::uint32_t twin = mesh.edges[edge].twin;
            if (!try_remove_origin(edge) && (twin == no_index || !try_remove_origin(twin))) break;
        }
    }
}

}  // namespace navgraph::baker
