#include "obstacles/polygon_clipper.hpp"

namespace navgraph::detail {
namespace {

/// Returns 1 if `point` is outside `side`, -1 if it is inside, and 0 if it is within `clip_tolerance`.
int classify_point(const Footprint::Side& side, Vec2 point) {
    const double signed_distance = side.compute_signed_distance(point);
    return static_cast<int>(signed_distance > clip_tolerance) - static_cast<int>(signed_distance < -clip_tolerance);
}

// An id that depends only on the line makes fragments independent of the order of earlier edits.
std::uint32_t compute_line_id(const Footprint::Side& side) {
    std::uint64_t hash = 0;
    for (const double value : {side.x, side.z, side.offset}) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(value)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return static_cast<std::uint32_t>(hash * 0x9E3779B97F4A7C15 >> 32) | FragmentVertex::clip_line_flag;
}

// If two consecutive vertices were on the clip line, both parts would get the edge between them.
void resolve_consecutive_zero_signs(std::span<int> signs) {
    const auto get_sign = [&](std::size_t i) -> int& { return signs[i % signs.size()]; };
    std::size_t first = 0;
    while (signs[first] == 0) ++first;
    for (std::size_t last_nonzero = first, i = first + 1; i <= first + signs.size(); ++i) {
        if (get_sign(i) == 0) continue;
        for (std::size_t zero_index = last_nonzero + (get_sign(last_nonzero) == get_sign(i) ? 1 : 2); zero_index < i;
             ++zero_index)
            get_sign(zero_index) = get_sign(i);
        last_nonzero = i;
    }
}

}  // namespace

PolygonFragment make_fragment(std::span<const FragmentVertex> all_vertices, IndexRange vertices) noexcept {
    PolygonFragment fragment{vertices, {all_vertices[vertices.first].point, all_vertices[vertices.first].point}};
    for (const FragmentVertex& vertex : all_vertices.subspan(vertices.first, vertices.count)) {
        fragment.bounds = fragment.bounds.merge({vertex.point, vertex.point});
        fragment.line_mask |= vertex.get_line_bit();
    }
    return fragment;
}

bool PolygonClipper::load_polygon(std::uint32_t baked_polygon, IndexRange& outline) noexcept {
    const NavMesh& mesh = surface_.mesh;
    polygon_ = baked_polygon;
    vertices_.clear();
    forget_intersections();
    outline = {0, mesh.polygons[baked_polygon].edge_count};
    for (std::uint32_t edge = mesh.polygons[baked_polygon].first_edge; vertices_.size() < outline.count; ++edge)
        if (!vertices_.push(make_baked_vertex(mesh, baked_polygon, edge))) return false;
    return true;
}

bool PolygonClipper::split_outline(IndexRange& inner, const Footprint::Side& side, IndexRange& outer,
                                   bool keeps_sliver) noexcept {
    bool has_vertex_inside = false, has_vertex_outside = false, has_vertex_on = false;
    if (signs_.size() < inner.count && !signs_.resize(inner.count)) return false;
    for (std::uint32_t vertex = 0; vertex < inner.count; ++vertex) {
        const int sign = signs_[vertex] = classify_point(side, vertices_[inner.first + vertex].point);
        has_vertex_on |= sign == 0;
        has_vertex_inside |= sign < 0;
        has_vertex_outside |= sign > 0;
    }
    outer = {};
    if (!has_vertex_outside && (has_vertex_inside || keeps_sliver)) return true;
    if (!has_vertex_inside) {
        std::swap(inner, outer);
        return true;
    }
    if (has_vertex_on) resolve_consecutive_zero_signs(std::span(signs_).first(inner.count));
    return split_fragment(inner, side, compute_line_id(side), outer);
}

bool PolygonClipper::begin_clipping(IndexRange outline) noexcept {
    fragments_.clear();
    return outline.count == 0 || fragments_.push(make_fragment(vertices_, outline));
}

bool PolygonClipper::clip(const Footprint& footprint, const ObstaclePart& part) noexcept {
    next_fragments_.clear();
    forget_intersections();
    for (const PolygonFragment& fragment : fragments_)
        if (!(fragment.bounds.intersects(part.bounds) ? clip_fragment(fragment, footprint, part)
                                                      : next_fragments_.push(fragment)))
            return false;
    std::swap(fragments_, next_fragments_);
    return true;
}

// Each side in turn splits off the part outside it. If nothing remains inside, the fragment is kept unclipped.
bool PolygonClipper::clip_fragment(const PolygonFragment& fragment, const Footprint& footprint,
                                   const ObstaclePart& part) noexcept {
    const std::size_t fragment_count = next_fragments_.size();
    const std::size_t vertex_count = vertices_.size();
    const auto push_fragment = [&](IndexRange outline, float added_cost) {
        PolygonFragment result = make_fragment(vertices_, outline);
        result.extra_cost = fragment.extra_cost + added_cost;
        result.blocker_count = fragment.blocker_count + static_cast<std::uint32_t>(added_cost == infinity);
        return next_fragments_.push(result);
    };
    IndexRange remainder = fragment.vertices;
    // Two parts of one obstacle meet at a cut, and no sliver along it may stay unblocked.
    for (const bool are_cuts : {false, true}) {
        for (const Footprint::Side& side : are_cuts ? part.get_cuts() : footprint.get_sides()) {
            IndexRange outer;
            if (!split_outline(remainder, side, outer, are_cuts)) return false;
            if (remainder.count == 0) {
                next_fragments_.resize_uninitialized(fragment_count);
                vertices_.resize_uninitialized(vertex_count);
                return next_fragments_.push(fragment);
            }
            if (outer.count > 0 && !push_fragment(outer, 0)) return false;
        }
    }
    return push_fragment(remainder, footprint.cost);
}

bool PolygonClipper::split_fragment(IndexRange& remainder, const Footprint::Side& side, std::uint32_t line_id,
                                    IndexRange& outer) noexcept {
    outer.first = static_cast<std::uint32_t>(vertices_.size());
    inner_vertices_.clear();
    for (std::uint32_t vertex = remainder.first; vertex < remainder.end(); ++vertex) {
        const FragmentVertex from = vertices_[vertex];
        const std::uint32_t next = vertex + 1 < remainder.end() ? vertex + 1 : remainder.first;
        const Vec2 to = vertices_[next].point;
        const int from_sign = signs_[vertex - remainder.first], to_sign = signs_[next - remainder.first];
        const Vec2 point = from_sign * to_sign < 0 ? compute_intersection(from, to, side) : Vec2{};
        // Appends this edge's contribution to the part on which `classify_point` returns `sign`.
        const auto append_edge = [&](Array<FragmentVertex>& part, int sign) {
            const bool is_leaving = sign * to_sign < 0;
            if (sign * from_sign >= 0 &&
                !part.push(from_sign == 0 && is_leaving ? FragmentVertex{from.point, line_id, polygon_} : from))
                return false;
            return from_sign * to_sign >= 0 ||
                   part.push(is_leaving ? FragmentVertex{point, line_id, polygon_}
                                        : FragmentVertex{point, from.line_id, from.adjacent_polygon});
        };
        if (!append_edge(vertices_, 1) || !append_edge(inner_vertices_, -1)) return false;
    }
    outer.count = static_cast<std::uint32_t>(vertices_.size()) - outer.first;
    remainder = {outer.end(), static_cast<std::uint32_t>(inner_vertices_.size())};
    return vertices_.append(inner_vertices_);
}

// Fragments on both sides of an edge must get a bit-identical point, although each may hold a different part of the
// edge.
Vec2 PolygonClipper::compute_intersection(const FragmentVertex& from, Vec2 to, const Footprint::Side& side) noexcept {
    const auto intersect_segment = [&](Vec2 a, Vec2 b) {
        if (side.compute_signed_distance(a) > side.compute_signed_distance(b)) std::swap(a, b);
        const double t =
            side.compute_signed_distance(a) / (side.compute_signed_distance(a) - side.compute_signed_distance(b));
        return Vec2{static_cast<float>(a.x + (double{b.x} - a.x) * t),
                    static_cast<float>(a.z + (double{b.z} - a.z) * t)};
    };
    constexpr auto squared_weld_distance = static_cast<float>(clip_tolerance * clip_tolerance / 4);
    const Vec2 point = intersect_segment(from.point, to);
    if ((from.line_id & FragmentVertex::clip_line_flag) == 0) {
        const NavMesh& mesh = surface_.mesh;
        const Polygon& own_polygon = mesh.polygons[polygon_];
        const std::uint32_t owner =
            from.line_id - own_polygon.first_edge < own_polygon.edge_count ? polygon_ : from.adjacent_polygon;
        const Vec2 exact = intersect_segment(mesh.edges[from.line_id].from, mesh.get_edge_end(owner, from.line_id));
        return squared_distance(exact, point) < squared_weld_distance ? exact : point;
    }
    for (const Vec2 other : std::span(intersections_).first(std::min(intersection_count_, intersections_.size())))
        if (squared_distance(other, point) < squared_weld_distance) return other;
    return intersections_[intersection_count_++ % intersections_.size()] = point;
}

}  // namespace navgraph::detail
