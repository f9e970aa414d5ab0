#include <navgraph/debug_draw.hpp>

#include "node_graph/node_data.hpp"

namespace navgraph {
namespace {

using namespace detail;

constexpr Color wall_color{225, 230, 240}, floor_color{62, 72, 90}, high_cost_color{130, 100, 55},
    low_cost_color{60, 110, 85};
constexpr Color stairs_color{105, 90, 150}, node_color{150, 205, 255}, link_color{130, 160, 200, 110};
constexpr Color range_color{70, 200, 130, 80}, outline_color{110, 255, 170}, flow_color{120, 215, 225, 200};

Color get_travel_color(Travel kind) {
    if (is_off_mesh(kind)) return {255, 120, 210};
    return kind == Travel::stairs ? Color{200, 165, 255} : Color{255, 225, 90};
}

class DebugRenderer {
public:
    explicit DebugRenderer(const DebugDraw& draw) : draw_(draw) {}

    [[nodiscard]] bool is_visible(std::uint32_t floor) const { return draw_.floor == no_index || draw_.floor == floor; }
    [[nodiscard]] bool is_visible(const NavSurface& surface, std::uint32_t floor, std::uint32_t stairs) const {
        return is_visible(floor) || (stairs != no_index && is_visible(surface.world.stairs[stairs].upper_floor));
    }
    [[nodiscard]] bool is_visible(const NodeGraph& nodes, NodeId node) const {
        return is_visible(*nodes.data().surface, nodes.nodes()[node].floor, nodes.nodes()[node].stairs);
    }

    void draw_line(Vec3 from, Vec3 to, Color color) const {
        if (draw_.line != nullptr) draw_.line(draw_.user, from, to, color);
    }
    void draw_quad(const std::array<Vec3, 4>& corners, Color color) const {
        if (draw_.quad != nullptr) draw_.quad(draw_.user, corners, color);
    }
    void draw_square(Vec3 centre, float half_size, Color color) const {
        draw_quad({centre + Vec3{-half_size, 0, -half_size}, centre + Vec3{-half_size, 0, half_size},
                   centre + Vec3{half_size, 0, half_size}, centre + Vec3{half_size, 0, -half_size}},
                  color);
    }
    void fill_cell(const NodeGraph& nodes, NodeId id, Color color) const {
        const GridTransform grid(nodes.data().surface->world);
        const Node& node = nodes.nodes()[id];
        if (is_visible(nodes, id))
            draw_square(at_height(grid.get_cell_centre(node.column, node.row), node.position.y),
                        grid.get_cell_size() / 2, color);
    }
    void draw_arrow(Vec3 from, Vec3 to, Color color) const {
        draw_line(from, to, color);
        const Vec3 back = (from - to) * std::min(0.35F, 0.5F / std::max(distance(from, to), 1e-6F));
        const Vec3 lateral{-back.z / 2, 0, back.x / 2};
        draw_line(to, to + back + lateral, color);
        draw_line(to, to + back - lateral, color);
    }

private:
    const DebugDraw& draw_;
};

}  // namespace

void draw_surface(const Query& query, const DebugDraw& draw) noexcept {
    const DebugRenderer renderer(draw);
    const QueryView view(query.conditions());
    view.for_each_polygon([&](std::uint32_t polygon) {
        const PolygonAttributes& attributes = view.get_attributes(polygon);
        const float cost = view.get_polygon_cost(polygon);
        if (cost == infinity || !renderer.is_visible(*view.surface, attributes.floor, attributes.stairs)) return true;
        const std::span<const Edge> edges = view.mesh->get_edges(polygon);
        const auto get_vertex = [&](std::size_t i) {
            return view.project_to_surface(polygon, edges[i % edges.size()].from);
        };
        const Color cost_color = cost == 1 ? floor_color : cost > 1 ? high_cost_color : low_cost_color;
        for (std::size_t i = 1; i + 1 < edges.size(); i += 2)
            renderer.draw_quad(
                {get_vertex(i + 2 < edges.size() ? i + 2 : i + 1), get_vertex(i + 1), get_vertex(i), get_vertex(0)},
                attributes.stairs != no_index ? stairs_color : cost_color);
        for (std::size_t i = 0; i < edges.size(); ++i)
            if (edges[i].neighbour == no_index || view.get_polygon_cost(edges[i].neighbour) == infinity)
                renderer.draw_line(get_vertex(i), get_vertex(i + 1), wall_color);
        return true;
    });
}

void draw_connections(const Graph& graph, const DebugDraw& draw) noexcept {
    const DebugRenderer renderer(draw);
    for (const Stairs& stairs : graph.stairs())
        if (renderer.is_visible(stairs.lower_floor) || renderer.is_visible(stairs.upper_floor))
            renderer.draw_arrow(stairs.foot, stairs.head, get_travel_color(Travel::stairs));
    const NavMeshView view(graph.data().surface);
    for (std::size_t i = 0; i < graph.off_mesh_links().size(); ++i) {
        const OffMeshLink& link = graph.off_mesh_links()[i];
        const auto [from, to] = view.surface->world.link_polygons[i];
        if (!renderer.is_visible(view.get_attributes(from).floor) &&
            !renderer.is_visible(view.get_attributes(to).floor))
            continue;
        renderer.draw_arrow(link.from, link.to, get_travel_color(link.kind));
        if (link.two_way) renderer.draw_arrow(link.to, link.from, get_travel_color(link.kind));
    }
}

void draw_path(std::span<const Waypoint> waypoints, const DebugDraw& draw) noexcept {
    const DebugRenderer renderer(draw);
    for (std::size_t i = 1; i < waypoints.size(); ++i)
        if (renderer.is_visible(waypoints[i - 1].floor) || renderer.is_visible(waypoints[i].floor))
            renderer.draw_line(waypoints[i - 1].position, waypoints[i].position,
                               get_travel_color(waypoints[i - 1].kind));
}

void draw_nodes(const NodeGraph& nodes, const DebugDraw& draw) noexcept {
    const DebugRenderer renderer(draw);
    const float half_size = GridTransform(nodes.data().surface->world).get_cell_size() / 10;
    for (NodeId node = 0; node < nodes.nodes().size(); ++node)
        if (renderer.is_visible(nodes, node)) renderer.draw_square(nodes.nodes()[node].position, half_size, node_color);
}

void draw_links(const NodeGraph& nodes, const DebugDraw& draw) noexcept {
    const DebugRenderer renderer(draw);
    for (NodeId node = 0; node < nodes.nodes().size(); ++node) {
        if (!renderer.is_visible(nodes, node)) continue;
        for (const NodeLink& link : nodes.links(node))
            if (link.to > node || is_off_mesh(link.kind) || !renderer.is_visible(nodes, link.to))
                renderer.draw_line(nodes.nodes()[node].position, nodes.nodes()[link.to].position,
                                   link.kind == Travel::walk ? link_color : get_travel_color(link.kind));
    }
}

Status draw_range(const NodeGraph& nodes, const MovementRange& range, const DebugDraw& draw) noexcept {
    if (!range.nodes().empty() && range.graph() != &nodes.data()) return Status::invalid_argument;
    const DebugRenderer renderer(draw);
    for (const RangeNode& entry : range.nodes()) renderer.fill_cell(nodes, entry.node, range_color);
    for (const OutlineEdge& edge : range.outline())
        if (renderer.is_visible(nodes, edge.node)) renderer.draw_line(edge.from, edge.to, outline_color);
    return Status::found;
}

Status draw_field(const NodeGraph& nodes, const FlowField& field, const DebugDraw& draw) noexcept {
    const std::span<const NodeId> next = field.next();
    if (!next.empty() && next.size() != nodes.nodes().size()) return Status::invalid_argument;
    const DebugRenderer renderer(draw);
    const float max_arrow_length = GridTransform(nodes.data().surface->world).get_cell_size() * 0.6F;
    for (NodeId node = 0; node < next.size(); ++node) {
        if (next[node] == no_index || !renderer.is_visible(nodes, node)) continue;
        const Vec3 from = nodes.nodes()[node].position;
        const Vec3 direction = nodes.nodes()[next[node]].position - from;
        renderer.draw_arrow(from, from + direction * (max_arrow_length / std::max(length(direction), max_arrow_length)),
                            flow_color);
    }
    return Status::found;
}

Status draw_influence(const NodeGraph& nodes, const InfluenceMap& map, float full_scale,
                      const DebugDraw& draw) noexcept {
    if (map.nodes() != &nodes.data() || !(full_scale > 0)) return Status::invalid_argument;
    const DebugRenderer renderer(draw);
    for (NodeId node = 0; node < map.values().size(); ++node) {
        const float value = map.values()[node];
        const auto alpha = static_cast<std::uint8_t>(200 * std::min(1.0F, std::abs(value) / full_scale));
        if (alpha > 0)
            renderer.fill_cell(nodes, node, value > 0 ? Color{255, 70, 50, alpha} : Color{60, 130, 255, alpha});
    }
    return Status::found;
}

}  // namespace navgraph
