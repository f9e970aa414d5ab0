#pragma once

#include "queries/query_state.hpp"

namespace navgraph::detail {

/// The waypoints that a follower was told to pass. They may be nodes, with corners and link ends missing between them.
class GivenPath {
public:
    explicit GivenPath(const Allocator& allocator) noexcept : stops_(allocator) {}

    /// Returns false if allocation fails.
    [[nodiscard]] bool assign(std::span<const Waypoint> waypoints) noexcept;
    [[nodiscard]] bool copy_from(const GivenPath& other) noexcept { return stops_.assign(other.stops_); }
    void clear() noexcept { stops_.clear(); }
    [[nodiscard]] bool empty() const noexcept { return stops_.empty(); }

    /// Drops the waypoints that the unit has passed, given the number that its route still has ahead.
    void drop_passed(std::size_t ahead_count) noexcept;

    /// Writes the route from `from` through the waypoints, and adds its search steps to `step_count`. The result is as
    /// for Query::find_path to the last waypoint.
    [[nodiscard]] Status plan_route(const QueryContext& context, QueryState& state, NavLocation from,
                                    const PathOptions& options, Route& route, std::uint32_t& step_count) noexcept;

private:
    struct Stop {
        Waypoint waypoint;
        /// The number of the route's waypoints after it, which repairing the route's start does not change.
        std::size_t later_count = 0;
    };

    Array<Stop> stops_;
};

}  // namespace navgraph::detail
