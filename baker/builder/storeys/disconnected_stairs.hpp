#pragma once

#include "builder/input/diagnostics.hpp"
#include "builder/storeys/surface_segmentation.hpp"

namespace navgraph::baker {

/// Warns of marked stairs that do not connect two floors. A stage or a porch counts as a floor here.
void report_disconnected_stairs(const BakeContext& context, const detail::NavMeshView& view,
                                const SurfaceSegmentation& segmentation, BakeDiagnostics& diagnostics);

}  // namespace navgraph::baker
