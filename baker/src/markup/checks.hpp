#pragma once

#include <span>

#include "markup/triangle_batches.hpp"

namespace navgraph::baker {

/// Warns if the level's size suggests a unit other than the metre. Throws BakeError if a coordinate exceeds the limit,
/// or if the wrong unit would make the bake empty or impractically slow.
void check_level_size(std::span<const TriangleBatch> batches, const Settings& settings, Level& level);

}  // namespace navgraph::baker
