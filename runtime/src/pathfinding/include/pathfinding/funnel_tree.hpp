#pragma once

#include "pathfinding/corridor.hpp"

namespace navgraph::detail {

/// The state of a search over corridors: a tree of taut paths, and the funnels that they form at the edges reached.
/// A funnel gives the exact cost of its corridor to every point of its edge, so no error arises from sampling edges.
class FunnelTree {
public:
    /// The end of a taut path: a source or a mesh vertex.
    struct Vertex {
        Vec2 point;
        /// The path's cost, and its length in plan view from its source.
        float cost = 0, length = 0;
        std::uint32_t parent = no_index;
        /// The funnel whose polygon it was found in, and the edge of that polygon that starts at it, or `no_index`.
        std::uint32_t funnel = 0, edge = no_index;
        /// The search's cached heuristic. Negative until it is computed.
        float heuristic = -1;
    };

    /// A corridor that enters `polygon`, across an edge or from a source inside it. A source is the search's start, the
    /// end of an off-mesh link, or a point where the cost per metre changes.
    struct Funnel {
        std::uint32_t polygon = 0, parent = no_index;
        /// As CorridorStep::edge, from the parent's polygon; `no_index` for the start and for a change of cost.
        std::uint32_t edge = no_index;
        /// The vertices at the ends of the edge, and the last one that their paths share. Equal for a source.
        std::uint32_t left = 0, right = 0, apex = 0;
        /// The cost per metre from the source up to the edge.
        float cost_per_metre = 1;
        /// The last funnel of the corridor whose polygon is sloped, plus one; 0 if there is none.
        std::uint32_t sloped_end = 0;
        /// The next undominated funnel across the same edge.
        std::uint32_t next_on_edge = no_index;
        bool is_dominated = false;

        [[nodiscard]] bool is_source() const { return left == right; }
    };

    /// The last vertex on the path to a point, and the chain of the funnel that it belongs to.
    struct Tangent {
        std::uint32_t vertex = 0;
        enum class Side : std::uint32_t { apex, left, right } side = Side::apex;  // NOLINT(performance-enum-size)
    };

    explicit FunnelTree(const Allocator& allocator) noexcept
        : vertices(allocator), funnels(allocator), first_funnels_(allocator) {}

    /// Removes all funnels. Costs include slopes only if `counts_slopes`. Methods that return a bool return false if
    /// allocation fails.
    [[nodiscard]] bool reset(const NavMesh& mesh, bool counts_slopes) noexcept;
    [[nodiscard]] bool add_source(const SearchView& view, std::uint32_t polygon, Vec2 point, float cost,
                                  float cost_per_metre, std::uint32_t parent, std::uint32_t edge) noexcept;

    /// Extends funnel `index` across each edge of its polygon for which `accept_edge(neighbour, left, right)` is true,
    /// and appends the results that no other funnel dominates. `accept_edge` may shorten the edge.
    template <class AcceptEdge>
    [[nodiscard]] bool expand_funnel(const SearchView& view, std::uint32_t index, AcceptEdge accept_edge) noexcept;

    /// `point` must be on the far side of the funnel's edge.
    [[nodiscard]] Tangent find_tangent(const Funnel& funnel, Vec2 point) const noexcept {
        for (std::uint32_t vertex = funnel.left; vertex > funnel.apex; vertex = vertices[vertex].parent)
            if (must_turn(vertex, point, 1)) return {vertex, Tangent::Side::left};
        for (std::uint32_t vertex = funnel.right; vertex > funnel.apex; vertex = vertices[vertex].parent)
            if (must_turn(vertex, point, -1)) return {vertex, Tangent::Side::right};
        return {funnel.apex};
    }
    /// Returns the cost through funnel `index` to `point`, which is in its polygon.
    [[nodiscard]] float compute_cost(const SearchView& view, std::uint32_t index, Vec2 point) const noexcept {
        const Vertex& from = vertices[find_tangent(funnels[index], point).vertex];
        return compute_cost_from(view, index, from, point, distance(from.point, point));
    }
    /// Like `compute_cost`, for a `point` on the funnel's own edge.
    [[nodiscard]] float compute_edge_cost(const SearchView& view, const Funnel& funnel, Vec2 point) const noexcept {
        const Vertex& from = vertices[find_tangent(funnel, point).vertex];
        return compute_cost_from(view, funnel.parent, from, point, distance(from.point, point));
    }

    /// Returns the point of the funnel's own edge that has the shortest path.
    [[nodiscard]] Vec2 find_nearest_edge_point(const Funnel& funnel) const noexcept;

    /// Replaces `corridor` with the steps that lead to the polygon of funnel `index`.
    [[nodiscard]] bool extract_corridor(std::uint32_t index, Corridor& corridor) const noexcept;

    /// A parent always precedes its children.
    Array<Vertex> vertices;
    Array<Funnel> funnels;

private:
    /// An end of the edge that is being crossed: its own vertex, and where its path leaves the previous funnel.
    struct EdgeEnd {
        std::uint32_t vertex = no_index;
        Tangent tangent;
    };

    /// Returns whether the path to `vertex` must turn there to reach `point`: left if `sign` is 1, and right if it is
    /// -1.
    [[nodiscard]] bool must_turn(std::uint32_t vertex, Vec2 point, float sign) const noexcept {
        const Vertex& end = vertices[vertex];
        const Vec2 ray = end.point - vertices[end.parent].point, offset = point - end.point;
        const float turn = sign * cross(ray, offset);
        // Rounding must not turn a point on the ray itself into a U-turn. Every wall is thicker than this.
        constexpr float collinear_tolerance = 0.003F;
        return turn > 0 && (dot(ray, offset) >= 0 || turn > collinear_tolerance * (std::abs(ray.x) + std::abs(ray.z)));
    }
    [[nodiscard]] float compute_cost_from(const SearchView& view, std::uint32_t index, const Vertex& from, Vec2 to,
                                          float length) const noexcept {
        const Funnel& funnel = funnels[index];
        if (funnel.sloped_end > from.funnel) length += compute_slope_excess(view, index, from, to, length);
        return from.cost + length * funnel.cost_per_metre;
    }
    /// Returns the distance that slopes add to the straight line of horizontal `length` from `from` to `to`.
    [[nodiscard]] float compute_slope_excess(const SearchView& view, std::uint32_t index, const Vertex& from, Vec2 to,
                                             float length) const noexcept;
    [[nodiscard]] std::uint32_t compute_sloped_end(const SearchView& view, std::uint32_t polygon,
                                                   std::uint32_t previous) const noexcept {
        const bool is_sloped = counts_slopes_ && !view.get_slope(polygon).is_level();
        return is_sloped ? static_cast<std::uint32_t>(funnels.size()) + 1 : previous;
    }
    // These two need reserved capacity.
    [[nodiscard]] EdgeEnd add_edge_end(const SearchView& view, std::uint32_t index, std::uint32_t edge,
                                       Vec2 point) noexcept;
    void add_undominated(const Funnel& funnel) noexcept;
    [[nodiscard]] bool dominates(const Funnel& first, const Funnel& second) const noexcept;

    /// The head of each edge's list. It is never cleared: an entry is stale unless its funnel crosses that edge.
    Array<std::uint32_t> first_funnels_;
    bool counts_slopes_ = false;
};

inline FunnelTree::EdgeEnd FunnelTree::add_edge_end(const SearchView& view, std::uint32_t index, std::uint32_t edge,
                                                    Vec2 point) noexcept {
    const Funnel& funnel = funnels[index];
    if (!funnel.is_source()) {
        if (point == vertices[funnel.left].point) return {funnel.left, {funnel.left, Tangent::Side::left}};
        if (point == vertices[funnel.right].point) return {funnel.right, {funnel.right, Tangent::Side::right}};
    }
    const Tangent tangent = find_tangent(funnel, point);
    const Vertex& from = vertices[tangent.vertex];
    const float length = distance(from.point, point);
    const auto vertex = static_cast<std::uint32_t>(vertices.size());
    vertices.resize_uninitialized(vertex + 1);
    vertices[vertex] = {
        point, compute_cost_from(view, index, from, point, length), from.length + length, tangent.vertex, index, edge};
    return {vertex, tangent};
}

template <class AcceptEdge>
bool FunnelTree::expand_funnel(const SearchView& view, std::uint32_t index, AcceptEdge accept_edge) noexcept {
    const NavMesh& mesh = *view.mesh;
    const Polygon polygon = mesh.polygons[funnels[index].polygon];
    if (!vertices.reserve(vertices.size() + 2 * std::size_t{polygon.edge_count}) ||
        !funnels.reserve(funnels.size() + polygon.edge_count))
        return false;
    const Funnel& funnel = funnels[index];
    // Only a source can gain by returning to the previous polygon.
    const std::uint32_t previous_polygon = funnel.is_source() ? no_index : funnels[funnel.parent].polygon;
    const std::uint32_t end = polygon.first_edge + polygon.edge_count;
    EdgeEnd left;
    for (std::uint32_t edge = polygon.first_edge; edge < end; ++edge) {
        const std::uint32_t neighbour = mesh.edges[edge].neighbour;
        if (neighbour == no_index || neighbour == previous_polygon) continue;
        const std::uint32_t next_edge = edge + 1 < end ? edge + 1 : polygon.first_edge;
        Vec2 right_point = mesh.edges[edge].from, left_point = mesh.edges[next_edge].from;
        if (!accept_edge(neighbour, left_point, right_point)) continue;
        const bool is_shared = left.vertex != no_index && vertices[left.vertex].point == right_point;
        const EdgeEnd right = is_shared ? left : add_edge_end(view, index, edge, right_point);
        left = add_edge_end(view, index, next_edge, left_point);
        // Rounding can make the ends of an edge coincide.
        if (left.vertex == right.vertex) {
            const Vertex copy = vertices[right.vertex];
            left.vertex = static_cast<std::uint32_t>(vertices.size());
            vertices.resize_uninitialized(left.vertex + 1);
            vertices[left.vertex] = copy;
            vertices[left.vertex].parent = right.vertex;
        }
        const std::uint32_t apex =
            left.tangent.side == right.tangent.side ? std::min(left.tangent.vertex, right.tangent.vertex) : funnel.apex;
        add_undominated({neighbour, index, edge, left.vertex, right.vertex, apex, funnel.cost_per_metre,
                         compute_sloped_end(view, neighbour, funnel.sloped_end)});
    }
    return true;
}

}  // namespace navgraph::detail
