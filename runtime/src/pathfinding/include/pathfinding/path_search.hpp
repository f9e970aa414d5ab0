#pragma once

#include "pathfinding/corridor_search.hpp"

namespace navgraph::detail {

/// Weighted A* factor. It bounds the search's error, and the rest of the documented bound is for slopes and refraction.
inline constexpr float heuristic_weight = 1.03F;

/// Weighted A* from a start to a goal, with the larger of the Euclidean and the landmark (ALT) lower bounds.
class PathSearch {
public:
    explicit PathSearch(const Allocator& allocator) noexcept : search_(allocator) {}

    /// Paths that cannot be much cheaper than `max_cost` are not found. Returns false if allocation fails.
    [[nodiscard]] bool start_search(const SearchView& view, const NavLocation& start, const NavLocation& goal,
                                    float max_cost = infinity) noexcept;

    /// Runs at most `max_steps` steps; 0 means no limit. It may be called again after `out_of_budget`.
    [[nodiscard]] Status run_search(const SearchView& view, std::uint32_t max_steps) noexcept;

    /// Valid after `run_search` returns `found`. Returns false if allocation fails.
    [[nodiscard]] bool extract_corridor(Corridor& steps) noexcept {
        return search_.get_tree().extract_corridor(goal_funnel_, steps);
    }

    [[nodiscard]] std::uint32_t get_step_count() const noexcept { return search_.get_step_count(); }

private:
    class Policy;

    void bound_goal_distances(const SearchView& view) noexcept;

    CorridorSearch search_;
    NavLocation goal_;
    /// The cheapest funnel that has entered the goal's polygon, and its cost to the goal.
    std::uint32_t goal_funnel_ = no_index;
    float goal_cost_ = infinity;
    /// Bounds on the goal's landmark distances.
    LandmarkDistances min_goal_distances_{}, max_goal_distances_{};
};

}  // namespace navgraph::detail
