#pragma once

#include "builder/common/csr_vector.hpp"
#include "builder/common/disjoint_sets.hpp"
#include "builder/common/interval.hpp"
#include "node_graph/grid.hpp"

namespace navgraph::baker {

struct ColumnRange {
    std::int32_t first = INT32_MAX, last = INT32_MIN;

    void include(std::int32_t column) { *this = {std::min(first, column), std::max(last, column)}; }
};

/// The grid cells of one row that one polygon overlaps.
struct PolygonRow {
    ColumnRange columns;
    /// The columns in which the polygon crosses into the next row.
    ColumnRange next_row_columns;
    std::uint32_t first_fragment = 0;
    /// Added to a fragment index, modulo 2^32, to get its index within its partition.
    std::uint32_t partition_offset = 0;

    [[nodiscard]] std::uint32_t get_fragment(std::int32_t column) const {
        return first_fragment + static_cast<std::uint32_t>(column - columns.first);
    }
};

/// The grid rows that one task processes: every `count`th stripe. No grid cell is in two partitions.
struct RowPartition {
    static constexpr int stripe_bits = 4;
    /// A power of two.
    std::int32_t count = 1, index = 0;
    /// The polygons that overlap it, in ascending order.
    std::vector<std::uint32_t> polygons;

    [[nodiscard]] bool contains(std::int32_t row) const { return ((row >> stripe_bits) & (count - 1)) == index; }
};

/// A fragment is the part of one polygon in one grid cell. Fragments are numbered by polygon, row and column.
class PolygonFragments {
public:
    /// Reads only the polygons' edges and attributes. Throws BakeError if there would be too many fragments.
    explicit PolygonFragments(const detail::NavSurface& surface);

    [[nodiscard]] std::uint32_t size() const { return count_; }
    /// Returns the rows of all polygons.
    [[nodiscard]] std::span<const PolygonRow> get_rows() const { return rows_.items; }
    [[nodiscard]] std::uint32_t get_first_fragment(std::uint32_t polygon) const {
        return polygon < rows_.size() ? rows_[polygon][0].first_fragment : count_;
    }

    /// Each partition is small enough to fit in the processor's cache.
    [[nodiscard]] std::vector<RowPartition> make_partitions() const;
    /// Numbers the fragments of `partition` from 0, in order, and returns their count.
    std::uint32_t number_fragments(const RowPartition& partition);
    /// Unites the fragments that touch within a grid cell, by their indices in `partition`. Sets `border_flags` for
    /// those that touch the mesh boundary, other stairs or another area.
    void unite_fragments(const RowPartition& partition, DisjointSets& components,
                         std::span<std::uint8_t> border_flags) const;

    /// Calls `visit(fragment, node, is_interior)`. `node` gives the polygon and grid cell, and `is_interior` is true if
    /// the polygon certainly contains the cell's centre.
    template <class Visitor>
    void for_each_fragment(std::uint32_t polygon, const RowPartition& partition, Visitor visit) const {
        formats::NodeRecord node{.polygon = polygon, .row = first_rows_[polygon]};
        ColumnRange previous;
        for (const PolygonRow& row : rows_[polygon]) {
            const ColumnRange inner{std::max(previous.first, row.next_row_columns.first),
                                    std::min(previous.last, row.next_row_columns.last)};
            if (partition.contains(node.row))
                for (node.column = row.columns.first; node.column <= row.columns.last; ++node.column)
                    visit(row.get_fragment(node.column), node, node.column > inner.first && node.column < inner.last);
            previous = row.next_row_columns;
            ++node.row;
        }
    }

private:
    void make_rows();
    void find_columns(std::uint32_t polygon);

    const detail::NavMesh& mesh_;
    std::span<const formats::PolygonAttributes> polygon_attributes_;
    detail::GridTransform grid_;
    /// For each cell.
    CsrVector<PolygonRow> rows_;
    std::vector<std::int32_t> first_rows_;
    std::uint32_t count_ = 0;
};

[[noreturn]] void throw_node_limit_error(double spacing);

}  // namespace navgraph::baker
