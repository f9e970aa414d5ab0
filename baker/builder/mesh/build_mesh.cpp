#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

StoreyLayout make_single_storey_layout(const BuildMesh& build_mesh) {
    const WalkableSurface& surface = build_mesh.surface;
    NAVGRAPH_ASSERT(build_mesh.components.labels.size() == surface.polygons.size());
    StoreyLayout layout{std::vector<Floor>(1)};
    layout.polygon_attributes.reserve(surface.polygons.size());
    for (std::size_t polygon = 0; polygon < surface.polygons.size(); ++polygon) {
        const std::uint32_t detail_mesh = surface.polygons[polygon].detail_mesh;
        layout.polygon_attributes.push_back({.detail_mesh = detail_mesh,
                                             .component = build_mesh.components.labels[polygon],
                                             .area = surface.detail_meshes[detail_mesh].area});
    }
    return layout;
}

}  // namespace navgraph::baker
