#pragma once

#include "builder/input/chunk_bins.hpp"
#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

/// Rasterizes, erodes and triangulates one chunk. The result depends only on the triangles and volumes of `input`.
[[nodiscard]] WalkableSurface build_chunk(const Level& level, const BakeConfig& config, const ChunkInput& input);

}  // namespace navgraph::baker
