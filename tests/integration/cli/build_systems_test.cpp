#include <thread>

#include "integration/cli/cli_test.hpp"

namespace navgraph::support {
namespace {

class BuildSystem : public CliTest {
protected:
    BuildSystem() {
        project.write_square("my square", 10);
        project.write("my square.nav.yaml", TemporaryProject::mask_settings);
        project.write_mask("mask.png", false);
    }

    /// Returns whether the build ran a bake. Expects a second build to do nothing.
    bool run_build() {
        const auto build_once = [&] {
            const ProcessResult result = Process(project, build_command).wait();
            EXPECT_EQ(result.status, 0) << result.out << result.err;
            return result.out.contains("my square.navgraph");
        };
        const bool baked = build_once();
        EXPECT_FALSE(build_once());
        run_navgraph({"check", "build/my square.navgraph"});
        // File timestamps have a coarse resolution, and the next edit must get a later one.
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return baked;
    }

    void expect_rebake_for_every_input() {
        EXPECT_TRUE(run_build());
        project.write_square("my square", 12);
        EXPECT_TRUE(run_build()) << "the buffer";
        project.write_mask("mask.png", true);
        EXPECT_TRUE(run_build()) << "the mask";
        project.write_mask("mask.png", true);
        EXPECT_TRUE(run_build()) << "a save that changes nothing";
        project.write("my square.nav.yaml", "agent: {radius: 0.3}\n");
        fs::remove(project / "mask.png");
        EXPECT_TRUE(run_build()) << "the settings, which no longer need the mask";
    }

    Arguments build_command;
};

class CMakeGenerator : public BuildSystem, public testing::WithParamInterface<std::string> {};

TEST_P(CMakeGenerator, BakesWhenAnInputChangesAndOnlyThen) {
    project.write("two.yaml", "agents: {small: {radius: 0.2}, big: {radius: 0.6}}\n");
    project.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
        project(game NONE)
        include(")" NAVGRAPH_SOURCE_DIR R"(/cmake/NavgraphBake.cmake")
        navgraph_bake(graphs LEVELS "my square.gltf")
        navgraph_bake(halls LEVELS hall.glb OUTPUT_DIRECTORY nav SETTINGS two.yaml SET "grid_origin=[1, 1]" AGENTS small big))");
    const ProcessResult configured = Process(project, {CMAKE_PROGRAM, "-B", "build", "-G", GetParam(),
                                                       std::string("-DNAVGRAPH_EXECUTABLE=") + NAVGRAPH_PROGRAM})
                                         .wait();
    ASSERT_EQ(configured.status, 0) << configured.err;
    build_command = {CMAKE_PROGRAM, "--build", "build"};
    expect_rebake_for_every_input();
    project.write("navgraph.yaml", "tile_size: 2\n");
    EXPECT_TRUE(run_build()) << "settings that appear";
    fs::remove(project / "navgraph.yaml");
    EXPECT_TRUE(run_build()) << "settings that go";
    run_navgraph({"check", "build/nav/hall.small.navgraph", "build/nav/hall.big.navgraph"});
    EXPECT_THAT(Process(project, build_command).wait().out, Not(HasSubstr("Baking")));
}

INSTANTIATE_TEST_SUITE_P(Generators, CMakeGenerator, testing::Values("Ninja", "Unix Makefiles"));

TEST_F(BuildSystem, PlainMakeReadsTheDepfile) {
    project.write("Makefile", "build/my\\ square.navgraph: my\\ square.gltf\n\t'" NAVGRAPH_PROGRAM
                              "' bake '$<' -o '$@' --depfile square.d\n-include square.d\n");
    build_command = {"make", "--silent"};
    expect_rebake_for_every_input();
}

TEST_F(BuildSystem, DepfilesEscapeSpecialCharacters) {
    const std::string bake =
        "'" NAVGRAPH_PROGRAM "' bake 'my square.gltf' -o 'build/my square.navgraph' --depfile square.d";
    project.write("Makefile", "build/my\\ square.navgraph:\n\t" + bake + "\n-include square.d\n");
    project.write("build.ninja", "rule bake\n  command = " + bake +
                                     " --depfile-format ninja\n  depfile = square.d\n"
                                     "build build/my$ square.navgraph: bake\n");
    // Ninja's depfile syntax has no way to write a semicolon.
    for (const auto& [tool, mask] :
         {std::pair{"make", "a=b=c:d;e.png"}, {"make", "a=b%c.png"}, {"ninja", "a=b:c%d.png"}}) {
        SCOPED_TRACE(mask);
        build_command = {tool};
        if (build_command[0] == "make") build_command.emplace_back("--silent");
        std::string settings = TemporaryProject::mask_settings;
        project.write("my square.nav.yaml",
                      settings.replace(settings.find("mask.png"), 8, "'" + std::string(mask) + "'"));
        project.write_mask(mask, false);
        EXPECT_TRUE(run_build());
        project.write_mask(mask, true);
        EXPECT_TRUE(run_build()) << "the mask";
        project.write("my square.nav.yaml", "");
        fs::remove(project / mask);
        EXPECT_TRUE(run_build()) << "the mask's removal";
    }
}

}  // namespace
}  // namespace navgraph::support
