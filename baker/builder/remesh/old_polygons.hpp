#pragma once

#include "builder/remesh/detail_mesh_bsp.hpp"

namespace navgraph::baker {

[[nodiscard]] inline bool is_chunk_border(const formats::EdgeRecord& from, const formats::EdgeRecord& to) {
    return (from.z == to.z && from.z % quanta_per_chunk == 0) ||
           (from.x == to.x && (from.x - chunk_x_offset) % quanta_per_chunk == 0);
}

/// The polygons as the chunks built them, each on one detail mesh, while new polygons replace them.
class OldPolygons {
public:
    OldPolygons(const WalkableSurface& surface, std::span<const formats::PolygonAttributes> polygon_attributes);

    std::span<const SurfacePolygon> polygons;
    std::span<const formats::EdgeRecord> edges;
    /// The polygon of each edge.
    std::vector<std::uint32_t> edge_polygons;

    [[nodiscard]] std::uint32_t get_detail_mesh(std::uint32_t edge) const {
        return polygons[edge_polygons[edge]].detail_mesh;
    }

    /// Returns whether both sides of `edge` have the same stairs, storey and area.
    [[nodiscard]] bool is_edge_removable(std::uint32_t edge) const {
        if (edges[edge].twin == no_index) return false;
        const formats::PolygonAttributes& left = polygon_attributes_[edge_polygons[edge]];
        const formats::PolygonAttributes& right = polygon_attributes_[edge_polygons[edges[edge].twin]];
        return left.stairs == right.stairs && left.floor == right.floor && left.area == right.area;
    }

    /// Returns whether `polygon` touches a removable border between chunks or detail meshes. Other polygons stay
    /// unchanged.
    [[nodiscard]] bool is_dirty(std::uint32_t polygon) const { return dirty_[polygon] != 0; }
    /// Returns whether `edge` starts on such a border, at a vertex whose edges are all removable.
    [[nodiscard]] bool has_interior_origin(std::uint32_t edge) const {
        return vertex_states_[edge] == VertexState::interior;
    }

    /// Finds the old polygons that `outline` overlaps, starting from `start_polygon`, which it touches. The next three
    /// functions return the results.
    void find_overlaps(std::span<const formats::EdgeRecord> outline, std::uint32_t start_polygon);
    [[nodiscard]] std::span<const std::uint32_t> get_overlapped_polygons() const { return overlapped_; }
    [[nodiscard]] std::span<const BorderPart> get_borders() const { return borders_; }
    [[nodiscard]] std::uint32_t find_centre_detail_mesh(std::span<const formats::EdgeRecord> outline) const;

private:
    enum class VertexState : std::uint8_t { unvisited, on_constraint, interior };

    void mark_dirty_around_origin(std::uint32_t first);

    std::span<const formats::PolygonAttributes> polygon_attributes_;
    std::vector<std::uint8_t> dirty_;
    std::vector<VertexState> vertex_states_;
    std::vector<std::uint32_t> overlapped_;
    /// For each polygon, its index in `overlapped_` plus 1, or 0.
    std::vector<std::uint32_t> visit_order_;
    std::vector<BorderPart> borders_;
};

/// Returns the polygons that replace the dirty ones. Their points are old edge indices. `detail_meshes` has an entry
/// for each old polygon.
[[nodiscard]] ConvexPolygons make_new_polygons(const OldPolygons& old, std::span<const std::uint32_t> detail_meshes);

}  // namespace navgraph::baker
