#include "builder/node_graph/placement.hpp"

#include <numeric>

#include "builder/common/parallel.hpp"
#include "builder/node_graph/fragments.hpp"

namespace navgraph::baker {
namespace {

using formats::NodeRecord;

class NodePlacer {
public:
    explicit NodePlacer(const detail::NavSurface& surface)
        : mesh_(surface.mesh), grid_(surface.world), fragments_(surface), owners_(fragments_.size()) {}

    PlacedNodes place() {
        const std::vector<RowPartition> partitions = fragments_.make_partitions();
        const auto get_polygon_count = [&](std::size_t partition) { return partitions[partition].polygons.size(); };
        std::vector<std::vector<NodeCandidate>> border_nodes(partitions.size());
        for_each_largest_first(partitions.size(), get_polygon_count,
                               [&](std::size_t i) { border_nodes[i] = choose_positions(partitions[i]); });
        PlacedNodes placed = number_nodes();
        for_each_largest_first(partitions.size(), get_polygon_count, [&](std::size_t i) {
            for (const NodeCandidate& candidate : border_nodes[i]) {
                placed.positions[get_node(candidate.fragment)] = candidate.point;
                placed.is_interior[get_node(candidate.fragment)] = 0;
            }
        });
        parallel_invoke(
            [&] {
                parallel_invoke(
                    [&] {
                        if (!placed.index.build(placed.nodes)) throw std::bad_alloc();
                    },
                    [&] { placed.east = find_neighbours_along_x(1, placed.nodes.size()); });
            },
            [&] {
                parallel_invoke([&] { placed.west = find_neighbours_along_x(-1, placed.nodes.size()); },
                                [&] { placed.north = find_neighbours_north(placed.nodes.size()); });
            });
        return placed;
    }

private:
    /// The best position so far for the node of a component: the fragments that touch within a grid cell.
    struct NodeCandidate {
        /// From the centre of the grid cell.
        float distance_squared = infinity;
        std::uint32_t fragment = 0;
        Vec2 point;
    };

    /// Sets the owners of the partition's fragments. Returns the positions of the nodes that are not interior.
    std::vector<NodeCandidate> choose_positions(const RowPartition& partition) {
        std::vector<NodeCandidate> candidates(fragments_.number_fragments(partition));
        DisjointSets components(candidates.size());
        std::vector<std::uint8_t> border_flags(candidates.size());
        fragments_.unite_fragments(partition, components, border_flags);
        const auto for_each_fragment = [&](auto visit) {
            std::uint32_t local_index = 0;
            for (const std::uint32_t polygon : partition.polygons)
                fragments_.for_each_fragment(polygon, partition,
                                             [&](std::uint32_t fragment, const NodeRecord& node, bool is_interior) {
                                                 visit(local_index++, fragment, node, is_interior);
                                             });
        };
        for_each_fragment(
            [&](std::uint32_t local_index, std::uint32_t fragment, const NodeRecord& node, bool is_interior) {
                NodeCandidate& candidate = candidates[owners_[fragment] = components.find(local_index)];
                border_flags[owners_[fragment]] |= border_flags[local_index];
                const Vec2 centre = grid_.get_cell_centre(node.column, node.row);
                if (candidate.distance_squared > 0 && (is_interior || mesh_.contains(node.polygon, centre)))
                    candidate = {0, fragment, centre};
            });
        for_each_fragment([&](std::uint32_t, std::uint32_t fragment, const NodeRecord& node, bool) {
            NodeCandidate& candidate = candidates[owners_[fragment]];
            if (candidate.distance_squared == 0) return;
            const Vec2 nearest = grid_.find_nearest_to_centre(mesh_, node);
            const float distance_squared =
                detail::squared_distance(nearest, grid_.get_cell_centre(node.column, node.row));
            if (distance_squared < candidate.distance_squared) candidate = {distance_squared, fragment, nearest};
        });
        std::vector<NodeCandidate> result;
        for_each_fragment([&](std::uint32_t, std::uint32_t fragment, const NodeRecord& node, bool) {
            const std::uint32_t component = owners_[fragment];
            const NodeCandidate& candidate = candidates[component];
            owners_[fragment] = candidate.fragment;
            if (candidate.fragment == fragment && (border_flags[component] != 0 || candidate.distance_squared > 0))
                result.push_back(
                    {candidate.distance_squared, fragment, grid_.compute_node_position(mesh_, node, candidate.point)});
        });
        return result;
    }

    PlacedNodes number_nodes() {
        std::vector<std::uint32_t> first_nodes(mesh_.polygons.size() + 1);
        for_each_in_parallel(mesh_.polygons.size(), [&](std::uint32_t polygon) {
            std::uint32_t count = 0;
            for (std::uint32_t i = fragments_.get_first_fragment(polygon),
                               end = fragments_.get_first_fragment(polygon + 1);
                 i < end; ++i)
                count += owners_[i] == i ? 1 : 0;
            first_nodes[polygon + 1] = count;
        });
        std::partial_sum(first_nodes.begin(), first_nodes.end(), first_nodes.begin());
        PlacedNodes placed;
        placed.nodes.resize(first_nodes.back());
        placed.positions.resize(first_nodes.back());
        placed.is_interior.resize(first_nodes.back(), 1);
        const RowPartition all_rows;
        for_each_in_parallel(mesh_.polygons.size(), [&](std::uint32_t polygon) {
            std::uint32_t next = first_nodes[polygon];
            fragments_.for_each_fragment(polygon, all_rows, [&](std::uint32_t fragment, const NodeRecord& node, bool) {
                if (owners_[fragment] != fragment) return;
                placed.nodes[next] = {polygon, node.column, node.row};
                placed.positions[next] = grid_.get_cell_centre(node.column, node.row);
                owners_[fragment] = node_flag | next++;
            });
        });
        return placed;
    }

    [[nodiscard]] std::uint32_t get_node(std::uint32_t fragment) const {
        return owners_[detail::select((owners_[fragment] & node_flag) != 0, fragment, owners_[fragment])] - node_flag;
    }

    [[nodiscard]] NeighbourLists find_neighbours_along_x(std::int32_t step, std::size_t node_count) const {
        NeighbourLists found(node_count);
        for (const PolygonRow& row : fragments_.get_rows())
            for (std::int32_t left = row.columns.first; left < row.columns.last; ++left) {
                const std::int32_t column = step > 0 ? left : left + 1;
                found.add(get_node(row.get_fragment(column)), get_node(row.get_fragment(column + step)));
            }
        return found;
    }

    [[nodiscard]] NeighbourLists find_neighbours_north(std::size_t node_count) const {
        NeighbourLists found(node_count);
        for (const PolygonRow& row : fragments_.get_rows())
            for (std::int32_t column = row.next_row_columns.first; column <= row.next_row_columns.last; ++column)
                found.add(get_node(row.get_fragment(column)), get_node((&row)[1].get_fragment(column)));
        return found;
    }

    const detail::NavMesh& mesh_;
    detail::GridTransform grid_;
    PolygonFragments fragments_;
    /// For each fragment, the fragment that holds its component's node. That fragment's entry is `node_flag` plus the
    /// node index.
    UninitializedVector<std::uint32_t> owners_;
    static constexpr std::uint32_t node_flag = 1U << 31;
};

}  // namespace

PlacedNodes place_nodes(const detail::NavSurface& surface) { return NodePlacer(surface).place(); }

}  // namespace navgraph::baker
