#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <navgraph/graph.hpp>

namespace navgraph::support {

/// What a later release guarantees for a query on a graph that an earlier release baked.
enum class CompatibilityLevel : std::uint8_t {
    /// The file format determines the result, apart from rounding.
    same,
    /// The status is the same, and a better search may lower the cost.
    cost_not_higher,
    /// Only builds of one version must agree.
    none,
};

struct QueryResult {
    /// Contains no spaces.
    std::string query_name;
    CompatibilityLevel compatibility = CompatibilityLevel::none;
    std::vector<double> values;
};

/// Runs every kind of query on `graph` for `round_count` pairs of points: first unmodified, then with a filter and
/// obstacles. The points depend only on what the file format determines. Requires only the runtime.
[[nodiscard]] std::vector<QueryResult> run_all_queries(const Graph& graph, int round_count);

}  // namespace navgraph::support
