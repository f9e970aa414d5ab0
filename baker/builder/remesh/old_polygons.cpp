#include "builder/remesh/old_polygons.hpp"

namespace navgraph::baker {
namespace {

using formats::EdgeRecord;

Point to_point(const EdgeRecord& edge) { return {edge.x, edge.z}; }

/// Clips `part` to the convex polygon `outline`. Returns whether it lies along one of the polygon's edges.
bool clip_to_polygon(BorderPart& part, std::span<const EdgeRecord> outline) {
    bool is_on_edge = false;
    Point from = to_point(outline.back());
    for (const EdgeRecord& vertex : outline) {
        const Point to = to_point(vertex);
        const std::int64_t from_side = orient2d(from, to, part.from);
        const std::int64_t to_side = orient2d(from, to, part.to);
        is_on_edge |= from_side == 0 && to_side == 0;
        part.clip_to_left(from_side, to_side);
        if (part.empty()) break;
        from = to;
    }
    return is_on_edge;
}

}  // namespace

OldPolygons::OldPolygons(const WalkableSurface& surface, std::span<const formats::PolygonAttributes> polygon_attributes)
    : polygons(surface.polygons),
      edges(surface.edges),
      edge_polygons(edges.size()),
      polygon_attributes_(polygon_attributes),
      dirty_(polygons.size()),
      vertex_states_(edges.size()),
      visit_order_(polygons.size()) {
    for (std::uint32_t polygon = 0; polygon < polygons.size(); ++polygon)
        std::fill_n(edge_polygons.begin() + polygons[polygon].first_edge, polygons[polygon].edge_count, polygon);
    for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
        const std::uint32_t twin = edges[edge].twin;
        if (twin < edge &&
            (get_detail_mesh(edge) != get_detail_mesh(twin) || is_chunk_border(edges[edge], edges[twin])) &&
            is_edge_removable(edge)) {
            mark_dirty_around_origin(edge);
            mark_dirty_around_origin(twin);
        }
    }
}

void OldPolygons::mark_dirty_around_origin(std::uint32_t first) {
    if (vertex_states_[first] != VertexState::unvisited) return;
    const auto get_edge_at = [&](std::uint32_t edge, std::uint32_t ahead) {
        const SurfacePolygon& polygon = polygons[edge_polygons[edge]];
        return polygon.first_edge + (edge - polygon.first_edge + polygon.edge_count + ahead - 1) % polygon.edge_count;
    };
    const auto get_previous = [&](std::uint32_t edge) { return get_edge_at(edge, 0); };
    const auto get_next = [&](std::uint32_t edge) { return get_edge_at(edge, 2); };
    // Rotate clockwise to a boundary edge, if there is one, and then counter-clockwise around the whole vertex.
    bool is_interior = true;
    std::uint32_t start = first;
    do {
        is_interior = is_interior && is_edge_removable(start);
        if (edges[start].twin == no_index) break;
        start = get_next(edges[start].twin);
    } while (start != first);
    for (std::uint32_t edge = start; edge != no_index && vertex_states_[edge] == VertexState::unvisited;
         edge = edges[get_previous(edge)].twin) {
        vertex_states_[edge] = is_interior ? VertexState::interior : VertexState::on_constraint;
        dirty_[edge_polygons[edge]] = 1;
    }
}

// The flood fill crosses only edges that intersect `outline`, so it cannot reach another storey.
void OldPolygons::find_overlaps(std::span<const EdgeRecord> outline, std::uint32_t start_polygon) {
    for (const std::uint32_t polygon : overlapped_) visit_order_[polygon] = 0;
    overlapped_.assign(1, start_polygon);
    visit_order_[start_polygon] = 1;
    borders_.clear();
    for (std::size_t processed_count = 0; processed_count < overlapped_.size();) {
        const SurfacePolygon& polygon = polygons[overlapped_[processed_count++]];
        for (std::uint32_t edge = polygon.first_edge; edge < polygon.first_edge + polygon.edge_count; ++edge) {
            if (!is_edge_removable(edge)) continue;
            const std::uint32_t twin = edges[edge].twin;
            std::uint32_t& visit_order = visit_order_[edge_polygons[twin]];
            if (visit_order != 0 && (visit_order < processed_count || get_detail_mesh(twin) == polygon.detail_mesh))
                continue;
            BorderPart part{to_point(edges[edge]), to_point(edges[twin]), polygon.detail_mesh, get_detail_mesh(twin)};
            const bool is_on_edge = clip_to_polygon(part, outline);
            if (part.empty()) continue;
            if (part.left != part.right && !is_on_edge && part.has_length()) borders_.push_back(part);
            if (visit_order != 0) continue;
            overlapped_.push_back(edge_polygons[twin]);
            visit_order = static_cast<std::uint32_t>(overlapped_.size());
        }
    }
}

std::uint32_t OldPolygons::find_centre_detail_mesh(std::span<const EdgeRecord> outline) const {
    const auto get_offset = [&](const EdgeRecord& vertex) {
        return Vec2{static_cast<float>(vertex.x - outline[0].x), static_cast<float>(vertex.z - outline[0].z)};
    };
    Vec2 centre;
    for (const EdgeRecord& vertex : outline)
        centre = centre + get_offset(vertex) * (1 / static_cast<float>(outline.size()));
    const auto compute_depth = [&](std::uint32_t polygon) {
        const std::span<const EdgeRecord> sides =
            edges.subspan(polygons[polygon].first_edge, polygons[polygon].edge_count);
        float depth = HUGE_VALF;
        Vec2 from = get_offset(sides.back());
        for (const EdgeRecord& vertex : sides) {
            const Vec2 to = get_offset(vertex);
            depth = std::min(depth, cross(to - from, centre - from) / distance(from, to));
            from = to;
        }
        return depth;
    };
    const auto has_other_detail_mesh = [&](std::uint32_t polygon) {
        return polygons[polygon].detail_mesh != polygons[overlapped_[0]].detail_mesh;
    };
    return polygons[std::ranges::any_of(overlapped_, has_other_detail_mesh)
                        ? std::ranges::max(overlapped_, {}, compute_depth)
                        : overlapped_[0]]
        .detail_mesh;
}

}  // namespace navgraph::baker
