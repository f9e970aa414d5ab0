#include "pathfinding/boundary_vertices.hpp"
#include "pathfinding/landmarks.hpp"
#include "pathfinding/surface_profile.hpp"

namespace navgraph::detail {

Result<SearchData> build_search_data(const NavSurface& surface) noexcept {
    SearchData data(surface.allocator);
    Result<Array<float>> vertex_heights = compute_boundary_vertex_heights(surface);
    if (!vertex_heights || !data.slopes.build(surface) ||
        !compute_profile_steps(surface.detail_meshes, data.profile_steps) || !build_landmarks(surface, data))
        return out_of_memory_error;
    data.boundary_vertex_heights = *std::move(vertex_heights);
    return data;
}

}  // namespace navgraph::detail
