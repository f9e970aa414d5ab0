#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <navgraph/flow_field.hpp>
#include <navgraph/influence_map.hpp>
#include <navgraph/movement_range.hpp>

namespace navgraph {

struct Color {
    std::uint8_t red = 0, green = 0, blue = 0, alpha = 255;
};

/// Callbacks into the game's renderer. Either may be null. Shapes lie on the surface, so draw them with a depth bias.
struct DebugDraw {
    void (*line)(void* user, Vec3 from, Vec3 to, Color color) = nullptr;
    /// The quad is convex and counter-clockwise seen from above. A triangle repeats one corner.
    void (*quad)(void* user, const std::array<Vec3, 4>& corners, Color color) = nullptr;
    void* user = nullptr;
    /// Draws only this storey and the stairs and links that touch it; `no_index` draws all storeys.
    std::uint32_t floor = no_index;
};

// These functions do not allocate. Those that take `nodes` return `invalid_argument` for a result from another
// NodeGraph.

/// Draws the walkable surface and its boundary, with the filter and obstacles of `query` applied.
void draw_surface(const Query& query, const DebugDraw& draw) noexcept;
/// Draws arrows for the stairs and the off-mesh links.
void draw_connections(const Graph& graph, const DebugDraw& draw) noexcept;
void draw_path(std::span<const Waypoint> waypoints, const DebugDraw& draw) noexcept;
void draw_nodes(const NodeGraph& nodes, const DebugDraw& draw) noexcept;
void draw_links(const NodeGraph& nodes, const DebugDraw& draw) noexcept;
Status draw_range(const NodeGraph& nodes, const MovementRange& range, const DebugDraw& draw) noexcept;
Status draw_field(const NodeGraph& nodes, const FlowField& field, const DebugDraw& draw) noexcept;
/// Draws positive values in red and negative values in blue, with maximum opacity at a magnitude of `full_scale`.
Status draw_influence(const NodeGraph& nodes, const InfluenceMap& map, float full_scale,
                      const DebugDraw& draw) noexcept;

}  // namespace navgraph
