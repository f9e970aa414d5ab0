// Tests which shells are dropped as sky boxes, and how dropped geometry is reported and retained.
#include <gtest/gtest.h>

#include <algorithm>

#include <navgraph/baker/record.hpp>
#include <navgraph/baker/why.hpp>

#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

using DroppedKind = baker::DroppedItem::Kind;

void add_shell(LevelBuilder& level, Range x, Range y, Range z, bool faces_in) {
    level.begin_object("shell");
    const auto add_box = [&] { level.add_box(x, y, z); };
    if (faces_in)
        level.with_flipped_faces(add_box);
    else
        add_box();
}

/// Builds a 12 m ground slab with a hut on it, which is closed.
LevelBuilder make_yard() {
    LevelBuilder level;
    level.add_slab({0, 12}, {0, 12}, 0);
    level.begin_object("hut");
    level.add_box({4, 8}, {0, 3}, {4, 8});
    return level;
}

bool has_sky_box(const baker::BakeResult& result) {
    return std::ranges::contains(result.dropped.largest, DroppedKind::sky_box, &baker::DroppedItem::kind);
}

/// Calls `build(scale)` at two scales. Expects no sky box, and a path between the scaled points whose length is in the
/// scaled range.
void expect_shell_is_kept(const std::function<LevelBuilder(float)>& build, Vec3 start, Vec3 goal, Range length) {
    for (const float scale : {1.0F, 1.7F}) {
        SCOPED_TRACE(scale);
        const auto test_variant = [&](LevelFixture& fixture) {
            require(!has_sky_box(fixture.baked.result), "a shell was dropped as a sky box");
            require_near("the length", fixture.expect_path(start * scale, goal * scale).length / scale,
                         (length.min + length.max) / 2, (length.max - length.min) / 2);
        };
        for_each_variant(build(scale), test_variant, VariantCoverage::large_level);
    }
}

/// Returns a function that builds a level with `build`, scaled by its argument.
auto make_scalable(std::function<void(LevelBuilder&)> build) {
    return [build = std::move(build)](float scale) {
        LevelBuilder level;
        level.with_transform({.scale = {scale, scale, scale}}, [&] { build(level); });
        return level;
    };
}

TEST(SkyBox, AValleyUnderABridgeIsKept) {
    const auto build = [](LevelBuilder& level) {
        level.add_terrain({-15, 15}, {-15, 15}, 10, [](Vec2 p) { return std::abs(p.x) > 10 ? 5.0F : 0.0F; });
        level.add_slab({-11, 11}, {-2, 2}, 4);
    };
    expect_shell_is_kept(make_scalable(build), {0, 0, -10}, {0, 0, 10}, {19.9F, 20.1F});
}

TEST(SkyBox, ASlopeUnderCratesIsKept) {
    const auto build = [](LevelBuilder& level) {
        level.add_terrain({0, 30}, {0, 20}, 10, [](Vec2 p) { return p.x / 5; });
        for (const float x : {5.0F, 12.0F, 19.0F}) level.add_box({x, x + 4}, {x / 5 + 0.9F, x / 5 + 2}, {10, 14});
    };
    expect_shell_is_kept(make_scalable(build), {5, 1, 3}, {25, 5, 3}, {20.2F, 20.6F});
}

TEST(SkyBox, ARoomWithHangingLampsIsKept) {
    for (const float lamp_size : {0.8F, 4.0F}) {
        const auto build = [&](LevelBuilder& level) {
            for (const float x : {2.0F, 8.0F, 14.0F})
                for (const float z : {2.0F, 8.0F, 14.0F})
                    level.add_box({x, x + lamp_size}, {4.5F, 4.7F}, {z, z + lamp_size});
            add_shell(level, {0, 20}, {0, 6}, {0, 20}, true);
        };
        expect_shell_is_kept(make_scalable(build), {2, 0, 2}, {18, 0, 18}, {22.5F, 22.8F});
    }
}

TEST(SkyBox, ATallHallWithABalconyIsKept) {
    const auto build = [](LevelBuilder& level) {
        level.add_slab({0, 4}, {0, 16}, 4);
        add_shell(level, {0, 16}, {0, 14}, {0, 16}, true);
    };
    expect_shell_is_kept(make_scalable(build), {2, 0, 8}, {14, 0, 8}, {11.9F, 12.1F});
}

TEST(SkyBox, AGroundBlockAndTheBunkerInItAreBothKept) {
    const auto build = [](LevelBuilder& level) {
        level.add_slab({12, 20}, {12, 20}, -5);
        add_shell(level, {0, 32}, {-7, 0}, {0, 32}, false);
    };
    expect_shell_is_kept(make_scalable(build), {2, 0, 16}, {30, 0, 16}, {27.9F, 28.1F});
    expect_shell_is_kept(make_scalable(build), {13, -5, 16}, {19, -5, 16}, {5.9F, 6.1F});
}

TEST(SkyBox, ABuildingWithCratesKeepsItsWalls) {
    for (const float height : {4.0F, 12.0F}) {
        const auto build = [&](LevelBuilder& level) {
            level.add_slab({-6, 18}, {-6, 18}, 0);
            for (const float x : {1.0F, 6.5F})
                for (const float z : {1.0F, 6.5F}) level.add_box({x, x + 4}, {0, 1}, {z, z + 4});
            add_shell(level, {0, 12}, {0, height}, {0, 12}, false);
        };
        expect_shell_is_kept(make_scalable(build), {6, 0, -4}, {6, 0, 16}, {26.4F, 27.6F});
    }
}

TEST(SkyBox, IsDroppedAndListedAtAnySize) {
    // The ground extends to the sides of the first.
    for (const float margin : {0.0F, 10.0F, 900.0F}) {
        for (const bool faces_in : {true, false}) {
            SCOPED_TRACE(testing::Message() << margin << (faces_in ? " m, facing in" : " m, facing out"));
            LevelBuilder level = make_yard();
            add_shell(level, {-margin, 12 + margin}, {-2 - margin, 12 + margin}, {-margin, 12 + margin}, faces_in);
            const auto test_variant = [](LevelFixture& fixture) {
                const LevelFixture reference(make_yard().get_scene(), {.agent = test_agent}, fixture.variant);
                const baker::BakeResult& result = fixture.baked.result;
                require(has_sky_box(result) && result.dropped.largest[0].object == "shell", "the shell is not listed");
                require_near("the node count", result.contents.nodes, reference.baked.result.contents.nodes, 0);
                require_near("the storey count", result.contents.floors, reference.baked.result.contents.floors, 0);
                require_near("the chunk count", result.chunks_total, reference.baked.result.chunks_total, 0);
            };
            for_each_variant(level, test_variant, VariantCoverage::large_level);
        }
    }
}

TEST(SkyBox, ADomeIsDropped) {
    LevelBuilder level = make_yard();
    level.begin_object("dome");
    const auto get_vertex = [](int ring, int sector) {
        const Vec2 elevation = make_direction(22.5 * ring), azimuth = make_direction(30.0 * (sector % 12));
        return Vec3{6, 0, 6} + at_height(azimuth * (ring == 4 ? 0 : elevation.x), elevation.z) * 40;
    };
    for (int ring = 0; ring < 4; ++ring)
        for (int sector = 0; sector < 12; ++sector)
            level.add_quad({get_vertex(ring, sector), get_vertex(ring + 1, sector), get_vertex(ring + 1, sector + 1),
                            get_vertex(ring, sector + 1)});
    const BakedLevel baked(level.get_scene(), {.agent = test_agent});
    EXPECT_TRUE(has_sky_box(baked.result));
    EXPECT_LT(baked.graph.bounds().max.y, 3.1);
}

struct DroppedGeometry : testing::Test {
    DroppedGeometry() { add_shell(level, {-10, 22}, {-10, 22}, {-10, 22}, true); }

    [[nodiscard]] Status find_floor(Vec3 point) const {
        float height = 0;
        return BakedLevel(level.get_scene(), settings).query.height_at(point, height);
    }
    [[nodiscard]] baker::Explanation explain(Vec3 start) const {
        const BakedLevel baked(level.get_scene(), settings);
        return baker::Explainer(baked.graph, {level.get_scene(), settings}).explain(start, yard_point);
    }

    static constexpr Vec3 yard_point{1, 0, 1}, hut_point{6, 0, 6}, shell_point{-5, -10, -5};
    LevelBuilder level = make_yard();
    baker::Settings settings{.agent = test_agent};
};

TEST_F(DroppedGeometry, IsRecordedInTheGraphWithoutAWarning) {
    const BakedLevel baked(level.get_scene(), settings);
    EXPECT_TRUE(baked.result.warnings.empty());
    const baker::Dropped dropped = baker::read_record(baked.graph.provenance())->dropped;
    ASSERT_EQ(dropped.count, 2);
    ASSERT_EQ(dropped.largest.size(), 2);
    EXPECT_EQ(dropped.largest[0].kind, DroppedKind::sky_box);
    EXPECT_EQ(dropped.largest[0].object, "shell");
    EXPECT_EQ(dropped.largest[1].kind, DroppedKind::enclosed_floor);
    EXPECT_EQ(dropped.largest[1].object, "hut");
    EXPECT_NEAR(dropped.largest[1].area, 3.4 * 3.4, 0.5);
    EXPECT_LT(distance(dropped.largest[1].position, hut_point), 2);
}

TEST_F(DroppedGeometry, IsNamedByWhy) {
    for (const auto& [point, name] : {std::pair(shell_point, "shell"), std::pair(hut_point, "hut")}) {
        const baker::Explanation explanation = explain(point);
        ASSERT_FALSE(explanation.obstacles.empty());
        EXPECT_EQ(explanation.obstacles[0].objects, std::vector<std::string>{name});
        EXPECT_TRUE(explanation.obstacles[0].message.contains(name)) << explanation.obstacles[0].message;
    }
}

TEST_F(DroppedGeometry, IsKeptByARule) {
    EXPECT_EQ(find_floor(shell_point), Status::off_graph);
    EXPECT_EQ(find_floor(hut_point), Status::off_graph);
    settings.rules = {{.object = "shell", .role = baker::RuleRole::solid},
                      {.object = "hut", .role = baker::RuleRole::ignore}};
    EXPECT_EQ(find_floor(shell_point), Status::found);
    EXPECT_EQ(find_floor(hut_point), Status::found);
}

TEST_F(DroppedGeometry, IsKeptByASeed) {
    // A seed beside the hut does not keep the floor inside it.
    settings.seeds = {{yard_point}, {{3.9F, 0, 6}}};
    EXPECT_EQ(find_floor(hut_point), Status::off_graph);
    settings.seeds = {{yard_point}, {hut_point}, {shell_point}};
    EXPECT_EQ(find_floor(shell_point), Status::found);
    EXPECT_EQ(find_floor(hut_point), Status::found);

    // `why` bakes again without pruning, and must still have that floor.
    const baker::Explanation explanation = explain(hut_point);
    EXPECT_EQ(explanation.status, Status::unreachable);
    EXPECT_FALSE(std::ranges::contains(explanation.obstacles, baker::Barrier::off_graph, &baker::Obstacle::rule));
}

}  // namespace
}  // namespace navgraph::support
