#pragma once

#include <vector>

#include <navgraph/baker/bake.hpp>
#include <navgraph/baker/diagnostics.hpp>

namespace navgraph::baker {

/// What the builder's stages report about a level.
struct BakeDiagnostics {
    std::vector<Warning> warnings;
    std::vector<PrunedRegion> pruned;
    Dropped dropped;
};

}  // namespace navgraph::baker
