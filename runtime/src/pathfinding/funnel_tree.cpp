#include "pathfinding/funnel_tree.hpp"

namespace navgraph::detail {

bool FunnelTree::reset(const NavMesh& mesh, bool counts_slopes) noexcept {
    counts_slopes_ = counts_slopes;
    vertices.clear();
    funnels.clear();
    return first_funnels_.size() >= mesh.edges.size() || first_funnels_.resize(mesh.edges.size());
}

bool FunnelTree::add_source(const SearchView& view, std::uint32_t polygon, Vec2 point, float cost, float cost_per_metre,
                            std::uint32_t parent, std::uint32_t edge) noexcept {
    const auto vertex = static_cast<std::uint32_t>(vertices.size());
    return vertices.push({.point = point, .cost = cost, .funnel = static_cast<std::uint32_t>(funnels.size())}) &&
           funnels.push(
               {polygon, parent, edge, vertex, vertex, vertex, cost_per_metre, compute_sloped_end(view, polygon, 0)});
}

float FunnelTree::compute_slope_excess(const SearchView& view, std::uint32_t index, const Vertex& from, Vec2 to,
                                       float length) const noexcept {
    const Vec2 offset = to - from.point;
    float excess = 0;
    for (float t_exit = 1; funnels[index].sloped_end > from.funnel; index = funnels[index].parent) {
        const Funnel& funnel = funnels[index];
        float t_enter = 0;
        if (index != from.funnel) {
            const Vec2 left = vertices[funnel.left].point;
            const Vec2 edge = vertices[funnel.right].point - left;
            const float rate = cross(edge, offset);
            if (rate > 0) t_enter = std::clamp(cross(edge, left - from.point) / rate, 0.0F, t_exit);
        }
        if (const float fraction = t_exit - t_enter; funnel.sloped_end == index + 1 && fraction > 0) {
            const SlopeTensor slope = view.get_slope(funnel.polygon);
            excess += (slope.height_grid == no_index
                           ? fraction * slope.compute_walked_length(offset)
                           : view.data->slopes.estimate_walked_length(slope.height_grid, from.point + offset * t_enter,
                                                                      offset * fraction)) -
                      fraction * length;
        }
        if (t_enter == 0) break;
        t_exit = t_enter;
    }
    return excess;
}

// Shortest paths from one source do not cross. So a corridor that is the cheapest to some point of an edge is also
// cheaper than any other corridor to one of the edge's ends.
inline bool FunnelTree::dominates(const Funnel& first, const Funnel& second) const noexcept {
    // Treats costs that differ only by rounding as equal.
    constexpr float tolerance_factor = 1.00002F;
    const Vertex& left = vertices[first.left];
    const Vertex& right = vertices[first.right];
    if (left.cost > vertices[second.left].cost * tolerance_factor ||
        right.cost > vertices[second.right].cost * tolerance_factor)
        return false;
    const Vertex& apex = vertices[second.apex];
    if (apex.parent != no_index || apex.funnel == 0) return true;

    // A later source may lie inside the first funnel, and be cheaper only in the middle of the edge. The first cost is
    // convex along the edge, so it is at most the chord between its ends.
    const Vec2 edge = right.point - left.point;
    const float edge_length = length(edge), rise = right.cost - left.cost;
    const float max_rise = second.cost_per_metre * edge_length;
    if (std::abs(rise) >= max_rise) return true;
    const Vec2 offset = (apex.point - left.point) * (1 / (edge_length * edge_length));
    const float lateral = std::abs(cross(edge, offset)), along = dot(edge, offset);
    const float lateral_rate = std::sqrt(max_rise * max_rise - rise * rise);
    const float t = along + lateral * rise / lateral_rate;
    return !(t > 0 && t < 1) || (apex.cost + lateral * lateral_rate) * tolerance_factor >= left.cost + rise * along;
}

void FunnelTree::add_undominated(const Funnel& funnel) noexcept {
    std::uint32_t& first = first_funnels_[funnel.edge];
    if (first >= funnels.size() || funnels[first].edge != funnel.edge) first = no_index;
    for (std::uint32_t* link = &first; *link != no_index;) {
        Funnel& other = funnels[*link];
        if (dominates(other, funnel)) return;
        other.is_dominated = dominates(funnel, other);
        if (other.is_dominated) {
            *link = other.next_on_edge;
        } else {
            link = &other.next_on_edge;
        }
    }
    const auto index = static_cast<std::uint32_t>(funnels.size());
    funnels.resize_uninitialized(index + 1);
    funnels[index] = funnel;
    funnels[index].next_on_edge = std::exchange(first, index);
}

// The path ends perpendicular to the edge, or at an end of it. Each iteration moves down a chain of the funnel.
Vec2 FunnelTree::find_nearest_edge_point(const Funnel& funnel) const noexcept {
    for (std::uint32_t vertex = funnel.apex;;) {
        const Vec2 point =
            find_nearest_on_segment(vertices[vertex].point, vertices[funnel.left].point, vertices[funnel.right].point);
        const std::uint32_t tangent = find_tangent(funnel, point).vertex;
        if (tangent <= vertex) return point;
        vertex = tangent;
    }
}

bool FunnelTree::extract_corridor(std::uint32_t index, Corridor& corridor) const noexcept {
    corridor.clear();
    Vec2 crossing;
    for (const Funnel* funnel = &funnels[index]; funnel->parent != no_index; funnel = &funnels[funnel->parent]) {
        if (funnel->edge == no_index) {
            crossing = vertices[funnel->apex].point;
        } else if (!corridor.push({funnels[funnel->parent].polygon, funnel->edge, crossing})) {
            return false;
        }
    }
    std::reverse(corridor.begin(), corridor.end());
    return true;
}

}  // namespace navgraph::detail
