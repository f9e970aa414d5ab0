#pragma once

#include <string>
#include <vector>

#include "support/baked_level.hpp"

namespace navgraph::support {

/// Snaps about `sample_count` random points near the edges of the floor triangles. Returns one message for each result
/// that is more than 2 cm above or below the top surface at all points within 1 cm of it, unless it is over a closed
/// gap.
[[nodiscard]] std::vector<std::string> find_height_errors(BakedLevel& baked, const TriangleChecker& checker,
                                                          std::size_t sample_count);

}  // namespace navgraph::support
