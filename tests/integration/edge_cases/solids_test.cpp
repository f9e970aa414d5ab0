// Tests which surfaces are walkable in levels with closed solids, wrong scales and mirrored objects.
#include <gtest/gtest.h>

#include <navgraph/baker/import.hpp>

#include "support/glb_writer.hpp"
#include "support/level_fixture.hpp"

namespace navgraph::support {
namespace {

constexpr Vec3 outdoor_point{1, 0, 1}, indoor_point{9, 0, 5};

/// Builds a room with a door and a flat roof, on a ground slab.
LevelBuilder make_house() {
    LevelBuilder level;
    level.add_slab({0, 14}, {0, 12}, 0);
    level.add_wall_with_door({4, 4.2F}, {0, 3}, {3, 10}, {7, 8.2F}, 2.1F);
    level.add_box({10.8F, 11}, {0, 3}, {3, 10});
    level.add_box({4, 11}, {0, 3}, {3, 3.2F});
    level.add_box({4, 11}, {0, 3}, {9.8F, 10});
    level.add_slab({4, 11}, {3, 10}, 3.2F);
    return level;
}

/// Expects `fixture` to have the same path length as the unmodified house in the same variant. Returns the fixture of
/// the unmodified house.
std::unique_ptr<LevelFixture> expect_reference_path(LevelFixture& fixture) {
    auto reference =
        std::make_unique<LevelFixture>(make_house().get_scene(), baker::Settings{.agent = test_agent}, fixture.variant);
    require_near("the length", fixture.expect_path(outdoor_point, indoor_point).length,
                 reference->expect_path(outdoor_point, indoor_point).length, 0.02);
    return reference;
}

bool contains_text(const std::string& message, const std::string& substring) { return message.contains(substring); }

/// Returns the bake's error message or, if it succeeds, its warnings.
std::string collect_bake_messages(const baker::Scene& scene) {
    try {
        std::string messages;
        for (const baker::Warning& warning : baker::bake(scene, {.agent = test_agent}).warnings)
            messages += warning.message + "\n";
        return messages;
    } catch (const baker::BakeError& error) {
        return error.what();
    }
}

void expect_nothing_inside(Range x, Range y, Range z, VariantCoverage coverage) {
    for (const bool with_bottom : {true, false}) {
        SCOPED_TRACE(with_bottom ? "with a bottom" : "with no bottom");
        LevelBuilder level;
        level.add_slab({0, x.max + 3}, {0, z.max + 3}, 0);
        (level.*(with_bottom ? &LevelBuilder::add_box : &LevelBuilder::add_bottomless_box))(x, y, z);
        const auto test_variant = [&](LevelFixture& fixture) {
            fixture.expect_no_node("inside the box", [&](Vec3 p) {
                return p.y < y.max - 0.1F && p.x > x.min && p.x < x.max && p.z > z.min && p.z < z.max;
            });
            fixture.expect_path({1, 0, 1}, {x.max + 2, 0, z.max + 2});
        };
        for_each_variant(level, test_variant, coverage);
    }
}

TEST(Islands, ABoxHasNoFloorInside) { expect_nothing_inside({3, 8}, {0, 3}, {3, 8}, VariantCoverage::full); }
TEST(Islands, ASunkenBoxHasNoFloorInside) { expect_nothing_inside({3, 8}, {-1, 3}, {3, 8}, VariantCoverage::full); }
TEST(Islands, ABoxOverManyChunksHasNoFloorInside) {
    expect_nothing_inside({3, 83}, {0, 5}, {3, 63}, VariantCoverage::large_level);
}

TEST(Islands, AHollowRoomKeepsItsFloor) {
    for_each_variant(make_house(), [](LevelFixture& fixture) {
        fixture.expect_path(outdoor_point, indoor_point);
        fixture.expect_valid_nodes();
    });
}

TEST(Islands, ASealedRoomThatFacesInKeepsItsFloor) {
    LevelBuilder level;
    level.with_flipped_faces([&] { level.add_box({0, 12}, {0, 3}, {0, 8}); });
    level.add_box({5, 6}, {0, 3}, {2, 6});
    for_each_variant(level, [](LevelFixture& fixture) { fixture.expect_path({2, 0, 4}, {10, 0, 4}); });
}

TEST(Islands, ASkyBoxChangesNothing) {
    for (const bool facing_in : {true, false}) {
        SCOPED_TRACE(facing_in ? "facing in" : "facing out");
        LevelBuilder level = make_house();
        level.begin_object("surroundings");
        const auto add_box = [&] { level.add_box({-15, 30}, {-15, 30}, {-15, 30}); };
        if (facing_in)
            level.with_flipped_faces(add_box);
        else
            add_box();
        for_each_variant(level, [](LevelFixture& fixture) {
            const std::unique_ptr<LevelFixture> reference = expect_reference_path(fixture);
            require_near("the number of nodes", fixture.baked.graph.node_count(), reference->baked.graph.node_count(),
                         0);
        });
    }
}

TEST(Islands, ASeedPrunesTableTopsAndRoofs) {
    LevelBuilder level = make_house();
    level.add_slab({6, 8}, {7, 9}, 0.8F);
    level.add_marker("entrance", outdoor_point);
    for_each_variant(
        level.get_scene(), {.agent = test_agent, .seeds = {{.object = "entrance"}}}, [](LevelFixture& fixture) {
            fixture.expect_path(outdoor_point, indoor_point);
            fixture.expect_no_node("off the ground", [](Vec3 p) { return p.y > 0.1F; });
            const baker::Pruned& pruned = fixture.baked.result.pruned;
            require(pruned.count == 2 && pruned.largest.size() == 2, "the roof and the table are not the two pruned");
            require_near("the height of the largest", fixture.to_local(pruned.largest[0].position).y, 3.2, 0.05);
            require_near("its area", pruned.largest[0].area, 6.4 * 6.4, 2);
            require_near("the height of the next", fixture.to_local(pruned.largest[1].position).y, 0.8, 0.05);
            require(fixture.baked.result.warnings.empty(), "pruning gives a warning");
        });
}

TEST(Scale, AHouseInCentimetresIsReported) {
    const std::string messages =
        collect_bake_messages(LevelTransform{.scale = {100, 100, 100}}.apply(make_house().get_scene()));
    EXPECT_TRUE(contains_text(messages, "import.scale") && contains_text(messages, "0.01")) << messages;
    EXPECT_TRUE(contains_text(messages, "1400") || contains_text(messages, "1,400"))
        << "the bounds are missing from: " << messages;
}

TEST(Scale, AStrayTriangleAddsLittleCost) {
    for (const Vec3 offset : {Vec3{5, -2000, 5}, Vec3{50'000, 0, 0}}) {
        LevelBuilder level = make_house();
        level.add_triangle(offset, offset + Vec3{0, 0, 2}, offset + Vec3{2, 0, 0});
        for_each_variant(level, [](LevelFixture& fixture) {
            const std::unique_ptr<LevelFixture> reference = expect_reference_path(fixture);
            const baker::BakeResult &with_triangle = fixture.baked.result, &without_triangle = reference->baked.result;
            // The triangle is walkable too, and may lie in four chunks.
            require_near("the file's size", with_triangle.bytes.size(), without_triangle.bytes.size(), 1024);
            require_near("the number of chunks", with_triangle.chunks_total, without_triangle.chunks_total, 4);
        });
    }
}

TEST(Scale, FiveKilometresFromTheOriginIsTheSame) {
    for_each_variant(make_house(), [](LevelFixture& fixture) {
        LevelVariant moved = fixture.variant;
        moved.transform.offset = moved.transform.offset + Vec3{-5000, 0, 5000};
        LevelFixture far_fixture(make_house().get_scene(), {.agent = test_agent}, moved);
        require_near("the length", far_fixture.expect_path(outdoor_point, indoor_point).length,
                     fixture.expect_path(outdoor_point, indoor_point).length, 0.15);
        const auto size = static_cast<double>(fixture.baked.result.bytes.size());
        require_near("the file's size", far_fixture.baked.result.bytes.size(), size, size / 2);
    });
}

TEST(Mirrors, AMirroredHouseHasTheMirroredPath) {
    const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "navgraph_mirrored_house.glb";
    std::vector<Vec3> parent_scales;
    for (const float scale_x : {-1.0F, 1.0F}) {
        parent_scales.push_back({-1, 1, 1});
        write_glb(make_house().get_scene(), file, parent_scales);
        const LevelTransform mirror{.scale = {scale_x, 1, 1}};
        for_each_variant(baker::import_file(file).scene, {.agent = test_agent}, [&](LevelFixture& fixture) {
            LevelFixture reference(make_house().get_scene(), {.agent = test_agent}, fixture.variant);
            require_near("the length",
                         fixture.expect_path(mirror.apply(outdoor_point), mirror.apply(indoor_point)).length,
                         reference.expect_path(outdoor_point, indoor_point).length, 0.2);
            fixture.expect_no_node("on an underside",
                                   [](Vec3 p) { return std::abs(p.y) > 0.05F && std::abs(p.y - 3.2F) > 0.05F; });
        });
    }
    std::filesystem::remove(file);
}

void add_downward_floor(LevelBuilder& level, bool double_sided) {
    level.begin_object("terrace", {.double_sided = double_sided});
    level.with_flipped_faces([&] { level.add_floor_quad({0, 10}, {0, 10}, 0); });
}

TEST(Mirrors, ADoubleSidedFloorMayFaceDown) {
    LevelBuilder level;
    add_downward_floor(level, true);
    for_each_variant(level, [](LevelFixture& fixture) { fixture.expect_path({1, 0, 1}, {9, 0, 9}); });
}

TEST(Mirrors, AFloorThatFacesDownIsNamed) {
    LevelBuilder level;
    add_downward_floor(level, false);
    EXPECT_PRED2(contains_text, collect_bake_messages(level.get_scene()), "terrace");

    level.begin_object("yard");
    level.add_slab({10, 20}, {0, 10}, 0);
    for_each_variant(level, [](LevelFixture& fixture) {
        fixture.expect_warning("names the object",
                               [](const baker::Warning& warning) { return contains_text(warning.message, "terrace"); });
        fixture.expect_no_node("on the floor that faces down", [](Vec3 p) { return p.x < 10; });
    });
}

}  // namespace
}  // namespace navgraph::support
