#pragma once

#include "builder/detail_mesh/detail_mesh_builder.hpp"

namespace navgraph::baker {

/// A box around a part of the border between two floors that the agent can step between. Within it, the polygons of
/// either floor may extend over the other.
struct BorderZone {
    Interval x, y, z;
    /// In ascending order.
    std::array<DetailMeshKey, 2> keys;
};

/// `runs` has a row for each chain.
[[nodiscard]] std::vector<BorderZone> find_border_zones(const SpanChains& chains, const CsrVector<DetailMeshRun>& runs,
                                                        const BakeConfig& config);

}  // namespace navgraph::baker
