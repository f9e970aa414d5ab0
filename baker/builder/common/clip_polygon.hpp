#pragma once

#include <bit>

#include "builder/common/simd_aabb.hpp"

namespace navgraph::baker {

/// A triangle of the level, or two that form a planar convex quad, with one vertex in each SIMD lane.
struct ClipPolygon {
    /// A triangle repeats its first vertex as the fourth.
    explicit ClipPolygon(const Triangle& triangle)
        : ClipPolygon(load_vertex(triangle, 0), load_vertex(triangle, 1), load_vertex(triangle, 2),
                      load_vertex(triangle, 0), 3) {}

    Float4 x = 0, y = 0, z = 0;
    std::uint32_t vertex_count;

    /// Exporters write a quad as two consecutive triangles. Merging them halves the cost in every scanline. `triangle`
    /// is the triangle that this polygon was constructed from.
    void try_merge_quad(const Triangle& triangle, Vec3 normal, const Triangle& next) {
        const ClipPolygon other(next);
        const unsigned shared_edges = find_shared_edges<0, 2, 1>(other) | find_shared_edges<1, 0, 2>(other) << 3 |
                                      find_shared_edges<2, 1, 0>(other) << 6;
        if (shared_edges == 0) return;
        // For each bit of `shared_edges`, the vertices of `triangle` starting at that edge, and the opposite vertex of
        // `next`.
        static constexpr std::array<std::uint8_t, 11> own_vertices{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1};
        static constexpr std::array<std::uint8_t, 9> opposite_vertices{1, 0, 2, 2, 1, 0, 0, 2, 1};
        const int bit = std::countr_zero(shared_edges);
        const ClipPolygon quad(load_vertex(triangle, own_vertices[bit]), load_vertex(next, opposite_vertices[bit]),
                               load_vertex(triangle, own_vertices[bit + 1]),
                               load_vertex(triangle, own_vertices[bit + 2]), 4);
        if (quad.is_flat_and_convex(normal)) *this = quad;
    }

private:
    ClipPolygon(Float4 a, Float4 b, Float4 c, Float4 d, std::uint32_t initial_vertex_count)
        : vertex_count(initial_vertex_count) {
        const Float4 front = Float4::shuffle<0, 1, 0, 1>(a, b), back = Float4::shuffle<0, 1, 0, 1>(c, d);
        x = Float4::shuffle<0, 2, 0, 2>(front, back);
        y = Float4::shuffle<1, 3, 1, 3>(front, back);
        z = Float4::shuffle<0, 2, 0, 2>(Float4::shuffle<2, 2, 2, 2>(a, b), Float4::shuffle<2, 2, 2, 2>(c, d));
    }

    /// Returns a bit for each edge whose ends equal consecutive vertices in the order `a`, `b`, `c` of `other`.
    template <int a, int b, int c>
    [[nodiscard]] unsigned find_shared_edges(const ClipPolygon& other) const {
        const unsigned equal_bits =
            (compare_equal(x, other.x.swizzle<a, b, c, a>()) & compare_equal(y, other.y.swizzle<a, b, c, a>()) &
             compare_equal(z, other.z.swizzle<a, b, c, a>()))
                .get_bits();
        return equal_bits & equal_bits >> 1;
    }

    /// The last vertex belongs only to the first triangle, so it is convex and needs no test.
    [[nodiscard]] bool is_flat_and_convex(Vec3 normal) const {
        const auto compute_edges = [](Float4 vertices) { return vertices.swizzle<1, 2, 3, 0>() - vertices; };
        const auto dot_normal = [&](Float4 dx, Float4 dy, Float4 dz) {
            return dx * normal.x + dy * normal.y + dz * normal.z;
        };
        const Float4 out_x = compute_edges(x), out_y = compute_edges(y), out_z = compute_edges(z);
        const Float4 in_x = out_x.swizzle<3, 0, 1, 2>(), in_y = out_y.swizzle<3, 0, 1, 2>(),
                     in_z = out_z.swizzle<3, 0, 1, 2>();
        const Float4 orientations =
            dot_normal(in_y * out_z - in_z * out_y, in_z * out_x - in_x * out_z, in_x * out_y - in_y * out_x);
        const float plane_distance = dot_normal(out_x, out_y, out_z).get_first();
        return plane_distance * plane_distance <= 1e-6F * dot(normal, normal) &&
               ((orientations > 0).get_bits() & 7) == 7;
    }
};

}  // namespace navgraph::baker
