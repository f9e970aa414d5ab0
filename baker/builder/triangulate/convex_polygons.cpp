#include <bit>

#include <navgraph/assert.hpp>

#include "builder/common/csr_vector.hpp"
#include "builder/triangulate/triangulation.hpp"

namespace navgraph::baker {
namespace {

/// The circular edge list of each polygon. A removed edge is in no list.
struct EdgeLoops {
    std::vector<std::uint32_t> next, previous;
    /// For each edge, the merged detail mesh index of its triangle and of the removed edges that followed it.
    std::vector<std::uint32_t> detail_meshes;
};

struct RankedEdge {
    std::uint32_t edge, rank;
};

/// Returns the removable edges, longest first. Lengths within a few percent count as equal, which allows a counting
/// sort.
std::vector<RankedEdge> sort_removable_edges(const Triangulation& mesh) {
    constexpr std::uint32_t rank_count = 1024;
    std::vector<RankedEdge> ranked;
    ranked.reserve(mesh.edges.size() / 2);
    for (std::uint32_t edge = 0; edge < mesh.edges.size(); ++edge) {
        if (mesh.detail_meshes[edge / 3] == no_index || mesh.edges[edge].constraint != no_index ||
            mesh.edges[edge].twin < edge)
            continue;
        const auto squared_length =
            static_cast<float>(squared_distance(mesh.get_origin(edge), mesh.get_origin(mesh.edges[edge].twin)));
        const std::uint32_t log_length =
            (std::bit_cast<std::uint32_t>(squared_length + 1) - std::bit_cast<std::uint32_t>(1.0F)) >> 19;
        ranked.push_back({edge, rank_count - 1 - log_length});
    }
    return CsrVector<RankedEdge>::group_by(ranked, rank_count, [](const RankedEdge& edge) { return edge.rank; }).items;
}

// Hertel-Mehlhorn merging. Removing the longest edges first leaves the short ones, which are the doorways, as portals.
EdgeLoops remove_redundant_edges(const Triangulation& mesh) {
    const std::size_t count = mesh.edges.size();
    EdgeLoops loops{std::vector<std::uint32_t>(count, no_index), std::vector<std::uint32_t>(count),
                    std::vector<std::uint32_t>(count)};
    for (std::uint32_t edge = 0; edge < count; ++edge) {
        if (mesh.detail_meshes[edge / 3] == no_index) continue;
        loops.next[edge] = Triangulation::get_next(edge);
        loops.previous[edge] = Triangulation::get_previous(edge);
        loops.detail_meshes[edge] = mesh.detail_meshes[edge / 3];
    }
    for (const RankedEdge& ranked_edge : sort_removable_edges(mesh)) {
        const std::uint32_t edge = ranked_edge.edge;
        const std::uint32_t twin = mesh.edges[edge].twin;
        const auto stays_convex = [&](std::uint32_t outgoing, std::uint32_t incoming) {
            const Point a = mesh.get_origin(loops.previous[outgoing]), b = mesh.get_origin(outgoing),
                        c = mesh.get_origin(loops.next[loops.next[incoming]]);
            if (const std::int64_t orientation = orient2d(a, b, c); orientation != 0) return orientation > 0;
            // Collinear edges must not reverse, as they do at the end of a dangling edge or of a slit in the boundary.
            return squared_distance(a, c) > std::max(squared_distance(a, b), squared_distance(b, c));
        };
        if (!stays_convex(edge, twin) || !stays_convex(twin, edge)) continue;
        for (const auto& [outgoing, incoming] : {std::pair(edge, twin), std::pair(twin, edge)}) {
            loops.next[loops.previous[outgoing]] = loops.next[incoming];
            loops.previous[loops.next[incoming]] = loops.previous[outgoing];
            std::uint32_t& detail_mesh = loops.detail_meshes[loops.previous[outgoing]];
            detail_mesh = Triangulation::merge_detail_mesh_indices(detail_mesh, loops.detail_meshes[outgoing]);
        }
        loops.next[edge] = loops.next[twin] = no_index;
    }
    return loops;
}

}  // namespace

ConvexPolygons merge_into_polygons(const Triangulation& mesh, Point offset) {
    const EdgeLoops loops = remove_redundant_edges(mesh);
    ConvexPolygons result;
    result.edges.reserve(mesh.edges.size() * 2 / 3);
    result.points.reserve(result.edges.capacity());
    std::vector<std::uint32_t> output_indices(mesh.edges.size(), no_index);
    for (std::uint32_t first = 0; first < mesh.edges.size(); ++first) {
        if (loops.next[first] == no_index || output_indices[first] != no_index) continue;
        SurfacePolygon polygon{.detail_mesh = loops.detail_meshes[first],
                               .first_edge = static_cast<std::uint32_t>(result.edges.size())};
        for (std::uint32_t edge = first; output_indices[edge] == no_index; edge = loops.next[edge]) {
            const std::uint32_t id = output_indices[edge] = polygon.first_edge + polygon.edge_count++;
            const std::uint32_t twin =
                mesh.edges[edge].twin == no_index ? no_index : output_indices[mesh.edges[edge].twin];
            result.edges.push_back({offset.x + mesh.get_origin(edge).x, offset.z + mesh.get_origin(edge).z, twin});
            result.points.push_back(mesh.edges[edge].from);
            if (twin != no_index) result.edges[twin].twin = id;
            polygon.detail_mesh =
                Triangulation::merge_detail_mesh_indices(polygon.detail_mesh, loops.detail_meshes[edge]);
        }
        NAVGRAPH_ASSERT(polygon.edge_count >= 3);
        result.polygons.push_back(polygon);
    }
    return result;
}

}  // namespace navgraph::baker
