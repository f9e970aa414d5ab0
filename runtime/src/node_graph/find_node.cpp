#include "navmesh/sweep.hpp"
#include "node_graph/node_data.hpp"

namespace navgraph::detail {
namespace {

// Flood-fills from `first_polygon` across edges that intersect `cell_bounds`, until it reaches a polygon that contains
// one of `candidates`.
NodeId find_region_node(const NodeData& data, std::uint32_t first_polygon, std::span<const NodeId> candidates,
                        const Bounds& cell_bounds) {
    NodeId found = no_index;
    const auto may_cross = [&](Vec2 a, Vec2 b, std::uint32_t neighbour) {
        return neighbour != no_index && !clip_segment(a, b, {plan(cell_bounds.min), plan(cell_bounds.max)}).empty();
    };
    SmallPolygonSet<256>(first_polygon).flood(data.surface->mesh, may_cross, [&](std::uint32_t polygon) {
        const auto node = std::ranges::find(candidates, polygon, [&](NodeId id) { return data.polygons[id]; });
        if (node != candidates.end()) found = *node;
        return found != no_index;
    });
    return found;
}

}  // namespace

NodeId find_node(const NodeData& data, const NavLocation& location) noexcept {
    const GridTransform& grid = data.grid;
    const std::int32_t column = floor_to_int(grid.to_grid_x(location.position.x));
    const std::int32_t row = floor_to_int(grid.to_grid_z(location.position.z));
    const Bounds cell_bounds = grid.get_cell_bounds(column, row);
    // A node may lie exactly on its cell's border, and its own position must still map to it.
    const auto border_tolerance = static_cast<float>(5 * data.surface->world.unit);
    const Vec3 point = location.position;
    if (std::min({point.x - cell_bounds.min.x, cell_bounds.max.x - point.x, point.z - cell_bounds.min.z,
                  cell_bounds.max.z - point.z}) < border_tolerance) {
        NodeId nearest = no_index;
        float min_squared_distance = border_tolerance * border_tolerance / 16;
        for (std::int32_t i = 0; i < 9; ++i) {
            for (const NodeId node : data.cell_index.get_nodes(column + i % 3 - 1, row + i / 3 - 1)) {
                const Vec3 position = data.nodes[node].position;
                const float separation = squared_distance(plan(position), plan(point));
                if (separation >= min_squared_distance ||
                    std::abs(position.y - point.y) > data.surface->world.agent.height / 2)
                    continue;
                min_squared_distance = separation;
                nearest = node;
            }
        }
        if (nearest != no_index) return nearest;
    }
    NodeId best = find_region_node(data, location.polygon, data.cell_index.get_nodes(column, row), cell_bounds);
    if (best != no_index) return best;

    // Rounding put `location` just across the border of its cell.
    const NavMeshView view(*data.surface);
    float min_distance = infinity;
    for (std::int32_t i = 0; i < 9; ++i) {
        for (const NodeId node : data.cell_index.get_nodes(column + i % 3 - 1, row + i / 3 - 1)) {
            if (view.get_attributes(data.polygons[node]).component != view.get_attributes(location.polygon).component)
                continue;
            const float separation =
                data.polygons[node] == location.polygon ? 0 : distance(data.nodes[node].position, location.position);
            if (separation < min_distance) {
                min_distance = separation;
                best = node;
            }
        }
    }
    return best;
}

std::uint32_t find_entry_link_end(const NodeData& data, NodeId from, const NodeLink& link) noexcept {
    const std::uint32_t start = link.connection * 2;
    return find_node(data, data.surface->get_link_end_location(start)) == from ? start : start + 1;
}

bool is_link_locally_connected(const NodeData& data, const NavMeshView& view, NodeId node, const NodeLink& link,
                               bool is_incoming) noexcept {
    const auto is_connected = [&](NodeId from, std::uint32_t to_polygon, const Rectangle& window) {
        return are_connected_within(view, data.get_location(view, from).polygon, to_polygon, window);
    };
    const Rectangle first = data.get_window(node), second = data.get_window(link.to);
    if (!is_off_mesh(link.kind))
        return is_connected(node, data.get_location(view, link.to).polygon,
                            {{std::max(first.low.x, second.low.x), std::max(first.low.z, second.low.z)},
                             {std::min(first.high.x, second.high.x), std::min(first.high.z, second.high.z)}});
    const std::uint32_t link_end = is_incoming ? 2 * link.connection + 1 : find_entry_link_end(data, node, link);
    return is_connected(node, view.resolve_location(data.surface->get_link_end_location(link_end)).polygon, first) &&
           is_connected(link.to, view.resolve_location(data.surface->get_link_end_location(link_end ^ 1)).polygon,
                        second);
}

}  // namespace navgraph::detail
