#pragma once

#include <string>
#include <vector>

#include "support/level_builder.hpp"

namespace navgraph::import_tests {

/// Two storeys connected by a prefab that is marked as stairs and that the default agent could not climb unmarked.
struct PrefabLevel {
    std::string name;
    baker::Scene scene;
    /// One point on each storey.
    Vec3 start, goal;
};

[[nodiscard]] std::vector<PrefabLevel> make_prefab_levels();

}  // namespace navgraph::import_tests
