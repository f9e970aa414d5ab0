#pragma once

#include <span>
#include <vector>

#include "markup/rules.hpp"
#include "markup/triangle_batches.hpp"

namespace navgraph::baker {

/// Returns replacement triangles for the parts marked as stairs, which `level` must already ignore, and appends their
/// parts to `level`. Each flight becomes a ramp. The prefab is retained with its steps lowered below the ramp, so that
/// its walls and railings still block and its interior is not walkable.
[[nodiscard]] std::vector<Triangle> replace_stairs(std::span<const TriangleBatch> batches,
                                                   std::span<const ResolvedRule> resolved_rules, const Agent& agent,
                                                   Level& level);

}  // namespace navgraph::baker
