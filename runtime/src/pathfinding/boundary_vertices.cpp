#include "pathfinding/boundary_vertices.hpp"

namespace navgraph::detail {
namespace {

/// Rotates around the start vertex of boundary `edge`, and stores the vertex's height for each outgoing edge in its
/// one-ring.
bool record_boundary_vertex(const NavMeshView& view, std::uint32_t polygon, std::uint32_t edge,
                            Array<std::uint32_t>& one_ring, Array<float>& vertex_heights) {
    const NavMesh& mesh = *view.mesh;
    const Vec2 point = mesh.edges[edge].from;
    std::uint32_t detail_mesh = no_index;
    bool has_single_detail_mesh = true;
    for (one_ring.clear(); vertex_heights[edge] == infinity;) {
        if (!one_ring.push(edge)) return false;
        vertex_heights[edge] = ambiguous_height;
        const std::uint32_t previous_edge = mesh.get_previous_edge(polygon, edge);
        const auto [other_point, next] = mesh.edges[previous_edge];
        if (next == no_index) break;
        const std::uint32_t crossed_detail_mesh = find_detail_mesh_at_crossing(view, polygon, next, point, other_point);
        has_single_detail_mesh =
            has_single_detail_mesh && (detail_mesh == no_index || detail_mesh == crossed_detail_mesh);
        detail_mesh = crossed_detail_mesh;
        edge = mesh.find_twin_edge(std::exchange(polygon, next), previous_edge);
    }
    // A path can turn only at a vertex that several polygons share.
    if (detail_mesh == no_index || !has_single_detail_mesh) return true;
    const float height = view.surface->detail_meshes.get_height(detail_mesh, point);
    for (const std::uint32_t outgoing_edge : one_ring) vertex_heights[outgoing_edge] = height;
    return true;
}

}  // namespace

std::uint32_t find_detail_mesh_at_crossing(const NavMeshView& view, std::uint32_t polygon, std::uint32_t next,
                                           Vec2 point, Vec2 other_point) noexcept {
    const DetailMeshSet& detail_meshes = view.surface->detail_meshes;
    const std::uint32_t before = view.get_attributes(polygon).detail_mesh;
    const std::uint32_t after = view.get_attributes(next).detail_mesh;
    if (before == after && detail_meshes.get_bsp_node(after) == nullptr) return after;

    // A boundary between detail meshes is only as precise as the baker's scanlines, so either side may lack height data
    // at `point`.
    constexpr float probe_distance = 0.01F;
    const Vec2 offset =
        (other_point - point) * (probe_distance / std::max(distance(point, other_point), 2 * probe_distance));
    const std::uint32_t preferred = detail_meshes.resolve_detail_mesh(after, point + offset);
    if (detail_meshes.has_height_data(preferred, point)) return preferred;
    const std::uint32_t fallback = detail_meshes.resolve_detail_mesh(before, point + offset);
    if (detail_meshes.has_height_data(fallback, point)) return fallback;
    const Vec2 lateral_offset{offset.z, -offset.x};
    for (const std::uint32_t side : {after, before}) {
        for (const Vec2 probe_point : {point + lateral_offset, point - lateral_offset}) {
            const std::uint32_t detail_mesh = detail_meshes.resolve_detail_mesh(side, probe_point);
            if (!detail_meshes.get_meshes()[detail_mesh].has_base_plane &&
                detail_meshes.has_height_data(detail_mesh, point))
                return detail_mesh;
        }
    }
    return fallback;
}

Result<Array<float>> compute_boundary_vertex_heights(const NavSurface& surface) noexcept {
    const NavMeshView view(surface);
    const NavMesh& mesh = surface.mesh;
    Array<float> heights(surface.allocator);
    Array<std::uint32_t> one_ring(surface.allocator);
    if (!heights.resize(mesh.edges.size(), infinity)) return out_of_memory_error;
    for (std::uint32_t polygon = 0, edge = 0; polygon < mesh.polygons.size(); ++polygon)
        for (const std::uint32_t end = edge + mesh.polygons[polygon].edge_count; edge < end; ++edge)
            if (mesh.edges[edge].neighbour == no_index &&
                !record_boundary_vertex(view, polygon, edge, one_ring, heights))
                return out_of_memory_error;
    return heights;
}

}  // namespace navgraph::detail
