#pragma once

#include "pathfinding/search_view.hpp"

namespace navgraph::detail {

/// A transition from one polygon to the next, across an edge or along an off-mesh link.
struct CorridorStep {
    static constexpr std::uint32_t link_flag = 1U << 31;

    /// The source polygon, and its edge, or `link_flag` combined with the link end at which the link is entered.
    std::uint32_t polygon = 0, edge = 0;
    /// If the cost per metre changes at the edge, the point at which the search crossed it.
    Vec2 crossing;

    [[nodiscard]] bool is_link() const { return (edge & link_flag) != 0; }
    [[nodiscard]] std::uint32_t get_link_end() const { return edge & ~link_flag; }
};

/// The polygons between a start and a goal. The last step enters the goal's polygon.
using Corridor = Array<CorridorStep>;

}  // namespace navgraph::detail
