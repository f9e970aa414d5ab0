#include "builder/mesh/runtime_graph.hpp"

#include <navgraph/baker/diagnostics.hpp>

#include "builder/common/parallel.hpp"
#include "builder/mesh/sections.hpp"

namespace navgraph::baker {
namespace {

template <class T>
T get_or_throw(Result<T> result) {
    if (result) return *std::move(result);
    if (result.error().code == Error::Code::out_of_memory) throw std::bad_alloc();
    throw BakeError(
        "the level does not fit the graph format; check its units, and the positions and costs in the settings");
}

detail::NavSurface make_surface(const formats::Section& world, detail::DetailMeshSet detail_meshes,
                                const PolygonTable& table, std::span<const formats::EdgeRecord> edges) {
    return get_or_throw(detail::build_nav_surface(get_or_throw(detail::load_world(world.bytes, {})),
                                                  std::move(detail_meshes), {table.attributes, table.polygons, edges},
                                                  {}));
}

}  // namespace

std::unique_ptr<detail::NavSurface> make_query_surface(const BakeContext& context, const BuildMesh& build_mesh) {
    const WalkableSurface& surface = build_mesh.surface;
    const std::uint32_t component_count = build_mesh.components.count;
    formats::Section world;
    PolygonTable table;
    std::optional<detail::DetailMeshSet> detail_meshes;
    parallel_invoke(
        [&] {
            const StoreyLayout layout = make_single_storey_layout(build_mesh);
            world = write_world_section(context, component_count, build_mesh.off_mesh, layout);
            table = make_polygon_table(surface.polygons, layout.polygon_attributes);
        },
        [&] {
            detail_meshes = get_or_throw(
                detail::DetailMeshSet::create(surface.get_detail_mesh_records(), surface.vertices, surface.triangles,
                                              make_world_header(context, component_count), {}, make_task_scheduler()));
        });
    return std::make_unique<detail::NavSurface>(make_surface(world, *std::move(detail_meshes), table, surface.edges));
}

detail::NavSurface make_final_surface(const BakeContext& context, const FinalMesh& mesh,
                                      std::unique_ptr<detail::NavSurface> source_surface) {
    detail::DetailMeshSet detail_meshes = get_or_throw(detail::DetailMeshSet::add_bsp_nodes(
        std::move(source_surface->detail_meshes), write_bsp_section(mesh).bytes, source_surface->world));
    source_surface.reset();
    return make_surface(write_world_section(context, mesh.component_count, mesh.off_mesh, mesh.layout),
                        std::move(detail_meshes), make_polygon_table(mesh.polygons, mesh.layout.polygon_attributes),
                        mesh.edges);
}

}  // namespace navgraph::baker
