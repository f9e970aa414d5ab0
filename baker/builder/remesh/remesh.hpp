#pragma once

#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

/// Builds fewer polygons, which ignore the borders of chunks and detail meshes. Those borders put vertices in open
/// floor, which enlarge the search and can deflect a path.
[[nodiscard]] FinalMesh remesh(const formats::WorldHeader& world, const BuildMesh& build_mesh,
                               const StoreyLayout& layout);

}  // namespace navgraph::baker
