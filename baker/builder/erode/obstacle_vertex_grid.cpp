#include "builder/erode/obstacle_vertex_grid.hpp"

#include "builder/common/simd_aabb.hpp"

namespace navgraph::baker {
namespace {

Interval compute_height_range(std::span<const Vec3> points) {
    Interval heights;
    for (const Vec3 point : points) heights.include(point.y);
    return heights;
}

}  // namespace

ObstacleVertexGrid::ObstacleVertexGrid(const Erosion& erosion, const BakeConfig& config)
    : height_range_(erosion.get_height_range()),
      clearance_(config.wall_radius + 1.5F - std::min(0.43F * quanta_per_scanline, config.to_quanta(0.043F))),
      height_bins_(compute_height_range(erosion.get_capsule_ends()), height_range_.length(),
                   1 + erosion.get_capsule_ends().size() / 1024),
      cells_(CsrVector<Vec3>::group_by(erosion.get_capsule_ends(), get_cell_index(height_bins_.size(), 0, 0),
                                       [&](Vec3 end) {
                                           const Float4::Ints cell = to_cell_coordinates({end.x, end.z, 0, 0});
                                           return get_cell_index(height_bins_.get_bin(end.y), cell[1], cell[0]);
                                       })) {
    // Padding: vertices are loaded as four floats.
    cells_.items.emplace_back();
}

bool ObstacleVertexGrid::is_segment_clear(Vec2 from, Vec2 to, Interval heights) const {
    const Interval x = Interval{std::min(from.x, to.x), std::max(from.x, to.x)}.inflate(clearance_);
    const Interval z = Interval{std::min(from.z, to.z), std::max(from.z, to.z)}.inflate(clearance_);
    const Interval y{heights.low - height_range_.high, heights.high - height_range_.low};
    const SimdAabb search_box({x.low, y.low, z.low, 0}, {x.high, y.high, z.high, 0});
    const auto is_too_close = [&](const Vec3& vertex) {
        const Float4 point = Float4::load(&vertex);
        return search_box.contains({point, point}) &&
               detail::squared_distance(detail::find_nearest_on_segment(plan(vertex), from, to), plan(vertex)) <
                   clearance_ * clearance_;
    };
    const auto [first_column, last_column, first_row, last_row] = to_cell_coordinates({x.low, x.high, z.low, z.high});
    for (int height_bin = height_bins_.get_bin(y.low), last_height_bin = height_bins_.get_bin(y.high);
         height_bin <= last_height_bin; ++height_bin)
        for (int row = first_row; row <= last_row; ++row)
            if (std::any_of(cells_.items.data() + cells_.starts[get_cell_index(height_bin, row, first_column)],
                            cells_.items.data() + cells_.starts[get_cell_index(height_bin, row, last_column + 1)],
                            is_too_close))
                return false;
    return true;
}

}  // namespace navgraph::baker
