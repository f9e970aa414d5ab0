// Writes the sample tower as a glb file.
#include <algorithm>
#include <array>
#include <iostream>
#include <stdexcept>

#include "support/glb_writer.hpp"
#include "support/level_builder.hpp"

namespace {

using navgraph::Vec2;
using navgraph::support::LevelBuilder;
using navgraph::support::Range;
using navgraph::support::TreadStyle;

constexpr int storey_count = 4;
constexpr float tile_size = 4, tower_side = 16, storey_height = 3.6F, railing_height = 1.1F;
constexpr Range wall_extent_y{0, storey_height - LevelBuilder::slab_thickness}, railing_extent_y{0, railing_height};

struct Opening {
    int storey, column, row;
    friend bool operator==(Opening, Opening) = default;
};
/// The floor tiles that are omitted for stairs to pass through.
constexpr std::array<Opening, 4> openings{{{1, 0, 0}, {1, 1, 0}, {2, 3, 3}, {3, 2, 0}}};

void add_tile(LevelBuilder& level, const std::string& name, Vec2 corner) {
    level.begin_object(name, {.material = "flagstone"});
    level.add_slab({corner.x, corner.x + tile_size}, {corner.z, corner.z + tile_size}, 0);
}

/// Adds a wall along x or z, with an optional 1.6 m doorway `door_offset` metres from its start.
void add_wall(LevelBuilder& level, Vec2 from, Vec2 to, Range y, std::optional<float> door_offset = {}) {
    const float length = distance(from, to);
    level.with_transform({.degrees = from.z == to.z ? -90.0 : 0.0, .offset = at_height(from, 0)}, [&] {
        if (door_offset)
            level.add_wall_with_door({-0.1F, 0.1F}, y, {0, length}, {*door_offset - 0.8F, *door_offset + 0.8F}, 2.3F);
        else
            level.add_box({-0.1F, 0.1F}, y, {0, length});
    });
}

void add_storey(LevelBuilder& level, int storey) {
    const std::string name = "storey" + std::to_string(storey);
    for (int row = 0; row < 4; ++row)
        for (int column = 0; column < 4; ++column)
            if (std::count(openings.begin(), openings.end(), Opening{storey, column, row}) == 0)
                add_tile(level, name + "_tile" + std::to_string(4 * row + column),
                         {tile_size * column, tile_size * row});

    const bool is_roof = storey + 1 == storey_count;
    const Range y = is_roof ? railing_extent_y : wall_extent_y;
    level.begin_object(name + "_walls", {.material = "brick"});
    add_wall(level, {0, 0}, {tower_side, 0}, y);
    add_wall(level, {0, tower_side}, {tower_side, tower_side}, y);
    add_wall(level, {0, 0}, {0, tower_side}, y, storey == 0 ? std::optional(14.0F) : std::nullopt);
    add_wall(level, {tower_side, 0}, {tower_side, tower_side}, y, is_roof ? std::optional(10.0F) : std::nullopt);
    if (!is_roof) add_wall(level, {0, 8}, {tower_side, 8}, y, storey == 1 ? 6 : 10);
}

void add_stairs(LevelBuilder& level) {
    const auto add_on_storey = [&](int storey, const std::string& name, const std::function<void()>& build) {
        level.begin_object(name, {.material = "oak"});
        level.with_transform({.offset = {0, storey_height * storey, 0}}, build);
    };
    add_on_storey(0, "straight_flight",
                  [&] { level.add_stairs({.foot = {2.4F, 0, 1.1F}, .width = 2, .step_count = 20}); });
    add_on_storey(1, "gallery_railing", [&] {
        add_wall(level, {0, 4.1F}, {8.2F, 4.1F}, railing_extent_y);
        add_wall(level, {8.1F, 2.1F}, {8.1F, 4.1F}, railing_extent_y);
    });
    add_on_storey(1, "switchback", [&] {
        level.add_switchback(
            {.foot = {12, 0, 13.65F}, .run = 0.24F, .step_count = 10, .tread_style = TreadStyle::open});
    });
    add_on_storey(2, "switchback_railing", [&] {
        add_wall(level, {11.8F, 11.9F}, {tower_side, 11.9F}, railing_extent_y);
        add_wall(level, {11.9F, 11.9F}, {11.9F, 14.4F}, railing_extent_y);
    });
    add_on_storey(2, "spiral", [&] {
        level.add_spiral({.centre = {10, 0, 2}, .outer_radius = 1.9F, .rise = storey_height / 16});
        level.add_slab({10, 12}, {2, 4}, storey_height);
    });
}

/// Adds a bridge that leads east from the roof to the lookout.
void add_bridge_and_lookout(LevelBuilder& level) {
    level.begin_object("bridge", {.material = "oak"});
    level.add_slab({tower_side, 24}, {9, 11}, 0);
    add_wall(level, {tower_side, 9.1F}, {24, 9.1F}, railing_extent_y);
    add_wall(level, {tower_side, 10.9F}, {24, 10.9F}, railing_extent_y);

    add_tile(level, "lookout_tile", {24, 8});
    level.begin_object("lookout", {.material = "brick"});
    level.add_column({26, 10}, {-storey_height * (storey_count - 1), -LevelBuilder::slab_thickness}, 1.2F, 1.8F);
    add_wall(level, {24, 8}, {28, 8}, railing_extent_y);
    add_wall(level, {24, 12}, {28, 12}, railing_extent_y);
    add_wall(level, {24, 8}, {24, 12}, railing_extent_y, 2);
    add_wall(level, {28, 8}, {28, 12}, railing_extent_y);
}

navgraph::baker::Scene make_tower() {
    LevelBuilder level;
    add_tile(level, "porch_tile", {-tile_size, 12});
    for (int storey = 0; storey < storey_count; ++storey)
        level.with_transform({.offset = {0, storey_height * storey, 0}}, [&] { add_storey(level, storey); });
    add_stairs(level);
    level.with_transform({.offset = {0, storey_height * (storey_count - 1), 0}},
                         [&] { add_bridge_and_lookout(level); });
    return std::move(level).get_scene();
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw std::runtime_error("usage: make_tower FILE.glb");
        navgraph::support::write_glb(make_tower(), argv[1]);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
