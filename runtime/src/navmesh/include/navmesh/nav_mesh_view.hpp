#pragma once

#include "navmesh/mesh_overlay.hpp"
#include "navmesh/nav_surface.hpp"

namespace navgraph::detail {

/// A surface with a cost table and an optional overlay, as one query sees it. An infinite cost means impassable.
struct NavMeshView {
    explicit NavMeshView(const NavSurface& baked) noexcept : NavMeshView(baked, baked.costs) {}
    NavMeshView(const NavSurface& baked, const CostTable& costs) noexcept
        : surface(&baked),
          mesh(&baked.mesh),
          attribute_costs(costs.attribute_costs.data()),
          link_costs(costs.link_costs.data()),
          min_cost(costs.min_cost),
          min_link_cost(costs.min_link_cost),
          has_uniform_cost(costs.min_cost == costs.max_cost),
          has_impassable_polygons(costs.has_bans) {}

    /// Replaces the baked polygons with those of `source`.
    void apply_overlay(const MeshOverlay& source, bool has_finite_extra_costs) noexcept {
        overlay = &source;
        mesh = &source.mesh;
        extra_costs = source.extra_costs.data();
        has_uniform_cost = has_uniform_cost && !has_finite_extra_costs;
        has_impassable_polygons = true;
    }

    const NavSurface* surface;
    /// The baked mesh, or the overlay's.
    const NavMesh* mesh;
    const float* attribute_costs;
    /// Null disables all off-mesh links.
    const float* link_costs;
    /// Lower bounds on the cost per metre: of walking, and of the straight-line distance between an off-mesh link's
    /// ends.
    float min_cost, min_link_cost;
    /// Whether every passable polygon costs `min_cost`, and whether some may be impassable.
    bool has_uniform_cost, has_impassable_polygons;
    /// Both are null unless `apply_overlay` sets them.
    const MeshOverlay* overlay = nullptr;
    const float* extra_costs = nullptr;

    [[nodiscard]] const PolygonAttributes& get_attributes(std::uint32_t polygon) const {
        return surface->attribute_table[mesh->polygons[polygon].attribute_index];
    }
    [[nodiscard]] float get_baked_cost(std::uint32_t polygon) const {
        return surface->costs.attribute_costs[mesh->polygons[polygon].attribute_index];
    }
    /// Returns the cost per metre.
    [[nodiscard]] float get_polygon_cost(std::uint32_t polygon) const {
        const float cost = attribute_costs[mesh->polygons[polygon].attribute_index];
        return extra_costs == nullptr ? cost : cost + extra_costs[polygon];
    }
    /// Returns the cost of entering an off-mesh link at `link_end`. `link_costs` must not be null.
    [[nodiscard]] float get_link_cost(std::uint32_t link_end) const {
        return link_end % 2 == 0 || surface->world.links[link_end / 2].two_way ? link_costs[link_end / 2] : infinity;
    }
    [[nodiscard]] HeightRange get_height_range(std::uint32_t polygon) const {
        return surface->detail_meshes.get_height_range(get_attributes(polygon).detail_mesh);
    }
    [[nodiscard]] Bounds compute_bounds(std::uint32_t polygon) const {
        const Bounds bounds = mesh->compute_xz_bounds(polygon);
        const HeightRange heights = get_height_range(polygon);
        return {at_height(plan(bounds.min), heights.low), at_height(plan(bounds.max), heights.high)};
    }
    [[nodiscard]] Vec3 project_to_surface(std::uint32_t polygon, Vec2 point) const {
        return at_height(point, surface->detail_meshes.get_height(get_attributes(polygon).detail_mesh, point));
    }

    /// Like PolygonIndex::for_each_polygon_at, with the overlay applied.
    template <class Visitor>
    void for_each_polygon_at(Vec2 point, HeightRange heights, Visitor visit) const {
        surface->index.for_each_polygon_at(point, heights.low, heights.high, [&](std::uint32_t baked_polygon) {
            return for_each_fragment(baked_polygon, {point, point}, visit);
        });
    }

    /// Like PolygonIndex::for_each_polygon_in, with the overlay applied.
    template <class Visitor>
    void for_each_polygon_in(const Bounds& box, Visitor visit) const {
        surface->index.for_each_polygon_in(box, [&](std::uint32_t baked_polygon) {
            return for_each_fragment(baked_polygon, {plan(box.min), plan(box.max)}, visit);
        });
    }

    /// Like MeshOverlay::for_each_fragment. Without an overlay, the only fragment is `baked_polygon` itself.
    template <class Visitor>
    bool for_each_fragment(std::uint32_t baked_polygon, const Rectangle& rectangle, Visitor& visit) const {
        return overlay == nullptr ? visit(baked_polygon) : overlay->for_each_fragment(baked_polygon, rectangle, visit);
    }
    /// Calls `visit(polygon)` for every polygon, until it returns false.
    template <class Visitor>
    bool for_each_polygon(Visitor visit) const {
        for (std::uint32_t baked_polygon = 0; baked_polygon < surface->mesh.polygons.size(); ++baked_polygon)
            if (!for_each_fragment(baked_polygon, unbounded_rectangle, visit)) return false;
        return true;
    }
    [[nodiscard]] std::uint32_t get_baked_polygon(std::uint32_t polygon) const {
        return overlay == nullptr ? polygon : overlay->baked_polygons[polygon];
    }
    /// Returns the fragment of `baked_polygon` that contains `point`, or `no_index` if an obstacle blocks it.
    [[nodiscard]] std::uint32_t find_fragment(std::uint32_t baked_polygon, Vec2 point) const {
        if (overlay == nullptr) return baked_polygon;
        const std::uint32_t polygon = overlay->find_fragment(baked_polygon, point);
        return overlay->blocker_counts[polygon] == 0 ? polygon : no_index;
    }
    /// Maps a location in a baked polygon to its fragment. `polygon` is `no_index` if it is blocked or banned.
    [[nodiscard]] NavLocation resolve_location(const NavLocation& baked) const {
        const std::uint32_t polygon = find_fragment(baked.polygon, plan(baked.position));
        return {baked.position, polygon != no_index && get_polygon_cost(polygon) < infinity ? polygon : no_index};
    }
};

}  // namespace navgraph::detail
