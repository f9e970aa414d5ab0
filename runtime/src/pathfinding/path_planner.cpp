#include "pathfinding/path_planner.hpp"

namespace navgraph::detail {
namespace {

Status finish_path(bool succeeded, const PathOutput& output) {
    if (succeeded) return Status::found;
    output.clear();
    return Status::out_of_memory;
}

}  // namespace

Status PathPlanner::plan_path(const SearchView& view, const NavLocation& start, const NavLocation& goal,
                              const PathOutput& output, std::uint32_t max_steps, float max_cost) noexcept {
    start_ = start;
    goal_ = goal;
    searched_ = false;
    output.clear();
    if (!cast_direct_ray(view)) return Status::out_of_memory;
    direct_cost_ = infinity;
    if (is_direct_) {
        if (!smoother_.write_straight_path(view, start, direct_corridor_, goal, output))
            return finish_path(false, output);
        direct_cost_ = output.path.cost;
        const float min_cost = view.link_costs != nullptr ? std::min(view.min_cost, view.min_link_cost) : view.min_cost;
        if (direct_cost_ <= heuristic_weight * min_cost * distance(start.position, goal.position)) return Status::found;
    }
    searched_ = true;
    return search_.start_search(view, start, goal, std::min(max_cost, direct_cost_))
               ? continue_search(view, output, max_steps)
               : finish_path(false, output);
}

Status PathPlanner::resume_path(const SearchView& view, const PathOutput& output, std::uint32_t max_steps) noexcept {
    output.clear();
    return continue_search(view, output, max_steps);
}

Status PathPlanner::continue_search(const SearchView& view, const PathOutput& output,
                                    std::uint32_t max_steps) noexcept {
    const Status status = search_.run_search(view, max_steps);
    if (status == Status::found) {
        if (!search_.extract_corridor(corridor_)) return finish_path(false, output);
        if (!is_direct_ ||
            !std::ranges::equal(corridor_, direct_corridor_, {}, &CorridorStep::edge, &CorridorStep::edge)) {
            output.clear();
            if (!smoother_.smooth_path(view, start_, corridor_, goal_, output)) return finish_path(false, output);
            // The search only estimates slopes, so the measured costs decide.
            is_direct_ = is_direct_ && output.path.cost >= direct_cost_;
            if (!is_direct_) return Status::found;
            output.clear();
        }
    } else if (status != Status::unreachable || !is_direct_) {
        output.clear();
        return status;
    }
    return finish_path(
        !output.path.waypoints.empty() || smoother_.write_straight_path(view, start_, direct_corridor_, goal_, output),
        output);
}

bool PathPlanner::cast_direct_ray(const SearchView& view) noexcept {
    bool recorded = true;
    direct_corridor_.clear();
    const NavMesh& mesh = *view.mesh;
    const float cost = view.get_polygon_cost(start_.polygon);
    const RaycastResult result =
        raycast_mesh(mesh, start_.polygon, plan(start_.position), plan(goal_.position), goal_.polygon,
                     [&](std::uint32_t polygon, std::uint32_t edge) {
                         recorded = direct_corridor_.push({polygon, edge});
                         return recorded && view.get_polygon_cost(mesh.edges[edge].neighbour) == cost;
                     });
    is_direct_ = result.polygon == goal_.polygon;
    return recorded;
}

}  // namespace navgraph::detail
