// Checks the properties that every storey labelling must have, and the storeys of buildings with a known answer.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include <navgraph/baker/import.hpp>
#include <navgraph/baker/isolated_floors.hpp>

#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/level_fixture.hpp"
#include "support/shared_levels.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

/// Requires that no two surfaces, other than stairs, share a floor number where they overlap by 13 m² (for a person).
void require_stacked_surfaces_differ(BakedLevel& baked) {
    const NodeGraph& graph = baked.get_node_graph();
    const float agent_height = baked.graph.agent().height;
    const double cell_area = baked.graph.lattice().spacing() * baked.graph.lattice().spacing();
    // Nodes this far apart cannot measure such an overlap.
    if (baked.graph.lattice().spacing() > agent_height / 2) return;
    // Maps each stacked pair of nodes, lower first, to whether it has been visited.
    std::map<std::pair<NodeId, NodeId>, bool> pairs;
    for (NodeId id = 0; id < graph.nodes().size(); ++id) {
        const Node& lower = graph.nodes()[id];
        for (const NodeId other : graph.nodes_in_square(lower.column, lower.row)) {
            const Node& upper = graph.nodes()[other];
            if (upper.floor == lower.floor && upper.position.y > lower.position.y + agent_height &&
                lower.stairs == no_index && upper.stairs == no_index)
                pairs[{id, other}] = false;
        }
    }
    // A flood fill over both surfaces at once finds each contiguous overlap.
    for (auto& [first_pair, is_visited] : pairs) {
        if (std::exchange(is_visited, true)) continue;
        std::vector overlap{first_pair};
        for (std::size_t i = 0; i < overlap.size(); ++i)
            for (const NodeLink& lower_link : graph.links(overlap[i].first))
                for (const NodeLink& upper_link : graph.links(overlap[i].second))
                    if (const auto next = pairs.find({lower_link.to, upper_link.to});
                        next != pairs.end() && !std::exchange(next->second, true))
                        overlap.push_back(next->first);
        const double area = cell_area * static_cast<double>(overlap.size());
        const auto [lower, upper] = overlap[overlap.size() / 2];
        require(area < 4 * agent_height * agent_height,
                fmt::format("{} and {} overlap by {:.0f} square metres, and are both on floor {}",
                            format_point(graph.nodes()[lower].position), format_point(graph.nodes()[upper].position),
                            area, graph.nodes()[lower].floor));
    }
}

void require_heights_on_own_surface(BakedLevel& baked) {
    const NodeGraph& graph = baked.get_node_graph();
    std::vector<bool> has_height(baked.graph.floors().size());
    for (NodeId id = 0; id < graph.nodes().size(); ++id) {
        const Node& node = graph.nodes()[id];
        const float height = baked.graph.floors()[node.floor].height, offset = node.position.y - height;
        if (node.stairs != no_index) continue;
        // On a slope, the height may lie between two linked nodes.
        if (std::abs(offset) < 0.03F * baked.graph.agent().height ||
            std::ranges::any_of(graph.links(id), [&](const NodeLink& link) {
                const Node& other = graph.nodes()[link.to];
                return other.floor == node.floor && (other.position.y - height) * offset < 0;
            }))
            has_height[node.floor] = true;
    }
    for (std::size_t floor = 0; floor < has_height.size(); ++floor)
        require(has_height[floor],
                fmt::format("floor {} has no surface at its height {}", floor, baked.graph.floors()[floor].height));
}

void require_stairs_ends_on_their_floors(BakedLevel& baked) {
    for (const Stairs& stairs : baked.graph.stairs())
        for (const auto& [end, floor] :
             {std::pair(stairs.foot, stairs.lower_floor), {stairs.head, stairs.upper_floor}}) {
            SurfacePoint point;
            require(baked.query.snap(end, point) == Status::found && point.floor == floor &&
                        distance(point.position, end) <= baked.graph.agent().max_step,
                    fmt::format("the stairs' end at {} snaps to {} on floor {}, not floor {}", format_point(end),
                                format_point(point.position), point.floor, floor));
        }
}

void require_valid_labelling(BakedLevel& baked) {
    require_stacked_surfaces_differ(baked);
    require_heights_on_own_surface(baked);
    require_stairs_ends_on_their_floors(baked);
}

struct ExpectedStoreys {
    /// In local coordinates.
    std::vector<float> heights;
    std::vector<bool> is_isolated;
    std::size_t stairs_count = 0;
    float height_tolerance = 0.03F;
};

/// Tests `scene` in several variants, at its own size and widened.
void expect_storeys(const baker::Scene& scene, const ExpectedStoreys& expected, const Agent& agent = {}) {
    const auto test_variant = [&](LevelFixture& fixture) {
        const Graph& graph = fixture.baked.graph;
        fixture.expect_floors_and_stairs(expected.heights.size(), expected.stairs_count);
        for (std::size_t floor = 0; floor < expected.heights.size(); ++floor)
            require_near("a floor's height", graph.floors()[floor].height - fixture.variant.transform.offset.y,
                         expected.heights[floor], expected.height_tolerance);
        require(baker::find_isolated_floors(graph) == expected.is_isolated, "the wrong floors are isolated");
        for (const baker::Warning& warning : fixture.baked.result.warnings)
            require(warning.code == "floor_cut_off" && std::ranges::contains(expected.is_isolated, true),
                    warning.message);
        require_valid_labelling(fixture.baked);
    };
    for (const float scale : {1.0F, 1.4F}) {
        SCOPED_TRACE(scale);
        for_each_variant(LevelTransform{.scale = {scale, 1, scale}}.apply(scene), {.agent = agent}, test_variant,
                         VariantCoverage::large_level);
    }
}

baker::Scene load_storeys_fixture(const std::string& name) {
    return baker::import_file(NAVGRAPH_SOURCE_DIR "/tests/fixtures/storeys/" + name + ".glb").scene;
}

TEST(StoreyLabelling, DecksWithADrainageSlopeAreSeparate) {
    expect_storeys(load_storeys_fixture("sloped_decks"), {{0.1F, 3.1F, 6.1F}, {false, true, true}, 0, 0.11F});
}

TEST(StoreyLabelling, AHelixIsOneRampBetweenEachPairOfDecks) {
    expect_storeys(load_storeys_fixture("helix_garage"), {{0, 3, 6, 9, 12, 15, 18}, std::vector<bool>(7), 6});
}

TEST(StoreyLabelling, ClosedRoomsAtOneHeightAreAStorey) {
    expect_storeys(load_storeys_fixture("closed_rooms"), {{0, 3.1F, 6.2F}, {false, true, true}});
}

TEST(StoreyLabelling, ASplitLevelDoesNotMergeTheRoomsAboveAndBelowIt) {
    const auto test_variant = [](LevelFixture& fixture) {
        const LocalPath path = fixture.expect_path({3, 0, 3.5F}, {3, 2.55F, 3.5F});
        require(path.waypoints.front().floor < path.waypoints.back().floor, "both rooms are on one floor");
        require_valid_labelling(fixture.baked);
    };
    for_each_variant(load_storeys_fixture("split_level"), {.agent = {.radius = 0.25F}}, test_variant);
}

TEST(StoreyLabelling, StairsToASmallHallReachItsStorey) {
    expect_storeys(load_storeys_fixture("stairs_to_small_hall"), {{0, 3.1F, 6.2F}, {false, false, true}, 1},
                   {.radius = 0.25F});
}

TEST(StoreyLabelling, RampsBetweenDrainedDecksAreFound) {
    LevelBuilder level;
    for (const float y : {0.0F, 3.0F, 6.0F}) level.add_ramp({0, 30}, {y, y + 0.3F}, {0, 24});
    for (const float y : {0.0F, 3.0F}) {
        level.add_ramp({0, 5}, {y, y + 0.05F}, {24, 28});
        level.add_ramp({5, 25}, {y + 0.05F, y + 3.25F}, {25, 28});
        level.add_ramp({25, 30}, {y + 3.25F, y + 3.3F}, {24, 28});
    }
    expect_storeys(level.get_scene(), {{0.15F, 3.15F, 6.15F}, std::vector<bool>(3), 2, 0.16F});
}

TEST(StoreyLabelling, APitchedRoofIsAnIsolatedStorey) {
    LevelBuilder level;
    level.add_slab({0, 24}, {0, 20}, 0);
    level.add_ramp({0, 12}, {3, 6}, {0, 20});
    level.add_ramp({12, 24}, {6, 3}, {0, 20});
    expect_storeys(level.get_scene(), {{0, 4.5F}, {false, true}, 0, 1.5F});
}

TEST(StoreyLabelling, WallTopsNeitherDisplaceAStoreyNorDivideStairs) {
    for (const float wall_height : {2.2F, 4.0F}) {
        SCOPED_TRACE(wall_height);
        const Flight flight{.foot = {4, 0, 4}, .step_count = 26};
        LevelBuilder level;
        level.add_slab({0, 20}, {0, 12}, 0);
        level.add_stairs(flight);
        level.add_slab({flight.get_head().x, 16}, {2, 6}, flight.get_head().y);
        level.add_box({0, 20}, {0, wall_height}, {12, 24});
        if (wall_height < 3)
            expect_storeys(level.get_scene(), {{0, wall_height, flight.get_head().y}, {false, true, false}, 1});
        else
            expect_storeys(level.get_scene(), {{0, flight.get_head().y}, {false, false}, 1});
    }
}

TEST(StoreyLabelling, ABridgeThatBlendsIntoTerrainIsAboveIt) {
    LevelBuilder level;
    level.add_terrain({-30, 30}, {-30, 30}, 2, [](Vec2 point) { return std::abs(point.x) / 3; });
    level.add_terrain({-18, 18}, {-2, 2}, 2, [](Vec2 point) { return 7.8F - std::abs(point.x) / 10; });
    for_each_variant(
        level, [](LevelFixture& fixture) { require_valid_labelling(fixture.baked); }, VariantCoverage::large_level);
}

TEST(StoreyLabelling, IsValidInGeneratedBuildings) {
    for (std::uint32_t seed = 1; seed <= select_sweep_count(40U, 6U); ++seed) {
        BakedLevel baked(make_random_building(seed));
        EXPECT_NO_THROW(require_valid_labelling(baked)) << seed;
        EXPECT_FALSE(std::ranges::contains(baker::find_isolated_floors(baked.graph), true)) << seed;
        for (const baker::Warning& warning : baked.result.warnings) ADD_FAILURE() << seed << ": " << warning.message;
    }
}

TEST(StoreyLabelling, IsValidInTheSharedLevels) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    for (const SharedLevel& level : get_shared_levels()) {
        baker::Settings settings = level.get_settings();
        if (level.is_miniature) settings.tile_size = 1;
        BakedLevel baked(level.load_scene(), settings);
        EXPECT_NO_THROW(require_stacked_surfaces_differ(baked)) << level.file;
        EXPECT_NO_THROW(require_heights_on_own_surface(baked)) << level.file;
        EXPECT_NO_THROW(require_stairs_ends_on_their_floors(baked)) << level.file;
    }
}

TEST(StoreyLabelling, AFlatStrategyMapIsOneStorey) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    const SharedLevel map{.file = "iron_harvest.obj", .agent = {0.3F, 1.8F, 0.4F}};
    BakedLevel baked(map.load_scene(), map.get_settings());
    EXPECT_EQ(baked.graph.floors().size(), 1U);
    EXPECT_NO_THROW(require_valid_labelling(baked));
}

TEST(StoreyLabelling, IsValidInTheKitPieces) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    for (const char* file : {"kits/stairs.glb", "kits/stairs_walled.glb", "kits/stairs_wood.glb", "kits/wall.glb"}) {
        LevelBuilder surroundings;
        surroundings.add_slab({-10, 10}, {-10, 10}, 0);
        surroundings.add_slab({-10, 10}, {-10, -2}, 4);
        baker::Scene scene = std::move(surroundings).get_scene();
        for (baker::Triangle triangle : SharedLevel{.file = file}.load_scene().triangles) {
            triangle.part = 0;
            scene.triangles.push_back(triangle);
        }
        BakedLevel baked(scene, {.agent = {0.3F, 1.8F, 0.6F}});
        EXPECT_GE(baked.graph.floors().size(), 2U) << file;
        EXPECT_NO_THROW(require_valid_labelling(baked)) << file;
    }
}

TEST(StoreyLabelling, FindsBothStoreysOfAHouseWithShutDoors) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    const SharedLevel duplex{.file = "duplex.glb", .agent = {0.25F, 1.8F, 0.4F}};
    BakedLevel baked(duplex.load_scene(), duplex.get_settings());
    ASSERT_EQ(baked.graph.floors().size(), 3U);
    EXPECT_NEAR(baked.graph.floors()[0].height, 0, 0.05);
    EXPECT_NEAR(baked.graph.floors()[1].height, 3.1, 0.05);
    EXPECT_EQ(baker::find_isolated_floors(baked.graph), (std::vector{false, true, true}));
    EXPECT_NO_THROW(require_valid_labelling(baked));
}

}  // namespace
}  // namespace navgraph::support
