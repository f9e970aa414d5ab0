#pragma once

#include <span>
#include <vector>

#include "support/path_oracles/oracle_mesh.hpp"

namespace navgraph::support {

/// The part of one polygon that can be reached from an origin in a straight line.
struct VisibilityWindow {
    std::uint32_t polygon = 0;
    /// The previous window on the line of sight and the edge by which the line leaves it. They are `no_index` and null
    /// if `polygon` contains the origin.
    std::uint32_t parent = no_index;
    const OracleMesh::Edge* portal = nullptr;
    /// The directions from the origin that bound the window. Both are zero if the whole polygon is visible.
    PlanPoint right, left;

    /// `offset` is from the origin to a point of `polygon`.
    [[nodiscard]] bool contains(PlanPoint offset) const {
        constexpr double tolerance = 1e-9;
        return cross(right, offset) >= -tolerance && cross(offset, left) >= -tolerance;
    }
};

/// Appends the windows that are visible from `origin` within `max_distance`. This is triangular expansion (Bungiu et
/// al., 2014) on convex polygons.
void append_visibility_windows(const OracleMesh& mesh, const OracleLocation& origin, double max_distance,
                               std::vector<VisibilityWindow>& windows);

/// Returns the cost of the straight walk from `origin` to `target`, which `windows[window]` contains. Heights are
/// sampled about every `sample_spacing` metres. The default is longer than a tread, so stairs count as a slope.
[[nodiscard]] double measure_segment_cost(const OracleMesh& mesh, std::span<const VisibilityWindow> windows,
                                          std::uint32_t window, const OracleLocation& origin,
                                          const OracleLocation& target, double sample_spacing = 0.5);

}  // namespace navgraph::support
