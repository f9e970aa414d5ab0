#pragma once

#include <memory>

#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"
#include "navmesh/nav_surface.hpp"

namespace navgraph::baker {

// These convert the builder's meshes to the runtime's types, and preserve polygon indices. They throw BakeError if a
// mesh does not fit the graph format.

/// Returns `build_mesh` as one storey.
[[nodiscard]] std::unique_ptr<detail::NavSurface> make_query_surface(const BakeContext& context,
                                                                     const BuildMesh& build_mesh);

/// Takes the detail meshes from `source_surface`, the surface of the BuildMesh that was remeshed into `mesh`.
[[nodiscard]] detail::NavSurface make_final_surface(const BakeContext& context, const FinalMesh& mesh,
                                                    std::unique_ptr<detail::NavSurface> source_surface);

}  // namespace navgraph::baker
