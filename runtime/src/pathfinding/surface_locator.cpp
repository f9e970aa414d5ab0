#include "pathfinding/surface_locator.hpp"

namespace navgraph::detail {
namespace {

/// A CorridorSearch policy that finds the nearest passable point.
class EscapePolicy {
public:
    static constexpr bool is_weighted = false;

    EscapePolicy(const SearchView& view, const FunnelTree& tree, float max_distance, bool may_enter_obstacles)
        : view_(view), tree_(tree), min_distance_(max_distance), may_enter_obstacles_(may_enter_obstacles) {}

    [[nodiscard]] float get_priority_limit() const { return min_distance_; }
    [[nodiscard]] float compute_priority(std::uint32_t index) const {
        const FunnelTree::Funnel& funnel = tree_.funnels[index];
        return tree_.compute_edge_cost(view_, funnel, tree_.find_nearest_edge_point(funnel));
    }
    /// A closed door is a wall, whether it is a banned area or an obstacle.
    [[nodiscard]] bool accept_edge(std::uint32_t polygon, std::uint32_t neighbour, Vec2 /*left*/,
                                   Vec2 /*right*/) const {
        return (is_banned(polygon) || !is_banned(neighbour)) &&
               (may_enter_obstacles_ || view_.overlay == nullptr ||
                view_.overlay->blocker_counts[neighbour] <= view_.overlay->blocker_counts[polygon]);
    }
    bool visit_funnel(std::uint32_t index) {
        const FunnelTree::Funnel& funnel = tree_.funnels[index];
        if (view_.get_polygon_cost(funnel.polygon) == infinity) return true;
        if (const float walked_distance = compute_priority(index); walked_distance < min_distance_) {
            min_distance_ = walked_distance;
            location = {view_.project_to_surface(funnel.polygon, tree_.find_nearest_edge_point(funnel)),
                        funnel.polygon};
        }
        return false;
    }

    std::optional<NavLocation> location;

private:
    [[nodiscard]] bool is_banned(std::uint32_t polygon) const {
        return view_.attribute_costs[view_.mesh->polygons[polygon].attribute_index] == infinity;
    }

    const SearchView& view_;
    const FunnelTree& tree_;
    float min_distance_;
    bool may_enter_obstacles_;
};

}  // namespace

Status SurfaceLocator::snap_point(const SearchView& view, Vec3 point, const SnapOptions& options,
                                  NavLocation& location) noexcept {
    if (!view.has_impassable_polygons) return snap_to_mesh(view, point, options, reachable, location);
    NavLocation baked;
    const Status status = snap_to_mesh(NavMeshView(*view.surface), point, options, reachable, baked);
    return status == Status::found ? find_passable_location(view, baked, options.sideways, location) : status;
}

Status SurfaceLocator::find_passable_location(const SearchView& view, const NavLocation& baked, float sideways,
                                              NavLocation& location) noexcept {
    const Vec2 point = plan(baked.position);
    NavLocation start = baked;
    if (view.overlay != nullptr) start.polygon = view.overlay->find_fragment(baked.polygon, point);
    if (view.get_polygon_cost(start.polygon) < infinity) {
        location = start;
        return Status::found;
    }
    const bool is_unlimited = view.overlay != nullptr && view.overlay->blocker_counts[start.polygon] > 0 &&
                              sideways >= SnapOptions{}.sideways;
    const float max_distance = is_unlimited ? infinity : sideways + compute_epsilon(point);
    // Other obstacles are entered only if they enclose the ones that cover the point.
    for (const bool may_enter_obstacles : {false, true}) {
        EscapePolicy policy(view, search.get_tree(), max_distance, may_enter_obstacles);
        if (!search.start_search(view, start, false) || search.run_search(view, policy, 0) != Status::found)
            return Status::out_of_memory;
        if (policy.location) {
            location = *policy.location;
            return Status::found;
        }
        if (!is_unlimited) break;
    }
    return Status::off_graph;
}

}  // namespace navgraph::detail
