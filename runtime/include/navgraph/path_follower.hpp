#pragma once

#include <cstdint>
#include <span>

#include <navgraph/query.hpp>

namespace navgraph {
namespace detail {
class FollowerState;
}

/// Reports that the unit entered or left stairs, a jump, a drop or a link.
struct FollowEvent {
    bool entered = true;
    Travel kind = Travel::stairs;
    /// As in Waypoint.
    std::uint32_t connection = no_index;
};

struct FollowStep {
    Vec3 position;
    /// The unit vector of the last movement, or zero if the unit did not move.
    Vec2 direction;
    /// The current travel mode, with the same meaning as in Waypoint.
    Travel kind = Travel::walk;
    std::uint32_t connection = no_index;
    /// True if the unit is at the end of its path.
    bool arrived = false;
    bool replanned = false;
    /// The index in Graph::off_mesh_links() of the link at whose start the unit waits for `start_link`, or `no_index`.
    std::uint32_t waiting_link = no_index;
    /// The offset by which the unit was moved out of an obstacle or a banned area, or on to the surface, before it
    /// walked. `position` includes it.
    Vec3 displacement;
};

struct FollowOptions {
    /// `max_steps` is ignored: PlanBudget limits a follower's searches.
    PathOptions path;
    /// The follower replans when the target has moved by more than this fraction of the distance to it.
    float target_slack = 0.1F;
    /// The unit stops at the start of each jump, drop or link until `start_link` is called.
    bool wait_at_links = false;
    /// The seconds for which the unit keeps its route while the target is off the graph, as a jumping player is.
    float target_timeout = 2;
};

/// Limits the planning of all the followers that share it. Set it once a frame. A search starts only while steps
/// remain, and then runs to its end.
struct PlanBudget {
    std::uint32_t remaining_steps = 0;
};

/// Moves one unit along a path to its target. It keeps no reference to a graph, so it remains valid across a reload.
class PathFollower {
public:
    explicit PathFollower(const FollowOptions& options = {}) noexcept : options_(options) {}

    /// This may be called every frame.
    Status set_target(Vec3 target) noexcept;

    /// Makes the unit walk through the waypoints of `path`, which may be a node path, instead of planning its own
    /// route. It bypasses waypoints that become blocked. They are copied. An empty path is `invalid_argument`.
    Status follow_path(const Path& path) noexcept;

    /// Computes the position `speed * seconds` metres further along the path. It replans first if the target has moved,
    /// the unit was moved away from its route, a change of obstacles or costs can affect the route, or `query` has
    /// another filter or graph. An off-mesh link is traversed in a straight line, and to its end before any replanning.
    /// The status is that of the path query; on any but `found` and `partial` the unit does not walk. If `budget`
    /// postpones a search, the unit keeps its route if that is still walkable, and otherwise gets `out_of_budget`.
    [[nodiscard]] Status step(Query& query, Vec3 position, float speed, float seconds, FollowStep& result,
                              PlanBudget* budget = nullptr) noexcept;

    /// Lets a unit that waits at an off-mesh link cross it. It has no effect on any other unit.
    void start_link() noexcept;
    /// Call this after the game has moved the unit across its current off-mesh link, or the one at which it waits. The
    /// next step starts from the link's end.
    void finish_link() noexcept;

    /// Call this after the game has put the unit somewhere else, even during a link. The next step plans from its
    /// `position` to the same target.
    void teleport() noexcept;
    /// Like `teleport`, and also clears the target.
    void reset() noexcept;

    /// Returns the events of the last step, in order.
    [[nodiscard]] std::span<const FollowEvent> events() const noexcept;
    /// Returns the waypoints that the unit has not reached yet.
    [[nodiscard]] std::span<const Waypoint> ahead() const noexcept;

private:
    /// Returns null if allocation fails.
    detail::FollowerState* get_or_create_state(const Allocator& allocator) noexcept;

    FollowOptions options_;
    std::optional<Vec3> target_;
    detail::UniquePtr<detail::FollowerState> state_;
};

}  // namespace navgraph
