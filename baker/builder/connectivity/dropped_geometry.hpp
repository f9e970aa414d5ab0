#pragma once

#include <navgraph/baker/diagnostics.hpp>

#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

/// Lists the sky box, and the `islands` of `surface` whose entry in `keep_flags` is false as floor inside solids.
[[nodiscard]] Dropped list_dropped_geometry(const BakeContext& context, const WalkableSurface& surface,
                                            const Partition& islands, const std::vector<bool>& keep_flags);

}  // namespace navgraph::baker
