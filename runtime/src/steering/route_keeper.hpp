#pragma once

#include <navgraph/path_follower.hpp>

#include "steering/given_path.hpp"
#include "steering/path_corridor.hpp"

namespace navgraph::detail {

/// Keeps a unit's corridor valid. It plans again only when the target, the unit's position, or a change of obstacles or
/// costs can affect the route.
class RouteKeeper {
public:
    explicit RouteKeeper(const Allocator& allocator) noexcept
        : corridor(allocator), given_path(allocator), barrier_(allocator) {}

    /// The arguments of one PathFollower::step.
    struct Frame {
        const QueryContext& context;
        QueryState& state;
        const FollowOptions& options;
        Vec3 position, target;
        float seconds;
        PlanBudget* budget;
    };

    /// Sets `location`, and `result.replanned` and `result.displacement`. The unit may walk if the result is `found` or
    /// `partial`.
    [[nodiscard]] Status update_route(const Frame& frame, FollowStep& result) noexcept;

    /// Makes the next update plan from the position that it is given.
    void discard_route() noexcept;
    /// Makes the next update plan. Until then the route stays walkable.
    void request_plan() noexcept { needs_plan_ = true; }

    /// Returns the status of the last plan.
    [[nodiscard]] Status get_status() const noexcept { return status_; }
    [[nodiscard]] bool is_current(const QueryContext& context) const noexcept { return revision_ == Revision(context); }
    [[nodiscard]] bool is_target_off_graph() const noexcept { return off_graph_seconds_.has_value(); }

    PathCorridor corridor;
    GivenPath given_path;
    /// The unit's position and its baked polygon, which is `no_index` if it must be found by snapping.
    NavLocation location{{}, no_index};

private:
    void review_changes(const QueryContext& context) noexcept;
    void review_change(const NavMeshView& view, const Change& change, bool is_obstacle) noexcept;
    [[nodiscard]] Status review_target(const Frame& frame) noexcept;
    [[nodiscard]] Status plan_route(const Frame& frame, const NavLocation& from) noexcept;

    Status status_ = Status::invalid_argument;
    Revision revision_;
    /// `is_route_broken_`: the unit must not walk until the plan is made.
    bool needs_plan_ = true, is_route_broken_ = true;
    /// The target to plan for, which is the last one that was on the graph, and for how long it has not been.
    Vec3 goal_;
    std::optional<float> off_graph_seconds_;
    /// The start and the cost of the last plan.
    Vec3 planned_start_;
    float planned_cost_ = 0;
    /// If obstacles or bans cut off the goal, one of these boxes must change before it is reachable.
    Array<Bounds> barrier_;
};

}  // namespace navgraph::detail
