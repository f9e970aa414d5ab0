#pragma once

#include <string>

#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Returns the advice for a level that extends more than `max_distance` from the origin: the `import.offset` that
/// centres it, given the current `import` settings. Returns an empty string if the level is too large for an offset to
/// help.
[[nodiscard]] std::string format_offset_advice(const Level& level, const ImportSettings& import, float max_distance);

}  // namespace navgraph::baker
