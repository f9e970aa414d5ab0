#pragma once

#include "obstacles/mesh_editor.hpp"
#include "obstacles/obstacle_store.hpp"

namespace navgraph::detail {

/// Maintains the k-d tree of each baked polygon. A cell is split while the outlines of more than a few obstacles cross
/// it, so a change clips only a few obstacles again, however many share the polygon. The tree depends only on the
/// present obstacles. A method returns false if allocation fails; call `roll_back` then.
class CellEditor {
public:
    CellEditor(ObstacleOverlay& overlay, const ObstacleStore& store) noexcept : overlay_(overlay), store_(store) {}

    /// Initializes the overlay with the baked mesh.
    [[nodiscard]] bool copy_baked_mesh() noexcept;

    /// Replaces the parts `removed` with the parts `added`. Follow it with `commit` or `roll_back`.
    [[nodiscard]] bool replace_parts(IndexRange removed, IndexRange added) noexcept;
    void commit() noexcept;
    void roll_back() noexcept;

    /// Appends the parts in `cell` that may intersect `rectangle`, with duplicates.
    [[nodiscard]] bool collect_parts(std::uint32_t cell, const Rectangle& rectangle,
                                     Array<std::uint32_t>& parts) const noexcept;

private:
    enum class Overlap : std::uint8_t { none, crossing, containing };
    struct CellState {
        /// A leaf's range of `part_lists_`.
        IndexRange parts;
        std::uint32_t crossing_count = 0;
    };
    struct SavedCell {
        std::uint32_t index;
        OverlayCell cell;
        CellState state;
        /// Whether the edit replaces its lists and children.
        bool is_rebuilt;
    };
    /// A cell's rectangle, and its part of the baked polygon in the clipper.
    struct CellShape {
        Rectangle rectangle;
        IndexRange outline;
    };

    [[nodiscard]] Overlap classify_overlap(std::uint32_t part, const Rectangle& rectangle) const noexcept;
    [[nodiscard]] static bool should_split(const CellShape& shape, std::uint32_t crossing_count) noexcept;
    /// Calls `visit(child, shape)` for both children of `cell`, until it returns false.
    template <class Visitor>
    [[nodiscard]] bool for_each_child(std::uint32_t cell, const CellShape& shape, Visitor visit) noexcept;
    [[nodiscard]] bool update_cell(std::uint32_t cell, const CellShape& shape) noexcept;
    /// Saves the subtree of `cell`, and lists its parts and fragments.
    [[nodiscard]] bool discard_subtree(std::uint32_t cell) noexcept;
    /// Builds the subtree of `cell` from those of `candidates`, a range of `part_stack_`, that overlap it.
    [[nodiscard]] bool build_cell(std::uint32_t cell, const CellShape& shape, IndexRange candidates) noexcept;
    [[nodiscard]] bool build_leaf(std::uint32_t cell, IndexRange outline,
                                  std::span<const std::uint32_t> parts) noexcept;

    ObstacleOverlay& overlay_;
    const ObstacleStore& store_;
    const Allocator& allocator_ = overlay_.surface->allocator;
    MeshEditor mesh_editor_{overlay_};
    PolygonClipper clipper_{*overlay_.surface};

    /// Indexed like the overlay's cells.
    Array<CellState> states_{allocator_};
    Array<std::uint32_t> part_lists_{allocator_};
    RangeAllocator<OverlayCell> cell_pool_{overlay_.cells};
    RangeAllocator<std::uint32_t> part_list_pool_{part_lists_}, fragment_list_pool_{overlay_.fragment_polygons};

    // The edit in progress: the current baked polygon, and its parts that change.
    std::uint32_t polygon_ = 0;
    IndexRange removed_, added_;
    Array<SavedCell> saved_cells_{allocator_};
    Array<std::uint32_t> part_stack_{allocator_}, old_fragments_{allocator_}, new_fragments_{allocator_};
};

}  // namespace navgraph::detail
