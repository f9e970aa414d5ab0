#include <nlohmann/json.hpp>

#include "integration/cli/cli_test.hpp"

namespace navgraph::support {
namespace {

using Json = nlohmann::json;

class Commands : public CliTest {
protected:
    Json run_json(Arguments arguments, int expected_status = 0) {
        arguments.emplace_back("--json");
        const std::string out = run_navgraph(arguments, expected_status).out;
        EXPECT_EQ(std::ranges::count(out, '\n'), 1);
        return Json::parse(out);
    }
};

TEST_F(Commands, BakeReportsWhatItDid) {
    EXPECT_THAT(run_navgraph({"bake", "hall.glb"}).out,
                testing::AllOf(HasSubstr("hall.navgraph"), HasSubstr("2 floors, 1 stairs")));
    EXPECT_EQ(run_json({"bake", "hall.glb"})["status"], "up_to_date");
    Json forced = run_json({"bake", "--force", "-j", "1", "hall.glb"});
    EXPECT_EQ(forced["status"], "baked");
    EXPECT_EQ(forced["chunks_rebuilt"], forced["chunks_total"]);
    for (const char* stage : {"import", "bake", "write"}) EXPECT_GT(forced["seconds"][stage], 0);
    EXPECT_EQ(forced["warnings"], Json::array());
}

TEST_F(Commands, WarningsGoToStandardErrorAndStayInTheGraph) {
    project.write("hall.nav.yaml", "rules: [{object: Nothing, role: ignore}]\n");
    EXPECT_THAT(run_expecting_error({"bake", "hall.glb", "--strict"}), HasSubstr("Nothing"));
    EXPECT_THAT(run_navgraph({"bake", "hall.glb"}).err, HasSubstr("Nothing"));
    EXPECT_THAT(run_navgraph({"info", "hall.navgraph"}).out, HasSubstr("Nothing"));
    EXPECT_TRUE(run_json({"bake", "hall.glb"})["warnings"][0].contains("position"));
}

TEST_F(Commands, CheckGoesFromMissingToFreshToStale) {
    EXPECT_EQ(run_json({"check", "hall.glb"}, 1)["status"], "missing");
    run_navgraph({"bake", "--set", "agent.radius=0.3", "hall.glb"});
    EXPECT_THAT(run_navgraph({"check", "."}).out, HasSubstr("--set agent.radius=0.3"));
    project.write("hall.glb", make_hall({31, 3.06F, 6}));
    Json stale = run_json({"check", "hall.navgraph"}, 1);
    EXPECT_EQ(stale["status"], "stale");
    EXPECT_THAT(stale["reasons"][0].get<std::string>(), HasSubstr("on floor 1"));
    EXPECT_EQ(stale["fix"], "navgraph bake hall.glb --set agent.radius=0.3");
}

TEST_F(Commands, ReadersWarnOfAStaleGraphOnlyWhenItsLevelIsThere) {
    run_navgraph({"bake", "hall.glb"});
    EXPECT_EQ(run_navgraph({"info", "hall.navgraph"}).err, "");
    project.write("hall.glb", make_hall({20, 0, 6}));
    EXPECT_THAT(run_navgraph({"info", "hall.navgraph"}).err, HasSubstr("stale"));
    EXPECT_THAT(run_navgraph({"path", "hall.navgraph", "--from=1,0,9", "--to=9,0,9"}).err, HasSubstr("stale"));
    fs::remove(project / "hall.glb");
    EXPECT_EQ(run_navgraph({"info", "hall.navgraph"}).err, "");
}

TEST_F(Commands, InfoListsFloorsAndStairs) {
    Json baked = run_json({"bake", "hall.glb"});
    Json info = run_json({"info", "hall.navgraph"});
    EXPECT_EQ(info["floors"].size(), 2);
    EXPECT_NEAR(info["stairs"].at(0)["rise"].get<float>(), 3.06, 0.2);
    EXPECT_GT(info["nodes"], 1000);
    EXPECT_GT(info["links"], info["nodes"]);
    EXPECT_GE(info["components"], 1);
    EXPECT_EQ(info["geometry_hash"], baked["geometry_hash"]);
}

TEST_F(Commands, PathLabelsStairsFloorsAndLinks) {
    project.write("hall.nav.yaml", "links: [{name: 'la \"dder', from: [38, 0, 10], to: [38, 3.06, 10]}]\n");
    run_navgraph({"bake", "hall.glb"});
    Json path = run_json({"path", "hall.navgraph", "--from", "-0.3,0,2", "--to=12,3.06,2"});
    EXPECT_EQ(path["status"], "found");
    EXPECT_NEAR(path["length"].get<float>(), 12.5, 0.6);
    EXPECT_THAT(path.dump(), HasSubstr(R"("kind":"stairs")"));
    EXPECT_EQ(path["waypoints"].back()["floor"], 1);
    EXPECT_THAT(run_navgraph({"path", "hall.navgraph", "--from=36,0,10", "--to=36,3.06,10"}).out,
                HasSubstr("link \"la \"dder\""));
}

TEST_F(Commands, ANodePathVisitsTheCentreOfEachCell) {
    run_navgraph({"bake", "hall.glb", "--set", "nodes_per_tile=1"});
    Json path = run_json({"path", "hall.navgraph", "--nodes", "--from=13,0,5", "--to=27,0,7"});
    EXPECT_NEAR(path["cost"].get<float>(), 12, 1e-3);
    ASSERT_EQ(path["waypoints"].size(), 4);
    EXPECT_NEAR(path["waypoints"][1]["position"][0].get<float>(), 18, 1e-3);
}

TEST_F(Commands, BlocksObstructBothKindsOfPath) {
    run_navgraph({"bake", "hall.glb"});
    for (const std::string kind : {"--snap=nearest", "--nodes"}) {
        Arguments arguments{"path", "hall.navgraph", kind, "--from=14,0,6", "--to=26,0,6", "--block", "21,2,9,19,0,-9"};
        EXPECT_NEAR(run_json(arguments)["length"].get<float>(), 14.5, 0.9);
        arguments.push_back("--block=19,0,9,21,9,99");
        arguments.push_back("--block=19,0,-9,21,9,9");
        EXPECT_EQ(run_json(arguments, 1)["status"], "unreachable");
    }
    EXPECT_THAT(run_expecting_error({"path", "hall.navgraph", "--from=1,0,1", "--to=2,0,2", "--block=1,2,3"}),
                HasSubstr("--block"));
}

TEST_F(Commands, RangeListsTheNodesWithinTheBudget) {
    run_navgraph({"bake", "hall.glb"});
    Json range = run_json({"range", "hall.navgraph", "--from=22,0,6", "--budget", "2", "--four", "--per-square"});
    ASSERT_EQ(range["nodes"].size(), 13);
    EXPECT_EQ(range["nodes"][12]["cost"], 2);
    EXPECT_THAT(run_navgraph({"range", "hall.navgraph", "--from=22,0,6", "--budget", "0.8"}).out, HasSubstr("5 nodes"));
    EXPECT_EQ(run_json({"range", "hall.navgraph", "--from=-50,0,6", "--budget=3"}, 1)["status"], "off_graph");
    EXPECT_THAT(run_expecting_error({"range", "hall.navgraph", "--from=22,0,6", "--budget=-1"}), HasSubstr("negative"));
}

TEST_F(Commands, PathReportsFailureInItsStatus) {
    run_navgraph({"bake", "hall.glb", "--set", "agent.max_step=0.1"});
    const auto get_path_status = [&](const Arguments& extra_arguments, int exit_status) {
        Arguments arguments{"path", "hall.navgraph", "--from=1,0,9"};
        arguments.append_range(extra_arguments);
        return run_json(arguments, exit_status)["status"];
    };
    EXPECT_EQ(get_path_status({"--to=20,3.06,6"}, 1), "unreachable");
    EXPECT_EQ(get_path_status({"--to=20,3.06,6", "--partial"}, 1), "partial");
    EXPECT_EQ(get_path_status({"--to=20,3.06,6", "--nodes"}, 1), "unreachable");
    EXPECT_EQ(get_path_status({"--to=20,3.06,6", "--nodes", "--partial"}, 1), "partial");
    EXPECT_EQ(get_path_status({"--to=43,0,6"}, 1), "off_graph");
    EXPECT_EQ(get_path_status({"--to=43,0,6", "--reach", "4"}, 0), "found");
    EXPECT_EQ(get_path_status({"--to=2,20,6"}, 1), "off_graph");
    EXPECT_EQ(get_path_status({"--to=2,20,6", "--snap", "below"}, 0), "found");
}

TEST_F(Commands, QueryFilesAcceptCommonFormats) {
    run_navgraph({"bake", "hall.glb"});
    const auto run_queries = [&](const std::string& text) {
        project.write("queries.txt", text);
        return run_navgraph({"path", "hall.navgraph", "--queries", "queries.txt", "--json"}).out;
    };
    const std::string expected = run_queries("1.5 0 9 12 3.06 2\n99 0 0 -1 0 0\n");
    EXPECT_EQ(std::ranges::count(expected, '\n'), 2);
    for (const char* text :
         {"\uFEFF1.5 0 9 12 3.06 2\r\n\r\n99 0 0 -1 0 0", "# patrols\r1.5\t0\t9\t12\t3.06\t2 # up\r99 0 0 -1 0 0\r",
          "x0,y0,z0,x1,y1,z1\n\"1.5\",\"0\",\"9\",\"12\",\"3.06\",\"2\"\n,,,,,\n99,0,0,-1,0,0,\n",
          "1.5;0;9;12;3.06;2\n9.9e1;+0;0;-1;0;0\n", "1.5,0,9 12,3.06,2\n(99, 0, 0) (-1, 0, 0)\n"})
        EXPECT_EQ(run_queries(text), expected) << text;
}

TEST_F(Commands, AnInvalidQueryIsReportedBeforeAnyIsRun) {
    run_navgraph({"bake", "hall.glb"});
    for (const auto& [line, message] :
         std::vector<std::pair<std::string, std::string>>{{"1,5 0 9 12 3 2", "decimal comma"},
                                                          {"1,5;0;9;12;3,06;2", "decimal comma"},
                                                          {"1,5 0,5 9,5", "decimal comma"},
                                                          {"1 0 9 12 3", "expected 6 numbers"},
                                                          {"(1),0,9,12,3,2", "negative"},
                                                          {"#REF!,0,9,12,3,2", "#REF!"},
                                                          {"1 0 9 nan 3 2", "\"nan\""},
                                                          {"l 0 9 12 3 2", "\"l\""}}) {
        project.write("queries.txt", "1 0 9 2 0 9\n" + line);
        const ProcessResult result = run_navgraph({"path", "hall.navgraph", "--queries", "queries.txt"}, 2);
        EXPECT_THAT(result.err, testing::AllOf(HasSubstr("queries.txt:2"), HasSubstr(message)));
        EXPECT_EQ(result.out, "");
    }
    project.write("queries.txt", "from_x,from_z,from_y,to_x,to_z,to_y\n1,9,0,2,9,0\n");
    EXPECT_THAT(run_expecting_error({"path", "hall.navgraph", "--queries", "queries.txt"}), HasSubstr("columns"));
}

TEST_F(Commands, BadUsageAndBadInputExitWithTwo) {
    run_navgraph({"bake", "hall.glb"});
    project.write("cut.navgraph", project.read("hall.navgraph").substr(0, 99));
    fs::create_directory(project / "empty");
    EXPECT_THAT(run_expecting_error({}), HasSubstr("bake"));
    EXPECT_THAT(run_expecting_error({"bkae"}), HasSubstr("bkae"));
    EXPECT_THAT(run_expecting_error({"bake", "absent.glb"}), HasSubstr("absent.glb"));
    EXPECT_THAT(run_expecting_error({"bake", "empty"}), HasSubstr("no levels"));
    EXPECT_THAT(run_expecting_error({"bake", "hall.glb", "--set", "agent.raduis=1"}), HasSubstr("radius"));
    EXPECT_THAT(run_expecting_error({"check", "absent"}), HasSubstr("absent"));
    EXPECT_THAT(run_expecting_error({"watch", "absent"}), HasSubstr("absent"));
    EXPECT_THAT(run_expecting_error({"info", "hall.glb"}), HasSubstr("navgraph bake hall.glb"));
    EXPECT_THAT(run_expecting_error({"info", "cut.navgraph"}), HasSubstr("truncated"));
    EXPECT_THAT(run_expecting_error({"path", "hall.navgraph", "--from=1,0,1"}), HasSubstr("--to"));
    EXPECT_THAT(run_expecting_error({"path", "hall.navgraph", "--from=1,0", "--to=1,0,1"}), HasSubstr("3 numbers"));
    EXPECT_THAT(run_navgraph({"path", "--help"}).out, HasSubstr("--queries"));
}

}  // namespace
}  // namespace navgraph::support
