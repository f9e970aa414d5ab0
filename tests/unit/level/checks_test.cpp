#include "markup/prepare_level.hpp"
#include "support/shared_levels.hpp"
#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;
using support::LevelBuilder;

std::string get_warning_codes(const Scene& scene) { return join_warning_codes(prepare_level(scene, {}).warnings); }

TEST(Units, AHouseInOtherUnitsIsRejectedWithTheLikelyScale) {
    const auto make_prepare_call = [](float scale) {
        return [=] { return get_warning_codes(import_file(get_export_path("level.obj"), {scale}).scene); };
    };
    EXPECT_TRUE(throws_bake_error(make_prepare_call(100), {"2020 x 538 x 1220 m", "import.scale: 0.01,"}));
    EXPECT_TRUE(throws_bake_error(make_prepare_call(1000), {"import.scale: 0.001,"}));
    EXPECT_TRUE(throws_bake_error(make_prepare_call(39.37F), {"import.scale: 0.0254,"}));
    EXPECT_TRUE(throws_bake_error(make_prepare_call(0.01F), {"import.scale: 100 "}));
    EXPECT_EQ(make_prepare_call(1)(), "");
    EXPECT_EQ(
        join_warning_codes(
            prepare_level(import_file(get_export_path("level.obj"), {100}).scene, {.check_units = false}).warnings),
        "");
}

TEST(Units, LargeLevelsInMetresPass) {
    LevelBuilder builder;
    builder.begin_object("Terrain");
    builder.add_terrain({0, 2000}, {0, 2000}, 100, [](Vec2 point) { return std::abs(point.x - 900) / 4; });
    builder.begin_object("Sky");
    builder.add_box({-3000, 3000}, {-500, 3000}, {-3000, 3000});
    builder.with_flipped_faces([&] { builder.add_box({-3000, 3000}, {-500, 3000}, {-3000, 3000}); });
    builder.add_triangle({50'000, -2000, 0}, {50'000, -2000, 1}, {50'001, -2000, 0});
    EXPECT_EQ(get_warning_codes(builder.get_scene()), "");
    builder.add_triangle({0, 0, 0}, {0, 0, 1}, {1e20F, 0, 0});
    EXPECT_TRUE(throws_bake_error([&] { return get_warning_codes(builder.get_scene()); }, {"'Sky'", "limit"}));
}

TEST(Facing, FloorsThatFaceDownAreNamedButCeilingsAreNot) {
    LevelBuilder builder;
    const auto add_downward_quad = [&](const char* name, support::Range x, float y, bool double_sided) {
        builder.begin_object(name, {.double_sided = double_sided});
        builder.with_flipped_faces([&] { builder.add_floor_quad(x, {0, 4}, y); });
    };
    builder.begin_object("Hall");
    builder.add_floor_quad({0, 4}, {0, 4}, 0);
    add_downward_quad("Lid", {0, 4}, 3, false);
    add_downward_quad("Rug", {4, 8}, 0, true);
    EXPECT_EQ(get_warning_codes(builder.get_scene()), "");
    add_downward_quad("Porch", {8, 12}, 0, false);
    add_downward_quad("Floor_2", {0, 4}, 6, false);
    const std::vector<Warning> warnings = prepare_level(builder.get_scene(), {}).warnings;
    ASSERT_EQ(join_warning_codes(warnings), "floor_faces_down floor_faces_down");
    EXPECT_TRUE(warnings[0].message.starts_with("'Porch'"));
}

TEST(TrianglesInMemory, NonFiniteTrianglesAreDropped) {
    const Scene scene{
        {{{0, 0, 0}, {0, 0, 4}, {4, 0, 0}}, {{0, 0, 0}, {0, NAN, 4}, {4, 0, 0}}, {{INFINITY, 0, 0}, {}, {}}}};
    const Level level = prepare_level(scene, {});
    EXPECT_EQ(level.get_triangle_count(), 1U);
    EXPECT_EQ(join_warning_codes(level.warnings), "invalid_vertices");
}

TEST(SharedLevelChecks, GoodLevelsPassTheChecks) {
    if (!support::find_shared_directory()) GTEST_SKIP() << support::no_shared_directory_message;
    for (const support::SharedLevel& level : support::get_shared_levels()) {
        const Scene scene = level.load_scene();
        EXPECT_EQ(join_warning_codes(prepare_level(scene, level.get_settings()).warnings),
                  join_warning_codes(scene.warnings))
            << level.file;
    }
}

TEST(Facing, ReversedWindingIsFoundWithinOneMesh) {
    const auto get_codes = [](double degrees, float scale, int flipped_piece) {
        LevelBuilder builder;
        builder.begin_object("level");
        const auto add_piece = [&](int piece, const std::function<void()>& build) {
            piece == flipped_piece ? builder.with_flipped_faces(build) : build();
        };
        builder.with_transform({degrees, {}, {scale, 1, scale}}, [&] {
            add_piece(0, [&] { builder.add_terrain({0, 30}, {0, 30}, 2, [](Vec2) { return 0.0F; }); });
            add_piece(1, [&] { builder.add_slab({10, 20}, {0, 10}, 3.06F); });
            add_piece(2, [&] { builder.add_stairs({.foot = {5.24F, 0, 4}}); });
            builder.add_box({22, 28}, {0, 5}, {20, 28});
            builder.add_stairs({.foot = {5, 0, 20}, .tread_style = support::TreadStyle::floating});
            // A stepped ceiling with no top.
            builder.with_flipped_faces([&] {
                for (float step = 0; step < 8; ++step)
                    builder.add_floor_quad({2 + step / 3, 2 + (step + 1) / 3}, {12, 14}, 2.5F + step / 5);
            });
        });
        return get_warning_codes(builder.get_scene());
    };
    for (const double degrees : {0, 17, 90, 225})
        for (const float scale : {1.0F, 1.7F}) {
            SCOPED_TRACE(std::to_string(degrees) + " degrees, scale " + std::to_string(scale));
            EXPECT_EQ(get_codes(degrees, scale, -1), "");
            for (int piece = 0; piece < 3; ++piece)
                EXPECT_EQ(get_codes(degrees, scale, piece), "floor_faces_down") << piece;
        }
}

}  // namespace
}  // namespace navgraph::import_tests
