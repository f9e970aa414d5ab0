#pragma once

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// The mean of g gᵀ over a polygon, where g is the height gradient. It is zero for a level polygon.
struct SlopeTensor {
    float xx = 0, xz = 0, zz = 0;
    /// The polygon's HeightGrid if its gradient varies too much for one tensor, and otherwise `no_index`.
    std::uint32_t height_grid = no_index;

    [[nodiscard]] bool is_level() const { return xx + zz == 0; }
    /// Estimates the distance walked for a horizontal `offset`. It is exact on a plane.
    [[nodiscard]] float compute_walked_length(Vec2 offset) const {
        return std::sqrt(std::max(
            0.0F, offset.x * offset.x * (1 + xx) + 2 * offset.x * offset.z * xz + offset.z * offset.z * (1 + zz)));
    }
};

/// The surface at one point. Its gradient reveals ridges that are too narrow for the heights of a grid or a lattice.
struct SurfaceSample {
    float height = 0;
    Vec2 gradient;

    /// Estimates the distance walked over `offset` from a point at `previous_height` to this one.
    [[nodiscard]] float estimate_step_length(Vec2 offset, float previous_height) const {
        const float rise = std::max(std::abs(height - previous_height), std::abs(dot(gradient, offset)));
        return std::sqrt(dot(offset, offset) + rise * rise);
    }
};

/// A coarse heightfield over one polygon, aligned with its longest edge. It is many times faster than a detail mesh.
struct HeightGrid {
    /// `axis` has the length 1 / `spacing`.
    Vec2 origin, axis;
    float spacing = 1;
    std::uint32_t first_sample = 0, column_count = 0, row_count = 0;

    [[nodiscard]] Vec2 to_grid_offset(Vec2 offset) const { return {dot(axis, offset), cross(axis, offset)}; }
};

/// Estimates walked distances for the path search, which cannot afford to measure them on the detail meshes.
class SlopeModel {
public:
    explicit SlopeModel(const Allocator& allocator) noexcept : tensors_(allocator) {}

    /// Returns false if allocation fails. Before this call, every polygon is level.
    [[nodiscard]] bool build(const NavSurface& surface) noexcept;
    [[nodiscard]] bool empty() const noexcept { return tensors_.empty(); }

    [[nodiscard]] SlopeTensor get_tensor(std::uint32_t baked_polygon) const noexcept {
        return tensors_.empty() ? SlopeTensor{} : tensors_[baked_polygon];
    }
    /// These take the `height_grid` of a tensor, and points in its polygon.
    [[nodiscard]] SurfaceSample estimate_sample(std::uint32_t height_grid, Vec2 point) const noexcept;
    [[nodiscard]] float estimate_walked_length(std::uint32_t height_grid, Vec2 from, Vec2 offset) const noexcept;

private:
    [[nodiscard]] bool add_height_grid(const NavMeshView& view, std::uint32_t polygon, Vec2 axis) noexcept;
    [[nodiscard]] SurfaceSample interpolate_sample(const HeightGrid& grid, Vec2 grid_point) const noexcept;

    Array<SlopeTensor> tensors_;
    Array<HeightGrid> grids_{tensors_.allocator()};
    Array<SurfaceSample> samples_{tensors_.allocator()};
};

}  // namespace navgraph::detail
