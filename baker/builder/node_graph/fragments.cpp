#include "builder/node_graph/fragments.hpp"

#include <fmt/format.h>

#include <navgraph/baker/diagnostics.hpp>

#include "builder/common/parallel.hpp"

namespace navgraph::baker {
namespace {

using detail::GridTransform;

/// Calls `visit(row, first_column, last_column, enters_next_row)` along an edge, from its lower end. `enters_next_row`
/// means that the edge leaves the row at `last_column`. Both polygons of an edge get the same results.
template <class Visitor>
void rasterize_edge(const GridTransform& grid, Vec2 a, Vec2 b, Visitor visit) {
    if (a.z > b.z) std::swap(a, b);
    const double x = grid.to_grid_x(a.x);
    const double z = grid.to_grid_z(a.z);
    const std::int32_t last_row = floor_to_int(grid.to_grid_z(b.z));
    std::int32_t row = floor_to_int(z);
    std::int32_t column = floor_to_int(x);
    for (const double slope = row < last_row ? (double{b.x} - a.x) / (double{b.z} - a.z) : 0; row < last_row; ++row) {
        const std::int32_t next = floor_to_int(x + slope * (row + 1 - z));
        visit(row, column, next, true);
        column = next;
    }
    visit(row, column, floor_to_int(grid.to_grid_x(b.x)), false);
}

}  // namespace

PolygonFragments::PolygonFragments(const detail::NavSurface& surface)
    : mesh_(surface.mesh), polygon_attributes_(surface.attribute_table), grid_(surface.world) {
    make_rows();
    for_each_in_parallel(mesh_.polygons.size(), [&](std::uint32_t polygon) { find_columns(polygon); });
    std::int64_t total = 0;
    for (PolygonRow& row : rows_.items) {
        row.first_fragment = static_cast<std::uint32_t>(total);
        total += std::int64_t{row.columns.last} + 1 - row.columns.first;
    }
    if (total > formats::max_node_count) throw_node_limit_error(grid_.get_cell_size());
    count_ = static_cast<std::uint32_t>(total);
}

void PolygonFragments::make_rows() {
    first_rows_.reserve(mesh_.polygons.size());
    rows_.starts.reserve(mesh_.polygons.size() + 1);
    double area = 0;
    for (std::uint32_t polygon = 0; polygon < mesh_.polygons.size(); ++polygon) {
        const auto [low, high] = mesh_.compute_xz_bounds(polygon);
        const double max_coordinate = std::max(
            {-grid_.to_grid_x(low.x), -grid_.to_grid_z(low.z), grid_.to_grid_x(high.x), grid_.to_grid_z(high.z)});
        first_rows_.push_back(floor_to_int(grid_.to_grid_z(low.z)));
        const double end = rows_.starts.back() + (floor_to_int(grid_.to_grid_z(high.z)) + 1.0 - first_rows_.back());
        // The area detects most oversized levels before the rows are allocated.
        area += mesh_.compute_area(polygon);
        if (std::max(end, area / grid_.get_cell_size() / grid_.get_cell_size()) > formats::max_node_count ||
            max_coordinate >= formats::max_fixed_coordinate / 2.0)
            throw_node_limit_error(grid_.get_cell_size());
        rows_.starts.push_back(static_cast<std::uint32_t>(end));
    }
    rows_.items.resize(rows_.starts.back());
}

void PolygonFragments::find_columns(std::uint32_t polygon) {
    const std::span<PolygonRow> rows = rows_[polygon];
    const std::int32_t first_row = first_rows_[polygon];
    Vec2 from = mesh_.get_edges(polygon).back().from;
    for (const detail::Edge& edge : mesh_.get_edges(polygon)) {
        rasterize_edge(grid_, from, edge.from,
                       [&](std::int32_t row, std::int32_t first, std::int32_t last, bool enters_next_row) {
                           PolygonRow& entry = rows[row - first_row];
                           entry.columns.include(first);
                           entry.columns.include(last);
                           if (enters_next_row) entry.next_row_columns.include(last);
                       });
        from = edge.from;
    }
}

std::vector<RowPartition> PolygonFragments::make_partitions() const {
    const auto partition_count = static_cast<std::int32_t>(std::bit_ceil(count_ / 8192 + 1));
    std::vector<RowPartition> partitions;
    partitions.reserve(partition_count);
    for (std::int32_t index = 0; index < partition_count; ++index) partitions.push_back({partition_count, index});
    for (std::uint32_t polygon = 0; polygon < rows_.size(); ++polygon) {
        const std::int32_t first = first_rows_[polygon] >> RowPartition::stripe_bits;
        const std::int32_t last =
            (first_rows_[polygon] + static_cast<std::int32_t>(rows_[polygon].size()) - 1) >> RowPartition::stripe_bits;
        for (std::int32_t stripe = first; stripe <= std::min(last, first + partition_count - 1); ++stripe)
            partitions[stripe & (partition_count - 1)].polygons.push_back(polygon);
    }
    return partitions;
}

std::uint32_t PolygonFragments::number_fragments(const RowPartition& partition) {
    std::uint32_t count = 0;
    for (const std::uint32_t polygon : partition.polygons) {
        for (std::int32_t index = first_rows_[polygon]; PolygonRow& row : rows_[polygon]) {
            if (!partition.contains(index++)) continue;
            row.partition_offset = count - row.first_fragment;
            count += static_cast<std::uint32_t>(row.columns.last + 1 - row.columns.first);
        }
    }
    return count;
}

void PolygonFragments::unite_fragments(const RowPartition& partition, DisjointSets& components,
                                       std::span<std::uint8_t> border_flags) const {
    const auto is_border = [&](std::uint32_t polygon, std::uint32_t other) {
        if (other == no_index) return true;
        const formats::PolygonAttributes& left = polygon_attributes_[mesh_.polygons[polygon].attribute_index];
        const formats::PolygonAttributes& right = polygon_attributes_[mesh_.polygons[other].attribute_index];
        return left.stairs != right.stairs || left.area != right.area;
    };
    for (const std::uint32_t polygon : partition.polygons) {
        const detail::Polygon& record = mesh_.polygons[polygon];
        for (std::uint32_t edge = record.first_edge; edge < record.first_edge + record.edge_count; ++edge) {
            const std::uint32_t other = mesh_.edges[edge].neighbour;
            if (other > polygon && other != no_index) continue;
            const std::uint8_t border = is_border(polygon, other) ? 1 : 0;
            const auto unite_row = [&](std::int32_t row, std::int32_t first, std::int32_t last, bool) {
                if (!partition.contains(row)) return;
                const auto get_local_index = [&](std::uint32_t owner, std::int32_t column) {
                    const PolygonRow& polygon_row = rows_[owner][row - first_rows_[owner]];
                    return polygon_row.get_fragment(column) + polygon_row.partition_offset;
                };
                for (std::int32_t column = std::min(first, last); column <= std::max(first, last); ++column) {
                    const std::uint32_t own = get_local_index(polygon, column);
                    border_flags[own] |= border;
                    if (other != no_index) components.unite(get_local_index(other, column), own);
                }
            };
            rasterize_edge(grid_, mesh_.edges[edge].from, mesh_.get_edge_end(polygon, edge), unite_row);
        }
    }
}

void throw_node_limit_error(double spacing) {
    throw BakeError(
        fmt::format("the level needs more than the limit of {} nodes, {:.3g} m apart; lower nodes_per_tile, raise "
                    "tile_size, or correct import.scale",
                    formats::max_node_count, spacing));
}

}  // namespace navgraph::baker
