#include "navmesh/nav_surface.hpp"

namespace navgraph::detail {
namespace {

bool are_indices_valid(const NavSurface& surface) {
    const auto are_attributes_valid = [&](const PolygonAttributes& attributes) {
        return attributes.detail_mesh < surface.detail_meshes.get_index_count() &&
               attributes.component < surface.world.component_count &&
               (attributes.stairs == no_index || attributes.stairs < surface.world.stairs.size()) &&
               attributes.floor < surface.world.floors.size() && attributes.area < surface.world.areas.size();
    };
    const auto is_link_valid = [&](const formats::LinkPolygons& polygons) {
        return std::max(polygons.from, polygons.to) < surface.mesh.polygons.size();
    };
    return surface.world.component_count <= surface.attribute_table.size() &&
           std::ranges::all_of(surface.attribute_table, are_attributes_valid) &&
           std::ranges::all_of(surface.world.link_polygons, is_link_valid);
}

bool build_polygon_index(NavSurface& surface) {
    Array<Bounds> boxes(surface.allocator);
    Array<std::uint8_t> ranks(surface.allocator);
    if (!boxes.resize(surface.mesh.polygons.size()) || !ranks.resize(boxes.size())) return false;
    surface.bounds = empty_bounds;
    for (std::uint32_t polygon = 0; polygon < boxes.size(); ++polygon) {
        const HeightRange heights = surface.detail_meshes.get_height_range(
            surface.attribute_table[surface.mesh.polygons[polygon].attribute_index].detail_mesh);
        Bounds& box = boxes[polygon] = surface.mesh.compute_xz_bounds(polygon);
        ranks[polygon] = static_cast<std::uint8_t>(compute_size_rank(surface.mesh.compute_area(polygon)));
        box.min.y = heights.low;
        box.max.y = heights.high;
        surface.bounds = including(including(surface.bounds, box.min), box.max);
    }
    // Large polygons come first, because they are the most likely to contain a query point.
    CsrArray<std::uint32_t> polygons_by_area(surface.allocator);
    const auto enumerate_polygons = [&](auto add) {
        for (std::uint32_t polygon = 0; polygon < ranks.size(); ++polygon) add(ranks[polygon], polygon);
    };
    return polygons_by_area.build(size_rank_count, enumerate_polygons) &&
           surface.index.build(boxes, surface.bounds, polygons_by_area.get_items());
}

bool compute_baked_costs(NavSurface& surface) {
    if (!surface.costs.attribute_costs.resize(surface.attribute_table.size()) ||
        !surface.costs.link_costs.resize(surface.world.links.size()))
        return false;
    for (std::size_t i = 0; i < surface.attribute_table.size(); ++i)
        surface.costs.attribute_costs[i] = surface.world.areas[surface.attribute_table[i].area].cost;
    for (std::size_t i = 0; i < surface.world.links.size(); ++i)
        surface.costs.link_costs[i] = surface.world.links[i].cost;
    surface.costs.update_bounds(surface.world.links);
    return true;
}

bool build_component_graph(NavSurface& surface) {
    const auto get_component = [&](std::uint32_t polygon) {
        return surface.attribute_table[surface.mesh.polygons[polygon].attribute_index].component;
    };
    return surface.component_successors.build(surface.world.component_count, [&](auto add) {
        for (const auto [from, to] : surface.world.link_polygons)
            if (get_component(from) != get_component(to)) add(get_component(from), get_component(to));
    });
}

bool index_link_ends(NavSurface& surface) {
    return surface.link_ends.build(surface.mesh.polygons.size(), [&](auto add) {
        for (std::uint32_t link_end = 0; link_end < 2 * surface.world.links.size(); ++link_end)
            add(surface.get_link_end_location(link_end).polygon, link_end);
    });
}

LoadError build_polygons(NavSurface& surface, const SurfaceRecords& records) {
    const auto& [attribute_table, polygons, edges] = records;
    NavMesh& mesh = surface.mesh;
    if (!surface.attribute_table.assign(attribute_table) || !mesh.polygons.resize(polygons.size()) ||
        !mesh.edges.resize(edges.size()))
        return out_of_memory_error;
    for (std::uint32_t polygon = 0, edge = 0; polygon < polygons.size(); ++polygon) {
        if (polygons[polygon].edge_count > formats::max_polygon_edge_count) return damaged_error;
        mesh.polygons[polygon] = {.first_edge = edge,
                                  .edge_count = static_cast<std::uint16_t>(polygons[polygon].edge_count),
                                  .attribute_index = polygons[polygon].attribute_index};
        for (const std::uint32_t end = edge + polygons[polygon].edge_count; edge < end; ++edge) {
            mesh.edges[edge].from = surface.world.to_world_position(edges[edge].x, edges[edge].z);
            if (edges[edge].twin != no_index) mesh.edges[edges[edge].twin].neighbour = polygon;
        }
    }
    return {};
}

}  // namespace

void CostTable::update_bounds(std::span<const OffMeshLink> links) noexcept {
    NAVGRAPH_ASSERT(!attribute_costs.empty() && links.size() == link_costs.size());
    min_cost = std::ranges::min(attribute_costs);
    max_cost = min_cost;
    has_bans = false;
    for (const float cost : attribute_costs) {
        has_bans = has_bans || cost == infinity;
        if (cost < infinity) max_cost = std::max(max_cost, cost);
    }
    min_link_cost = infinity;
    for (std::size_t i = 0; i < links.size(); ++i)
        if (const float separation = distance(links[i].from, links[i].to); separation > 0)
            min_link_cost = std::min(min_link_cost, link_costs[i] / separation);
}

Result<NavSurface> build_nav_surface(WorldData world, DetailMeshSet detail_meshes, const SurfaceRecords& records,
                                     const Allocator& allocator) noexcept {
    NavSurface surface{allocator, std::move(world), std::move(detail_meshes)};
    if (const LoadError error = build_polygons(surface, records)) return *error;
    if (!are_indices_valid(surface)) return damaged_error;
    if (!build_polygon_index(surface) || !compute_baked_costs(surface) || !build_component_graph(surface) ||
        !index_link_ends(surface))
        return out_of_memory_error;
    return surface;
}

}  // namespace navgraph::detail
