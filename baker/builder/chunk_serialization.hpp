#pragma once

#include "builder/build_graph.hpp"
#include "builder/input/chunk_bins.hpp"
#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

[[nodiscard]] ChunkKey compute_chunk_key(const Level& level, const BakeConfig& config, const ChunkInput& input);

[[nodiscard]] std::vector<std::byte> serialize_chunk(const WalkableSurface& surface);

/// Returns nullopt unless `bytes` hold a complete chunk with valid indices and convex polygons that lie at `position`.
[[nodiscard]] std::optional<WalkableSurface> deserialize_chunk(std::span<const std::byte> bytes, ChunkPosition position,
                                                               std::size_t area_count);

}  // namespace navgraph::baker
