// Bounds the cost of paths on third-party levels by the oracles' optimum.
#include "support/path_oracles/path_quality.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/baked_level.hpp"
#include "support/shared_levels.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

struct QualityLevel : SharedLevel {
    friend std::ostream& operator<<(std::ostream& stream, const QualityLevel& level) {
        return stream << level.get_name();
    }
};

std::vector<QualityLevel> list_quality_levels() {
    std::vector<QualityLevel> levels{{{.file = "iron_harvest.obj", .agent = {0.3F, 1.8F, 0.4F}}}};
    for (const SharedLevel& level : get_shared_levels())
        if (level.get_name() != levels.front().get_name()) levels.push_back({level});
    return levels;
}

class SharedLevelPaths : public testing::TestWithParam<QualityLevel> {
protected:
    void SetUp() override {
        if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    }
};

TEST_P(SharedLevelPaths, AreWithinTheBoundAndEndAtTheNearestReachablePoint) {
    BakedLevel level(GetParam().load_scene(), GetParam().get_settings());
    Random random(offset_seed(1));
    PathQualityChecker checker(level.query,
                               GetParam().get_name() == "recast_undulating" ? Relief::hilly : Relief::flat);
    checker.check_random_pairs(random, select_sweep_count(10UZ, 2UZ), 300);
    const PathQualityReport& report = checker.get_report();
    EXPECT_EQ(report.get_violation_count(), 0U) << report.format_summary();
    EXPECT_GT(report.ratio_count, report.pair_count / 10);
    if (checker.is_exact()) {
        EXPECT_LE(report.get_mean_ratio(), PathQualityReport::max_mean_ratio) << report.format_summary();
    }

    std::size_t partial_path_count = 0;
    EXPECT_THAT(find_partial_path_errors(level.query, random, select_sweep_count(10UZ, 1UZ), partial_path_count),
                testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, SharedLevelPaths, testing::ValuesIn(list_quality_levels()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace navgraph::support
