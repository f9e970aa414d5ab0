#pragma once

#include "builder/probe/level_index.hpp"

namespace navgraph::baker {

/// Returns the triangles in `box`, clipped to its sides, and its blocked volumes. The result has no off-mesh links or
/// seeds.
[[nodiscard]] Level crop_level(const LevelIndex& index, const Bounds& box);

}  // namespace navgraph::baker
