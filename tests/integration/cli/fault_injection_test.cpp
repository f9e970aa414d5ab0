#include <thread>

#include <navgraph/baker/bake_level.hpp>

#include "integration/cli/cli_test.hpp"
#include "support/generated_levels.hpp"
#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

using FaultInjection = CliTest;
using Clock = std::chrono::steady_clock;

TEST_F(FaultInjection, OneBadLevelDoesNotStopTheOthers) {
    project.write("a.glb", "not a level");
    project.write("z/yard.glb", make_hall());
    EXPECT_THAT(run_expecting_error({"bake", "."}), HasSubstr("a.glb"));
    EXPECT_THAT(project.list_files(),
                ElementsAre("a.glb", "hall.glb", "hall.navgraph", "z/yard.glb", "z/yard.navgraph"));
}

TEST_F(FaultInjection, AnFbxThatCrashesTheImporterIsAnErrorForThatLevelAlone) {
    fs::copy(NAVGRAPH_SOURCE_DIR "/tests/fixtures/exports/level_ascii.fbx", project / "valid.fbx");
    std::string text = project.read("valid.fbx");
    // An object that is its own parent.
    project.write("cycle.fbx", text.insert(text.find("C: \"OO\""), "C: \"OO\", 1000011, 1000011\n"));
    EXPECT_THAT(run_expecting_error({"bake", "."}), HasSubstr("cycle.fbx"));
    run_navgraph({"check", "hall.glb", "valid.fbx"});
}

TEST_F(FaultInjection, ACorruptFbxGivesABakeOrAnErrorAndNeverASignal) {
    fs::copy(NAVGRAPH_SOURCE_DIR "/tests/fixtures/exports/level_default.fbx", project / "valid.fbx");
    const std::string valid_bytes = project.read("valid.fbx");
    Random random(1);
    for (int i = 0; i < select_sweep_count(40, 8); ++i) {
        std::string corrupt = valid_bytes;
        corrupt[random.next_index(valid_bytes.size())] = static_cast<char>(random.next_index(256));
        project.write("corrupt.fbx",
                      i % 4 == 0 ? valid_bytes.substr(0, random.next_index(valid_bytes.size())) : corrupt);
        EXPECT_THAT(Process(project, make_navgraph_command({"bake", "corrupt.fbx"})).wait().status,
                    testing::AnyOf(0, 2));
    }
}

TEST_F(FaultInjection, TheGuardedImportChangesNothing) {
    fs::copy(NAVGRAPH_SOURCE_DIR "/tests/fixtures/exports/level_props.fbx", project / "props.fbx");
    project.write("props.nav.yaml", TemporaryProject::mask_settings);
    project.write_mask("mask.png", true);
    run_navgraph({"bake", "props.fbx"});
    const std::string guarded = project.read("props.navgraph");
    baker::bake_level({project / "props.fbx"}, {.cache = {.folder = {}}, .force = true});
    EXPECT_TRUE(project.read("props.navgraph") == guarded);
}

TEST_F(FaultInjection, AKilledBakeLeavesTheOldGraphOrTheNew) {
    run_navgraph({"bake", "hall.glb"});
    const std::string old_graph = project.read("hall.navgraph");
    project.write("hall.glb", make_building({.storey_count = 2, .rooms_per_side = 6}));
    const Clock::time_point start = Clock::now();
    run_navgraph({"bake", "hall.glb"});
    const Clock::duration bake_duration = Clock::now() - start;
    const std::string new_graph = project.read("hall.navgraph");
    Random random(1);
    for (int i = 0; i < select_sweep_count(40, 8); ++i) {
        project.write("hall.navgraph", old_graph);
        Process bake(project, make_navgraph_command({"bake", "hall.glb", "--force"}));
        std::this_thread::sleep_for(bake_duration * random.next_float(0.2F, 1.1F));
        bake.stop(SIGKILL);
        const std::string graph = project.read("hall.navgraph");
        ASSERT_TRUE(graph == old_graph || graph == new_graph);
        run_navgraph({"bake", "hall.glb"});
        ASSERT_TRUE(project.read("hall.navgraph") == new_graph);
    }
}

TEST_F(FaultInjection, AFullDiskIsAnErrorThatLeavesTheOldGraphAndNoTemporaryFile) {
    run_navgraph({"bake", "hall.glb"});
    const std::string graph = project.read("hall.navgraph");
    project.write("hall.glb", make_building({.storey_count = 2, .rooms_per_side = 6}));
    // A file size limit makes a write fail part way, as a full disk does, and needs no privileges.
    const ProcessResult result =
        Process(project, {"sh", "-c", R"(ulimit -f 1; exec "$0" bake hall.glb)", NAVGRAPH_PROGRAM}).wait();
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("cannot write hall.navgraph: File too large"));
    EXPECT_TRUE(project.read("hall.navgraph") == graph);
    EXPECT_THAT(project.list_files(), ElementsAre("hall.glb", "hall.navgraph"));
}

TEST_F(FaultInjection, TwoConcurrentBakesOfOneLevelBothSucceed) {
    run_navgraph({"bake", "hall.glb"});
    for (int i = 0; i < select_sweep_count(10, 3); ++i) {
        project.write("hall.glb", make_hall({10.0F + i, 0, 6}));
        Process first(project, make_navgraph_command({"bake", "hall.glb"}));
        Process second(project, make_navgraph_command({"bake", "hall.glb"}));
        run_navgraph({"info", "hall.navgraph"});
        EXPECT_EQ(first.wait().status, 0);
        EXPECT_EQ(second.wait().status, 0);
        const std::string graph = project.read("hall.navgraph");
        run_navgraph({"bake", "hall.glb", "--force", "--no-cache"});
        EXPECT_TRUE(project.read("hall.navgraph") == graph);
    }
    EXPECT_THAT(project.list_files(), ElementsAre("hall.glb", "hall.navgraph"));
}

TEST_F(FaultInjection, WatchSurvivesAnErrorAndStopsWhenInterrupted) {
    Process watch(project, make_navgraph_command({"watch", ".", "--json"}));
    const auto wait_for_lines = [&](int line_count) {
        const Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);
        while (std::ranges::count(watch.read_output(), '\n') < line_count && Clock::now() < deadline)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
    };
    wait_for_lines(1);
    project.write("hall.glb", "not a level");
    wait_for_lines(2);
    project.write("hall.glb", make_hall({20, 0, 6}));
    wait_for_lines(3);
    const ProcessResult result = watch.stop(SIGINT);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, testing::ContainsRegex("baked.*error.*baked"));
    run_navgraph({"check", "hall.glb"});
}

}  // namespace
}  // namespace navgraph::support
