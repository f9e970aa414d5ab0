#include <navgraph/assert.hpp>

#include "builder/common/csr_vector.hpp"
#include "builder/triangulate/chunk_mesh.hpp"

namespace navgraph::baker {
namespace {

/// A trapezoid vertex, ordered by span and then by x.
using VertexKey = std::uint64_t;

VertexKey make_vertex_key(std::uint32_t span, std::int32_t x) {
    return std::uint64_t{span} << 32 | static_cast<std::uint32_t>(x);
}
std::uint32_t get_span_index(VertexKey key) { return static_cast<std::uint32_t>(key >> 32); }

/// Stacks trapezoids into z-monotone polygons, removes collinear vertices, and triangulates each polygon.
class MonotoneTriangulator {
public:
    MonotoneTriangulator(const QuantizedSpans& quantized, std::span<const MeshTrapezoid> trapezoids)
        : quantized_(quantized), trapezoids_(trapezoids) {}

    ChunkMesh triangulate() {
        stack_trapezoids();
        pin_end_vertices();
        for (const std::uint32_t first : bases_)
            for (const std::size_t side : {0, 1}) simplify_side(first, side);
        number_vertices();
        for (std::size_t stack = 0; stack < bases_.size(); ++stack)
            triangulate_polygon(trapezoids_[bases_[stack]].detail_mesh, sides_[2 * stack], sides_[2 * stack + 1]);
        link_twins();
        return std::move(mesh_);
    }

private:
    /// Singly linked lists of consecutive item indices.
    struct LinkedLists {
        std::vector<std::uint32_t> first, next;
        explicit LinkedLists(std::size_t list_count) : first(list_count, no_index) {}
        void add(std::uint32_t list) {
            next.push_back(std::exchange(first[list], static_cast<std::uint32_t>(next.size())));
        }
    };

    void stack_trapezoids() {
        LinkedLists incoming(quantized_.spans.size());
        incoming.next.reserve(trapezoids_.size());
        for (const MeshTrapezoid& trapezoid : trapezoids_) incoming.add(trapezoid.upper);
        above_.assign(trapezoids_.size(), no_index);
        for (std::uint32_t i = 0; i < trapezoids_.size(); ++i) {
            const MeshTrapezoid& trapezoid = trapezoids_[i];
            std::uint32_t below = incoming.first[trapezoid.lower];
            while (below != no_index && trapezoids_[below].top != trapezoid.bottom) below = incoming.next[below];
            // Simplification moves a side by less than a quantum, which must not make it touch the other side.
            const bool is_wide = trapezoid.bottom[1] - trapezoid.bottom[0] > 2;
            if (below != no_index && is_wide && trapezoids_[below].detail_mesh == trapezoid.detail_mesh) {
                above_[below] = i;
            } else {
                bases_.push_back(i);
            }
        }
    }

    void pin_end_vertices() {
        const auto pin_base = [&](std::uint32_t span, std::array<std::int32_t, 2> ends) {
            for (const std::int32_t x : ends) {
                pinned_.add(span);
                vertex_keys_.push_back(make_vertex_key(span, x));
            }
        };
        vertex_keys_.reserve(4 * bases_.size());
        pinned_.next.reserve(4 * bases_.size());
        sides_.items.reserve(8 * bases_.size());
        sides_.starts.reserve(2 * bases_.size() + 1);
        for (const std::uint32_t first : bases_) pin_base(trapezoids_[first].lower, trapezoids_[first].bottom);
        for (std::size_t i = 0; i < trapezoids_.size(); ++i)
            if (above_[i] == no_index) pin_base(trapezoids_[i].upper, trapezoids_[i].top);
    }

    [[nodiscard]] bool is_pinned(VertexKey vertex) const {
        for (std::uint32_t i = pinned_.first[get_span_index(vertex)]; i != no_index; i = pinned_.next[i])
            if (vertex_keys_[i] == vertex) return true;
        return false;
    }

    [[nodiscard]] Point get_point(VertexKey vertex) const {
        return {static_cast<std::int32_t>(vertex & UINT32_MAX), quantized_.spans[get_span_index(vertex)].z};
    }

    // Two stacks that share a side have the same pinned vertices on it, so they keep the same vertices.
    void simplify_side(std::uint32_t first, std::size_t side) {
        constexpr float collinear_tolerance = 0.95F;
        VertexKey last = make_vertex_key(trapezoids_[first].lower, trapezoids_[first].bottom[side]);
        Point anchor;
        Interval slopes;
        const auto keep_vertex = [&](VertexKey vertex) {
            sides_.items.push_back(vertex);
            anchor = get_point(vertex);
            slopes = {-infinity, infinity};
        };
        keep_vertex(last);
        for (std::uint32_t i = first; i != no_index; i = above_[i]) {
            const VertexKey vertex = make_vertex_key(trapezoids_[i].upper, trapezoids_[i].top[side]);
            const Point point = get_point(vertex);
            const auto compute_slopes = [&] {
                const float inverse_dz = 1 / static_cast<float>(point.z - anchor.z);
                const auto dx = static_cast<float>(point.x - anchor.x);
                return Interval{(dx - collinear_tolerance) * inverse_dz, (dx + collinear_tolerance) * inverse_dz};
            };
            Interval allowed = compute_slopes();
            // A side on the chunk's border stays exactly on it.
            const bool crosses_border = is_on_x_border(get_point(last)) != is_on_x_border(point);
            if (sides_.items.back() != last &&
                (crosses_border || slopes.clamp(allowed.get_midpoint()) != allowed.get_midpoint())) {
                keep_vertex(last);
                allowed = compute_slopes();
            }
            slopes = slopes & allowed;
            if (crosses_border || is_pinned(vertex)) keep_vertex(vertex);
            last = vertex;
        }
        sides_.end_row();
    }

    static bool is_on_x_border(Point point) { return point.x == 0 || point.x == quanta_per_chunk; }

    void number_vertices() {
        CsrVector<VertexKey> by_span = CsrVector<VertexKey>::group_by(
            sides_.items, quantized_.spans.size(), [](VertexKey vertex) { return get_span_index(vertex); });
        vertex_keys_ = std::move(by_span.items);
        sort_nearly_sorted(std::span(vertex_keys_), std::identity{});
        vertex_keys_.erase(std::unique(vertex_keys_.begin(), vertex_keys_.end()), vertex_keys_.end());
        first_vertices_.resize(quantized_.spans.size());
        for (auto id = static_cast<std::uint32_t>(vertex_keys_.size()); id-- > 0;)
            first_vertices_[get_span_index(vertex_keys_[id])] = id;
        mesh_.points.reserve(vertex_keys_.size());
        mesh_.vertex_spans.reserve(vertex_keys_.size());
        for (const VertexKey vertex : vertex_keys_) {
            mesh_.points.push_back(get_point(vertex));
            mesh_.vertex_spans.push_back(&quantized_.spans[get_span_index(vertex)]);
        }
        mesh_.edges.reserve(vertex_keys_.size() * 5);
        mesh_.detail_meshes.reserve(vertex_keys_.size() * 5 / 3);
        mesh_.constraints.reserve(vertex_keys_.size() * 5 / 4);
    }

    [[nodiscard]] std::uint32_t get_vertex_index(VertexKey vertex) const {
        std::uint32_t id = first_vertices_[get_span_index(vertex)];
        while (vertex_keys_[id] != vertex) ++id;
        return id;
    }

    struct SweepVertex {
        std::uint32_t point;
        bool on_left;
    };

    /// Sorts the polygon's vertices by z and then by x. Other stacks' vertices on its top and bottom edges are
    /// included.
    void sort_sweep_vertices(std::span<const VertexKey> left, std::span<const VertexKey> right) {
        sweep_vertices_.clear();
        for (std::uint32_t id = get_vertex_index(left.front()), last = get_vertex_index(right.front()); id <= last;
             ++id)
            sweep_vertices_.push_back({id, false});
        for (std::size_t l = 1, r = 1; l + 1 < left.size() || r + 1 < right.size();) {
            const bool on_left = get_point(left[l]).z <= get_point(right[r]).z;
            sweep_vertices_.push_back({get_vertex_index(on_left ? left[l++] : right[r++]), on_left});
        }
        for (std::uint32_t id = get_vertex_index(left.back()), last = get_vertex_index(right.back()); id <= last; ++id)
            sweep_vertices_.push_back({id, true});
    }

    // The standard sweep-line triangulation of a monotone polygon. `reflex_chain_` holds the vertices that still need
    // triangles.
    void triangulate_polygon(std::uint32_t detail_mesh, std::span<const VertexKey> left,
                             std::span<const VertexKey> right) {
        sort_sweep_vertices(left, right);
        const auto add_triangle = [&](std::uint32_t lowest, SweepVertex middle, std::uint32_t highest) {
            const std::uint32_t a = middle.on_left ? highest : lowest;
            const std::uint32_t c = middle.on_left ? lowest : highest;
            if (orient2d(mesh_.points[a], mesh_.points[middle.point], mesh_.points[c]) <= 0) return false;
            for (const std::uint32_t vertex : {a, middle.point, c}) mesh_.edges.push_back({vertex});
            mesh_.detail_meshes.push_back(detail_mesh);
            return true;
        };
        NAVGRAPH_ASSERT(sweep_vertices_.size() >= 2);
        reflex_chain_.assign(sweep_vertices_.begin(), sweep_vertices_.begin() + 2);
        for (std::size_t i = 2; i < sweep_vertices_.size(); ++i) {
            const SweepVertex sweep_vertex = sweep_vertices_[i];
            if (sweep_vertex.on_left != reflex_chain_.back().on_left || i + 1 == sweep_vertices_.size()) {
                for (std::size_t p = 1; p < reflex_chain_.size(); ++p)
                    add_triangle(reflex_chain_[p - 1].point, reflex_chain_[p], sweep_vertex.point);
                reflex_chain_.erase(reflex_chain_.begin(), reflex_chain_.end() - 1);
            } else {
                while (reflex_chain_.size() > 1 && add_triangle(reflex_chain_[reflex_chain_.size() - 2].point,
                                                                reflex_chain_.back(), sweep_vertex.point))
                    reflex_chain_.pop_back();
            }
            reflex_chain_.push_back(sweep_vertex);
        }
    }

    void link_twins() {
        std::vector<HalfEdge>& edges = mesh_.edges;
        LinkedLists outgoing(mesh_.points.size());
        outgoing.next.reserve(edges.size());
        for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
            const std::uint32_t to = edges[Triangulation::get_next(edge)].from;
            for (std::uint32_t other = outgoing.first[to]; other != no_index; other = outgoing.next[other]) {
                if (edges[Triangulation::get_next(other)].from != edges[edge].from) continue;
                edges[edge].twin = other;
                edges[other].twin = edge;
                break;
            }
            outgoing.add(edges[edge].from);
        }
        for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
            const std::uint32_t twin = edges[edge].twin;
            if (twin < edge || (twin != no_index && mesh_.detail_meshes[twin / 3] == mesh_.detail_meshes[edge / 3]))
                continue;
            mesh_.add_constraint(edge, classify_constraint(edge));
        }
    }

    [[nodiscard]] ConstraintEdge::Kind classify_constraint(std::uint32_t edge) const {
        if (mesh_.edges[edge].twin != no_index) return ConstraintEdge::Kind::interior_border;
        const Point a = mesh_.get_origin(edge);
        const Point b = mesh_.get_origin(Triangulation::get_next(edge));
        const bool on_border =
            (a.x == b.x && is_on_x_border(a)) || (a.z == b.z && (a.z == 0 || a.z == quanta_per_chunk));
        return on_border ? ConstraintEdge::Kind::external_portal : ConstraintEdge::Kind::boundary;
    }

    const QuantizedSpans& quantized_;
    std::span<const MeshTrapezoid> trapezoids_;
    /// The trapezoid above each trapezoid, and the lowest trapezoid of each stack.
    std::vector<std::uint32_t> above_, bases_;
    /// Initially the pinned end vertices of the stacks. After `number_vertices`, all vertices of the mesh.
    std::vector<VertexKey> vertex_keys_;
    LinkedLists pinned_{quantized_.spans.size()};
    /// The remaining vertices of each stack's left side, then of its right side.
    CsrVector<VertexKey> sides_;
    std::vector<std::uint32_t> first_vertices_;
    std::vector<SweepVertex> sweep_vertices_, reflex_chain_;
    ChunkMesh mesh_;
};

}  // namespace

ChunkMesh triangulate_trapezoids(const QuantizedSpans& quantized, std::span<const MeshTrapezoid> trapezoids) {
    return MonotoneTriangulator(quantized, trapezoids).triangulate();
}

}  // namespace navgraph::baker
