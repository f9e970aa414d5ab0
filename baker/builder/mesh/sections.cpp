#include "builder/mesh/sections.hpp"

#include <algorithm>
#include <utility>

namespace navgraph::baker {

PolygonTable make_polygon_table(std::span<const SurfacePolygon> polygons,
                                std::span<const formats::PolygonAttributes> polygon_attributes) {
    NAVGRAPH_ASSERT(polygons.size() == polygon_attributes.size());
    std::uint32_t list_count = 0;
    for (const formats::PolygonAttributes& attributes : polygon_attributes)
        list_count = std::max(list_count, attributes.detail_mesh + 1);
    // A linked list of table entries for each detail mesh, newest first.
    std::vector<std::uint32_t> list_heads(list_count, no_index), next_in_list;
    PolygonTable table;
    table.polygons.reserve(polygons.size());
    for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
        const formats::PolygonAttributes& attributes = polygon_attributes[polygon];
        std::uint32_t index = list_heads[attributes.detail_mesh];
        while (index != no_index && table.attributes[index] != attributes) index = next_in_list[index];
        if (index == no_index) {
            index = static_cast<std::uint32_t>(table.attributes.size());
            next_in_list.push_back(std::exchange(list_heads[attributes.detail_mesh], index));
            table.attributes.push_back(attributes);
        }
        table.polygons.push_back({index, polygons[polygon].edge_count});
    }
    return table;
}

formats::WorldHeader make_world_header(const BakeContext& context, std::uint32_t component_count) {
    const Settings& settings = context.settings;
    return {settings.agent,
            {settings.grid_origin, settings.tile_size, settings.nodes_per_tile},
            context.config.quantum,
            component_count};
}

formats::Section write_world_section(const BakeContext& context, std::uint32_t component_count,
                                     const OffMeshLinkSet& off_mesh, const StoreyLayout& layout) {
    std::vector<Area> areas;
    areas.reserve(context.level.areas.size());
    for (const AreaSetting& area : context.level.areas) areas.push_back({area.name, area.cost});
    return {formats::tags::world,
            formats::write_world({make_world_header(context, component_count), areas, layout.floors, layout.stairs,
                                  off_mesh.links, off_mesh.polygons})};
}

formats::Section write_heights_section(const WalkableSurface& surface) {
    return {formats::tags::heights,
            formats::write_heights(surface.get_detail_mesh_records(), surface.vertices, surface.triangles)};
}

formats::Section write_bsp_section(const FinalMesh& mesh) {
    return {formats::tags::seams, formats::write_bsp_nodes(mesh.bsp_nodes, mesh.detail_mesh_count)};
}

formats::Section write_surface_section(const FinalMesh& mesh) {
    const PolygonTable table = make_polygon_table(mesh.polygons, mesh.layout.polygon_attributes);
    return {formats::tags::surface, formats::write_surface(table.attributes, table.polygons, mesh.edges)};
}

}  // namespace navgraph::baker
