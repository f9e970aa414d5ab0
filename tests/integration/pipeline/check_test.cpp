#include <navgraph/formats/container.hpp>

#include "integration/pipeline/pipeline_test.hpp"
#include "support/generated_levels.hpp"
#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::baker {
namespace {

using StalenessCheck = PipelineTest;
using testing::AllOf;
using testing::EndsWith;
using testing::StartsWith;

bool is_near_change(const CheckReport& report, Vec3 position, float max_distance) {
    return std::ranges::any_of(report.changes, [&](const Bounds& box) {
        return distance((box.min + box.max) * 0.5F, position) < max_distance;
    });
}

TEST_F(StalenessCheck, ReportsWhereAndOnWhichFloorTheGeometryChanged) {
    project.write("hall.nav.yaml", "floors: [{name: Lobby}, {name: Gallery}]\n");
    bake_file();
    project.write("hall.glb", make_hall({31, 3.06F, 6}));
    const CheckReport report = check_file();
    EXPECT_EQ(report.status, CheckStatus::stale);
    EXPECT_THAT(report.reasons,
                ElementsAre(AllOf(StartsWith("geometry changed near ("), EndsWith("floor 1 (Gallery)"))));
    EXPECT_TRUE(is_near_change(report, {30.5F, 3.8F, 6}, 2));
}

TEST_F(StalenessCheck, DistinguishesTwoChanges) {
    bake_file();
    project.write("hall.glb", make_hall({12, 0, 9}));
    const CheckReport report = check_file();
    EXPECT_THAT(report.reasons, ElementsAre(EndsWith("floor 0"), EndsWith("floor 1")));
    EXPECT_TRUE(is_near_change(report, {12, 0.7F, 9}, 4));
    EXPECT_TRUE(is_near_change(report, {30, 3.8F, 6}, 4));
}

TEST_F(StalenessCheck, LocatesANewCrateAnywhereInABuilding) {
    const Scene building = support::make_building({.storey_count = 4, .rooms_per_side = 5});
    project.write("hall.glb", building);
    bake_file();
    support::Random random(1);
    int located_count = 0;
    const int edit_count = support::select_sweep_count(40, 8);
    for (int i = 0; i < edit_count; ++i) {
        const int storey = static_cast<int>(random.next_index(4));
        const Vec3 position{random.next_float(1, 39), support::BuildingParams::storey_height * storey,
                            random.next_float(1, 39)};
        support::LevelBuilder crate;
        crate.add_box({position.x - 0.5F, position.x + 0.5F}, {position.y, position.y + 1},
                      {position.z - 0.5F, position.z + 0.5F});
        Scene scene = building;
        scene.triangles.append_range(crate.get_scene().triangles);
        project.write("hall.glb", scene);
        const CheckReport report = check_file();
        ASSERT_EQ(report.status, CheckStatus::stale);
        if (report.changes.empty()) continue;
        ++located_count;
        EXPECT_TRUE(is_near_change(report, position, 3));
        EXPECT_THAT(report.reasons, ElementsAre(EndsWith("floor " + std::to_string(storey))));
    }
    // An 8-bit axis checksum misses one change in 256, and the reason then has no position.
    EXPECT_GE(located_count, edit_count - 2);
}

TEST_F(StalenessCheck, NamesTheSettingThatChanged) {
    project.write("navgraph.yaml", "agent: {radius: 0.3}\n");
    bake_file();
    project.write("navgraph.yaml", "nodes_per_tile: 2\n");
    EXPECT_THAT(check_file().reasons, ElementsAre("agent.radius 0.3 -> 0.4", "nodes_per_tile 5 -> 2"));
}

TEST_F(StalenessCheck, NamesTheMaskThatChanged) {
    project.write_square("square", 10);
    project.write("square.nav.yaml", support::TemporaryProject::mask_settings);
    project.write_mask("mask.png", false);
    bake_file("square.gltf");
    project.write_mask("mask.png", true);
    EXPECT_THAT(check_file("square.navgraph").reasons, ElementsAre(EndsWith("mask.png changed")));
}

TEST_F(StalenessCheck, NamesTheSourceThatIsMissing) {
    project.write_square("square", 10);
    bake_file("square.gltf");
    for (const std::string source : {"square.bin", "square.gltf"}) {
        fs::remove(project / source);
        EXPECT_THAT(check_file("square.navgraph").reasons,
                    ElementsAre(AllOf(StartsWith("source missing"), EndsWith(source))));
    }
}

TEST_F(StalenessCheck, AGraphFromAnotherAlgorithmIsStale) {
    std::vector<formats::Section> sections = formats::read_sections(bake_file().result.bytes);
    BakeRecord record = read_record(sections.back().bytes).value();
    ++record.algorithm_version;
    sections.back().bytes = write_record(record);
    replace_file(project / "hall.navgraph", formats::write_container(sections));
    EXPECT_THAT(check_file().reasons, ElementsAre(HasSubstr("algorithm version")));
    EXPECT_EQ(bake_file().outcome, Outcome::baked);
}

TEST_F(StalenessCheck, UsesTheRecordedOptionsAndGivesTheCommandThatRepeatsThem) {
    project.write("two.yaml", "agents: {small: {radius: 0.2}, big: {radius: 0.6}}\n");
    bake_level({project / "hall.glb", project / "out/x.navgraph", {project / "two.yaml", {"tile_size=2"}}}, options);
    EXPECT_EQ(check_file("out/x.big.navgraph").status, CheckStatus::fresh);
    project.write("two.yaml", "agents: {small: {radius: 0.2}, big: {radius: 0.7}}\n");
    EXPECT_EQ(check_file("out/x.small.navgraph").status, CheckStatus::fresh);
    const CheckReport report = check_file("out/x.big.navgraph");
    EXPECT_THAT(report.reasons, ElementsAre("agent.radius 0.6 -> 0.7"));
    const std::string root = path_text(project.get_root());
    EXPECT_EQ(bake_command(report.job), "navgraph bake '" + root + "/hall.glb' -o '" + root + "/out/x.navgraph' -c '" +
                                            root + "/two.yaml' --set tile_size=2");
}

TEST_F(StalenessCheck, ALevelBakedForOtherAgentsIsNotMissing) {
    bake_file("hall.glb", {.overrides = {"agents={small: {radius: 0.2}}"}});
    const CheckResults results = check_all({{project / "hall.glb"}});
    ASSERT_EQ(results.reports.size(), 1);
    EXPECT_EQ(results.reports[0].status, CheckStatus::fresh);
}

TEST_F(StalenessCheck, ADirectoryCoversItsLevelsAndItsOrphanedGraphs) {
    bake_file();
    project.write("old/gone.glb", make_hall());
    bake_file("old/gone.glb");
    fs::remove(project / "old/gone.glb");
    project.write("new.GLB", make_hall());
    const std::vector<std::string> before = project.list_files();
    std::vector<std::string> statuses;
    for (const CheckReport& report : check_all({{project.get_root()}}).reports)
        statuses.push_back(path_text(report.graph.filename()) + ' ' + to_string(report.status));
    EXPECT_THAT(statuses, ElementsAre("hall.navgraph fresh", "new.navgraph missing", "gone.navgraph stale"));
    EXPECT_EQ(project.list_files(), before);
}

TEST_F(StalenessCheck, InvalidSettingsGiveOneErrorAndNoReport) {
    bake_file();
    project.write("navgraph.yaml", "agent: {raduis: 0.3}\n");
    for (const fs::path& path : {project.get_root(), project / "hall.glb", project / "hall.navgraph"}) {
        const CheckResults results = check_all({{path}});
        EXPECT_THAT(results.errors, ElementsAre(HasSubstr("raduis")));
        EXPECT_TRUE(results.reports.empty());
    }
}

TEST(BakeCommand, KeepsNamesAsText) {
    EXPECT_EQ(bake_command({"-it's $HOME.glb"}), R"(navgraph bake './-it'\''s $HOME.glb')");
}

}  // namespace
}  // namespace navgraph::baker
