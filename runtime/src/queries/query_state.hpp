#pragma once

#include <navgraph/query.hpp>

#include "pathfinding/path_planner.hpp"
#include "pathfinding/surface_locator.hpp"
#include "queries/flood_fill.hpp"

namespace navgraph::detail {

struct QueryState {
    explicit QueryState(const Allocator& allocator) noexcept
        : planner(allocator),
          locator(allocator),
          flood_fill(allocator),
          reachability_search(allocator),
          candidates(allocator),
          scratch_route(allocator) {}

    PathPlanner planner;
    SurfaceLocator locator;

    /// The last path request.
    struct Request {
        Vec3 start, goal;
        PathOptions options;
        Revision revision;
        /// `to` is the snapped goal, or the nearest location to it that the baked graph connects to `from`. Its polygon
        /// is `no_index` if the request ended without one.
        NavLocation from, to;
        /// `partial`: the planner's target is a substitute for the goal. `search_exhausted`: a search for `to` has
        /// failed. `is_paused`: it returned `out_of_budget`.
        bool partial = false, search_exhausted = false, is_paused = false;
    };
    Request request;

    FloodFill flood_fill;
    /// `is_reachable` tries A* before a flood fill. It cannot use `planner`, which may hold a paused search.
    PathSearch reachability_search;
    /// The revision for which the step budget was granted, and the steps that remain.
    std::optional<Revision> reachability_revision;
    std::uint32_t reachability_step_budget = 0;

    struct Candidate {
        float cost_lower_bound;
        std::uint32_t index;
        NavLocation location;
    };
    Array<Candidate> candidates;
    Route scratch_route;

    /// Query::find_path, for a `start` that has already been snapped to `from`.
    [[nodiscard]] Status find_path_from(const QueryContext& context, Vec3 start, const NavLocation& from, Vec3 goal,
                                        const PathOptions& options, const PathOutput& output) noexcept;
    /// Converts the planner's `status` into the request's result, and plans a partial path if the request allows one.
    [[nodiscard]] Status finish_request(const QueryContext& context, Status status, const PathOutput& output) noexcept;

    /// Returns `found` or `unreachable` from the component graph alone, ignoring the filter and obstacles.
    [[nodiscard]] Status check_component_reachability(const NavMeshView& view, const NavLocation& from,
                                                      const NavLocation& to) noexcept;
};

}  // namespace navgraph::detail
