#include <thread>

#include <navgraph/baker/watcher.hpp>

#include "integration/pipeline/pipeline_test.hpp"

namespace navgraph::baker {
namespace {

using namespace std::chrono_literals;

/// Time is simulated, so these tests neither wait nor depend on the machine's load.
class Watch : public PipelineTest {
protected:
    Watch() { EXPECT_THAT(collect_events(0ms), ElementsAre("hall.glb ok")); }

    std::vector<std::string> collect_events(Watcher::Clock::duration duration) {
        for (const auto end = now + duration; now <= end; now += Watcher::interval) watcher.poll(now);
        // File timestamps have a coarse resolution, and the next edit must get a later one.
        std::this_thread::sleep_for(15ms);
        return std::exchange(events, {});
    }
    std::vector<std::string> collect_all_events() { return collect_events(30s); }

    std::vector<std::string> events;
    Watcher::Clock::time_point now = Watcher::Clock::now();
    Watcher watcher{
        {{project.get_root()}}, options, [this](const LevelReport& report) {
            events.push_back(path_text(report.level.filename()) + (report.error.empty() ? " ok" : " failed"));
        }};
};

TEST_F(Watch, IsIdleUntilASaveAndThenRebakesPromptly) {
    EXPECT_THAT(collect_all_events(), IsEmpty());
    project.write("hall.glb", make_hall({20, 0, 6}));
    EXPECT_THAT(collect_events(100ms), ElementsAre("hall.glb ok"));
    EXPECT_EQ(check_file().status, CheckStatus::fresh);
    EXPECT_EQ(import_count, 2);
}

TEST_F(Watch, WaitsForAnExporterThatWritesSlowly) {
    project.write(".next.glb", make_hall({20, 0, 6}));
    const std::string next = project.read(".next.glb");
    for (std::size_t tenths = 0; tenths < 10; ++tenths) {
        project.write("hall.glb", next.substr(0, next.size() * tenths / 10));
        EXPECT_THAT(collect_events(400ms), IsEmpty());
    }
    project.write("hall.glb", next);
    EXPECT_THAT(collect_all_events(), ElementsAre("hall.glb ok"));
}

TEST_F(Watch, DetectsAReplacedFileWithTheOldSizeAndTime) {
    collect_all_events();
    project.write(".next.glb", make_hall({31, 3.06F, 6}));
    fs::last_write_time(project / ".next.glb", fs::last_write_time(project / "hall.glb"));
    fs::rename(project / ".next.glb", project / "hall.glb");
    EXPECT_THAT(collect_all_events(), ElementsAre("hall.glb ok"));
}

TEST_F(Watch, FollowsNewLevelsTheirBuffersSettingsAndMasks) {
    const auto expect_baked = [&] {
        EXPECT_THAT(collect_all_events(), ElementsAre("square.gltf ok"));
        EXPECT_EQ(check_file("square.navgraph").status, CheckStatus::fresh);
    };
    project.write_square("square", 10);
    expect_baked();
    project.write_square("square", 12);
    expect_baked();
    project.write("square.nav.yaml", support::TemporaryProject::mask_settings);
    EXPECT_THAT(collect_all_events(), ElementsAre("square.gltf failed"));
    project.write_mask("mask.png", false);
    expect_baked();
    project.write_mask("mask.png", true);
    expect_baked();
    fs::remove(project / "square.navgraph");
    expect_baked();
}

TEST_F(Watch, KeepsTheLastGoodGraphAfterAnErrorAndReportsItOnce) {
    const std::string graph = project.read("hall.navgraph");
    project.write("hall.glb", "not a level");
    EXPECT_THAT(collect_all_events(), ElementsAre("hall.glb failed"));
    EXPECT_TRUE(project.read("hall.navgraph") == graph);
    project.write("hall.glb", make_hall());
    EXPECT_THAT(collect_all_events(), ElementsAre("hall.glb ok"));
}

TEST_F(Watch, RecoversFromATypoInTheDirectorySettings) {
    project.write("navgraph.yaml", "agent: {raduis: 0.3}\n");
    EXPECT_THAT(collect_all_events(), ElementsAre(testing::EndsWith("failed")));
    project.write("navgraph.yaml", "agent: {radius: 0.3}\n");
    EXPECT_THAT(collect_all_events(), ElementsAre("hall.glb ok"));
    EXPECT_EQ(load_graph(project / "hall.navgraph").agent().radius, 0.3F);
}

}  // namespace
}  // namespace navgraph::baker
