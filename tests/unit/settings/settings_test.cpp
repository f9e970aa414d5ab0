#include <map>

#include <navgraph/baker/settings_file.hpp>

#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

class SettingsFile : public testing::Test {
protected:
    TemporaryDirectory directory;

    ResolvedSettings resolve_yaml(std::string_view yaml, std::vector<std::string> overrides = {}) {
        directory.write("maps/tower.nav.yaml", yaml);
        return resolve_settings(directory / "maps/tower.glb", {.overrides = std::move(overrides)});
    }
    std::map<std::string, std::string> describe_yaml(std::string_view yaml, std::vector<std::string> overrides = {}) {
        const auto lines = describe(resolve_yaml(yaml, std::move(overrides)).agents.at(0).settings);
        std::map<std::string, std::string> by_key(lines.begin(), lines.end());
        EXPECT_EQ(by_key.size(), lines.size());
        return by_key;
    }
    testing::AssertionResult is_yaml_rejected(std::string_view yaml,
                                              std::initializer_list<std::string_view> substrings) {
        return throws_bake_error([&] { return resolve_yaml(yaml); }, substrings);
    }
};

TEST_F(SettingsFile, NoneGivesTheDefaults) {
    const ResolvedSettings resolved = resolve_settings(directory / "tower.glb");
    EXPECT_EQ(describe(resolved.agents.at(0).settings), describe({}));
    EXPECT_NE(std::ranges::find(resolved.absent, directory / "tower.nav.yaml"), resolved.absent.end());
    EXPECT_EQ(describe(resolve_yaml("# nothing yet\nrules:\nagent:\n").agents.at(0).settings), describe({}));
}

TEST_F(SettingsFile, EveryKeyIsReadAndDescribed) {
    auto actual = describe_yaml(R"(
tile_size: 2
nodes_per_tile: 010
grid_origin: [-1, 0.5]
agent: {radius: 0.3, height: 2, max_step: 0.25, max_slope: 50, jump_distance: 1.5, drop_height: 3}
import: {scale: 0.01, up: Z}
areas: {mud: 3}
floors: [{name: Cellar, height: -3}, {height: 0}]
min_island_area: 4
collision_only: yes
check_units: false
rules: [{object: 'Tree*', material: Bark, property: kind=oak, role: obstacle, area: mud, optional: true}]
volumes:
  - {min: [0, 1, 2], max: [3, 4, 5], area: blocked}
  - {polygon: [[0, 0], [1, 0], [0, 1]], top: 2, area: mud}
links: [{name: lift, from: LiftFoot, to: [1, 2, 3], cost: 5, two_way: false}]
seeds: [[1, 0, 2], 'Spawn*']
masks: [{file: 'paint\mud.png', min: [0, 0], max: [8, 6], bottom: -1, colors: {mud: ['#8B4513', red]}, tolerance: 20}]
image: {pixels_per_node: 8, coverage: full}
files: [wing.glb, {file: gate.fbx, position: [4, 0, 0], rotation: 90, scale: 2, import: {scale: 100}}]
)");
    const std::map<std::string, std::string> expected{{"tile_size", "2"},
                                                      {"nodes_per_tile", "10"},
                                                      {"grid_origin", "[-1, 0.5]"},
                                                      {"agent.radius", "0.3"},
                                                      {"agent.height", "2"},
                                                      {"agent.max_step", "0.25"},
                                                      {"agent.max_slope", "50"},
                                                      {"agent.jump_distance", "1.5"},
                                                      {"agent.drop_height", "3"},
                                                      {"import.scale", "0.01"},
                                                      {"import.up", "z"},
                                                      {"areas.mud", "3"},
                                                      {"floors.0.name", "Cellar"},
                                                      {"floors.1.height", "0"},
                                                      {"min_island_area", "4"},
                                                      {"collision_only", "true"},
                                                      {"check_units", "false"},
                                                      {"rules.0.object", "Tree*"},
                                                      {"rules.0.material", "Bark"},
                                                      {"rules.0.property", "kind=oak"},
                                                      {"rules.0.role", "obstacle"},
                                                      {"rules.0.area", "mud"},
                                                      {"rules.0.optional", "true"},
                                                      {"volumes.0.polygon.2", "[3, 5]"},
                                                      {"volumes.0.bottom", "1"},
                                                      {"volumes.1.top", "2"},
                                                      {"volumes.1.area", "mud"},
                                                      {"links.0.name", "lift"},
                                                      {"links.0.from", "'LiftFoot'"},
                                                      {"links.0.to", "[1, 2, 3]"},
                                                      {"links.0.cost", "5"},
                                                      {"links.0.two_way", "false"},
                                                      {"seeds.0", "[1, 0, 2]"},
                                                      {"seeds.1", "'Spawn*'"},
                                                      {"masks.0.file", "paint/mud.png"},
                                                      {"masks.0.max", "[8, 6]"},
                                                      {"masks.0.bottom", "-1"},
                                                      {"masks.0.colors.0", "mud: #8b4513"},
                                                      {"masks.0.colors.1", "mud: #ff0000"},
                                                      {"masks.0.tolerance", "20"},
                                                      {"image.pixels_per_node", "8"},
                                                      {"image.coverage", "full"},
                                                      {"files.0.file", "wing.glb"},
                                                      {"files.1.position", "[4, 0, 0]"},
                                                      {"files.1.rotation", "90"},
                                                      {"files.1.scale", "[2, 2, 2]"},
                                                      {"files.1.import.scale", "100"}};
    for (const auto& [key, value] : expected) EXPECT_EQ(actual[key], value) << key;
}

TEST_F(SettingsFile, LayersWinInOrder) {
    directory.write("navgraph.yml",
                    "tile_size: 2\nagent: {radius: 0.2, height: 1.5, max_step: 0.2}\nseeds: [A, B]\n"
                    "rules: [{object: A, role: ignore}]\nmasks: [{file: art/m.png, min: [0, 0], max: [1, 1]}]");
    auto actual = describe_yaml("agent: {radius: 0.3, height: 1.6}\nseeds: [C]\nrules: [{object: B, role: ignore}]",
                                {"agent.radius=0.9", "agent.radius=0.5", "masks.0.top=3"});
    EXPECT_EQ(actual["tile_size"] + actual["agent.max_step"] + actual["agent.height"] + actual["agent.radius"],
              "2"
              "0.2"
              "1.6"
              "0.5");
    EXPECT_EQ(actual["rules.0.object"] + actual["rules.1.object"] + actual["seeds.0"] + actual["seeds.1"], "AB'C'");
    EXPECT_EQ(actual["masks.0.file"] + actual["masks.0.top"],
              "../art/m.png"
              "3");

    const ResolvedSettings explicit_settings =
        resolve_settings(directory / "maps/tower.glb", {directory.write("other.yaml", "tile_size: 8")});
    EXPECT_EQ(describe(explicit_settings.agents[0].settings), describe({.tile_size = 8}));
    EXPECT_EQ(explicit_settings.files.size(), 1U);
}

TEST_F(SettingsFile, EachAgentGetsItsOwnSettings) {
    constexpr std::string_view yaml =
        "agent: {height: 2}\nagents:\n  human:\n  ogre: {radius: 1}\n"
        "links: [{from: A, to: B, agents: [human]}]";
    const std::vector<AgentSettings> agents = resolve_yaml(yaml).agents;
    ASSERT_EQ(agents.size(), 2U);
    EXPECT_EQ(agents[1].name, "ogre");
    EXPECT_EQ(agents[0].settings.agent, (Agent{.height = 2}));
    EXPECT_EQ(agents[1].settings.agent, (Agent{.radius = 1, .height = 2}));
    EXPECT_EQ(agents[0].settings.links.size(), 1U);
    EXPECT_EQ(agents[1].settings.links.size(), 0U);
    EXPECT_EQ(resolve_yaml(yaml, {"agent.radius=0.5"}).agents[1].settings.agent.radius, 0.5);
    EXPECT_EQ(resolve_yaml(yaml, {"agents.ogre.height=3"}).agents[1].settings.agent, (Agent{.radius = 1, .height = 3}));
    EXPECT_TRUE(is_yaml_rejected("agents: {'../x': {}}", {"file name"}));
    EXPECT_TRUE(is_yaml_rejected("agents: {ogre: {radios: 1}}", {"agents.ogre.radios", "'radius'"}));
}

TEST_F(SettingsFile, EncodingAndLineEndingsDoNotMatter) {
    const auto expected = describe_yaml("tile_size: 2\nagent:\n  radius: 0.5\n");
    EXPECT_EQ(describe_yaml(
                  "\xEF\xBB\xBF---\r\n\r\n# tiles\r\ntile_size: '2'  # m\r\nagent:\r\n    radius: \"+.50\"\r\n...\r\n"),
              expected);
    EXPECT_EQ(describe_yaml("# tiles\rtile_size: 2\ragent:  # slim\r\n  radius: 0.5\r"), expected);
    std::string utf16 = "\xFF\xFE";
    for (const char c : std::string_view("tile_size: 2.0\nagent: {radius: 5e-1}")) utf16 += {c, '\0'};
    EXPECT_EQ(describe_yaml(utf16), expected);
}

TEST_F(SettingsFile, ErrorsNameTheFileLineAndFix) {
    EXPECT_TRUE(is_yaml_rejected("tile_size: 2\nagent:\n  raduis: 1",
                                 {"tower.nav.yaml:3", "agent.raduis", "did you mean 'radius'"}));
    EXPECT_TRUE(is_yaml_rejected("agent: {step: 1}", {"'max_step'"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size: 2\n\ntile_size: 3", {":3", "repeated", "line 1"}));
    EXPECT_TRUE(is_yaml_rejected("\nagent:\n  radius: -1", {":3", "agent.radius must be from 0"}));
    EXPECT_TRUE(is_yaml_rejected("rules:\n- {object: A, role: ignore}\n- {object: B}", {":3", "role or area"}));
    EXPECT_TRUE(is_yaml_rejected("rules: [{object: A, role: obstacel}]", {"did you mean 'obstacle'"}));
    for (const char* yaml : {"tile_size: 0,5", "agent: {radius: 0,5, height: 1,5}", "grid_origin: [0,5, 1]"})
        EXPECT_TRUE(is_yaml_rejected(yaml, {"decimal comma"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size: 4m", {"without a unit"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size: .nan", {"number"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size:", {"no value"}));
    EXPECT_TRUE(is_yaml_rejected("nodes_per_tile: 2.5", {"integer"}));
    EXPECT_TRUE(is_yaml_rejected("agent:\n\u00A0\u00A0radius: 1", {"no-break space"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size:2", {"space"}));
    EXPECT_TRUE(is_yaml_rejected("agent:\n\tradius: 1", {"tab"}));
    EXPECT_TRUE(is_yaml_rejected("levels:\n  include: *.glb", {":2", "single quotes"}));
    EXPECT_TRUE(is_yaml_rejected("image:\n  colors:\n    mud: #ff0000", {":3", "single quotes"}));
    EXPECT_TRUE(is_yaml_rejected("files: [\"kit\\new\\table.glb\"]", {"single quotes"}));
    EXPECT_TRUE(is_yaml_rejected("floors:\n- 'Ground\n- Roof\n", {"quote"}));
    EXPECT_TRUE(is_yaml_rejected("floors: [\xC9tage]", {"UTF-8"}));
    EXPECT_TRUE(is_yaml_rejected("floors: [3, 0]", {"from the bottom"}));
    EXPECT_TRUE(is_yaml_rejected("seeds: [1, 0, 2]", {"[[1, 0, 2]"}));
    EXPECT_TRUE(is_yaml_rejected("tile_size: 2\n---\ntile_size: 3", {":3", "second"}));
    EXPECT_TRUE(
        is_yaml_rejected("volumes: [{polygon: [[0, 0], [1, 1], [1, 0], [0, 1]], area: mud}]", {"intersects itself"}));
    EXPECT_TRUE(throws_bake_error([&] { return resolve_yaml("", {"agent.radius=0,4"}); },
                                  {"--set agent.radius=0,4", "decimal comma"}));
    EXPECT_TRUE(throws_bake_error([&] { return resolve_yaml("", {"agent.radius"}); }, {"KEY=VALUE"}));
    directory.write("maps/tower.nav.yml", "");
    EXPECT_TRUE(is_yaml_rejected("", {"keep one"}));
}

TEST_F(SettingsFile, UnboundedYamlIsRejected) {
    EXPECT_TRUE(is_yaml_rejected("seeds: &a [*a]", {"nested"}));
    EXPECT_TRUE(is_yaml_rejected("seeds: " + std::string(5000, '['), {"nested"}));
    std::string bomb = "a: &a [x, x, x, x, x, x, x, x]\n";
    for (char name = 'b'; name < 'k'; ++name) {
        bomb += {name, ':', ' ', '&', name, ' ', '['};
        for (int i = 0; i < 10; ++i) bomb += {'*', static_cast<char>(name - 1), ' ', ','};
        bomb += "]\n";
    }
    EXPECT_TRUE(is_yaml_rejected(bomb, {"limit"}));
}

TEST_F(SettingsFile, LevelsAreSelectedByGlobs) {
    const LevelSelection default_selection = resolve_level_selection(directory / "maps");
    EXPECT_TRUE(default_selection.selects(directory / "maps/a/Tower.FBX"));
    EXPECT_FALSE(default_selection.selects(directory / "maps/room.png"));

    directory.write("navgraph.yaml", "levels: {include: ['maps/*', 'rooms/**/*.png'], exclude: [kit/, '*_old.*']}");
    const LevelSelection glob_selection = resolve_level_selection(directory / "maps");
    for (const char* file : {"maps/a.glb", "maps/deep/a.fbx", "rooms/a.png", "rooms/x/y/a.png"})
        EXPECT_TRUE(glob_selection.selects(directory / file)) << file;
    for (const char* file : {"a.glb", "maps/wood.png", "maps/a.nav.yaml", "maps/kit/wall.glb", "maps/a_old.glb"})
        EXPECT_FALSE(glob_selection.selects(directory / file)) << file;
}

TEST_F(SettingsFile, TheManualsExamplesAreValid) {
    const std::string page = read_file_contents(fs::path(NAVGRAPH_SOURCE_DIR) / "docs/settings.md");
    int example_count = 0;
    for (std::size_t offset = 0; (offset = page.find("```yaml", offset)) != std::string::npos; ++example_count) {
        offset += 7;
        EXPECT_NO_THROW(resolve_yaml(page.substr(offset, page.find("```", offset) - offset)))
            << page.substr(offset, 60);
    }
    EXPECT_GT(example_count, 10);
}

TEST(SettingsInMemory, AreValidated) {
    validate({});
    const auto make_validation_call = [](const Settings& settings) { return [=] { return validate(settings), 0; }; };
    EXPECT_TRUE(throws_bake_error(make_validation_call({.tile_size = NAN}), {"tile_size"}));
    EXPECT_TRUE(throws_bake_error(make_validation_call({.nodes_per_tile = 0}), {"nodes_per_tile"}));
    EXPECT_TRUE(throws_bake_error(make_validation_call({.areas = {{"mud", -1}}}), {"areas.mud"}));
    EXPECT_TRUE(throws_bake_error(make_validation_call({.seeds = {{{0, INFINITY, 0}}}}), {"seeds.0"}));
}

TEST_F(SettingsFile, MergeKeysHaveLowerPrecedenceThanOwnKeys) {
    const auto agents = resolve_yaml(
                            "agents:\n  a: &a {radius: 0.3, height: 2}\n  b: &b {height: 3, max_step: 0.5}\n"
                            "  c: {radius: 0.6, <<: [*a, *b]}\n")
                            .agents;
    EXPECT_EQ(agents.at(2).settings.agent, (Agent{.radius = 0.6F, .height = 2, .max_step = 0.5F}));
    EXPECT_TRUE(is_yaml_rejected("agent: {<<: 3}", {"<<"}));
    EXPECT_TRUE(is_yaml_rejected("agent: &a {<<: *a}", {"nested"}));
    EXPECT_TRUE(is_yaml_rejected("agent: {<<: &a [*a]}", {"<<"}));
}

TEST_F(SettingsFile, OnlyTheFirstDocumentMayHaveContent) {
    EXPECT_TRUE(is_yaml_rejected("tile_size: 2\n--- {tile_size: 9}\n", {":2:", "second YAML document"}));
    EXPECT_EQ(describe_yaml("---\ntile_size: 2\n...\n---\n# End\n")["tile_size"], "2");
}

TEST_F(SettingsFile, OffsetKeepsDoublePrecision) {
    EXPECT_EQ(describe_yaml("import: {offset: [-1842000.125, 0, 5173295.01]}")["import.offset"],
              "[-1842000.125, 0, 5173295.01]");
    EXPECT_TRUE(is_yaml_rejected("import: {offset: [1e12, 0, 0]}", {"import.offset"}));
}

TEST_F(SettingsFile, AcceptedWarningsAccumulateAndNeedAKnownCode) {
    auto values =
        describe_yaml("accepted_warnings: [wrong_units]", {"accepted_warnings=[{code: floor_cut_off, object: Roof}]"});
    EXPECT_EQ(values["accepted_warnings.0.code"] + " " + values["accepted_warnings.1.object"], "wrong_units Roof");
    EXPECT_TRUE(is_yaml_rejected("accepted_warnings: [floor_cutoff]", {":1:", "did you mean 'floor_cut_off'"}));
}

}  // namespace
}  // namespace navgraph::import_tests
