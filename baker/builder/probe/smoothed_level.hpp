#pragma once

#include <memory>

#include "builder/input/bake_config.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Returns a copy of `level` in which the rough ground within `region` is replaced by its mean surface, so that a probe
/// measures the slopes that the rasterizer judged. Returns null if `region` has no rough ground.
[[nodiscard]] std::unique_ptr<Level> make_smoothed_level(const Level& level, const BakeConfig& config,
                                                         const Bounds& region);

}  // namespace navgraph::baker
