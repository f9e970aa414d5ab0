#include <gtest/gtest.h>

#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

std::vector<std::string> get_case_names(bool is_traversable) {
    std::vector<std::string> names;
    for (const TraversalCase& test_case : get_traversal_cases())
        if (test_case.is_traversable() == is_traversable) names.push_back(test_case.name);
    return names;
}

std::string get_parameter_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

using TraversableCase = testing::TestWithParam<std::string>;
using BlockedCase = testing::TestWithParam<std::string>;
using ReportedCase = testing::TestWithParam<std::string>;

TEST_P(TraversableCase, HasAPathInBothDirections) {
    const TraversalCase& test_case = get_traversal_case(GetParam());
    for_each_variant(test_case.scene, {.agent = test_case.agent}, [&](LevelFixture& fixture) {
        fixture.expect_path(test_case.start, test_case.goal);
        fixture.expect_path(test_case.goal, test_case.start);
        fixture.expect_valid_nodes();
    });
}

TEST_P(BlockedCase, HasNoPathInEitherDirection) {
    const TraversalCase& test_case = get_traversal_case(GetParam());
    for_each_variant(test_case.scene, {.agent = test_case.agent}, [&](LevelFixture& fixture) {
        fixture.expect_no_path(test_case.start, test_case.goal);
        fixture.expect_no_path(test_case.goal, test_case.start);
        fixture.expect_valid_nodes();
    });
}

TEST_P(ReportedCase, HasAWarningAtItsPosition) {
    const TraversalCase& test_case = get_traversal_case(GetParam());
    for_each_variant(test_case.scene, {.agent = test_case.agent}, [&](LevelFixture& fixture) {
        fixture.expect_warning("is within 2.5 m of the blocking feature", [&](const baker::Warning& warning) {
            return warning.position && distance(*warning.position, test_case.feature_position) < 2.5F;
        });
    });
}

INSTANTIATE_TEST_SUITE_P(Traversal, TraversableCase, testing::ValuesIn(get_case_names(true)), get_parameter_name);
INSTANTIATE_TEST_SUITE_P(Traversal, BlockedCase, testing::ValuesIn(get_case_names(false)), get_parameter_name);
INSTANTIATE_TEST_SUITE_P(Traversal, ReportedCase, testing::Values("one_tall_riser", "ramp_55"), get_parameter_name);

}  // namespace
}  // namespace navgraph::support
