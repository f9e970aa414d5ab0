#pragma once

#include "builder/common/simd_aabb.hpp"
#include "builder/rasterize/scanlines.hpp"

namespace navgraph::baker {

/// A coarse 3D occupancy grid of a chunk's floors. It culls most triangles of a detailed level.
class OccupancyGrid {
public:
    /// `heights` must contain every floor that will be added.
    explicit OccupancyGrid(Interval heights) : cells_(cells_per_side * cells_per_side) {
        // The outermost height bins stay empty, and out-of-range heights clamp to them.
        const float bin_height = std::max(heights.length(), 1.0F) / (height_bin_count - 3);
        origin_ = {-quanta_per_cell, (heights.empty() ? 0 : heights.low) - 1.5F * bin_height, -quanta_per_cell, 0};
        scale_ = {1.0F / quanta_per_cell, 1 / bin_height, 1.0F / quanta_per_cell, 0};
    }

    void add(const SimdAabb& floor) {
        const auto [first, last, bits] = get_cell_range(floor);
        for (int row = first[2]; row <= last[2]; ++row)
            for (int column = first[0]; column <= last[0]; ++column) cells_[row * cells_per_side + column] |= bits;
    }

    [[nodiscard]] bool may_have_floor(const SimdAabb& box) const {
        const auto [first, last, bits] = get_cell_range(box);
        for (int row = first[2]; row <= last[2]; ++row) {
            const std::uint64_t* const row_cells = &cells_[row * cells_per_side];
            // Most boxes span at most two cells, so the loop rarely runs and its branch is predictable.
            std::uint64_t occupied = row_cells[first[0]] | row_cells[last[0]];
            for (int column = first[0] + 1; column < last[0]; ++column) occupied |= row_cells[column];
            if ((occupied & bits) != 0) return true;
        }
        return false;
    }

private:
    static constexpr int quanta_per_cell = 8 * quanta_per_scanline, height_bin_count = 64;
    /// Includes a one-cell ring around the chunk for the margin.
    static constexpr std::ptrdiff_t cells_per_side = quanta_per_chunk / quanta_per_cell + 2;

    struct CellRange {
        /// Column, height bin and row.
        Float4::Ints first, last;
        std::uint64_t height_bits;
    };

    [[nodiscard]] CellRange get_cell_range(const SimdAabb& box) const {
        const auto to_cell = [&](Float4 point) {
            return ((point - origin_) * scale_)
                .clamp(0, {cells_per_side - 1, height_bin_count - 1, cells_per_side - 1, 0})
                .truncate_to_ints();
        };
        const Float4::Ints first = to_cell(box.low), last = to_cell(box.high);
        return {first, last, (std::uint64_t{2} << last[1]) - (std::uint64_t{1} << first[1])};
    }

    Float4 origin_ = 0, scale_ = 0;
    /// One bit for each height bin.
    std::vector<std::uint64_t> cells_;
};

}  // namespace navgraph::baker
