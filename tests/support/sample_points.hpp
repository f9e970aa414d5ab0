#pragma once

#include <cstdint>
#include <vector>

#include "support/triangle_checker.hpp"

namespace navgraph::support {

/// Returns up to `count` points where the agent can stand, distributed uniformly by area. They are computed from the
/// triangles alone, so they favour neither navgraph nor Recast.
[[nodiscard]] std::vector<Vec3> sample_standing_points(const TriangleChecker& checker, std::size_t count,
                                                       std::uint32_t seed);

/// Casts a random horizontal ray from each of `origins`. For each ray that hits a wall, returns a floor point within
/// the agent's radius of that wall.
[[nodiscard]] std::vector<Vec3> sample_points_near_walls(const TriangleChecker& checker, std::span<const Vec3> origins,
                                                         std::uint32_t seed);

}  // namespace navgraph::support
