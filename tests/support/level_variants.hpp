#pragma once

#include <vector>

#include "support/level_builder.hpp"

namespace navgraph::support {

/// A world transform and a node density for a test level. No expected result depends on either.
struct LevelVariant {
    LevelTransform transform;
    std::uint32_t nodes_per_tile = 5;
    /// The value of NAVGRAPH_VARIANT that selects this variant.
    std::size_t index = 0;
};

/// Selects how many variants of a level are tested.
enum class VariantCoverage : std::uint8_t { full, large_level };

/// Returns the variants to test. There are 13 rotations, each at 5, 1, 2 and 16 nodes per tile and each with its own
/// offset, some 5 km from the origin. A large level and a reduced sweep get a subset. The environment variable
/// NAVGRAPH_VARIANT selects a single variant by its index.
[[nodiscard]] std::vector<LevelVariant> select_level_variants(VariantCoverage coverage = VariantCoverage::full);

}  // namespace navgraph::support
