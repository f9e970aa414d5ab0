#pragma once

#include "core/vector_loop.hpp"
#include "pathfinding/search_view.hpp"

namespace navgraph::detail {

/// Truncates a cost in landmark quanta, and saturates it.
inline std::int16_t to_landmark_distance(float quanta) {
    return static_cast<std::int16_t>(std::min(float{INT16_MAX}, quanta));
}

/// Farthest-point selection of landmarks: each is the vertex of its region that is farthest from all earlier ones.
class FarthestPointSelector {
public:
    explicit FarthestPointSelector(const Allocator& allocator) noexcept : nearest_landmark_costs_(allocator) {}

    /// Removes all landmarks. Returns false if allocation fails.
    [[nodiscard]] bool reset(std::size_t vertex_count) noexcept {
        nearest_landmark_costs_.clear();
        return nearest_landmark_costs_.resize(vertex_count, infinity);
    }
    /// Records the `cost` from the newest landmark to `vertex`, and updates `farthest`, which must initially be the
    /// first vertex of the region to be recorded. After all the region's vertices, `farthest` is its next landmark.
    void record_cost(std::uint32_t vertex, float cost, std::uint32_t& farthest) noexcept {
        float& nearest_cost = nearest_landmark_costs_[vertex];
        nearest_cost = std::min(nearest_cost, cost);
        if (nearest_cost > nearest_landmark_costs_[farthest]) farthest = vertex;
    }

private:
    Array<float> nearest_landmark_costs_;
};

/// Returns the ALT lower bound: the largest difference between `a` and `b` for any landmark, and at least `bound`.
template <std::size_t count>
std::int16_t compute_alt_bound(const std::array<std::int16_t, count>& a, const std::array<std::int16_t, count>& b,
                               std::int16_t bound = 0) {
    NAVGRAPH_VECTOR_LOOP
    for (std::size_t i = 0; i < count; ++i)
        bound = std::max(bound, static_cast<std::int16_t>(std::max(a[i], b[i]) - std::min(a[i], b[i])));
    return bound;
}

}  // namespace navgraph::detail
