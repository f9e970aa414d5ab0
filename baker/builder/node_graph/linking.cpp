#include <ranges>

#include "builder/common/parallel.hpp"
#include "builder/node_graph/placement.hpp"
#include "pathfinding/path_planner.hpp"

namespace navgraph::baker {
namespace {

using formats::LinkRecord;
using formats::NodeRecord;

/// Computes node links. Each thread has its own instance.
class NodeLinker {
public:
    NodeLinker(const Level& level, const FinalMesh& final_mesh, const detail::SearchView& view, PlacedNodes& placed)
        : level_(level), polygon_attributes_(final_mesh.layout.polygon_attributes), view_(view), placed_(placed) {
        view_.link_costs = nullptr;
    }

    void link_node(std::uint32_t node, std::vector<LinkRecord>& records) {
        const std::span<const std::uint8_t> is_interior = placed_.is_interior;
        const std::uint32_t polygon = placed_.nodes[node].polygon;
        unsigned implicit_edge_mask = 0;
        const auto link_to = [&](std::size_t direction, std::uint32_t other, bool are_sides_interior) {
            if (placed_.nodes[other].polygon == polygon ||
                link_across_polygons({node, other}, direction, are_sides_interior, records))
                implicit_edge_mask |= 1U << direction;
        };
        placed_.east.for_each(node, [&](std::uint32_t other) { link_to(0, other, true); });
        placed_.north.for_each(node, [&](std::uint32_t other) { link_to(1, other, true); });
        // A diagonal link needs both orthogonal paths, so that it never cuts a corner.
        for (const std::size_t direction : {2, 3}) {
            const NeighbourLists& sideways = direction == 2 ? placed_.east : placed_.west;
            diagonal_nodes_.clear();
            sideways.for_each(node, [&](std::uint32_t beside) {
                placed_.north.for_each(beside, [&](std::uint32_t opposite) {
                    placed_.north.for_each(node, [&](std::uint32_t above) {
                        if (!sideways.contains(above, opposite) || std::ranges::contains(diagonal_nodes_, opposite))
                            return;
                        diagonal_nodes_.push_back(opposite);
                        link_to(direction, opposite, (is_interior[beside] & is_interior[above]) != 0);
                    });
                });
            });
        }
        placed_.nodes[node].implicit_edge_mask = static_cast<std::uint8_t>(implicit_edge_mask);
    }

private:
    /// Links nodes in different polygons. Returns true if the link is implicit. An explicit link is appended to
    /// `records`.
    bool link_across_polygons(LinkRecord record, std::size_t direction, bool are_sides_interior,
                              std::vector<LinkRecord>& records) {
        const bool is_unobstructed =
            are_sides_interior && (placed_.is_interior[record.from] & placed_.is_interior[record.to]) != 0;
        if (!is_unobstructed && !find_link_path(record, direction >= 2)) return false;
        if (is_implicit(record, direction)) return true;
        records.push_back(record);
        return false;
    }

    [[nodiscard]] bool is_implicit(const LinkRecord& record, std::size_t direction) const {
        if (record.bent_length > 0 || record.via_stairs != no_index || record.via_area != no_index) return false;
        const NodeRecord& to = placed_.nodes[record.to];
        const std::span<const std::uint32_t> candidates = placed_.index.get_nodes(to.column, to.row);
        if (candidates.size() == 1) return true;
        // Finding the implicit neighbour on another detail mesh or chunk scans every storey, here and at each load.
        constexpr std::ptrdiff_t max_scanned_storey_count = 16;
        if (std::ssize(candidates) > max_scanned_storey_count) {
            const auto find_candidate = [&](std::uint32_t node) { return std::ranges::lower_bound(candidates, node); };
            if (polygon_attributes_[to.polygon].detail_mesh !=
                    polygon_attributes_[placed_.nodes[record.from].polygon].detail_mesh ||
                std::abs(find_candidate(record.to) - find_candidate(record.from)) > max_scanned_storey_count / 2)
                return false;
        }
        return find_implicit_neighbour(*view_.surface, placed_.nodes, placed_.index, record.from, direction) ==
               record.to;
    }

    /// Records the stairs and areas that a link crosses but that neither of its ends lies on.
    void record_crossed_polygon(LinkRecord& record, std::uint32_t polygon) const {
        const formats::PolygonAttributes& attributes = polygon_attributes_[polygon];
        const formats::PolygonAttributes& from = polygon_attributes_[placed_.nodes[record.from].polygon];
        const formats::PolygonAttributes& to = polygon_attributes_[placed_.nodes[record.to].polygon];
        if (attributes.stairs != no_index && from.stairs == no_index && to.stairs == no_index)
            record.via_stairs = attributes.stairs;
        const auto get_cost = [&](std::uint32_t area) { return level_.areas[area].cost; };
        if (attributes.area != from.area && attributes.area != to.area &&
            (record.via_area == no_index || get_cost(attributes.area) > get_cost(record.via_area)))
            record.via_area = attributes.area;
    }

    /// Returns false if the nodes must not be linked.
    bool find_link_path(LinkRecord& record, bool diagonal) {
        const detail::NavMesh& mesh = *view_.mesh;
        const NodeRecord& from = placed_.nodes[record.from];
        const NodeRecord& to = placed_.nodes[record.to];
        const Vec2 start = placed_.positions[record.from];
        const Vec2 goal = placed_.positions[record.to];
        const bool straight =
            detail::raycast_mesh(mesh, from.polygon, start, goal, to.polygon, [&](std::uint32_t, std::uint32_t edge) {
                record_crossed_polygon(record, mesh.edges[edge].neighbour);
                return true;
            }).polygon == to.polygon;
        if (straight ? record.via_area == no_index : diagonal) return straight;

        record = {record.from, record.to};
        const detail::NavLocation first{view_.project_to_surface(from.polygon, start), from.polygon};
        const detail::NavLocation last{view_.project_to_surface(to.polygon, goal), to.polygon};
        if (planner_.plan_path(view_, first, last, {path_}) != Status::found) throw std::bad_alloc();
        for (const detail::CorridorStep& corridor_step : planner_.get_corridor())
            record_crossed_polygon(record, corridor_step.polygon);
        const auto to_thousandths = [](float value) {
            return static_cast<std::uint64_t>(std::llround(value * 1000.0));
        };
        // Rounded up, so that no link is shorter than the straight line.
        if (path_.length > distance(first.position, last.position) + 0.002F)
            record.bent_length = static_cast<std::uint32_t>(to_thousandths(path_.length) + 1);
        if (record.via_area != no_index) record.cost = to_thousandths(path_.cost);
        return true;
    }

    const Level& level_;
    std::span<const formats::PolygonAttributes> polygon_attributes_;
    detail::SearchView view_;
    PlacedNodes& placed_;
    std::vector<std::uint32_t> diagonal_nodes_;
    detail::PathPlanner planner_{Allocator{}};
    detail::PathData path_;
};

}  // namespace

std::vector<LinkRecord> link_nodes(const Level& level, const FinalMesh& final_mesh, const detail::SearchView& view,
                                   PlacedNodes& placed) {
    constexpr std::size_t block_size = 2048;
    std::vector<std::vector<LinkRecord>> blocks((placed.nodes.size() + block_size - 1) / block_size);
    PerThread<NodeLinker> linkers;
    parallel_for(blocks.size(), [&](std::size_t block) {
        NodeLinker& linker = linkers.get_or_create(level, final_mesh, view, placed);
        for (std::size_t node = block * block_size; node < std::min((block + 1) * block_size, placed.nodes.size());
             ++node) {
            linker.link_node(static_cast<std::uint32_t>(node), blocks[block]);
        }
    });
    return {std::from_range, std::views::join(blocks)};
}

}  // namespace navgraph::baker
