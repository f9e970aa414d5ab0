#pragma once

#include <boost/container/small_vector.hpp>

#include <navgraph/formats/surface_section.hpp>

#include "builder/common/interval.hpp"

namespace navgraph::baker {

/// A directed line in plan view.
struct PlanLine {
    Vec2 point;
    /// A unit vector.
    Vec2 direction;

    /// Returns the signed distance of `other`, which is positive on the left.
    float operator()(Vec2 other) const { return cross(direction, other - point); }
    [[nodiscard]] PlanLine get_reversed() const { return {point, direction * -1.0F}; }
};

// GCC wrongly reports that moving a small_vector reads past its inline storage.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

/// A counter-clockwise convex polygon in plan view. Coordinates are in quanta.
struct ConvexPolygon {
    boost::container::small_vector<Vec2, 8> vertices;

    /// Returns the polygon of `outline`, relative to `origin`.
    [[nodiscard]] static ConvexPolygon from_edges(std::span<const formats::EdgeRecord> outline,
                                                  const formats::EdgeRecord& origin) {
        ConvexPolygon polygon;
        for (const formats::EdgeRecord& vertex : outline)
            polygon.vertices.push_back(
                {static_cast<float>(vertex.x - origin.x), static_cast<float>(vertex.z - origin.z)});
        return polygon;
    }

    /// Returns the part where the affine function `get_value` is not negative (Sutherland-Hodgman).
    template <class GetValue>
    [[nodiscard]] ConvexPolygon clip(GetValue get_value) const {
        ConvexPolygon result;
        if (vertices.empty()) return result;
        Vec2 from = vertices.back();
        float from_value = get_value(from);
        for (const Vec2 to : vertices) {
            const float to_value = get_value(to);
            if (from_value * to_value < 0)
                result.vertices.push_back(from + (to - from) * (from_value / (from_value - to_value)));
            if (to_value >= 0) result.vertices.push_back(to);
            from = to;
            from_value = to_value;
        }
        return result;
    }

    /// Returns the range of the affine function `get_value` over the polygon.
    template <class GetValue>
    [[nodiscard]] Interval compute_range(GetValue get_value) const {
        Interval range;
        for (const Vec2 vertex : vertices) range.include(get_value(vertex));
        return range;
    }
    [[nodiscard]] Interval compute_x_range() const {
        return compute_range([](Vec2 vertex) { return vertex.x; });
    }
    [[nodiscard]] Interval compute_z_range() const {
        return compute_range([](Vec2 vertex) { return vertex.z; });
    }

    /// Calls `visit(line, length)` for each edge that is long enough to have a direction.
    template <class Visitor>
    void for_each_edge(Visitor visit) const {
        for (std::size_t i = 0, previous = vertices.size() - 1; i < vertices.size(); previous = i++)
            if (const float edge_length = distance(vertices[previous], vertices[i]); edge_length > min_width / 4)
                visit(PlanLine{vertices[previous], (vertices[i] - vertices[previous]) * (1 / edge_length)},
                      edge_length);
    }

    [[nodiscard]] bool contains(Vec2 point) const {
        bool is_inside = true;
        for_each_edge([&](PlanLine edge, float) { is_inside &= edge(point) >= 0; });
        return is_inside;
    }

    [[nodiscard]] Vec2 compute_vertex_mean() const {
        Vec2 sum;
        for (const Vec2 vertex : vertices) sum = sum + vertex;
        return sum * (1 / static_cast<float>(vertices.size()));
    }

    /// Returns whether it is empty, or on average narrower than `min_width`.
    [[nodiscard]] bool is_degenerate() const {
        if (vertices.size() < 3) return true;
        float doubled_area = 0;
        for (std::size_t i = 2; i < vertices.size(); ++i)
            doubled_area += cross(vertices[i - 1] - vertices[0], vertices[i] - vertices[0]);
        const float diameter = length(Vec2{compute_x_range().length(), compute_z_range().length()});
        return doubled_area <= 2 * min_width * diameter;
    }

    /// Narrower polygons result from rounding.
    static constexpr float min_width = 0.4F;
};

#pragma GCC diagnostic pop

}  // namespace navgraph::baker
