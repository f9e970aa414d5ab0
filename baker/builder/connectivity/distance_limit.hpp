#pragma once

#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

/// The limit on the walkable surface's distance from the origin along each axis, in metres. Queries use single
/// precision, and their tolerances need positions that are finer than the 2 mm that a float resolves beyond it.
inline constexpr float max_walkable_coordinate = 16'384;

/// Throws BakeError if a component crosses `max_walkable_coordinate`, or if all components are beyond it. Components
/// that are completely beyond it, such as a stray triangle, otherwise get a warning.
void check_distance_limit(const BakeContext& context, const BuildMesh& build_mesh, std::vector<Warning>& warnings);

}  // namespace navgraph::baker
