#pragma once

#include "pathfinding/slope_model.hpp"

namespace navgraph::detail {

/// The cost to each landmark, in multiples of SearchData::landmark_quantum. Never negative.
using LandmarkDistances = std::array<std::int16_t, 16>;

/// What a path search needs besides the baked mesh. Each member may be empty, which only makes paths slower to find or,
/// for `slopes`, chosen by their length in plan view.
struct SearchData {
    explicit SearchData(const Allocator& allocator) noexcept : slopes(allocator), profile_steps(allocator) {}

    SlopeModel slopes;
    /// The result of `compute_profile_steps`.
    Array<std::uint8_t> profile_steps;
    /// A site is a point with landmark distances: first the ends of the off-mesh links, and then the vertices of the
    /// edges between polygons. This has the site of each edge's start vertex, or `no_index`.
    Array<std::uint32_t> edge_sites{profile_steps.allocator()};
    Array<LandmarkDistances> landmark_distances{profile_steps.allocator()};
    float landmark_quantum = 0;
    /// The result of `compute_boundary_vertex_heights`.
    Array<float> boundary_vertex_heights{profile_steps.allocator()};
};

[[nodiscard]] Result<SearchData> build_search_data(const NavSurface& surface) noexcept;

/// A NavMeshView with the search data of its baked mesh.
struct SearchView : NavMeshView {
    SearchView(const NavMeshView& view, const SearchData& search_data) noexcept
        : NavMeshView(view), data(&search_data), landmark_quantum_cost(search_data.landmark_quantum) {}

    const SearchData* data;
    /// Lower bound on the cost of one landmark quantum.
    float landmark_quantum_cost;
    /// If true, `get_slope` is `get_landmark_slope`.
    bool is_for_landmarks = false;

    [[nodiscard]] SlopeTensor get_slope(std::uint32_t polygon) const {
        return is_for_landmarks ? get_landmark_slope(polygon) : data->slopes.get_tensor(get_baked_polygon(polygon));
    }
    /// Landmark distances must be lower bounds. A walk may avoid the hills in an uneven polygon, so it counts as level.
    [[nodiscard]] SlopeTensor get_landmark_slope(std::uint32_t polygon) const {
        const SlopeTensor tensor = data->slopes.get_tensor(get_baked_polygon(polygon));
        return tensor.height_grid == no_index ? tensor : SlopeTensor{};
    }
};

}  // namespace navgraph::detail
