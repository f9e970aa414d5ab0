#pragma once

#include "builder/input/bake_context.hpp"
#include "builder/input/diagnostics.hpp"
#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

/// Returns `surface` without the floor that lies inside a solid, such as the ground under a crate, unless a seed is on
/// it. Sets `diagnostics.dropped`.
[[nodiscard]] WalkableSurface remove_interior_floor(const BakeContext& context, WalkableSurface surface,
                                                    BakeDiagnostics& diagnostics);

/// Adds the authored off-mesh links, jumps and drops, prunes the floor that no seed reaches and small islands, and
/// labels the components of the rest. `surface` must not be empty, but the result may be.
[[nodiscard]] BuildMesh connect_surface(const BakeContext& context, WalkableSurface surface,
                                        BakeDiagnostics& diagnostics);

}  // namespace navgraph::baker
