#include <navgraph/assert.hpp>

#include "builder/triangulate/triangulation.hpp"

namespace navgraph::baker {
namespace {

/// The in-circle predicate. It is true only beyond the rounding error bound, which guarantees that edge flipping
/// terminates.
bool is_in_circle(Point a, Point b, Point c, Point point) {
    const auto compute_term = [&](Point lifted, Point from, Point to) {
        return static_cast<double>(squared_distance(lifted, point)) * static_cast<double>(orient2d(point, from, to));
    };
    const double first = compute_term(a, b, c);
    const double second = compute_term(b, c, a);
    const double third = compute_term(c, a, b);
    return first + second + third > 1e-14 * (std::abs(first) + std::abs(second) + std::abs(third));
}

}  // namespace

void make_delaunay(Triangulation& mesh) {
    std::vector<std::uint32_t> pending_edges;
    for (std::uint32_t first = 0; first < mesh.edges.size(); ++first) {
        if (mesh.detail_meshes[first / 3] != no_index && first < mesh.edges[first].twin) pending_edges.push_back(first);
        while (!pending_edges.empty()) {
            const std::uint32_t edge = pending_edges.back();
            pending_edges.pop_back();
            if (mesh.edges[edge].constraint != no_index) continue;
            const std::uint32_t twin = mesh.edges[edge].twin;
            NAVGRAPH_ASSERT(twin != no_index && mesh.edges[twin].twin == edge);
            const std::uint32_t previous = Triangulation::get_previous(edge);
            const std::uint32_t twin_previous = Triangulation::get_previous(twin);
            if (!is_in_circle(mesh.get_origin(edge), mesh.get_origin(twin), mesh.get_origin(previous),
                              mesh.get_origin(twin_previous)))
                continue;
            const HalfEdge moved = mesh.edges[previous];
            const HalfEdge twin_moved = mesh.edges[twin_previous];
            mesh.set_edge(edge, twin_moved);
            mesh.set_edge(twin, moved);
            mesh.edges[previous] = {moved.from, twin_previous};
            mesh.edges[twin_previous] = {twin_moved.from, previous};
            mesh.detail_meshes[edge / 3] = mesh.detail_meshes[twin / 3] =
                Triangulation::merge_detail_mesh_indices(mesh.detail_meshes[edge / 3], mesh.detail_meshes[twin / 3]);
            for (const std::uint32_t side : {edge, twin, Triangulation::get_next(edge), Triangulation::get_next(twin)})
                pending_edges.push_back(side);
        }
    }
}

}  // namespace navgraph::baker
