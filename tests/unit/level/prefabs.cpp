#include "unit/level/prefabs.hpp"

namespace navgraph::import_tests {

using support::Flight;
using support::LevelBuilder;
using support::Range;
using support::TreadStyle;

std::vector<PrefabLevel> make_prefab_levels() {
    std::vector<PrefabLevel> levels;
    const auto add_level = [&](const char* name, Range x, Range z,
                               const std::function<void(LevelBuilder&)>& build_prefab) {
        LevelBuilder builder;
        builder.begin_object("Ground");
        builder.add_slab({-6, 10}, {-6, 6}, 0);
        builder.begin_object("Upstairs");
        builder.add_slab(x, z, 4);
        builder.begin_object("Prefab_nav_stairs");
        build_prefab(builder);
        levels.push_back({name, builder.get_scene(), {-4, 0, -4}, {(x.min + x.max) / 2, 4, (z.min + z.max) / 2}});
    };
    const auto add_straight_level = [&](const char* name, const std::function<void(LevelBuilder&)>& build_prefab) {
        add_level(name, {4, 8}, {-2, 2}, build_prefab);
    };
    const auto make_steep_flight = [](TreadStyle tread_style, int step_count = 8) {
        return Flight{{0, 0, 0}, 2, 0.5F, 0.5F, step_count, tread_style};
    };

    add_straight_level("solid", [&](LevelBuilder& b) { b.add_stairs(make_steep_flight(TreadStyle::solid)); });
    add_straight_level("floating", [&](LevelBuilder& b) { b.add_stairs(make_steep_flight(TreadStyle::floating)); });
    add_straight_level("bevelled", [&](LevelBuilder& b) { b.add_stairs(make_steep_flight(TreadStyle::bevelled)); });
    add_straight_level("nearly a ladder", [&](LevelBuilder& b) { b.add_stairs({{2, 0, 0}, 2, 0.5F, 0.25F, 8}); });
    add_straight_level("smooth", [](LevelBuilder& b) { b.add_ramp({1.2F, 4}, {0, 4}, {-1, 1}); });
    add_level("no top tread", {3.5F, 8}, {-2, 2},
              [&](LevelBuilder& b) { b.add_stairs(make_steep_flight(TreadStyle::solid, 7)); });
    add_straight_level("stacked, between walls", [](LevelBuilder& b) {
        for (int i = 0; i < 8; ++i) b.add_box({0.5F * i, 4}, {0.5F * i, 0.5F * (i + 1)}, {-1, 1});
        b.begin_object("Walls_nav_stairs");
        for (const float z : {-1.2F, 1.0F}) b.add_box({0, 4}, {0, 5}, {z, z + 0.2F});
    });
    add_straight_level("an object a step", [](LevelBuilder& b) {
        for (int i = 0; i < 8; ++i) {
            b.begin_object("Step_nav_stairs");
            b.add_box({0.5F * i, 0.5F * (i + 1)}, {0, 0.5F * (i + 1)}, {-1, 1});
        }
    });
    const Flight half_flight = make_steep_flight(TreadStyle::solid, 4);
    const Vec3 head = LevelBuilder().add_switchback(half_flight);
    add_level("switchback", {head.x - 3, head.x}, {head.z - 1, head.z + 1},
              [&](LevelBuilder& b) { b.add_switchback(half_flight); });
    add_level("spiral", {-3, 0}, {-3.5F, -0.2F},
              [](LevelBuilder& b) { b.add_spiral({{0, 0, 0}, 0.4F, 2.5F, 0.5F, 16, 8}); });
    levels.back().start = {4, 0, -4};
    return levels;
}

}  // namespace navgraph::import_tests
