#pragma once

#include <navgraph/formats/nodes_section.hpp>

#include "core/segment_clip.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// Clips the segment `start + t * direction` to a square centred on the origin.
[[nodiscard]] inline SegmentClip<float> clip_segment_to_square(Vec2 start, Vec2 direction, float half_size) noexcept {
    SegmentClip<float> clip;
    clip.clip_to_slab(start.x, direction.x, half_size);
    clip.clip_to_slab(start.z, direction.z, half_size);
    return clip;
}

/// Converts between world coordinates and the lattice's grid cells.
class GridTransform {
public:
    explicit GridTransform(const formats::WorldHeader& world) noexcept
        : origin_(world.lattice.origin),
          cell_size_(world.lattice.spacing()),
          cells_per_metre_(1 / cell_size_),
          // Polygon vertices often lie exactly on a cell border. This offset puts each one unambiguously in one cell.
          shift_(0.37 * world.unit),
          unit_(static_cast<float>(world.unit)) {}

    /// These return grid coordinates, whose floor is the column or the row.
    [[nodiscard]] double to_grid_x(float x) const { return (double{x} - origin_.x + shift_) * cells_per_metre_; }
    [[nodiscard]] double to_grid_z(float z) const { return (double{z} - origin_.z + shift_) * cells_per_metre_; }
    [[nodiscard]] float get_cell_size() const { return static_cast<float>(cell_size_); }

    [[nodiscard]] Vec2 get_cell_centre(std::int32_t column, std::int32_t row) const {
        return {static_cast<float>(origin_.x + (column + 0.5) * cell_size_),
                static_cast<float>(origin_.z + (row + 0.5) * cell_size_)};
    }
    [[nodiscard]] Bounds get_cell_bounds(std::int32_t column, std::int32_t row) const {
        const auto half_size = static_cast<float>(cell_size_ / 2);
        const Vec3 cell_centre =
            at_height(get_cell_centre(column, row), 0) - Vec3{1, 0, 1} * static_cast<float>(shift_);
        return {cell_centre - Vec3{half_size, 0, half_size}, cell_centre + Vec3{half_size, 0, half_size}};
    }

    /// Returns the cell and its eight neighbours. The margin includes nodes that are slightly outside their cells, and
    /// keeps the sides off the mesh's vertices.
    [[nodiscard]] Rectangle get_window(std::int32_t column, std::int32_t row) const {
        const Vec2 centre = get_cell_centre(column, row);
        return Rectangle{centre, centre}.inflate(1.5F * get_cell_size() + get_window_margin());
    }
    [[nodiscard]] float get_window_margin() const { return 7.4F * unit_; }

    /// Returns the point in both the node's polygon and its grid cell that is nearest to the cell's centre.
    [[nodiscard]] Vec2 find_nearest_to_centre(const NavMesh& mesh, const formats::NodeRecord& node) const noexcept;

    /// Returns the node's XZ position: `nearest`, the result of `find_nearest_to_centre`, moved slightly into the
    /// polygon.
    [[nodiscard]] Vec2 compute_node_position(const NavMesh& mesh, const formats::NodeRecord& node,
                                             Vec2 nearest) const noexcept;
    [[nodiscard]] Vec2 compute_node_position(const NavMesh& mesh, const formats::NodeRecord& node) const noexcept {
        return compute_node_position(mesh, node, find_nearest_to_centre(mesh, node));
    }

private:
    Vec2 origin_;
    double cell_size_, cells_per_metre_, shift_;
    float unit_;
};

/// A spatial hash from grid cells to nodes. It hashes blocks of cells, so that empty space uses no memory.
class GridCellIndex {
public:
    explicit GridCellIndex(const Allocator& allocator) noexcept : blocks_(allocator), nodes_(allocator) {}

    [[nodiscard]] bool build(std::span<const formats::NodeRecord> nodes) noexcept;

    [[nodiscard]] std::span<const std::uint32_t> get_nodes(std::int32_t column, std::int32_t row) const noexcept {
        const std::uint32_t block = blocks_[find_slot(make_key(column, row))].index;
        return block == no_index ? std::span<const std::uint32_t>{} : nodes_[get_row_index(block, column, row)];
    }

private:
    static constexpr int block_bits = 3;
    static constexpr std::uint32_t block_mask = (1U << block_bits) - 1;

    struct Block {
        std::uint64_t key = 0;
        std::uint32_t index = no_index;
    };

    static std::uint64_t make_key(std::int32_t column, std::int32_t row) {
        return std::uint64_t{static_cast<std::uint32_t>(row >> block_bits)} << 32 |
               static_cast<std::uint32_t>(column >> block_bits);
    }
    static std::size_t get_row_index(std::uint32_t block, std::int32_t column, std::int32_t row) {
        return (std::size_t{block} << block_bits | (static_cast<std::uint32_t>(row) & block_mask)) << block_bits |
               (static_cast<std::uint32_t>(column) & block_mask);
    }
    [[nodiscard]] std::size_t find_slot(std::uint64_t key) const {
        const std::size_t mask = blocks_.size() - 1;
        auto slot = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15 >> 38) & mask;
        while (blocks_[slot].index != no_index && blocks_[slot].key != key) slot = (slot + 1) & mask;
        return slot;
    }
    [[nodiscard]] bool grow_table() noexcept;

    Array<Block> blocks_;
    CsrArray<std::uint32_t> nodes_;
};

/// Returns the target of the implicit link from `from` along `forward_offsets[direction]`, or `no_index`. The choice
/// uses only integers and stored heights, so it is the same on every platform.
[[nodiscard]] std::uint32_t find_implicit_neighbour(const NavSurface& surface,
                                                    std::span<const formats::NodeRecord> nodes,
                                                    const GridCellIndex& index, std::uint32_t from,
                                                    std::size_t direction) noexcept;

}  // namespace navgraph::detail
