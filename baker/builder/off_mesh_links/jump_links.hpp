#pragma once

#include "builder/common/disjoint_sets.hpp"
#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {

/// A jump or a drop for which the agent has clearance.
struct JumpLinkCandidate {
    detail::NavLocation from, to;
    Travel kind = Travel::jump;
    bool two_way = false;
    /// Copied from the boundary sample at its start.
    float centre_distance = 0;

    [[nodiscard]] float length() const { return distance(from.position, to.position); }
};

/// Appends to `off_mesh` the jumps and drops that the agent can make and that shorten a walk. `islands` groups the
/// polygons of `view` by walking connectivity.
void add_jump_links(const BakeContext& context, const detail::NavMeshView& view, const Partition& islands,
                    OffMeshLinkSet& off_mesh);

/// Returns a small subset of `candidates` that, together with walking, preserves reachability.
[[nodiscard]] std::vector<JumpLinkCandidate> prune_redundant_links(std::vector<JumpLinkCandidate> candidates,
                                                                   const detail::NavMeshView& view,
                                                                   const Partition& islands);

}  // namespace navgraph::baker
