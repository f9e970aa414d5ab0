#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

namespace {

navgraph_status call_follower(navgraph_follower* follower, void (PathFollower::*method)() noexcept) {
    if (follower == nullptr) return NAVGRAPH_INVALID_ARGUMENT;
    (follower->value.*method)();
    return NAVGRAPH_FOUND;
}

}  // namespace

navgraph_follow_options navgraph_default_follow_options() {
    const FollowOptions options;
    return {options.target_slack, options.wait_at_links, options.target_timeout};
}

navgraph_status navgraph_follower_create(navgraph_graph* graph, const navgraph_options* options,
                                         navgraph_follower** follower) {
    return navgraph_follower_create_with_options(graph, options, nullptr, follower);
}

// A follower remains valid across reloads, so it uses the graph's allocator but holds no reference to the graph.
navgraph_status navgraph_follower_create_with_options(navgraph_graph* graph, const navgraph_options* options,
                                                      const navgraph_follow_options* follow_options,
                                                      navgraph_follower** follower) {
    if (follower != nullptr) *follower = nullptr;
    const auto [target_slack, wait_at_links, target_timeout] =
        follow_options != nullptr ? *follow_options : navgraph_default_follow_options();
    PathFollower value({to_path_options(options), target_slack, wait_at_links != 0, target_timeout});
    return call_if_not_null(
        [&] { return Handle::create(graph->get_allocator(), nullptr, std::move(value), *follower); }, graph, follower);
}

navgraph_status navgraph_follower_set_target(navgraph_follower* follower, navgraph_vec3 target) {
    return call_if_not_null([&] { return follower->value.set_target(from_c(target)); }, follower);
}

navgraph_status navgraph_follower_follow_path(navgraph_follower* follower, const navgraph_path* path) {
    return call_if_not_null([&] { return follower->value.follow_path(path->value); }, follower, path);
}

navgraph_status navgraph_follower_step_detailed(navgraph_follower* follower, navgraph_query* query,
                                                navgraph_vec3 position, float speed, float seconds,
                                                uint32_t* remaining_steps, navgraph_detailed_step* step) {
    return call_if_not_null(
        [&] {
            FollowStep value;
            PlanBudget budget{remaining_steps != nullptr ? *remaining_steps : UINT32_MAX};
            const Status status = follower->value.step(query->value, from_c(position), speed, seconds, value, &budget);
            if (remaining_steps != nullptr) *remaining_steps = budget.remaining_steps;
            *step = {{to_c(value.position), to_c(value.direction), to_c(value.kind), value.connection, value.arrived,
                      value.replanned},
                     value.waiting_link,
                     to_c(value.displacement)};
            return status;
        },
        follower, query, step);
}

navgraph_status navgraph_follower_step(navgraph_follower* follower, navgraph_query* query, navgraph_vec3 position,
                                       float speed, float seconds, navgraph_step* step) {
    return call_if_not_null(
        [&] {
            navgraph_detailed_step detailed;
            const navgraph_status status =
                navgraph_follower_step_detailed(follower, query, position, speed, seconds, nullptr, &detailed);
            *step = detailed.step;
            return status;
        },
        follower, query, step);
}

navgraph_status navgraph_follower_start_link(navgraph_follower* follower) {
    return call_follower(follower, &PathFollower::start_link);
}

navgraph_status navgraph_follower_finish_link(navgraph_follower* follower) {
    return call_follower(follower, &PathFollower::finish_link);
}

navgraph_status navgraph_follower_teleport(navgraph_follower* follower) {
    return call_follower(follower, &PathFollower::teleport);
}

navgraph_status navgraph_follower_reset(navgraph_follower* follower) {
    return call_follower(follower, &PathFollower::reset);
}

uint32_t navgraph_follower_events(const navgraph_follower* follower, navgraph_event* events, uint32_t capacity) {
    return copy_items(follower, events, capacity, &PathFollower::events, [](const FollowEvent& item) {
        return navgraph_event{item.entered, to_c(item.kind), item.connection};
    });
}
