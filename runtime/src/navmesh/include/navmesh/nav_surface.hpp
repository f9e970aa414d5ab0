#pragma once

#include <navgraph/formats/surface_section.hpp>

#include "navmesh/detail_mesh.hpp"
#include "navmesh/nav_mesh.hpp"
#include "navmesh/polygon_index.hpp"
#include "navmesh/world_data.hpp"

namespace navgraph::detail {

using formats::PolygonAttributes;

/// Returns an upper bound on the tangent of `agent.max_slope`, and at least 1, which ordinary stairs do not exceed. It
/// avoids std::tan, whose last bits differ between platforms.
inline float get_max_gradient(const Agent& agent) {
    return agent.max_slope <= 45 ? 1 : 58 / (89.6F - std::min(agent.max_slope, 89.0F));
}

/// The costs of a surface's polygons and off-mesh links. An infinite cost means impassable.
struct CostTable {
    explicit CostTable(const Allocator& allocator) noexcept : attribute_costs(allocator), link_costs(allocator) {}

    /// The cost per metre for each element of NavSurface::attribute_table, and the cost of each off-mesh link.
    Array<float> attribute_costs, link_costs;
    /// The range of the finite `attribute_costs`, and whether any is infinite.
    float min_cost = 1, max_cost = 1;
    bool has_bans = false;
    /// The minimum over off-mesh links of cost per metre between their ends.
    float min_link_cost = infinity;

    /// Recomputes the other members from the two arrays.
    void update_bounds(std::span<const OffMeshLink> links) noexcept;
};

/// The baked walkable surface: everything that a query needs except a search graph. `build_nav_surface` creates it, and
/// validates every index in it.
struct NavSurface {
    Allocator allocator;
    WorldData world;
    DetailMeshSet detail_meshes;
    Array<PolygonAttributes> attribute_table{allocator};
    NavMesh mesh{allocator};
    PolygonIndex index{allocator};
    Bounds bounds;
    /// For each component, the components that its one-way off-mesh links lead to.
    CsrArray<std::uint32_t> component_successors{allocator};
    /// For each polygon, the off-mesh link ends in it, numbered as for `get_link_end_location`.
    CsrArray<std::uint32_t> link_ends{allocator};
    CostTable costs{allocator};

    /// Returns an end of an off-mesh link: `link_end` is 2i for the start of link i, and 2i + 1 for its end.
    [[nodiscard]] NavLocation get_link_end_location(std::uint32_t link_end) const {
        const OffMeshLink& link = world.links[link_end / 2];
        const auto [from, to] = world.link_polygons[link_end / 2];
        return link_end % 2 == 0 ? NavLocation{link.from, from} : NavLocation{link.to, to};
    }
};

/// The contents of a surface section. They must satisfy the postconditions of formats::read_surface.
struct SurfaceRecords {
    std::span<const PolygonAttributes> attribute_table;
    std::span<const formats::PolygonRecord> polygons;
    std::span<const formats::EdgeRecord> edges;
};

/// `records` is not needed afterwards.
[[nodiscard]] Result<NavSurface> build_nav_surface(WorldData world, DetailMeshSet detail_meshes,
                                                   const SurfaceRecords& records, const Allocator& allocator) noexcept;

}  // namespace navgraph::detail
