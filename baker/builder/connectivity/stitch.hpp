#pragma once

#include "builder/input/chunk_bins.hpp"
#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

/// Merges the chunks' surfaces into one, in which polygons also meet edge to edge across chunk borders.
[[nodiscard]] WalkableSurface stitch_chunks(std::span<const WalkableSurface> chunks, const ChunkTriangleBins& bins,
                                            const BakeConfig& config);

}  // namespace navgraph::baker
