#include <locale>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/export.hpp>
#include <navgraph/formats/container.hpp>

#include "integration/cli/cli_test.hpp"

namespace navgraph::support {
namespace {

class SavedFiles : public CliTest {
protected:
    /// Returns every section except provenance, which records the source files' names and hashes.
    std::vector<std::vector<std::byte>> read_graph_sections(const std::string& graph) {
        std::vector<std::vector<std::byte>> contents;
        for (formats::Section& section : formats::read_sections(baker::read_whole_file(project / graph)))
            if (section.tag != formats::tags::provenance) contents.push_back(std::move(section.bytes));
        return contents;
    }
};

TEST_F(SavedFiles, BakeLikeCleanOnes) {
    project.write_mask("mask.png", true);
    project.write("hall.nav.yaml", std::string("agent: {radius: 0.3}\n") + TemporaryProject::mask_settings);
    run_navgraph({"bake", "hall.glb"});

    project.write("My Maps/Great Hall.GLB", make_hall());
    project.write_mask("My Maps/paint work/Mask.PNG", true);
    project.write("My Maps/Great Hall.nav.yml",
                  "\uFEFF# The hall\r\n\r\nagent:\r\n  radius: \"0.3\"  # slim\r\n\r\nmasks:\r\n"
                  "  - {file: 'paint work\\Mask.PNG', min: ['0', 0], max: [4, 4], colors: {blocked: black}}");
    run_navgraph({"bake", "My Maps"});
    EXPECT_TRUE(read_graph_sections("My Maps/Great Hall.navgraph") == read_graph_sections("hall.navgraph"));
    run_navgraph({"check", "My Maps"});
}

TEST_F(SavedFiles, AGitLfsPointerIsReportedForEveryFileType) {
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n";
    project.write_square("square", 10);
    for (const char* name : {"a.glb", "b.fbx", "c.png", "square.bin", "d.navgraph"}) project.write(name, pointer);
    for (const char* level : {"a.glb", "b.fbx", "c.png", "square.gltf"})
        EXPECT_THAT(run_expecting_error({"bake", level}), HasSubstr("git lfs pull"));
    EXPECT_THAT(run_expecting_error({"info", "d.navgraph"}), HasSubstr("git lfs pull"));
}

// The command line never uses the user's locale, but an editor that links the baker may.
TEST_F(SavedFiles, NoLocaleChangesAResult) {
    // Turkish has decimal commas, points as thousands separators, and a different lower case for I.
    const std::string locales = project.get_scratch_directory();
    if (Process(project, {"sh", "-c", R"(localedef -i tr_TR -f ISO-8859-9 "$0/tr")", locales}).wait().status != 0)
        GTEST_SKIP() << "localedef cannot make a Turkish locale";
    const std::array levels{"level_embedded.gltf", "level_ascii.fbx", "level_props.fbx", "level.obj"};
    for (const std::string level : levels)
        fs::copy(NAVGRAPH_SOURCE_DIR "/tests/fixtures/exports/" + level, project / level);
    project.write("navgraph.yaml",
                  "agent: {radius: 0.25}\nareas: {ICE: 1234.5}\nrules: [{object: '*_MIRRORED', area: ice}]\n");
    const auto compute_results = [&] {
        std::vector<std::vector<std::byte>> files;
        files.reserve(std::size(levels));
        for (const char* level : levels)
            files.push_back(
                baker::bake_level({project / level}, {.cache = {.folder = {}}, .force = true}).graphs[0].result.bytes);
        const Graph graph = baker::load_or_bake({project / "hall.glb"}, {.cache = {.folder = {}}});
        return std::tuple(files, baker::export_graphml(graph), baker::export_glb(graph));
    };
    const auto expected = compute_results();
    setenv("LOCPATH", locales.c_str(), 1);
    ASSERT_NE(std::setlocale(LC_ALL, "tr"), nullptr);
    struct DecimalCommaFacet : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    std::locale::global({std::locale::classic(), new DecimalCommaFacet});
    EXPECT_TRUE(compute_results() == expected);
    std::locale::global(std::locale::classic());
}

}  // namespace
}  // namespace navgraph::support
