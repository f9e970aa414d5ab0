#include "obstacles/footprint.hpp"

namespace navgraph::detail {
namespace {

/// A rectangle with rounded corners and a height range, which represents both boxes and cylinders.
struct RoundedBox {
    double x, z, half_x, half_z, radius;
    Vec2 x_axis;
    float bottom, top;
};

struct Normal {
    double x, z;
};

// Polygons are clipped against the sides in this order, so that the long cuts are perpendicular and the others stay
// short.
constexpr double cos_45 = 0.7071067811865476, cos_22_5 = 0.9238795325112867, sin_22_5 = 0.3826834323650898;
constexpr std::array<Normal, 8> normals{{{1, 0},
                                         {0, 1},
                                         {cos_45, cos_45},
                                         {-cos_45, cos_45},
                                         {cos_22_5, sin_22_5},
                                         {-cos_22_5, sin_22_5},
                                         {sin_22_5, cos_22_5},
                                         {-sin_22_5, cos_22_5}}};

// Even an agent with zero radius must be blocked by a shape with zero thickness.
double get_inflation(const Agent& agent) { return std::max(double{agent.radius}, 2 * surface_inset); }

Bounds make_footprint_bounds(Normal low, Normal high, float bottom, float top, const Agent& agent) {
    // A shape that only touches the surface from below, or the agent's head from above, has no effect. A flat shape on
    // the surface does.
    constexpr float contact_tolerance = 0.02F;
    const auto to_clamped_float = [](double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); };
    return {{to_clamped_float(low.x), bottom - agent.height + contact_tolerance, to_clamped_float(low.z)},
            {to_clamped_float(high.x), std::max(top - contact_tolerance, bottom + contact_tolerance),
             to_clamped_float(high.z)}};
}

/// Appends the side with `normal` that touches the inflated `outline`.
void append_support_side(Footprint& footprint, std::span<const Vec2> outline, Normal normal, double radius) {
    double offset = -HUGE_VAL;
    for (const Vec2 vertex : outline) offset = std::max(offset, normal.x * vertex.x + normal.z * vertex.z);
    if (footprint.side_count < Footprint::max_side_count)
        footprint.sides[footprint.side_count++] = {normal.x, normal.z, offset + radius};
}

/// Rounds the corner between two normals, by bisection until neighbouring sides differ by at most 45 degrees.
void append_corner_sides(Footprint& footprint, std::span<const Vec2> outline, Normal from, Normal to, double radius) {
    const double cosine = from.x * to.x + from.z * to.z;
    if (cosine >= cos_45 - 1e-6) return;
    // The chord's normal is the bisector, and is better conditioned than the sum for a wide angle.
    const double chord_length = std::sqrt(2 - 2 * cosine);
    const Normal middle{(to.z - from.z) / chord_length, (from.x - to.x) / chord_length};
    append_support_side(footprint, outline, middle, radius);
    append_corner_sides(footprint, outline, from, middle, radius);
    append_corner_sides(footprint, outline, middle, to, radius);
}

std::optional<Footprint> make_footprint(const RoundedBox& shape, const Agent& agent) {
    const double axis_length =
        std::sqrt(double{shape.x_axis.x} * shape.x_axis.x + double{shape.x_axis.z} * shape.x_axis.z);
    const double sum = shape.x + shape.z + shape.half_x + shape.half_z + shape.radius + shape.bottom + shape.top;
    if (!std::isfinite(sum + axis_length) || axis_length == 0 || shape.top < shape.bottom ||
        std::min({shape.half_x, shape.half_z, shape.radius}) < 0)
        return {};

    const double radius = shape.radius + get_inflation(agent);
    const double cosine = shape.x_axis.x / axis_length;
    const double sine = shape.x_axis.z / axis_length;
    Footprint footprint;
    // A circumscribed octagon exceeds its circle by 8% of the radius, and a 16-gon by 2%.
    for (const auto [x, z] : std::span(normals).first(radius <= 0.65 ? 4 : 8)) {
        const double support_distance = shape.half_x * std::abs(x) + shape.half_z * std::abs(z) + radius;
        const Normal rotated{x * cosine - z * sine, x * sine + z * cosine};
        const double centre = rotated.x * shape.x + rotated.z * shape.z;
        footprint.sides[footprint.side_count++] = {rotated.x, rotated.z, support_distance + centre};
        footprint.sides[footprint.side_count++] = {-rotated.x, -rotated.z, support_distance - centre};
    }

    const double extent_x = shape.half_x * std::abs(cosine) + shape.half_z * std::abs(sine) + 1.1 * radius;
    const double extent_z = shape.half_x * std::abs(sine) + shape.half_z * std::abs(cosine) + 1.1 * radius;
    footprint.bounds = make_footprint_bounds({shape.x - extent_x, shape.z - extent_z},
                                             {shape.x + extent_x, shape.z + extent_z}, shape.bottom, shape.top, agent);
    return footprint;
}

}  // namespace

std::optional<Footprint> Footprint::from_shape(const Bounds& box, const Agent& agent) noexcept {
    const auto [min, max] = box;
    return make_footprint({(double{min.x} + max.x) / 2,
                           (double{min.z} + max.z) / 2,
                           (double{max.x} - min.x) / 2,
                           (double{max.z} - min.z) / 2,
                           0,
                           {1, 0},
                           min.y,
                           max.y},
                          agent);
}

std::optional<Footprint> Footprint::from_shape(const Box& box, const Agent& agent) noexcept {
    const auto [centre, half_size, x_axis] = box;
    return make_footprint(
        {centre.x, centre.z, half_size.x, half_size.z, 0, x_axis, centre.y - half_size.y, centre.y + half_size.y},
        agent);
}

std::optional<Footprint> Footprint::from_shape(const Cylinder& cylinder, const Agent& agent) noexcept {
    const auto [base, radius, height] = cylinder;
    return make_footprint({base.x, base.z, 0, 0, radius, {1, 0}, base.y, base.y + height}, agent);
}

std::optional<Footprint> Footprint::from_shape(const Prism& prism, const Agent& agent) noexcept {
    const auto [outline, bottom, top] = prism;
    if (outline.empty() || outline.size() > Prism::max_vertex_count || !std::isfinite(bottom + top) || top < bottom)
        return {};
    Bounds box = empty_bounds;
    double doubled_area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (!is_finite(at_height(outline[i], 0))) return {};
        box = including(box, at_height(outline[i], 0));
        doubled_area += cross(outline[i] - outline[0], outline[(i + 1) % outline.size()] - outline[0]);
    }
    if (!std::isfinite(doubled_area)) return {};

    const double radius = get_inflation(agent);
    const auto get_vertex = [&](std::size_t i) {
        return outline[(doubled_area >= 0 ? i : outline.size() - i) % outline.size()];
    };
    Footprint footprint;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 from = get_vertex(i), to = get_vertex(i + 1);
        const Normal edge{double{to.x} - from.x, double{to.z} - from.z};
        const double edge_length = std::sqrt(edge.x * edge.x + edge.z * edge.z);
        if (edge_length < clip_tolerance) continue;
        append_support_side(footprint, outline, {edge.z / edge_length, -edge.x / edge_length}, radius);
        if (footprint.sides[footprint.side_count - 1].compute_signed_distance(from) < -radius - 5 * clip_tolerance)
            return {};
    }
    if (footprint.side_count < 2) return from_shape(Cylinder{at_height(outline[0], bottom), 0, top - bottom}, agent);
    for (std::uint32_t i = 0, edge_count = footprint.side_count; i < edge_count; ++i) {
        const Side from = footprint.sides[i], to = footprint.sides[(i + 1) % edge_count];
        append_corner_sides(footprint, outline, {from.x, from.z}, {to.x, to.z}, radius);
    }
    const double margin = 1.1 * radius;
    footprint.bounds = make_footprint_bounds({box.min.x - margin, box.min.z - margin},
                                             {box.max.x + margin, box.max.z + margin}, bottom, top, agent);
    return footprint;
}

Footprint Footprint::with_cost(float cost_per_metre) const noexcept {
    Footprint result = *this;
    result.cost = cost_per_metre;
    if (cost_per_metre == infinity)
        for (Side& side : result.sides) side.offset -= surface_inset;
    return result;
}

}  // namespace navgraph::detail
