#pragma once

#include "node_graph/node_data.hpp"
#include "obstacles/cell_editor.hpp"
#include "pathfinding/path_planner.hpp"

namespace navgraph::detail {

/// Computes the cost that obstacles add to node links, from the same parts that clip the mesh.
class LinkEditor {
public:
    LinkEditor(ObstacleOverlay& overlay, const ObstacleStore& store, const CellEditor& cell_editor) noexcept
        : overlay_(overlay), store_(store), cell_editor_(cell_editor) {}

    /// Recomputes the extra cost of the links that may intersect `changed`, after the mesh has been edited. Nothing is
    /// modified before `commit`. Returns false if allocation fails.
    [[nodiscard]] bool compute_extra_costs(const Bounds& changed) noexcept;
    void commit() noexcept;
    void roll_back() noexcept { pending_costs_.clear(); }

private:
    struct LinkExtraCost {
        std::uint32_t link;
        float cost;
    };

    [[nodiscard]] bool compute_node_extra_costs(NodeId node, const Bounds& changed) noexcept;
    [[nodiscard]] bool may_intersect(NodeId node, const NodeLink& link, const Bounds& changed) const noexcept;
    // These add to `link_cost_`.
    [[nodiscard]] bool add_link_cost(NodeId node, const NodeLink& link, bool is_incoming) noexcept;
    [[nodiscard]] bool add_walk_cost(const NavLocation& from, const NavLocation& to, bool is_bent) noexcept;
    [[nodiscard]] bool add_segment_cost(Vec3 from, Vec3 to, std::span<const PolygonSpan> spans) noexcept;

    ObstacleOverlay& overlay_;
    const ObstacleStore& store_;
    const CellEditor& cell_editor_;
    const Allocator& allocator_ = overlay_.surface->allocator;
    Array<LinkExtraCost> pending_costs_{allocator_};
    float link_cost_ = 0;
    Array<std::uint32_t> parts_{allocator_};
    PathPlanner planner_{allocator_};
    PathData path_{Array<Waypoint>(allocator_)};
    PathSpans spans_{allocator_};
};

}  // namespace navgraph::detail
