#pragma once

#include "builder/detail_mesh/detail_mesh_builder.hpp"

namespace navgraph::baker {

/// Returns the overhangs of the polygons of `surface`, sorted by polygon. Adds the detail meshes that they need to
/// `detail_meshes`.
[[nodiscard]] std::vector<Overhang> find_overhangs(const WalkableSurface& surface, const SpanChains& chains,
                                                   std::span<const Face> faces, const BakeConfig& config,
                                                   ChunkPosition chunk, DetailMeshBuilder& detail_meshes);

}  // namespace navgraph::baker
