#include "builder/mesh/walkable_surface.hpp"

#include <algorithm>
#include <utility>

#include <navgraph/assert.hpp>

namespace navgraph::baker {
namespace {

/// Removes the unused detail meshes, preserving order. Returns the new index of each.
std::vector<std::uint32_t> compact_detail_meshes(WalkableSurface& surface, const std::vector<bool>& used) {
    std::vector<std::uint32_t> new_indices(used.size());
    std::uint32_t count = 0, vertex_count = 0, triangle_count = 0;
    const auto compact_range = [](auto& list, std::uint32_t& first, std::uint32_t size, std::uint32_t& end) {
        if (first != end) std::copy_n(list.begin() + first, size, list.begin() + end);
        first = std::exchange(end, end + size);
    };
    for (std::size_t index = 0; index < used.size(); ++index) {
        if (!used[index]) continue;
        DetailMeshInfo& detail_mesh = surface.detail_meshes[new_indices[index] = count++] =
            surface.detail_meshes[index];
        compact_range(surface.vertices, detail_mesh.first_vertex, detail_mesh.record.vertex_count, vertex_count);
        compact_range(surface.triangles, detail_mesh.first_triangle, detail_mesh.record.triangle_count, triangle_count);
    }
    surface.detail_meshes.resize(count);
    surface.vertices.resize(vertex_count);
    surface.triangles.resize(triangle_count);
    return new_indices;
}

}  // namespace

std::vector<std::uint32_t> filter_polygons(WalkableSurface& surface, const std::vector<bool>& keep_flags) {
    NAVGRAPH_ASSERT(keep_flags.size() == surface.polygons.size());
    std::vector<bool> used(surface.detail_meshes.size());
    std::vector<std::uint32_t> new_polygon_indices(surface.polygons.size(), no_index);
    std::uint32_t polygon_count = 0, edge_count = 0;
    for (std::uint32_t index = 0; index < surface.polygons.size(); ++index) {
        if (!keep_flags[index]) continue;
        const SurfacePolygon polygon = surface.polygons[index];
        new_polygon_indices[index] = polygon_count;
        surface.polygons[polygon_count++] = {polygon.detail_mesh, polygon.votes_index, edge_count, polygon.edge_count};
        used[polygon.detail_mesh] = true;
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i, ++edge_count) {
            const formats::EdgeRecord edge = surface.edges[polygon.first_edge + i];
            surface.edges[edge_count] = edge;
            // Each edge writes its new index to its twin, whether or not the twin has moved yet.
            if (edge.twin != no_index) surface.edges[edge.twin].twin = edge_count;
        }
    }
    surface.polygons.resize(polygon_count);
    surface.edges.resize(edge_count);
    NAVGRAPH_ASSERT(std::ranges::all_of(surface.edges, [&](const formats::EdgeRecord& edge) {
        return edge.twin == no_index || edge.twin < edge_count;
    }));
    std::erase_if(surface.overhangs, [&](const Overhang& overhang) { return !keep_flags[overhang.polygon]; });
    for (const Overhang& overhang : surface.overhangs) used[overhang.detail_mesh] = true;
    const std::vector<std::uint32_t> new_detail_mesh_indices = compact_detail_meshes(surface, used);
    for (SurfacePolygon& polygon : surface.polygons) polygon.detail_mesh = new_detail_mesh_indices[polygon.detail_mesh];
    for (Overhang& overhang : surface.overhangs) {
        overhang.polygon = new_polygon_indices[overhang.polygon];
        overhang.detail_mesh = new_detail_mesh_indices[overhang.detail_mesh];
    }
    return new_polygon_indices;
}

}  // namespace navgraph::baker
