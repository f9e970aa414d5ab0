#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <navgraph/node_graph.hpp>

// Render geometry shared by the exports and the viewer.
namespace navgraph::baker {

/// The walkable surface of one storey, with detail mesh heights.
struct FloorRenderMesh {
    std::vector<Vec3> vertices;
    /// For each vertex, the index of its polygon attributes. All vertices of a triangle have the same index.
    std::vector<std::uint32_t> attribute_indices;
    /// Three indices per triangle, counter-clockwise from above. Consecutive triangles are spatially coherent.
    std::vector<std::uint32_t> indices;
    /// Two points for each boundary segment.
    std::vector<Vec3> outline;
};

/// Returns one mesh for each storey. Detail meshes with very many triangles are resampled on a coarser grid.
[[nodiscard]] std::vector<FloorRenderMesh> build_render_meshes(const Graph& graph);

/// Selects one direction of each walk or stairs node link, so that it is drawn once.
[[nodiscard]] inline bool should_draw_link(NodeId from, const NodeLink& link) {
    return from < link.to && (link.kind == Travel::walk || link.kind == Travel::stairs);
}

/// Returns a string such as "Floor 1" or "Floor 1: Lobby".
[[nodiscard]] std::string format_floor_title(const Graph& graph, std::uint32_t floor);

}  // namespace navgraph::baker
