#include <nlohmann/json.hpp>

#include "integration/cli/cli_test.hpp"
#include "support/traversal_cases.hpp"

namespace navgraph::support {
namespace {

using WhyCommand = CliTest;

TEST_F(WhyCommand, ItsSuggestionCanBePastedIntoBake) {
    project.write("ledge.glb", get_traversal_case("ledge_50_step_40").scene);
    run_navgraph({"bake", "ledge.glb"});
    Arguments arguments{"why", "ledge.navgraph", "--from=2,0,2", "--to=10,0.5,6"};
    EXPECT_THAT(run_navgraph(arguments, 1).out,
                testing::AllOf(HasSubstr("step of 0.50 m"), HasSubstr("--set agent.max_step=0.5")));
    arguments.emplace_back("--json");
    const auto explanation = nlohmann::json::parse(run_navgraph(arguments, 1).out);
    EXPECT_EQ(explanation["status"], "unreachable");
    EXPECT_EQ(explanation["obstacles"][0]["rule"], "step");
    EXPECT_NEAR(explanation["obstacles"][0]["position"][0].get<float>(), 6, 0.05);
    run_navgraph({"bake", "ledge.glb", "--set", explanation["changes"][0].get<std::string>()});
    EXPECT_EQ(nlohmann::json::parse(run_navgraph(arguments).out)["status"], "found");
}

TEST_F(WhyCommand, NeedsTheLevelOnlyForAnUnreachableGoal) {
    project.write("ledge.glb", get_traversal_case("ledge_50_step_40").scene);
    run_navgraph({"bake", "ledge.glb"});
    fs::remove(project / "ledge.glb");
    run_navgraph({"why", "ledge.navgraph", "--from=2,0,2", "--to=3,0,6"});
    EXPECT_THAT(run_expecting_error({"why", "ledge.navgraph", "--from=2,0,2", "--to=10,0.5,6"}),
                HasSubstr("ledge.glb"));
}

TEST_F(CliTest, PrunedFloorIsListedAndIsNotAWarning) {
    project.write("ledge.glb", get_traversal_case("ledge_50_step_40").scene);
    project.write("ledge.nav.yaml", "seeds: [[2, 0, 2]]\n");
    EXPECT_THAT(run_navgraph({"bake", "ledge.glb", "--strict"}).out, HasSubstr("pruned 1 region"));
    EXPECT_THAT(run_navgraph({"info", "ledge.navgraph"}).out, HasSubstr("pruned 1 region"));
    for (const Arguments& arguments :
         {Arguments{"bake", "ledge.glb", "--json"}, {"info", "ledge.navgraph", "--json"}}) {
        const auto pruned = nlohmann::json::parse(run_navgraph(arguments).out)["pruned"];
        EXPECT_EQ(pruned["count"], 1);
        EXPECT_NEAR(pruned["largest"][0]["area"].get<float>(), 5.2 * 7.2, 1);
    }
}

TEST_F(CliTest, StrictBakeAllowsOnlyAcceptedWarnings) {
    project.write("yard.obj", "o Pond_nav_area_water\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n");
    const auto run_strict_bake = [&](const std::string& accepted, int expected_status) {
        run_navgraph({"bake", "yard.obj", "--strict", "--set", "accepted_warnings=[" + accepted + "]"},
                     expected_status);
    };
    run_strict_bake("wrong_units", 2);
    run_strict_bake("{code: undeclared_area, object: Roof}", 2);
    run_strict_bake("{code: undeclared_area, object: 'pond*'}", 0);
    run_strict_bake("undeclared_area", 0);
}

TEST_F(CliTest, StrictCheckFailsWhenOnlyTheBytesChanged) {
    const std::string floor = "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n";
    project.write("floor.obj", floor);
    run_navgraph({"bake", "floor.obj"});
    run_navgraph({"check", "--strict", "floor.obj"});
    project.write("floor.obj", "# Exported again\n" + floor);
    run_navgraph({"check", "floor.obj"});
    EXPECT_THAT(run_navgraph({"check", "--strict", "floor.obj"}, 1).out, HasSubstr("floor.obj changed"));
    run_navgraph({"bake", "floor.obj"});
    run_navgraph({"check", "--strict", "floor.obj"});
}

TEST_F(CliTest, ADistantLevelIsToldItsOffset) {
    for (const std::string x : {"5000", "900"}) {
        project.write("far.obj", "v " + x + "000 0 0\nv " + x + "000 0 9\nv " + x + "009 0 0\nf 1 2 3\n");
        const std::string offset = "[-" + x + "000, 0, 0]";
        EXPECT_THAT(run_expecting_error(
                        {"bake", "far.obj", "--set", "agent.radius=0.05", "--set", "import.offset=[100, 0, 0]"}),
                    HasSubstr("import.offset: " + offset));
        run_navgraph({"bake", "far.obj", "--set", "import.offset=" + offset});
        run_navgraph({"path", "far.navgraph", "--from=1,0,1", "--to=4,0,2"});
    }
}

TEST_F(CliTest, DroppedFloorIsListedAndIsNotAWarning) {
    LevelBuilder level;
    level.add_slab({0, 12}, {0, 12}, 0);
    level.begin_object("Hut");
    level.add_box({4, 8}, {0, 3}, {4, 8});
    project.write("yard.glb", level.get_scene());
    EXPECT_THAT(run_navgraph({"bake", "yard.glb", "--strict"}).out, HasSubstr("floor inside 'Hut'"));
    EXPECT_THAT(run_navgraph({"info", "yard.navgraph"}).out, HasSubstr("floor inside 'Hut'"));
    for (const Arguments& arguments : {Arguments{"bake", "yard.glb", "--json"}, {"info", "yard.navgraph", "--json"}}) {
        const auto dropped = nlohmann::json::parse(run_navgraph(arguments).out)["dropped"];
        EXPECT_EQ(dropped["count"], 1);
        EXPECT_EQ(dropped["largest"][0]["kind"], "enclosed_floor");
        EXPECT_EQ(dropped["largest"][0]["object"], "Hut");
    }
}

}  // namespace
}  // namespace navgraph::support
