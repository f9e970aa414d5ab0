#include <navgraph/path_follower.hpp>

#include "steering/route_keeper.hpp"

namespace navgraph {
namespace detail {

/// Moves a unit along its corridor, and tracks its travel mode.
class FollowerState {
public:
    explicit FollowerState(const Allocator& allocator) noexcept : keeper(allocator), events(allocator) {}

    [[nodiscard]] Status step(const RouteKeeper::Frame& frame, float distance, FollowStep& result) noexcept;

    void start_link() noexcept { released_link_ = waiting_link_; }
    void finish_link() noexcept { is_link_done_ = is_off_mesh(kind_) || waiting_link_ != no_index; }
    void teleport() noexcept {
        keeper.discard_route();
        was_teleported_ = true;
        is_link_done_ = false;
        waiting_link_ = released_link_ = no_index;
    }

    RouteKeeper keeper;
    Array<FollowEvent> events;

private:
    // These return false if allocation fails.
    [[nodiscard]] bool set_travel_mode(Travel kind, std::uint32_t connection) noexcept;
    [[nodiscard]] bool advance(const RouteKeeper::Frame& frame, float distance, FollowStep& result) noexcept;

    Travel kind_ = Travel::walk;
    std::uint32_t connection_ = no_index;
    std::uint32_t waiting_link_ = no_index, released_link_ = no_index;
    bool is_link_done_ = false, was_teleported_ = false;
};

bool FollowerState::set_travel_mode(Travel kind, std::uint32_t connection) noexcept {
    if (kind == kind_ && connection == connection_) return true;
    const bool recorded = (kind_ == Travel::walk || events.push({false, kind_, connection_})) &&
                          (kind == Travel::walk || events.push({true, kind, connection}));
    if (!recorded) return false;
    kind_ = kind;
    connection_ = connection;
    return true;
}

bool FollowerState::advance(const RouteKeeper::Frame& frame, float distance, FollowStep& result) noexcept {
    PathCorridor& corridor = keeper.corridor;
    while (!corridor.get_ahead().empty()) {
        const Waypoint start = corridor.get_segment_start();
        const Vec2 offset = plan(corridor.get_ahead()[0].position - start.position);
        const bool is_link = is_off_mesh(start.kind);
        if (is_link && frame.options.wait_at_links && !is_off_mesh(kind_) && !is_link_done_ &&
            released_link_ != start.connection) {
            waiting_link_ = start.connection;
            break;
        }
        if (distance == 0 && !is_link_done_ && (is_link || offset != Vec2{})) break;
        if (!set_travel_mode(start.kind, start.connection)) return false;
        if (length(offset) > 1e-4F) result.direction = offset * (1 / length(offset));
        if (!is_link) {
            keeper.location = corridor.advance_on_surface(frame.context.graph->surface, distance);
            continue;
        }
        released_link_ = no_index;
        const std::size_t ahead_count = corridor.get_ahead().size();
        float unlimited_distance = infinity;
        keeper.location = {
            corridor.advance_on_link(std::exchange(is_link_done_, false) ? unlimited_distance : distance), no_index};
        if (corridor.get_ahead().size() == ahead_count) break;
        if (!set_travel_mode(Travel::walk, no_index)) return false;
        // Changes made during the link are handled before the unit continues.
        if (!keeper.is_current(frame.context)) break;
    }
    return true;
}

Status FollowerState::step(const RouteKeeper::Frame& frame, float distance, FollowStep& result) noexcept {
    if (was_teleported_ && !set_travel_mode(Travel::walk, no_index)) return Status::out_of_memory;
    was_teleported_ = false;
    waiting_link_ = no_index;
    const bool is_on_link = is_off_mesh(kind_) || is_link_done_;
    if (is_on_link && frame.position != keeper.location.position) {
        keeper.corridor.move_link_start(frame.position);
        keeper.location.position = frame.position;
    }
    Status status = is_on_link ? keeper.get_status() : keeper.update_route(frame, result);
    if (status <= Status::partial) {
        if (!advance(frame, distance, result)) status = Status::out_of_memory;
        result.position = keeper.location.position;
        result.arrived = keeper.corridor.get_ahead().empty() && !keeper.is_target_off_graph();
    } else if (result.displacement != Vec3{}) {
        result.position = keeper.location.position;
    }
    result.kind = kind_;
    result.connection = connection_;
    result.waiting_link = waiting_link_;
    return status;
}

}  // namespace detail

using detail::FollowerState;

FollowerState* PathFollower::get_or_create_state(const Allocator& allocator) noexcept {
    if (state_ && state_->events.allocator().allocate == allocator.allocate &&
        state_->events.allocator().user == allocator.user)
        return state_.get();
    // The previous graph's allocator need not outlive that graph.
    auto state = detail::UniquePtr<FollowerState>::create(allocator, allocator);
    if (!state) return nullptr;
    if (state_) {
        state_->teleport();
        if (!state->keeper.given_path.copy_from(state_->keeper.given_path)) return nullptr;
    }
    state_ = std::move(state);
    return state_.get();
}

Status PathFollower::set_target(Vec3 target) noexcept {
    if (!is_finite(target)) return Status::invalid_argument;
    if (state_ && target != target_ && !state_->keeper.given_path.empty()) {
        state_->keeper.given_path.clear();
        state_->keeper.request_plan();
    }
    target_ = target;
    return Status::found;
}

Status PathFollower::follow_path(const Path& path) noexcept {
    if (path.waypoints().empty()) return Status::invalid_argument;
    FollowerState* state = state_ ? state_.get() : get_or_create_state(path.data().waypoints.allocator());
    if (state == nullptr || !state->keeper.given_path.assign(path.waypoints())) return Status::out_of_memory;
    state->keeper.request_plan();
    target_ = path.waypoints().back().position;
    return Status::found;
}

Status PathFollower::step(Query& query, Vec3 position, float speed, float seconds, FollowStep& result,
                          PlanBudget* budget) noexcept {
    result = {.position = position};
    if (state_) state_->events.clear();
    if (!target_ || !is_finite(position) || !(speed >= 0) || !(seconds >= 0) || !std::isfinite(speed * seconds))
        return Status::invalid_argument;
    detail::QueryState* query_state = query.get_or_create_state();
    FollowerState* state = get_or_create_state(query.conditions().graph->allocator);
    if (query_state == nullptr || state == nullptr) return Status::out_of_memory;
    return state->step({query.conditions(), *query_state, options_, position, *target_, seconds, budget},
                       speed * seconds, result);
}

void PathFollower::start_link() noexcept {
    if (state_) state_->start_link();
}

void PathFollower::finish_link() noexcept {
    if (state_) state_->finish_link();
}

void PathFollower::teleport() noexcept {
    if (!state_) return;
    state_->keeper.given_path.clear();
    state_->teleport();
}

void PathFollower::reset() noexcept {
    teleport();
    target_.reset();
}

std::span<const FollowEvent> PathFollower::events() const noexcept {
    return state_ ? std::span<const FollowEvent>(state_->events) : std::span<const FollowEvent>{};
}

std::span<const Waypoint> PathFollower::ahead() const noexcept {
    return state_ ? state_->keeper.corridor.get_ahead() : std::span<const Waypoint>{};
}

}  // namespace navgraph
