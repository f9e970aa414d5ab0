#pragma once

#include "pathfinding/path_search.hpp"
#include "pathfinding/path_smoother.hpp"

namespace navgraph::detail {

/// Finds a path between two locations: by raycast if the straight line is good enough, and otherwise by A*.
class PathPlanner {
public:
    explicit PathPlanner(const Allocator& allocator) noexcept
        : search_(allocator), smoother_(allocator), corridor_(allocator), direct_corridor_(allocator) {}

    /// Returns `out_of_budget` after `max_steps` steps (0 means no limit); `resume_path` then continues. Replaces the
    /// output on `found`, and otherwise clears it. A path that costs about `max_cost` or more may be `unreachable`.
    [[nodiscard]] Status plan_path(const SearchView& view, const NavLocation& start, const NavLocation& goal,
                                   const PathOutput& output, std::uint32_t max_steps = 0,
                                   float max_cost = infinity) noexcept;
    [[nodiscard]] Status resume_path(const SearchView& view, const PathOutput& output,
                                     std::uint32_t max_steps) noexcept;

    [[nodiscard]] std::uint32_t get_step_count() const noexcept { return searched_ ? search_.get_step_count() : 0; }
    void reset_step_count() noexcept { searched_ = false; }
    /// Returns the corridor of the last path found.
    [[nodiscard]] std::span<const CorridorStep> get_corridor() const noexcept {
        return is_direct_ ? direct_corridor_ : corridor_;
    }

private:
    /// Sets `is_direct_`, and `direct_corridor_` if it is true. Returns false if allocation fails.
    [[nodiscard]] bool cast_direct_ray(const SearchView& view) noexcept;
    /// `output` must be empty, or hold the direct path.
    [[nodiscard]] Status continue_search(const SearchView& view, const PathOutput& output,
                                         std::uint32_t max_steps) noexcept;

    PathSearch search_;
    PathSmoother smoother_;
    Corridor corridor_, direct_corridor_;
    NavLocation start_, goal_;
    /// `is_direct_`: the straight line is walkable at one cost, and is the path unless the search finds a cheaper one.
    bool searched_ = false, is_direct_ = false;
    float direct_cost_ = infinity;
};

}  // namespace navgraph::detail
