#pragma once

#include "graph/change_log.hpp"
#include "navmesh/nav_surface.hpp"

namespace navgraph::detail {

/// Returns whether `cost` is an acceptable cost or factor. The upper limit keeps products and sums finite.
inline bool is_valid_cost(float cost) { return cost >= 0 && (cost <= 1e6F || cost == infinity); }

/// Returns `cost * factor`, with infinity times zero defined as infinity.
inline float multiply_cost(float cost, float factor) {
    return std::max(cost, factor) == infinity ? infinity : cost * factor;
}

struct FilterData {
    explicit FilterData(const NavSurface& source) noexcept : surface(&source) {}

    struct Setting {
        float cost = 1;
        bool open = true;
    };

    const NavSurface* surface;
    /// The values that the caller set.
    Array<Setting> areas{surface->allocator}, stairs{surface->allocator}, links{surface->allocator};
    std::array<float, 5> travel_factors{1, 1, 1, 1, 1};

    /// Derived from the settings.
    Array<float> area_costs{surface->allocator}, stairs_factors{surface->allocator};
    CostTable costs{surface->allocator};
    /// Lower bound on the ratio of any path's filtered cost to its baked cost.
    float min_cost_ratio = 1;
    /// At most 1.
    float min_stairs_factor = 1;
    /// The bounds of the polygons that have each element of NavSurface::attribute_table.
    Array<Bounds> attribute_bounds{surface->allocator};
    /// Its revision is a hash of the costs.
    ChangeLog<64> change_log;
};

}  // namespace navgraph::detail
