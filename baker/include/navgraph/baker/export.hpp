#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <navgraph/graph.hpp>

// Exports a graph to formats that other programs read. Every function throws BakeError if the graph is corrupt or too
// large for the format.
namespace navgraph::baker {

/// Returns binary glTF in the level's coordinate system, with the walkable surface, nodes and node links of each
/// storey, the stairs and the off-mesh links.
[[nodiscard]] std::vector<std::byte> export_glb(const Graph& graph);

/// Returns the node graph as directed GraphML, with one edge for each direction of a node link.
[[nodiscard]] std::string export_graphml(const Graph& graph);

/// The world rectangle and resolution of a graph's floor plans. It is the same for all storeys and is aligned to tiles.
struct PlanFrame {
    /// The world positions of the image's top left and bottom right corners, as in a mask's `min` and `max`.
    Vec2 min, max;
    std::uint32_t width = 0, height = 0;
    std::uint32_t pixels_per_node = 0;
};

/// If `pixels_per_node` is 0, uses the largest value up to 16 that keeps both image dimensions within 4096 pixels.
[[nodiscard]] PlanFrame plan_frame(const Graph& graph, std::uint32_t pixels_per_node = 0);

struct FloorPlan {
    /// The image uses only light greys, which a mask reads as unpainted.
    std::vector<std::byte> png;
    /// The `bottom` and `top` values that restrict a mask to this storey.
    float bottom = 0, top = 0;
};

/// Renders one storey from above and marks the stairs that connect to it. `floor` must be a valid index.
[[nodiscard]] FloorPlan export_plan(const Graph& graph, std::uint32_t floor, const PlanFrame& frame);

/// Returns a colour PNG that shows all storeys side by side.
[[nodiscard]] std::vector<std::byte> export_overview(const Graph& graph);

/// Returns whether `png` came from `export_plan` or `export_overview` and has not been saved by another program since.
[[nodiscard]] bool is_untouched_plan(std::span<const std::byte> png);

}  // namespace navgraph::baker
