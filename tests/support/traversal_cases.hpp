#pragma once

#include <string>
#include <vector>

#include "support/level_builder.hpp"

namespace navgraph::support {

/// The default agent of the edge-case tests.
inline constexpr Agent test_agent{.radius = 0.3F, .height = 1.8F, .max_step = 0.35F, .max_slope = 45};

/// A small level with one feature under test between `start` and `goal`. The expected result is the same in both
/// directions.
struct TraversalCase {
    /// A valid GoogleTest parameter name: letters, digits and underscores.
    std::string name;
    baker::Scene scene;
    Vec3 start, goal;
    /// The centre of the feature under test.
    Vec3 feature_position;
    /// The rule that `navgraph why` should report, or empty if the agent can traverse the feature.
    std::string blocking_rule;
    Agent agent = test_agent;

    [[nodiscard]] bool is_traversable() const { return blocking_rule.empty(); }
};

/// Returns doors, catwalks, lintels, steps, slopes, floor gaps and thin walls, just within and just beyond the agent's
/// limits.
[[nodiscard]] const std::vector<TraversalCase>& get_traversal_cases();
/// Throws `std::invalid_argument` if no case is called `name`.
[[nodiscard]] const TraversalCase& get_traversal_case(std::string_view name);

/// Builds two storeys connected only by `flight`, whose foot must be at (4, 0, 4).
[[nodiscard]] TraversalCase make_staircase_case(const std::string& name, const Flight& flight);

struct NamedFlight {
    std::string name;
    Flight flight;
    Agent agent = test_agent;
};
/// Returns the straight flights that must be walkable and detected as stairs. Each is also a traversal case.
[[nodiscard]] std::vector<NamedFlight> get_walkable_flights();

}  // namespace navgraph::support
