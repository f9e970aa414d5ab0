#pragma once

#include <span>

#include "markup/triangle_batches.hpp"

namespace navgraph::baker {

/// Finds floors and stair treads with reversed winding. Adds each to `level.inverted_surfaces` and `level.warnings`.
void check_inverted_faces(std::span<const TriangleBatch> batches, const Agent& agent, Level& level);

}  // namespace navgraph::baker
