#pragma once

#include "graph/change_log.hpp"
#include "graph/graph_data.hpp"
#include "navmesh/mesh_overlay.hpp"

namespace navgraph::detail {

struct NodeData;

/// The obstacle data that queries read.
struct ObstacleOverlay : MeshOverlay {
    ObstacleOverlay(const GraphData& source, const NodeData* source_nodes) noexcept
        : MeshOverlay(source.allocator), graph(&source), nodes(source_nodes) {}

    const GraphData* graph;
    const NavSurface* surface = &graph->surface;
    /// Null if the obstacles do not apply to nodes.
    const NodeData* nodes;
    std::uint32_t obstacle_count = 0, finite_cost_count = 0;

    /// For each node link, the cost that obstacles add.
    Array<float> link_extra_costs{surface->allocator};
    /// Its revision is a hash of all changes so far. Moving an obstacle is two changes.
    ChangeLog<1024> change_log;
};

}  // namespace navgraph::detail
