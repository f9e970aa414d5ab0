#include "pathfinding/slope_model.hpp"

#include "navmesh/sweep.hpp"
#include "pathfinding/surface_profile.hpp"

namespace navgraph::detail {
namespace {

// In metres. Grids are coarser on polygons that would need more than about `max_grid_cell_count` cells.
constexpr float min_grid_spacing = 1.25F;
constexpr float max_grid_cell_count = 1024;

Vec2 find_longest_edge(std::span<const Edge> edges) {
    Vec2 longest;
    for (Vec2 previous = edges.back().from; const Edge& edge : edges)
        if (const Vec2 offset = edge.from - std::exchange(previous, edge.from);
            dot(offset, offset) > dot(longest, longest))
            longest = offset;
    return longest;
}

/// Returns the height gradient along the unit vector `axis`, over about a metre, so that steps count as a slope.
float measure_gradient(const NavMeshView& view, std::uint32_t polygon, Vec2 point, Vec2 axis) {
    const NavLocation centre{at_height(point, 0), polygon};
    const Vec3 offset = sweep_segment(view, centre, point + axis * profile_stride).location.position -
                        sweep_segment(view, centre, point - axis * profile_stride).location.position;
    return offset.y / std::max(dot(plan(offset), axis), profile_stride);
}

SurfaceSample measure_sample(const NavMeshView& view, const NavLocation& location) {
    constexpr float step = 0.05F;
    const auto measure_derivative = [&](Vec2 offset) {
        const float rise =
            view.project_to_surface(location.polygon, plan(location.position) + offset).y - location.position.y;
        // Anything steeper is a riser, which the heights account for.
        return std::abs(rise) <= 1.2F * step * get_max_gradient(view.surface->world.agent) ? rise / step : 0;
    };
    return {location.position.y, {measure_derivative({step, 0}), measure_derivative({0, step})}};
}

SlopeTensor measure_slope(const NavMeshView& view, std::uint32_t polygon, Vec2 axis, Vec2& mean_gradient) {
    const std::span<const Edge> edges = view.mesh->get_edges(polygon);
    const Vec2 normal{-axis.z, axis.x};

    // The samples are stratified by area over a fan of triangles, with a golden-ratio sequence along the fan's radius.
    const float area = view.mesh->compute_area(polygon);
    const int sample_count = std::clamp(floor_to_int(area / 4), 2, 32);
    const float weight = 1 / static_cast<float>(sample_count);
    SlopeTensor tensor;
    std::size_t corner = 2;
    float passed_area = 0, radial_fraction = 0.3F;
    for (int sample = 0; sample < sample_count; ++sample) {
        const auto get_triangle_area = [&] {
            return cross(edges[corner - 1].from - edges[0].from, edges[corner].from - edges[0].from) / 2;
        };
        const float target_area = area * (static_cast<float>(sample) + 0.5F) * weight;
        for (; corner + 1 < edges.size() && passed_area + get_triangle_area() < target_area; ++corner)
            passed_area += get_triangle_area();
        const float t = std::clamp((target_area - passed_area) / std::max(get_triangle_area(), 1e-9F), 0.0F, 1.0F);
        const Vec2 far_point = edges[corner - 1].from + (edges[corner].from - edges[corner - 1].from) * t;
        const Vec2 point = edges[0].from + (far_point - edges[0].from) * std::sqrt(radial_fraction);
        radial_fraction += radial_fraction < 0.381966F ? 0.618034F : -0.381966F;
        const Vec2 gradient = axis * measure_gradient(view, polygon, point, axis) +
                              normal * measure_gradient(view, polygon, point, normal);
        mean_gradient = mean_gradient + gradient * weight;
        tensor = {tensor.xx + gradient.x * gradient.x * weight, tensor.xz + gradient.x * gradient.z * weight,
                  tensor.zz + gradient.z * gradient.z * weight};
    }
    return tensor;
}

}  // namespace

bool SlopeModel::build(const NavSurface& surface) noexcept {
    if (!tensors_.resize(surface.mesh.polygons.size())) return false;
    const NavMeshView view(surface);
    for (std::uint32_t polygon = 0; polygon < tensors_.size(); ++polygon) {
        if (is_level(view.get_height_range(polygon))) continue;
        // Along its longest edge, even a narrow flight of stairs has room for a measurement.
        const Vec2 edge = find_longest_edge(view.mesh->get_edges(polygon));
        if (edge == Vec2{}) continue;
        const Vec2 axis = edge * (1 / length(edge));
        Vec2 mean_gradient;
        const SlopeTensor tensor = measure_slope(view, polygon, axis, mean_gradient);
        // A slope, or a variation of it, that adds less than 1% to a length is not worth the search's time.
        constexpr float min_squared_gradient = 0.02F;
        if (!(tensor.xx + tensor.zz > min_squared_gradient)) continue;
        tensors_[polygon] = tensor;
        if (tensor.xx + tensor.zz - dot(mean_gradient, mean_gradient) > min_squared_gradient &&
            length(edge) > 2 * min_grid_spacing && view.get_attributes(polygon).stairs == no_index &&
            !add_height_grid(view, polygon, axis))
            return false;
    }
    return true;
}

bool SlopeModel::add_height_grid(const NavMeshView& view, std::uint32_t polygon, Vec2 axis) noexcept {
    const std::span<const Edge> edges = view.mesh->get_edges(polygon);
    HeightGrid grid{edges[0].from, axis};
    Rectangle bounds;
    for (const Edge& edge : edges) {
        const Vec2 point = grid.to_grid_offset(edge.from - grid.origin);
        bounds = bounds.merge({point, point});
    }
    const Vec2 size = bounds.high - bounds.low;
    const float spacing = std::max(
        {min_grid_spacing, std::sqrt(size.x * size.z / max_grid_cell_count), (size.x + size.z) / max_grid_cell_count});
    if (!std::isfinite(spacing)) return true;
    const Vec2 normal{-axis.z, axis.x};
    grid = {grid.origin + axis * bounds.low.x + normal * bounds.low.z,
            axis * (1 / spacing),
            spacing,
            static_cast<std::uint32_t>(samples_.size()),
            static_cast<std::uint32_t>(size.x / spacing) + 2,
            static_cast<std::uint32_t>(size.z / spacing) + 2};
    for (std::uint32_t row = 0; row < grid.row_count; ++row) {
        for (std::uint32_t column = 0; column < grid.column_count; ++column) {
            const Vec2 point =
                grid.origin + (axis * static_cast<float>(column) + normal * static_cast<float>(row)) * spacing;
            // A point outside the polygon has the height of the surface that leads there. A distant one is never read.
            const Vec2 nearest = view.mesh->find_nearest_point(polygon, point);
            SurfaceSample sample;
            if (distance(nearest, point) <= 1.5F * spacing)
                sample = measure_sample(view, sweep_segment(view, {at_height(nearest, 0), polygon}, point).location);
            if (!samples_.push(sample)) return false;
        }
    }
    tensors_[polygon].height_grid = static_cast<std::uint32_t>(grids_.size());
    return grids_.push(grid);
}

inline SurfaceSample SlopeModel::interpolate_sample(const HeightGrid& grid, Vec2 grid_point) const noexcept {
    const float x = std::min(std::max(0.0F, grid_point.x), static_cast<float>(grid.column_count) - 1.001F);
    const float z = std::min(std::max(0.0F, grid_point.z), static_cast<float>(grid.row_count) - 1.001F);
    const auto column = static_cast<std::uint32_t>(x), row = static_cast<std::uint32_t>(z);
    const SurfaceSample* const lower = &samples_[grid.first_sample + row * grid.column_count + column];
    const SurfaceSample* const upper = lower + grid.column_count;
    const float u = x - static_cast<float>(column);
    const float lower_height = lower[0].height + (lower[1].height - lower[0].height) * u;
    const float upper_height = upper[0].height + (upper[1].height - upper[0].height) * u;
    const float v = z - static_cast<float>(row);
    // Interpolating gradients would cancel those of narrow ridges.
    return {lower_height + (upper_height - lower_height) * v, (v < 0.5F ? lower : upper)[u < 0.5F ? 0 : 1].gradient};
}

SurfaceSample SlopeModel::estimate_sample(std::uint32_t height_grid, Vec2 point) const noexcept {
    const HeightGrid& grid = grids_[height_grid];
    return interpolate_sample(grid, grid.to_grid_offset(point - grid.origin));
}

float SlopeModel::estimate_walked_length(std::uint32_t height_grid, Vec2 from, Vec2 offset) const noexcept {
    const HeightGrid& grid = grids_[height_grid];
    const int count = 1 + floor_to_int(std::min(length(offset) / (1.5F * grid.spacing), max_grid_cell_count));
    const Vec2 stride = offset * (1 / static_cast<float>(count)), step = grid.to_grid_offset(stride);
    Vec2 point = grid.to_grid_offset(from - grid.origin);
    float walked_length = 0, height = interpolate_sample(grid, point).height;
    for (int index = 0; index < count; ++index) {
        point = point + step;
        const SurfaceSample sample = interpolate_sample(grid, point);
        walked_length += sample.estimate_step_length(stride, std::exchange(height, sample.height));
    }
    return walked_length;
}

}  // namespace navgraph::detail
