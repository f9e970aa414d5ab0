#pragma once

#include "builder/input/bake_context.hpp"
#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

/// Returns those indices into `votes` from whose sample point a vertical ray exits no solid (a winding number test).
[[nodiscard]] std::vector<std::uint32_t> filter_exterior_regions(const BakeContext& context,
                                                                 std::span<const InteriorVotes> votes,
                                                                 std::vector<std::uint32_t> vote_indices);

}  // namespace navgraph::baker
