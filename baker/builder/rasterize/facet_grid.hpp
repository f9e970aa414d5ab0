#pragma once

#include <array>
#include <vector>

#include "builder/common/clipped_triangle.hpp"
#include "builder/input/walkability.hpp"
#include "builder/rasterize/chunk_frame.hpp"
#include "builder/rasterize/plane_fit.hpp"

namespace navgraph::baker {

/// Converts between world space and a grid over a chunk and its margin. A cell is one scanline spacing wide, with a
/// scanline through its centre. Cells of adjacent chunks are aligned. Heights stay in metres.
class FacetFrame {
public:
    /// Cells are grouped into square blocks, which are also aligned between chunks.
    static constexpr int cells_per_block = 8;

    FacetFrame(const BakeConfig& config, ChunkPosition chunk)
        : frame_(config, chunk),
          margin_((config.margin_scanline_count / cells_per_block + 1) * cells_per_block),
          offset_{static_cast<float>(margin_), 0, static_cast<float>(margin_) + 0.5F} {}

    [[nodiscard]] int get_cells_per_side() const { return scanlines_per_chunk + 2 * margin_; }
    /// Returns the range of grid coordinates that excludes the margin.
    [[nodiscard]] Interval get_own_cells() const { return {offset_.x, offset_.x + scanlines_per_chunk}; }

    [[nodiscard]] Vec3 to_grid(Vec3 point) const {
        return Vec3{frame_.to_local_x(point.x) / quanta_per_scanline, point.y,
                    frame_.to_local_z(point.z) / quanta_per_scanline} +
               offset_;
    }
    [[nodiscard]] Triangle to_grid(const Triangle& triangle) const {
        return {to_grid(triangle.a), to_grid(triangle.b), to_grid(triangle.c), triangle.part};
    }
    [[nodiscard]] Vec3 to_world(Vec3 point) const {
        return frame_.to_world(
            {(point.x - offset_.x) * quanta_per_scanline, point.y, (point.z - offset_.z) * quanta_per_scanline});
    }

    /// Calls `visit(column, row, vertices, heights)` for the part of `triangle`, in grid coordinates, in each cell.
    template <class Visitor>
    void for_each_piece(const Triangle& triangle, Visitor visit) const {
        const ClippedTriangle whole(triangle);
        const Interval z = compute_extent(whole, &Vec3::z);
        for (auto [row, last_row] = to_cell_range(z); row <= last_row; ++row) {
            const ClippedTriangle strip = clip_to_cell(whole, &Vec3::z, z, row);
            if (strip.get_vertices().size() < 3) continue;
            const Interval x = compute_extent(strip, &Vec3::x);
            for (auto [column, last_column] = to_cell_range(x); column <= last_column; ++column) {
                const ClippedTriangle piece = clip_to_cell(strip, &Vec3::x, x, column);
                if (piece.get_vertices().size() >= 3)
                    visit(column, row, piece.get_vertices(), compute_extent(piece, &Vec3::y));
            }
        }
    }

private:
    static Interval compute_extent(const ClippedTriangle& polygon, float Vec3::* axis) {
        Interval extent;
        for (const Vec3& vertex : polygon.get_vertices()) extent.include(vertex.*axis);
        return extent;
    }
    static ClippedTriangle clip_to_cell(ClippedTriangle polygon, float Vec3::* axis, Interval extent, int cell) {
        const Interval range{static_cast<float>(cell), static_cast<float>(cell + 1)};
        if (!range.contains(extent)) polygon.clip(axis, range);
        return polygon;
    }
    [[nodiscard]] std::pair<int, int> to_cell_range(Interval extent) const {
        return {std::max(floor_to_int(extent.low), 0), std::min(floor_to_int(extent.high), get_cells_per_side() - 1)};
    }

    ChunkFrame frame_;
    int margin_;
    Vec3 offset_;
};

/// The facets of one grid cell whose height ranges overlap: one surface, of possibly several above each other.
struct FacetLayer {
    int column = 0, row = 0;
    Interval heights;
    SurfaceMoments moments;
    /// Each facet counts by the fraction of its area that is in the cell.
    double facet_count = 0;
    /// The part of a facet with the highest area index.
    std::uint32_t part = 0;
    std::uint8_t area = 0;
    bool has_sloped_facet = false, has_steep_facet = false;
    /// The next layer of the same cell.
    std::uint32_t next = no_index;

    void merge(const FacetLayer& other);
};

/// Sorts facets into the layers of a grid.
class FacetGrid {
public:
    /// Facets of a cell belong to one layer if their heights are at most `max_gap` apart.
    FacetGrid(int cells_per_side, float max_gap);

    /// Merges `piece` into the layers of its cell.
    void add(const FacetLayer& piece);

    /// Returns the index of the cell's layer that is nearest to `heights`, or `no_index` if none is within `max_gap`.
    [[nodiscard]] std::uint32_t find_layer(int column, int row, Interval heights) const;

    /// A layer that was merged into another remains in the list, with empty `heights`.
    [[nodiscard]] std::span<const FacetLayer> get_layers() const { return layers_; }

private:
    int cells_per_side_;
    float max_gap_;
    std::vector<std::uint32_t> first_layers_;
    std::vector<FacetLayer> layers_;
};

}  // namespace navgraph::baker
