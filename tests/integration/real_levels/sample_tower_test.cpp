#include <gtest/gtest.h>

#include <navgraph/baker/import.hpp>

#include "support/baked_level.hpp"

namespace navgraph::support {
namespace {

using SampleTower = testing::TestWithParam<const char*>;

TEST_P(SampleTower, IsClimbedByAllThreeStairsWithNoWarning) {
    const baker::Scene scene =
        baker::import_file(std::filesystem::path(NAVGRAPH_SOURCE_DIR "/samples/tower") / GetParam()).scene;
    BakedLevel baked(scene);
    for (const baker::Warning& warning : baked.result.warnings) ADD_FAILURE() << warning.message;
    EXPECT_EQ(baked.graph.floors().size(), 4);
    EXPECT_EQ(baked.graph.stairs().size(), 3);

    Path path;
    ASSERT_STREQ(to_string(baked.query.find_path({-2, 0, 14}, {26, 10.8F, 10}, path)), "found");
    const std::optional<WalkError> error =
        TriangleChecker(scene.triangles, baked.graph.agent()).check_path(path.waypoints());
    EXPECT_FALSE(error) << error->message;
    std::vector<std::uint32_t> stairs_taken;
    for (const Waypoint& waypoint : path.waypoints())
        if (waypoint.kind == Travel::stairs && (stairs_taken.empty() || stairs_taken.back() != waypoint.connection))
            stairs_taken.push_back(waypoint.connection);
    EXPECT_EQ(stairs_taken.size(), 3);
}

INSTANTIATE_TEST_SUITE_P(Formats, SampleTower, testing::Values("tower.glb", "fbx/tower.fbx"));

}  // namespace
}  // namespace navgraph::support
