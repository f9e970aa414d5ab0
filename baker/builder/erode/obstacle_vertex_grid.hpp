#pragma once

#include "builder/erode/erosion.hpp"

namespace navgraph::baker {

/// A uniform grid of the end points of all erosion capsules. A segment between two free points can violate a capsule's
/// clearance only at one of these.
class ObstacleVertexGrid {
public:
    ObstacleVertexGrid(const Erosion& erosion, const BakeConfig& config);

    /// Returns whether the segment, over floor at `heights`, keeps its clearance from all vertices, within the
    /// tolerance.
    [[nodiscard]] bool is_segment_clear(Vec2 from, Vec2 to, Interval heights) const;

private:
    static constexpr int cells_per_side = 16;
    static Float4::Ints to_cell_coordinates(Float4 quanta) {
        return (quanta * (float{cells_per_side} / quanta_per_chunk)).clamp(0, cells_per_side - 1).truncate_to_ints();
    }
    static std::size_t get_cell_index(int height_bin, int row, int column) {
        return (static_cast<std::size_t>(height_bin) * cells_per_side + row) * cells_per_side + column;
    }

    Interval height_range_;
    float clearance_;
    HeightBins height_bins_;
    CsrVector<Vec3> cells_;
};

}  // namespace navgraph::baker
