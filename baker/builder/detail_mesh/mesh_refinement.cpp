#include "builder/detail_mesh/mesh_refinement.hpp"

#include <array>
#include <numeric>

#include "builder/common/csr_vector.hpp"
#include "builder/common/interval.hpp"

namespace navgraph::baker {
namespace {

using IndexTriangle = std::array<unsigned, 3>;

/// A uniform grid of points in plan view, with about four in each cell.
class PointGrid {
public:
    explicit PointGrid(std::span<const Vec3> points)
        : cells_per_side_(1 + floor_to_int(std::sqrt(static_cast<double>(points.size())) / 2)) {
        for (const Vec3 point : points) {
            x_.include(point.x);
            z_.include(point.z);
        }
        std::vector<unsigned> indices(points.size());
        std::iota(indices.begin(), indices.end(), 0U);
        cells_ = CsrVector<unsigned>::group_by(
            indices, static_cast<std::size_t>(cells_per_side_) * cells_per_side_,
            [&](unsigned i) { return to_cell(points[i].z, z_) * cells_per_side_ + to_cell(points[i].x, x_); });
    }

    /// Calls `visit(index)` for the points in the cells that the box `x` by `z` intersects.
    template <class Visitor>
    void for_each_point(Interval x, Interval z, Visitor visit) const {
        const int first_column = to_cell(x.low, x_), end_column = to_cell(x.high, x_) + 1;
        for (int row = to_cell(z.low, z_), last_row = to_cell(z.high, z_); row <= last_row; ++row)
            for (std::uint32_t i = cells_.starts[row * cells_per_side_ + first_column];
                 i < cells_.starts[row * cells_per_side_ + end_column]; ++i)
                visit(cells_.items[i]);
    }

private:
    [[nodiscard]] int to_cell(float coordinate, Interval range) const {
        return static_cast<int>((coordinate - range.low) / (range.length() + 0.01F) *
                                static_cast<float>(cells_per_side_));
    }

    int cells_per_side_;
    Interval x_, z_;
    CsrVector<unsigned> cells_;
};

}  // namespace

void refine_mesh(std::vector<unsigned>& indices, std::span<const Vec3> points, std::span<const float> source_heights,
                 float max_error) {
    // In square metres: twice the area of a triangle whose vertices are collinear but for rounding.
    constexpr float max_degenerate_area = 2e-6F;
    const PointGrid grid(points);
    std::vector<IndexTriangle> pending;
    for (std::size_t i = indices.size(); i > 0; i -= 3)
        pending.push_back({indices[i - 3], indices[i - 2], indices[i - 1]});
    indices.clear();
    while (!pending.empty()) {
        const IndexTriangle triangle = pending.back();
        pending.pop_back();
        const Vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
        const float area = cross(plan(b - a), plan(c - a));
        unsigned worst = no_index;
        float worst_error = max_error;
        std::array<float, 3> worst_weights{};
        const auto test_point = [&](unsigned index) {
            const Vec2 to_a = plan(a - points[index]), to_b = plan(b - points[index]), to_c = plan(c - points[index]);
            const std::array weights{cross(to_b, to_c), cross(to_c, to_a), cross(to_a, to_b)};
            if (std::ranges::min(weights) < -max_degenerate_area ||
                std::ranges::max(weights) > area - 3 * max_degenerate_area)
                return;
            const float height = a.y + (weights[1] * (b.y - a.y) + weights[2] * (c.y - a.y)) / area;
            // A point with a much larger error belongs to another face, which overlaps this one.
            if (const float error = std::abs(height - source_heights[index]);
                error > worst_error && error < 3 * max_error)
                std::tie(worst, worst_error, worst_weights) = std::tuple(index, error, weights);
        };
        if (area > max_degenerate_area)
            grid.for_each_point({std::min({a.x, b.x, c.x}), std::max({a.x, b.x, c.x})},
                                {std::min({a.z, b.z, c.z}), std::max({a.z, b.z, c.z})}, test_point);
        if (worst == no_index) indices.append_range(triangle);
        for (std::size_t i = 0; i < 3; ++i)
            if (worst_weights[i] > max_degenerate_area)
                pending.push_back({worst, triangle[(i + 1) % 3], triangle[(i + 2) % 3]});
    }
}

}  // namespace navgraph::baker
