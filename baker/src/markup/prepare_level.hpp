#pragma once

#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Applies the rules of `settings` and the tags of `scene`. Apart from the order of parts and triangles, the result
/// does not depend on the order of the scene's objects. Every triangle in it is finite. Throws BakeError if the level
/// exceeds a limit or is clearly in the wrong unit. `settings` must be valid.
[[nodiscard]] Level prepare_level(const Scene& scene, const Settings& settings);

}  // namespace navgraph::baker
