#pragma once

#include <span>

#include "markup/areas.hpp"
#include "markup/rules.hpp"
#include "markup/triangle_batches.hpp"

namespace navgraph::baker {

/// Fills Level::volumes in increasing order of precedence: masks, meshes with the role `volume`, then the settings.
void add_volumes(const Scene& scene, std::span<const TriangleBatch> batches,
                 std::span<const ResolvedRule> resolved_rules, const Settings& settings, AreaTable& areas,
                 Level& level);

}  // namespace navgraph::baker
