#pragma once

#include "core/index_range.hpp"
#include "navmesh/nav_surface.hpp"
#include "obstacles/footprint.hpp"

namespace navgraph::detail {

/// The start vertex of one edge of a fragment.
struct FragmentVertex {
    Vec2 point;
    /// Edges that can be adjacent have equal ids: the lower index of a baked edge's two half-edges, or `clip_line_flag`
    /// and a hash of the line.
    std::uint32_t line_id = 0;
    /// The baked polygon on the other side of the edge, or `no_index` for a boundary edge.
    std::uint32_t adjacent_polygon = no_index;

    static constexpr std::uint32_t clip_line_flag = 1U << 31;
    [[nodiscard]] std::uint32_t get_line_bit() const { return 1U << line_id % 32; }
    friend bool operator==(const FragmentVertex&, const FragmentVertex&) = default;
};

inline FragmentVertex make_baked_vertex(const NavMesh& mesh, std::uint32_t polygon, std::uint32_t edge) {
    const auto [point, neighbour] = mesh.edges[edge];
    return {point, neighbour > polygon ? edge : mesh.find_twin_edge(polygon, edge), neighbour};
}

/// A convex part of a baked polygon.
struct PolygonFragment {
    IndexRange vertices;
    Rectangle bounds;
    /// The union of each edge's `get_line_bit()`: a Bloom filter that rejects most fragments in a search for a line id.
    std::uint32_t line_mask = 0;
    float extra_cost = 0;
    std::uint32_t blocker_count = 0;
};

[[nodiscard]] PolygonFragment make_fragment(std::span<const FragmentVertex> all_vertices, IndexRange vertices) noexcept;

/// A convex region of one baked polygon that an obstacle reaches. The parts of an obstacle do not overlap.
struct ObstaclePart {
    std::uint32_t polygon = 0;
    /// The obstacle's slot.
    std::uint32_t obstacle = 0;
    Rectangle bounds;
    /// The sides that limit the part, besides those of the obstacle's footprint.
    std::uint32_t cut_count = 0;
    std::array<Footprint::Side, 6> cuts;

    [[nodiscard]] std::span<const Footprint::Side> get_cuts() const { return std::span(cuts).first(cut_count); }
};

/// Splits one baked polygon into convex outlines, which are ranges of its vertex stack. Its methods return false if
/// allocation fails.
class PolygonClipper {
public:
    explicit PolygonClipper(const NavSurface& surface) noexcept : surface_(surface) {}

    /// Empties the vertex stack, and pushes the polygon as `outline`.
    [[nodiscard]] bool load_polygon(std::uint32_t baked_polygon, IndexRange& outline) noexcept;
    /// `inner` becomes its part inside `side`, and `outer` the part outside. Either may be empty. An outline that lies
    /// within `clip_tolerance` of the line is inside only if `keeps_sliver`.
    [[nodiscard]] bool split_outline(IndexRange& inner, const Footprint::Side& side, IndexRange& outer,
                                     bool keeps_sliver = false) noexcept;
    /// New vertices are welded to the intersections found since this was last called.
    void forget_intersections() noexcept { intersection_count_ = 0; }
    [[nodiscard]] std::span<const FragmentVertex> get_vertices(IndexRange outline) const noexcept {
        return std::span(vertices_).subspan(outline.first, outline.count);
    }

    /// Makes `outline` the only fragment. Each call of `clip` then divides the fragments.
    [[nodiscard]] bool begin_clipping(IndexRange outline) noexcept;
    [[nodiscard]] bool clip(const Footprint& footprint, const ObstaclePart& part) noexcept;
    [[nodiscard]] std::span<const PolygonFragment> get_fragments() const noexcept { return fragments_; }

private:
    [[nodiscard]] bool clip_fragment(const PolygonFragment& fragment, const Footprint& footprint,
                                     const ObstaclePart& part) noexcept;
    /// Splits `remainder` according to `signs_`: it becomes the part inside `side`, and `outer` the part outside.
    [[nodiscard]] bool split_fragment(IndexRange& remainder, const Footprint::Side& side, std::uint32_t line_id,
                                      IndexRange& outer) noexcept;
    [[nodiscard]] Vec2 compute_intersection(const FragmentVertex& from, Vec2 to, const Footprint::Side& side) noexcept;

    const NavSurface& surface_;
    std::uint32_t polygon_ = 0;
    Array<PolygonFragment> fragments_{surface_.allocator}, next_fragments_{surface_.allocator};
    Array<FragmentVertex> vertices_{surface_.allocator}, inner_vertices_{surface_.allocator};
    /// For each vertex of the fragment being split: 1 outside the side, -1 inside, and 0 on the clip line.
    Array<int> signs_{surface_.allocator};
    /// A ring buffer.
    std::array<Vec2, 64> intersections_;
    std::size_t intersection_count_ = 0;
};

}  // namespace navgraph::detail
