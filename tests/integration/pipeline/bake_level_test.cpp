#include <unistd.h>

#include <navgraph/navgraph.hpp>

#include "integration/pipeline/pipeline_test.hpp"

namespace navgraph::baker {
namespace {

using BakeLevel = PipelineTest;

Scene rename_last_object(Scene scene) {
    scene.objects.back().name = "Chest";
    return scene;
}

TEST_F(BakeLevel, DoesNotImportALevelWhoseBytesAreUnchanged) {
    EXPECT_EQ(bake_file().outcome, Outcome::baked);
    project.write("hall.glb", make_hall());
    EXPECT_EQ(bake_file().outcome, Outcome::up_to_date);
    EXPECT_EQ(check_file().status, CheckStatus::fresh);
    EXPECT_EQ(import_count, 1);
    EXPECT_THAT(project.list_files(), ElementsAre("hall.glb", "hall.navgraph"));
}

TEST_F(BakeLevel, DoesNotTrustSizesOrTimes) {
    project.write_square("square", 10);
    bake_file("square.gltf");
    const auto time = fs::last_write_time(project / "square.bin");
    project.write_square("square", 12);
    fs::last_write_time(project / "square.bin", time);
    EXPECT_EQ(check_file("square.navgraph").status, CheckStatus::stale);
    EXPECT_EQ(bake_file("square.gltf").outcome, Outcome::baked);
}

TEST_F(BakeLevel, RewritesOnlyTheFingerprintWhenTheGeometryIsTheSame) {
    bake_file();
    project.write("hall.glb", rename_last_object(make_hall()));
    const std::vector<std::byte> level = read_whole_file(project / "hall.glb");
    EXPECT_EQ(check_file().status, CheckStatus::fresh);
    EXPECT_THAT(check_file().notes, ElementsAre(HasSubstr("hall.glb changed, but not its geometry")));
    EXPECT_FALSE(check_source(load_graph(project / "hall.navgraph"), level).fresh());

    const BakedGraph graph = bake_file();
    EXPECT_EQ(graph.outcome, Outcome::refreshed);
    EXPECT_EQ(graph.result.chunks_rebuilt, 0);
    EXPECT_TRUE(check_source(load_graph(project / "hall.navgraph"), level).fresh());
    EXPECT_TRUE(graph.result.bytes == bake_without_cache());
}

TEST_F(BakeLevel, AnOverrideLastsForOneBake) {
    bake_file("hall.glb", {.overrides = {"agent.radius=0.3"}});
    EXPECT_EQ(check_file().status, CheckStatus::fresh);
    EXPECT_EQ(bake_file().outcome, Outcome::baked);
    EXPECT_EQ(load_graph(project / "hall.navgraph").agent().radius, 0.4F);
}

TEST_F(BakeLevel, ASettingThatChangesNothingBakesNothing) {
    bake_file();
    project.write("navgraph.yaml", "# the default\nagent: {radius: 0.40}\n");
    EXPECT_EQ(bake_file().outcome, Outcome::up_to_date);
}

TEST_F(BakeLevel, SeveralAgentsShareOneImport) {
    project.write("hall.nav.yaml", "agents:\n  small: {radius: 0.2}\n  big: {radius: 0.6}\n");
    bake_file();
    EXPECT_EQ(import_count, 1);
    EXPECT_THAT(project.list_files(),
                ElementsAre("hall.big.navgraph", "hall.glb", "hall.nav.yaml", "hall.small.navgraph"));
    EXPECT_EQ(load_or_bake({project / "hall.glb"}, options, "big").agent().radius, 0.6F);
    EXPECT_THAT([&] { return load_or_bake({project / "hall.glb"}, options); },
                throws_error_containing(R"("small", "big")"));
}

TEST_F(BakeLevel, LoadOrBakeFollowsTheLevel) {
    const auto get_width = [&] { return load_or_bake({project / "square.gltf"}, options).bounds().max.x; };
    project.write_square("square", 10);
    EXPECT_NEAR(get_width(), 10, 1);
    EXPECT_NEAR(get_width(), 10, 1);
    project.write_square("square", 20);
    EXPECT_NEAR(get_width(), 20, 1);
    EXPECT_EQ(import_count, 2);
}

TEST_F(BakeLevel, AStrictBakeReportsDegenerateTrianglesAndContinues) {
    baker::Scene scene = make_hall();
    scene.triangles.push_back({{1, 1, 1}, {1, 1, 1}, {2, 1, 1}, scene.triangles.back().part});
    project.write("hall.glb", scene);
    options.strict = true;
    EXPECT_THAT(bake_file().result.warnings,
                testing::ElementsAre(testing::Field(&baker::Warning::code, "degenerate_triangles")));
}

TEST_F(BakeLevel, AStrictBakeFailsOnAWarningEvenWhenUpToDate) {
    // The rule changes nothing when it matches.
    project.write("hall.nav.yaml", "rules:\n  - {object: Chest, area: default}\n");
    options.strict = true;
    EXPECT_THAT([&] { bake_file(); }, throws_error_containing("Chest"));
    EXPECT_FALSE(fs::exists(project / "hall.navgraph"));
    bake_without_cache();
    EXPECT_THAT([&] { bake_file(); }, throws_error_containing("Chest"));
    project.write("hall.glb", rename_last_object(make_hall()));
    EXPECT_EQ(bake_file().outcome, Outcome::refreshed);
}

TEST_F(BakeLevel, AFailureLeavesTheOldGraph) {
    bake_file();
    const std::string graph = project.read("hall.navgraph");
    project.write("hall.glb", project.read("hall.glb").substr(0, 500));
    EXPECT_THAT([&] { bake_file(); }, throws_error_containing("hall.glb"));
    project.write_square("hall", 0.1F);
    EXPECT_THAT([&] { bake_file("hall.gltf"); }, throws_error_containing("hall.gltf"));
    EXPECT_TRUE(project.read("hall.navgraph") == graph);
}

TEST_F(BakeLevel, ReplacesADamagedGraph) {
    const std::vector<std::byte> bytes = bake_file().result.bytes;
    for (const std::string& damaged : {project.read("hall.navgraph").substr(0, 100), std::string("<<<<<<< HEAD")}) {
        project.write("hall.navgraph", damaged);
        EXPECT_EQ(check_file().status, CheckStatus::stale);
        EXPECT_TRUE(bake_file().result.bytes == bytes);
    }
}

TEST_F(BakeLevel, NeverOverwritesAFileOfAnotherKind) {
    const std::string level = project.read("hall.glb");
    options.force = true;
    EXPECT_THAT([&] { bake_level({project / "hall.glb", project / "hall.glb"}, options); },
                throws_error_containing("not a graph"));
    EXPECT_TRUE(project.read("hall.glb") == level);
}

TEST_F(BakeLevel, WritesThroughASymbolicLink) {
    project.write("shipped/hall.navgraph", "");
    fs::create_symlink("shipped/hall.navgraph", project / "hall.navgraph");
    const std::vector<std::byte> bytes = bake_file().result.bytes;
    EXPECT_TRUE(read_whole_file(project / "shipped/hall.navgraph") == bytes);
}

TEST_F(BakeLevel, ReportsAReadOnlyDirectory) {
    bake_file();
    const std::string graph = project.read("hall.navgraph");
    project.write("hall.glb", make_hall({20, 0, 6}));
    fs::permissions(project.get_root(), fs::perms(0555));
    // Permissions do not apply to root.
    const uid_t user = geteuid();
    if (user == 0 && seteuid(65534) != 0) GTEST_SKIP() << "cannot stop being root";
    EXPECT_THAT([&] { bake_file(); }, throws_error_containing("hall.navgraph: Permission denied"));
    EXPECT_EQ(check_file().status, CheckStatus::stale);
    ASSERT_EQ(seteuid(user), 0);
    fs::permissions(project.get_root(), fs::perms(0755));
    EXPECT_TRUE(project.read("hall.navgraph") == graph);
}

TEST_F(BakeLevel, RemovesOldTemporaryFiles) {
    project.write(".old.navgraph-tmp", "half");
    project.write(".live.navgraph-tmp", "half");
    fs::last_write_time(project / ".old.navgraph-tmp", fs::file_time_type::clock::now() - std::chrono::hours(1));
    bake_file();
    EXPECT_THAT(project.list_files(), ElementsAre(".live.navgraph-tmp", "hall.glb", "hall.navgraph"));
}

TEST_F(BakeLevel, AMovedProjectIsStillFreshAndBakesTheSameBytes) {
    project.write("a/levels/hall.glb", make_hall());
    project.write("a/wide.yaml", "agent: {radius: 0.5}\n");
    const auto bake_in_directory = [&](const fs::path& directory) {
        const BakeJob job{directory / "levels/hall.glb", directory / "out/hall.navgraph", {directory / "wide.yaml"}};
        return bake_level(job, options).graphs.at(0);
    };
    const BakedGraph before = bake_in_directory(project / "a");
    fs::create_directory(project / "deeper");
    fs::rename(project / "a", project / "deeper/b");
    EXPECT_EQ(check_file("deeper/b/out/hall.navgraph").status, CheckStatus::fresh);
    options.force = true;
    EXPECT_TRUE(bake_in_directory(fs::relative(project / "deeper/b")).result.bytes == before.result.bytes);
}

TEST_F(BakeLevel, FindsItsLevelFromALinkedOutputDirectory) {
    fs::create_directories(project.get_scratch_directory() / "far/away");
    fs::create_directory_symlink(project.get_scratch_directory() / "far/away", project / "out");
    bake_level({project / "hall.glb", project / "out/hall.navgraph"}, options);
    EXPECT_EQ(check_file("out/hall.navgraph").status, CheckStatus::fresh);
    EXPECT_EQ(check_graph(project.get_scratch_directory() / "far/away/hall.navgraph").status, CheckStatus::fresh);
}

TEST(Depfile, EscapesWhatMakeWouldMisread) {
    const LevelReport report{.graphs = {{"out/a b.navgraph"}}, .inputs = {"#1 $.glb"}};
    EXPECT_EQ(depfile_text({&report, 1}), "out/a\\ b.navgraph: \\\n  \\#1\\ $$.glb\n\\#1\\ $$.glb:\n");
}

}  // namespace
}  // namespace navgraph::baker
