// Builds the edges of fragments.
#include "obstacles/mesh_editor.hpp"

namespace navgraph::detail {
namespace {

// Vertices closer than this are treated as one.
constexpr auto weld_distance = static_cast<float>(clip_tolerance / 4);
constexpr auto search_margin = static_cast<float>(4 * clip_tolerance);

bool are_coincident(Vec2 a, Vec2 b) { return std::max(std::abs(a.x - b.x), std::abs(a.z - b.z)) <= weld_distance; }

}  // namespace

bool MeshEditor::collect_candidate_sides(std::uint32_t polygon, std::uint32_t baked_polygon) noexcept {
    const PolygonFragment& fragment = fragments_[polygon];
    const Rectangle bounds = fragment.bounds.inflate(search_margin);
    const auto add_sides = [&](std::uint32_t other) {
        if (!fragments_[other].bounds.intersects(bounds) || (fragments_[other].line_mask & fragment.line_mask) == 0 ||
            other == polygon)
            return true;
        const std::span<const FragmentVertex> vertices = get_vertices(other);
        for (const FragmentVertex* from = &vertices.back(); const FragmentVertex& to : vertices) {
            if (!candidate_sides_.push({from->line_id, other, from->point, to.point})) return false;
            from = &to;
        }
        return true;
    };
    return overlay_.for_each_fragment(baked_polygon, bounds, add_sides);
}

// Both fragments compare the same values in the same order, so they agree on whether and where they are adjacent.
bool MeshEditor::find_shared_segments(std::uint32_t polygon, const FragmentVertex& from, Vec2 to) noexcept {
    shared_segments_.clear();
    if (from.adjacent_polygon == no_index) return true;
    const Vec2 a = from.point;
    // Two unclipped polygons keep their baked adjacency, which avoids loading the neighbour from memory.
    if (polygon < surface_.mesh.polygons.size() && !overlay_.is_clipped(from.adjacent_polygon))
        return shared_segments_.push({0, a, to, from.adjacent_polygon});
    const std::size_t sibling_side_count = candidate_sides_.size();
    const bool is_baked_edge = from.adjacent_polygon != overlay_.baked_polygons[polygon];
    if (is_baked_edge && !collect_candidate_sides(polygon, from.adjacent_polygon)) return false;
    for (const auto& [line_id, other, c, d] :
         std::span(candidate_sides_).subspan(is_baked_edge ? sibling_side_count : 0)) {
        if (line_id != from.line_id) continue;
        const Vec2 direction = (to - a) + (c - d);
        const auto project_on_axis = [&](Vec2 point) {
            if (std::abs(direction.x) >= std::abs(direction.z)) return direction.x > 0 ? point.x : -point.x;
            return direction.z > 0 ? point.z : -point.z;
        };
        const Vec2 first = project_on_axis(d) > project_on_axis(a) ? d : a;
        const Vec2 last = project_on_axis(c) < project_on_axis(to) ? c : to;
        if (project_on_axis(last) - project_on_axis(first) > weld_distance &&
            !shared_segments_.push({dot(first - a, to - a), first, last, other}))
            return false;
    }
    if (!candidate_sides_.resize(sibling_side_count)) return false;
    if (shared_segments_.size() > 1)
        std::ranges::sort(shared_segments_, {},
                          [](const SharedSegment& segment) { return std::pair(segment.sort_key, segment.polygon); });
    return true;
}

bool MeshEditor::write_edges(std::uint32_t polygon, bool is_new) noexcept {
    const std::span<const FragmentVertex> vertices = get_vertices(polygon);
    new_edges_.clear();
    // One descent of the k-d tree serves all sides inside the baked polygon.
    candidate_sides_.clear();
    if (!collect_candidate_sides(polygon, overlay_.baked_polygons[polygon])) return false;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const Vec2 end = vertices[i + 1 < vertices.size() ? i + 1 : 0].point;
        if (!find_shared_segments(polygon, vertices[i], end)) return false;
        Vec2 edge_start = vertices[i].point;
        for (const SharedSegment& segment : shared_segments_) {
            if (!are_coincident(edge_start, segment.from) &&
                !new_edges_.push({std::exchange(edge_start, segment.from), no_index}))
                return false;
            if (!new_edges_.push({std::exchange(edge_start, segment.to), segment.polygon})) return false;
            if (is_new && !queue_for_connection(segment.polygon)) return false;
        }
        if ((shared_segments_.empty() || !are_coincident(edge_start, end)) && !new_edges_.push({edge_start, no_index}))
            return false;
    }
    // A polygon that has its baked edges again uses their indices, which the search has data for.
    const auto are_equal = [](const Edge& a, const Edge& b) { return a.from == b.from && a.neighbour == b.neighbour; };
    if (polygon < surface_.mesh.polygons.size() &&
        std::ranges::equal(new_edges_, surface_.mesh.get_edges(polygon), are_equal)) {
        mesh_.polygons[polygon] = surface_.mesh.polygons[polygon];
        return true;
    }
    IndexRange range;
    if (new_edges_.size() > UINT16_MAX || !edge_pool_.allocate_copy(new_edges_, range)) return false;
    mesh_.polygons[polygon].first_edge = range.first;
    mesh_.polygons[polygon].edge_count = static_cast<std::uint16_t>(range.count);
    return true;
}

}  // namespace navgraph::detail
