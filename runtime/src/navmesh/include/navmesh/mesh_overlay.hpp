#pragma once

#include "core/index_range.hpp"
#include "navmesh/nav_mesh.hpp"

namespace navgraph::detail {

/// In metres. A point this far outside a fragment still maps to it, because a node may be 3 mm off the surface.
inline constexpr float fragment_tolerance = 0.005F;

/// A node of the k-d tree that divides one baked polygon.
struct OverlayCell {
    /// The cell below `split`, which the cell above it follows; `no_index` for a leaf.
    std::uint32_t first_child = no_index;
    float split = 0;
    bool splits_x = false;
    /// A leaf's range of MeshOverlay::fragment_polygons.
    IndexRange fragments;

    [[nodiscard]] bool is_leaf() const { return first_child == no_index; }
    [[nodiscard]] float get_coordinate(Vec2 point) const { return splits_x ? point.x : point.z; }
};

/// A copy of a baked NavMesh in which some polygons are replaced by convex fragments. The fragments cover their polygon
/// completely: those under a blocking obstacle have an infinite cost.
struct MeshOverlay {
    explicit MeshOverlay(const Allocator& allocator) noexcept : mesh(allocator) {}

    /// Also contains replaced polygons, which no edge refers to.
    NavMesh mesh;
    /// The root cell of each baked polygon has that polygon's index.
    Array<OverlayCell> cells{mesh.edges.allocator()};
    Array<std::uint32_t> fragment_polygons{mesh.edges.allocator()};
    /// For each polygon: its baked polygon, the cost per metre that obstacles add, and how many of them block it.
    Array<std::uint32_t> baked_polygons{mesh.edges.allocator()};
    Array<float> extra_costs{mesh.edges.allocator()};
    Array<std::uint16_t> blocker_counts{mesh.edges.allocator()};

    [[nodiscard]] bool is_clipped(std::uint32_t baked_polygon) const {
        return cells[baked_polygon].fragments.first != baked_polygon || cells[baked_polygon].fragments.count != 1;
    }
    [[nodiscard]] std::span<const std::uint32_t> get_fragments(const OverlayCell& leaf) const {
        return {fragment_polygons.data() + leaf.fragments.first, leaf.fragments.count};
    }

    /// Calls `visit(leaf)` for the leaves under `cell` that may intersect `rectangle`, until it returns false.
    template <class Visitor>
    bool for_each_leaf(std::uint32_t cell, const Rectangle& rectangle, Visitor& visit) const {
        while (!cells[cell].is_leaf()) {
            const OverlayCell& node = cells[cell];
            const bool is_below = node.get_coordinate(rectangle.low) <= node.split + fragment_tolerance;
            const bool is_above = node.get_coordinate(rectangle.high) >= node.split - fragment_tolerance;
            if (is_below && is_above && !for_each_leaf(node.first_child, rectangle, visit)) return false;
            cell = node.first_child + static_cast<std::uint32_t>(is_above);
        }
        return visit(cell);
    }
    /// Calls `visit(polygon)` for the fragments of those leaves, until it returns false.
    template <class Visitor>
    bool for_each_fragment(std::uint32_t baked_polygon, const Rectangle& rectangle, Visitor& visit) const {
        const auto visit_leaf = [&](std::uint32_t leaf) {
            for (const std::uint32_t polygon : get_fragments(cells[leaf]))
                if (!visit(polygon)) return false;
            return true;
        };
        return for_each_leaf(baked_polygon, rectangle, visit_leaf);
    }

    /// Returns the fragment of `baked_polygon` at `point`. An unblocked one within `fragment_tolerance` is preferred.
    [[nodiscard]] std::uint32_t find_fragment(std::uint32_t baked_polygon, Vec2 point) const noexcept;
};

}  // namespace navgraph::detail
