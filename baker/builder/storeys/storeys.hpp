#pragma once

#include "builder/input/diagnostics.hpp"
#include "builder/storeys/stairs.hpp"

namespace navgraph::baker {

struct StoreyAnalysis {
    StoreyLayout layout;
    /// The segments that `layout` was derived from.
    SurfaceSegmentation segmentation;
    Storeys storeys;
};

/// `view` is a view of `build_mesh`. Warns of steps that reach no other storey.
[[nodiscard]] StoreyAnalysis detect_storeys_and_stairs(const BakeContext& context, const BuildMesh& build_mesh,
                                                       const detail::NavMeshView& view, std::vector<Warning>& warnings);

/// Warns of storeys that cannot be reached, and of marked stairs that connect none.
void report_unreachable_floors(const BakeContext& context, const BuildMesh& build_mesh, const detail::NavMeshView& view,
                               const StoreyAnalysis& analysis, BakeDiagnostics& diagnostics);

}  // namespace navgraph::baker
