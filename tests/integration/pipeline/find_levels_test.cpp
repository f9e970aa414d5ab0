#include "integration/pipeline/pipeline_test.hpp"

namespace navgraph::baker {
namespace {

class FindLevels : public PipelineTest {
protected:
    std::vector<std::string> find_graph_files(const LevelRequest& request) {
        const FoundLevels found = find_levels(request);
        errors = found.errors;
        std::vector<std::string> graphs;
        graphs.reserve(found.jobs.size());
        for (const BakeJob& job : found.jobs)
            graphs.push_back(path_text(job.graph_file().lexically_relative(project.get_root())));
        return graphs;
    }

    std::vector<std::string> errors;
};

TEST_F(FindLevels, IncludesSubdirectoriesButNotHiddenOnes) {
    for (const char* name : {"a/b.FBX", "a/._b.FBX", ".git/c.glb", "d.png", "e.obj", "hall.nav.yaml"})
        project.write(name, "");
    fs::create_directory_symlink(project.get_root(), project / "a/loop");
    EXPECT_THAT(find_graph_files({{project.get_root(), project / "hall.glb"}}),
                ElementsAre("hall.navgraph", "a/b.navgraph"));
    EXPECT_THAT(errors, IsEmpty());
}

TEST_F(FindLevels, ObeysTheLevelsSetting) {
    project.write("navgraph.yaml", "levels: {include: ['**/*.glb', 'room.png'], exclude: ['props/**']}\n");
    for (const char* name : {"props/chair.glb", "room.png", "texture.png"}) project.write(name, "");
    EXPECT_THAT(find_graph_files({{project.get_root()}}), ElementsAre("hall.navgraph", "room.navgraph"));
}

TEST_F(FindLevels, TheOutputIsAFileForOneLevelAndOtherwiseADirectory) {
    project.write("a/b.glb", "");
    EXPECT_THAT(find_graph_files({{project / "hall.glb"}, project / "x.bin"}), ElementsAre("x.bin"));
    EXPECT_THAT(find_graph_files({{project / "hall.glb"}, project / "x/"}), ElementsAre("x/hall.navgraph"));
    EXPECT_THAT(find_graph_files({{project / "hall.glb"}, project / "a"}), ElementsAre("a/hall.navgraph"));
    EXPECT_THAT(find_graph_files({{project.get_root()}, project / "x"}),
                ElementsAre("x/hall.navgraph", "x/a/b.navgraph"));
}

TEST_F(FindLevels, TwoLevelsWithOneOutputAreAnError) {
    for (const char* name : {"hall.fbx", "tower.glb", "tower.big.glb", "yard.glb"}) project.write(name, "");
    project.write("tower.nav.yaml", "agents: {big: {radius: 1}}\n");
    EXPECT_THAT(find_graph_files({{project.get_root()}}), ElementsAre("yard.navgraph"));
    EXPECT_THAT(errors, ElementsAre(HasSubstr("hall.navgraph"), HasSubstr("tower.big.navgraph")));
}

TEST_F(FindLevels, InvalidSettingsInOneDirectoryDoNotHideTheOthers) {
    project.write("bad/navgraph.yaml", "levles: {}\n");
    project.write("bad/a.glb", "");
    EXPECT_THAT(find_graph_files({{project.get_root()}}), ElementsAre("hall.navgraph"));
    EXPECT_THAT(errors, ElementsAre(HasSubstr("levles")));
}

}  // namespace
}  // namespace navgraph::baker
