#pragma once

#include <vector>

#include "support/path_oracles/visibility_windows.hpp"

namespace navgraph::support {

/// Near-optimal costs with area costs and hills, by Dijkstra's algorithm over Steiner points: a square lattice, and
/// points on walls and cost boundaries. An arc joins each two that are within 4.2 lattice spacings and in line of
/// sight, which gives 48 directions. Every result is the cost of a walkable route, about 1% above the optimum at most.
class SubdivisionOracle {
public:
    /// `spacing` is that of the lattice, in metres.
    explicit SubdivisionOracle(const OracleMesh& mesh, double spacing = 0.5);

    void search_from(const OracleLocation& source, SearchDirection direction = SearchDirection::from_source);
    /// Returns the cost between the last search's source and `target`, or `unreachable_cost`.
    [[nodiscard]] double compute_cost(const OracleLocation& target) const;

private:
    struct Arc {
        std::uint32_t to = 0;
        float cost = 0;
    };

    std::uint32_t add_node(const OracleLocation& location);
    void add_boundary_nodes(double spacing);
    /// Calls `visit(node, cost)` for the nodes from `min_node` upwards that have an arc to `origin`.
    template <class Visitor>
    void for_each_arc(const OracleLocation& origin, std::uint32_t min_node, Visitor visit) const;

    const OracleMesh* mesh_;
    double max_arc_length_;
    /// The first nodes are the start and end of each link.
    std::vector<OracleLocation> nodes_;
    /// Sorted by x. A node on an edge is in both polygons.
    std::vector<std::vector<std::uint32_t>> polygon_nodes_;
    std::vector<std::vector<Arc>> arcs_;

    OracleLocation source_;
    std::vector<VisibilityWindow> source_windows_;
    std::vector<double> costs_;
};

}  // namespace navgraph::support
