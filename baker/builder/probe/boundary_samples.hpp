#pragma once

#include <optional>
#include <vector>

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {

/// A point on the navmesh boundary.
struct BoundarySample {
    detail::NavLocation location;
    /// The outward unit normal.
    Vec2 outward;
    /// The distance from the midpoint of its boundary edge. It is infinite at a corner.
    float centre_distance = 0;
};

/// Appends samples along the boundary edges of `polygon`, `density` per agent diameter, and at convex boundary corners,
/// which point into openings that are too narrow.
void sample_boundary(const detail::NavMeshView& view, std::uint32_t polygon, std::vector<BoundarySample>& samples,
                     float density = 1);

/// Returns the nearest navmesh location within `horizontal_range` and `vertical_range` of `point`.
[[nodiscard]] std::optional<detail::NavLocation> find_nearby_surface(const detail::NavMeshView& view, Vec3 point,
                                                                     float horizontal_range, float vertical_range);

}  // namespace navgraph::baker
