#pragma once

#include <vector>

#include "support/path_oracles/visibility_windows.hpp"

namespace navgraph::support {

/// Exact plan-view shortest paths from one source, by Dijkstra's algorithm on the visibility graph of the boundary
/// vertices and off-mesh links. The costs are optimal only if `mesh` has uniform cost; reachability is always exact.
class VisibilityOracle {
public:
    struct Costs {
        /// The optimum with heights ignored, which is a lower bound on the cost of every path.
        double plan = unreachable_cost;
        /// The cost of the same route measured on the surface, which is an upper bound on the optimum.
        double walked = unreachable_cost;
    };

    VisibilityOracle(const OracleMesh& mesh, const OracleLocation& source,
                     SearchDirection direction = SearchDirection::from_source);

    [[nodiscard]] Costs compute_costs(const OracleLocation& target) const;
    /// Returns the 3D distance from `position` to the nearest reachable point.
    [[nodiscard]] double measure_reachable_distance(Vec3 position) const;

private:
    /// A point at which a path may turn.
    struct Root {
        OracleLocation location;
        Costs costs;
        /// The window in which the best path arrives, or `no_index` if it arrives by an off-mesh link.
        std::uint32_t window = no_index;
    };

    [[nodiscard]] double measure_walked_cost(std::uint32_t window, const OracleLocation& target) const;

    const OracleMesh* mesh_;
    /// The mesh's vertices, then the start and end of each link, then the source.
    std::vector<Root> roots_;
    std::vector<VisibilityWindow> windows_;
    std::vector<std::uint32_t> window_roots_;
    std::vector<std::vector<std::uint32_t>> polygon_windows_;
};

}  // namespace navgraph::support
