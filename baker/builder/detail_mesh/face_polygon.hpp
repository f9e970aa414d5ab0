#pragma once

#include "builder/common/convex_polygon.hpp"
#include "builder/rasterize/faces.hpp"

namespace navgraph::baker {

[[nodiscard]] inline ConvexPolygon make_face_polygon(const FaceOutline& outline) {
    ConvexPolygon polygon;
    for (std::size_t i = 0; i < outline.vertex_count; ++i) polygon.vertices.push_back(plan(outline.get_vertex(i)));
    return polygon;
}

/// Returns false if an edge of `outline` has all of `polygon` outside it, apart from rounding errors. It is much faster
/// than clipping.
[[nodiscard]] inline bool may_overlap(const ConvexPolygon& polygon, const FaceOutline& outline) {
    const Float4 x(outline.xs), z(outline.zs);
    const Float4 dx = x.swizzle<1, 2, 3, 0>() - x, dz = z.swizzle<1, 2, 3, 0>() - z;
    Float4 max_depths = -infinity;
    for (const Vec2 vertex : polygon.vertices) max_depths = max(max_depths, dx * (vertex.z - z) - dz * (vertex.x - x));
    return (max_depths < ConvexPolygon::min_width * max(abs(dx), abs(dz))).get_bits() == 0;
}

[[nodiscard]] inline ConvexPolygon clip_to_face(ConvexPolygon polygon, const FaceOutline& outline) {
    make_face_polygon(outline).for_each_edge([&](PlanLine edge, float) {
        if (polygon.compute_range(edge).low < 0) polygon = polygon.clip(edge);
    });
    return polygon;
}

}  // namespace navgraph::baker
