#include "obstacles/part_builder.hpp"

namespace navgraph::detail {
namespace {

// In metres. A region is cut along one plane if its surface is this close to it, as steps are, or if it is this small.
constexpr float max_plane_residual = 0.15F;
constexpr float min_region_size = 0.6F;

/// A least-squares plane through height samples.
struct HeightPlane {
    Vec3 centre;
    Vec2 gradient;
    /// The largest vertical distance of a sample from the plane.
    float residual = 0;
};

HeightPlane fit_height_plane(std::span<const Vec3> samples) {
    Vec3 sum;
    for (const Vec3 sample : samples) sum = sum + (sample - samples[0]);
    HeightPlane plane{samples[0] + sum * (1 / static_cast<float>(samples.size()))};
    // The initial values keep the system regular for a sliver.
    double xx = 1e-4, xz = 0, zz = 1e-4, xy = 0, zy = 0;
    for (const Vec3 sample : samples) {
        const auto [x, y, z] = sample - plane.centre;
        xx += x * x;
        xz += x * z;
        zz += z * z;
        xy += x * y;
        zy += z * y;
    }
    if (const double determinant = xx * zz - xz * xz; determinant > 0)
        plane.gradient = {static_cast<float>((xy * zz - zy * xz) / determinant),
                          static_cast<float>((zy * xx - xy * xz) / determinant)};
    for (const Vec3 sample : samples)
        plane.residual = std::max(
            plane.residual, std::abs(sample.y - plane.centre.y - dot(plane.gradient, plan(sample - plane.centre))));
    return plane;
}

/// Returns the side on which `plane` is below `height`, or above it if `sign` is -1, allowing for its residual.
Footprint::Side make_contour_side(const HeightPlane& plane, float height, double sign) {
    const double scale = sign / length(plane.gradient);
    const double x = plane.gradient.x * scale, z = plane.gradient.z * scale;
    return {x, z, x * plane.centre.x + z * plane.centre.z + (height + sign * plane.residual - plane.centre.y) * scale};
}

}  // namespace

bool PartBuilder::build_parts(const Footprint& footprint, std::uint32_t obstacle) noexcept {
    bool ok = true;
    parts_.clear();
    polygons_.clear();
    view_.for_each_polygon_in(inflate(footprint.bounds, detail_height_tolerance),
                              [&](std::uint32_t polygon) { return ok = polygons_.push(polygon); });
    std::ranges::sort(polygons_);
    reach_ = {footprint.bounds.min.y, footprint.bounds.max.y};
    prototype_ = {.polygon = no_index, .obstacle = obstacle};
    for (const std::uint32_t polygon : polygons_)
        if (std::exchange(prototype_.polygon, polygon) != polygon) ok = ok && add_polygon_parts(footprint);
    return ok;
}

bool PartBuilder::add_polygon_parts(const Footprint& footprint) noexcept {
    const auto [low, high] = view_.get_height_range(prototype_.polygon);
    if (low > reach_.high || high + detail_height_tolerance < reach_.low) return true;
    IndexRange outline, outer;
    if (!clipper_.load_polygon(prototype_.polygon, outline)) return false;
    for (const Footprint::Side& side : footprint.get_sides()) {
        if (!clipper_.split_outline(outline, side, outer)) return false;
        if (outline.count == 0) return true;
    }
    if (low < reach_.low || high > reach_.high) return add_sloped_parts(outline, unbounded_rectangle);
    prototype_.bounds = compute_bounds(outline);
    return parts_.push(prototype_);
}

Rectangle PartBuilder::compute_bounds(IndexRange outline) const noexcept {
    return make_fragment(clipper_.get_vertices(outline), {0, outline.count})
        .bounds.inflate(static_cast<float>(2 * surface_inset));
}

bool PartBuilder::sample_heights(IndexRange outline, const Rectangle& bounds) noexcept {
    const std::span<const FragmentVertex> vertices = clipper_.get_vertices(outline);
    const auto add_sample = [&](Vec2 point) {
        return samples_.push(view_.project_to_surface(prototype_.polygon, point));
    };
    samples_.clear();
    for (const FragmentVertex& vertex : vertices)
        if (!add_sample(vertex.point)) return false;
    const Vec2 size = bounds.high - bounds.low;
    const auto count_samples = [](float extent) { return std::min(2 + floor_to_int(extent / 0.5F), 24); };
    const int column_count = count_samples(size.x), row_count = count_samples(size.z);
    for (int row = 0; row < row_count; ++row) {
        for (int column = 0; column < column_count; ++column) {
            const Vec2 point =
                bounds.low + Vec2{size.x * (static_cast<float>(column) + 0.5F) / static_cast<float>(column_count),
                                  size.z * (static_cast<float>(row) + 0.5F) / static_cast<float>(row_count)};
            Vec2 previous = vertices.back().point;
            const bool is_inside = std::ranges::all_of(vertices, [&](const FragmentVertex& vertex) {
                const Vec2 start = std::exchange(previous, vertex.point);
                return cross(vertex.point - start, point - start) >= 0;
            });
            if (is_inside && !add_sample(point)) return false;
        }
    }
    return true;
}

bool PartBuilder::add_sloped_parts(IndexRange outline, const Rectangle& cell) noexcept {
    if (outline.count == 0) return true;
    ObstaclePart part = prototype_;
    part.bounds = compute_bounds(outline);
    if (!sample_heights(outline, part.bounds)) return false;
    const auto [lowest, highest] = std::ranges::minmax(samples_, {}, &Vec3::y);
    if (lowest.y > reach_.high || highest.y < reach_.low) return true;

    if (lowest.y < reach_.low || highest.y > reach_.high) {
        const HeightPlane plane = fit_height_plane(samples_);
        const Vec2 size = part.bounds.high - part.bounds.low;
        if (plane.residual > max_plane_residual && std::max(size.x, size.z) > min_region_size) {
            const bool is_x = size.x > size.z;
            const Vec2 middle = part.bounds.low + size * 0.5F;
            Rectangle lower = cell, upper = cell;
            const float split =
                is_x ? (lower.high.x = upper.low.x = middle.x) : (lower.high.z = upper.low.z = middle.z);
            IndexRange outer;
            if (!clipper_.split_outline(outline, Footprint::Side::make_axis_aligned(is_x, split), outer)) return false;
            // Only rounding far from the origin leaves one half empty.
            if (outline.count > 0 && outer.count > 0)
                return add_sloped_parts(outline, lower) && add_sloped_parts(outer, upper);
        } else if (length(plane.gradient) > 0.01F) {
            if (highest.y > reach_.high) part.cuts[part.cut_count++] = make_contour_side(plane, reach_.high, 1);
            if (lowest.y < reach_.low) part.cuts[part.cut_count++] = make_contour_side(plane, reach_.low, -1);
        }
    }
    for (const bool is_x : {true, false}) {
        if (const float limit = is_x ? cell.low.x : cell.low.z; limit > -infinity)
            part.cuts[part.cut_count++] = Footprint::Side::make_axis_aligned(is_x, limit, -1);
        if (const float limit = is_x ? cell.high.x : cell.high.z; limit < infinity)
            part.cuts[part.cut_count++] = Footprint::Side::make_axis_aligned(is_x, limit);
    }
    return parts_.push(part);
}

}  // namespace navgraph::detail
