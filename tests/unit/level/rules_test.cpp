#include "markup/prepare_level.hpp"
#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;

class Rules : public testing::Test {
protected:
    Scene scene;
    Settings settings{.areas = {{"mud", 3}, {"water", 10}}};

    /// Adds an object with one floor triangle. The part and the object get the same index.
    std::uint32_t add_object(const std::string& name, std::uint32_t parent = no_index, Properties properties = {},
                             const std::string& material = "") {
        const auto index = static_cast<std::uint32_t>(scene.objects.size());
        scene.objects.push_back({name, parent, {static_cast<float>(index), 0, 0}, std::move(properties)});
        scene.parts.push_back({index, material});
        scene.triangles.push_back({{0, 0, 0}, {0, 0, 4}, {4, 0, 0}, index});
        return index;
    }
    /// Returns each part's area, or its role if that is not solid, followed by the warning codes.
    std::string describe_parts() const {
        const Level level = prepare_level(scene, settings);
        std::string text;
        for (const PartTags& part : level.parts)
            text += (part.role == Role::solid      ? level.areas[part.area].name
                     : part.role == Role::obstacle ? "obstacle"
                                                   : "ignored") +
                    " ";
        return text + join_warning_codes(level.warnings);
    }
};

TEST_F(Rules, MatchByNameMaterialAndProperty) {
    add_object("Leaves", add_object("TREE_oak"));
    add_object("Pond", no_index, {}, "Water.001");
    add_object("Field", add_object("Farm", no_index, {{"soft", "1"}}));
    add_object("Tree_pine", no_index, {}, "Bark");
    settings.rules = {{.object = "tree*", .role = RuleRole::ignore},
                      {.material = "Water", .area = "water"},
                      {.property = "soft=true", .area = "mud"},
                      {.object = "Tree*", .material = "Bark", .role = RuleRole::obstacle}};
    EXPECT_EQ(describe_parts(), "ignored ignored water mud mud obstacle ");
}

TEST_F(Rules, TheNearestTagWins) {
    const std::uint32_t swamp = add_object("Swamp", no_index, {{"nav_area", "mud"}}, "Water");
    add_object("Pool", swamp, {{"nav_area", "water"}});
    add_object("Path", swamp);
    add_object("Reeds", swamp, {{"nav_area", "water"}});
    settings.rules = {{.object = "Path", .area = "default"},
                      {.object = "Reeds", .area = "mud"},
                      {.material = "Water", .area = "water"}};
    EXPECT_EQ(describe_parts(), "mud water default mud ");
}

TEST_F(Rules, AreWrittenInTheLevelToo) {
    add_object("Pond nav_area=water.001");
    add_object("Hedge_NAV_obstacle_03");
    add_object("Yard", no_index, {}, "Dirt_nav_area_mud");
    add_object("Trigger", no_index, {{"nav_ignore", "1"}});
    add_object("Door", no_index, {{"nav_ignore", "false"}, {"nav_agent_radius", "2"}});
    add_object("Lava", no_index, {{"nav_area", "Blocked"}});
    add_object("canav_ignore_nav_tower");
    EXPECT_EQ(describe_parts(), "water obstacle mud ignored default obstacle default ");
}

TEST_F(Rules, KeepOnlyTheFirstLod) {
    add_object("Rock_LOD0");
    add_object("Rock_LOD1.002");
    add_object("Mesh", add_object("LOD_2"));
    add_object("Clod1");
    add_object("Far_LOD3");
    settings.rules = {{.object = "Far_*", .role = RuleRole::solid}};
    EXPECT_EQ(describe_parts(), "default ignored ignored ignored default default ");
}

TEST_F(Rules, CanKeepCollisionMeshesAlone) {
    settings.collision_only = true;
    const std::uint32_t yard = add_object("Yard", no_index, {{"nav_area", "mud"}});
    EXPECT_TRUE(throws_bake_error([&] { return describe_parts(); }, {"no collision meshes"}));
    add_object("UCX_Yard_01", yard);
    add_object("Wall-colonly");
    add_object("Hull");
    add_object("UCX_Bush", add_object("Bush_nav_ignore"));
    settings.rules = {{.object = "Hull", .role = RuleRole::collision}};
    EXPECT_EQ(describe_parts(), "ignored mud default default ignored ignored ");
}

TEST_F(Rules, MistakesGiveWarnings) {
    add_object("Rink", no_index, {{"nav_area", "slush"}, {"nav_aera", "mud"}});
    add_object("Lake", no_index, {{"nav_area", "Ice"}});
    settings.rules = {{.object = "Rimk", .area = "mud"}, {.object = "Sky", .role = RuleRole::ignore, .optional = true}};
    EXPECT_EQ(describe_parts(), "slush ice invalid_tag rule_matches_nothing undeclared_area undeclared_area");
    const Level level = prepare_level(scene, settings);
    EXPECT_TRUE(level.warnings[1].message.ends_with("did you mean 'Rink'?"));
    EXPECT_EQ(level.areas[3].name, "ice");
    EXPECT_EQ(level.areas[3].cost, 1);
}

TEST_F(Rules, EmptiesPlaceLinksAndSeeds) {
    add_object("nav_from_ladder");
    add_object("nav_to_ladder.001");
    add_object("nav_to_ladder");
    add_object("nav_from_ladder.001");
    add_object("Empty", no_index, {{"nav_from", "chute"}, {"nav_one_way", "1"}});
    add_object("Empty.001", no_index, {{"nav_to", "chute"}, {"nav_cost", "2.5"}});
    add_object("nav_to_nowhere");
    add_object("Spawn_1");
    add_object("nav_seed.004");
    settings.links = {{"lift", {.object = "Spawn_1"}, {{0, 9, 0}}},
                      {"lost", {.object = "Absent"}, {}},
                      {"vague", {.object = "Empty*"}, {}}};
    settings.seeds = {{.object = "Spawn*"}, {{-1, 0, 0}}};

    const Level level = prepare_level(scene, settings);
    std::ostringstream text;
    for (const LinkRequest& link : level.links)
        text << link.name << ' ' << link.from.x << (link.two_way ? "<>" : ">") << link.to.x << ' '
             << link.cost.value_or(-1) << ", ";
    for (const Seed& seed : level.seeds) text << seed.position.x << ' ';
    EXPECT_EQ(text.str(), "lift 7<>0 -1, chute 4>5 2.5, ladder 0<>2 -1, ladder 3<>1 -1, -1 7 8 ");
    EXPECT_EQ(join_warning_codes(level.warnings), "object_not_found object_ambiguous link_unpaired");
}

TEST_F(Rules, CollisionNamesFollowGodotAndUnreal) {
    settings.collision_only = true;
    for (const char* name : {"Wall_colonly", "Wall-col2", "Wall$convcol here", "Wall-COL_01.001", "kit:UCX_Wall_00",
                             "Protocol", "Wall-colour"})
        add_object(name);
    EXPECT_EQ(describe_parts(), "default default default default default ignored ignored ");
}

TEST_F(Rules, GodotHelperMeshesAreIgnored) {
    add_object("Child", add_object("Wall-noimp"));
    add_object("Child", add_object("Box_occonly2"));
    for (const char* name : {"Floor-navmesh", "Level_navmesh", "Kept-navmesh"}) add_object(name);
    settings.rules = {{.object = "Kept*", .role = RuleRole::solid}};
    EXPECT_EQ(describe_parts(), "ignored ignored ignored default ignored default default ");
}

TEST_F(Rules, AcceptedWarningsAreRemovedBeforeTheRestAreLimited) {
    for (int i = 0; i < 12; ++i) add_object("Prop." + std::to_string(100 + i), no_index, {{"nav_ignore", "perhaps"}});
    add_object("Door", no_index, {{"nav_ignore", "perhaps"}});
    settings.accepted_warnings = {{"invalid_tag", "prop"}, {"undeclared_area", "Door"}};
    const Level level = prepare_level(scene, settings);
    ASSERT_EQ(join_warning_codes(level.warnings), "invalid_tag");
    EXPECT_EQ(level.warnings[0].object, "Door");
}

}  // namespace
}  // namespace navgraph::import_tests
