#pragma once

#include <vector>

#include <navgraph/graph.hpp>

namespace navgraph::baker {

/// Returns, for each of `graph.floors()`, whether it is isolated: no stairs, ramp or off-mesh link connects it to the
/// level's main storeys, in either direction. The main storeys are the lowest connected set that is not much smaller
/// than the largest set. Roofs and wall tops are the usual isolated storeys.
[[nodiscard]] std::vector<bool> find_isolated_floors(const Graph& graph);

}  // namespace navgraph::baker
