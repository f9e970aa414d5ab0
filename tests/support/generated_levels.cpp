#include "support/generated_levels.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "support/level_builder.hpp"
#include "support/random.hpp"

namespace navgraph::support {
namespace {

constexpr float room_side = BuildingParams::room_size;
constexpr float room_wall_height = BuildingParams::storey_height - LevelBuilder::slab_thickness;

/// Adds a wall along z on the line x = 0.
void add_wall(LevelBuilder& level, bool with_door) {
    const Range x{-0.1F, 0.1F}, y{0, room_wall_height};
    if (with_door)
        level.add_wall_with_door(x, y, {0, room_side}, {3.3F, 4.7F}, 2.2F);
    else
        level.add_box(x, y, {0, room_side});
}

void add_walls(LevelBuilder& level, Random& random, int column, int row, int rooms_per_side) {
    // A door to one of the two earlier neighbours is enough to connect every room of the storey.
    const bool force_west_door = row == 0 || (column > 0 && random.next_bool(0.5));
    const bool has_west_door = column > 0 && (force_west_door || random.next_bool(0.6));
    const bool has_north_door = row > 0 && (!force_west_door || random.next_bool(0.6));
    add_wall(level, has_west_door);
    level.with_transform({.degrees = -90}, [&] { add_wall(level, has_north_door); });
    if (column + 1 == rooms_per_side)
        level.with_transform({.offset = {room_side, 0, 0}}, [&] { add_wall(level, false); });
    if (row + 1 == rooms_per_side)
        level.with_transform({.degrees = -90, .offset = {0, 0, room_side}}, [&] { add_wall(level, false); });
}

void add_plain_room(LevelBuilder& level, Random& random) {
    for (const float x : {0.0F, room_side / 2})
        for (const float z : {0.0F, room_side / 2}) {
            level.add_slab({x, x + room_side / 2}, {z, z + room_side / 2}, 0);
            if (!random.next_bool(0.4)) continue;
            const LevelTransform transform{
                .degrees = random.next_bool(0.5) ? 0 : random.next_float(0, 90),
                .offset = {x + random.next_float(1.5F, 2.5F), 0, z + random.next_float(1.5F, 2.5F)}};
            const float half_size = random.next_float(0.3F, 0.6F), height = random.next_float(0.6F, 2);
            level.with_transform(transform,
                                 [&] { level.add_box({-half_size, half_size}, {0, height}, {-half_size, half_size}); });
        }
}

void add_stairwell(LevelBuilder& level, bool is_bottom_storey, bool is_top_storey) {
    const Flight flight{.foot = {1.5F, 0, 2.2F}, .width = 1.6F, .step_count = 18, .tread_style = TreadStyle::open};
    if (is_bottom_storey)
        level.add_slab({0, room_side}, {0, room_side}, 0);
    else
        level.add_slab_with_hole({0, room_side}, {0, room_side}, 0, {flight.foot.x, flight.get_head().x}, {1.4F, 3});
    if (!is_top_storey) level.add_stairs(flight);
}

float compute_terrain_height(Vec2 p) {
    return 5 * std::sin(p.x * 0.021F) * std::cos(p.z * 0.017F) + 1.5F * std::sin(p.x * 0.063F + p.z * 0.049F) +
           0.3F * std::sin(p.x * 0.23F) * std::sin(p.z * 0.19F);
}

/// Adds a house centred on the origin. Its walls extend into the terrain, which is also its floor.
void add_house(LevelBuilder& level, float half_x, float half_z) {
    const Range y{-2, 4};
    level.add_wall_with_door({-half_x, 0.3F - half_x}, y, {-half_z, half_z}, {-0.8F, 0.8F}, 3.2F);
    level.add_box({half_x - 0.3F, half_x}, y, {-half_z, half_z});
    level.add_box({-half_x, half_x}, y, {-half_z, 0.3F - half_z});
    level.add_box({-half_x, half_x}, y, {half_z - 0.3F, half_z});
    const float ridge_height = y.max + 1.2F * half_z;
    level.add_solid(
        {{{-half_x, y.max, -half_z}, {-half_x, y.max, half_z}, {half_x, y.max, half_z}, {half_x, y.max, -half_z}}},
        {{{-half_x, ridge_height, 0},
          {-half_x, ridge_height, 0},
          {half_x, ridge_height, 0},
          {half_x, ridge_height, 0}}});
}

void add_tree(LevelBuilder& level, Vec2 position, float trunk_radius) {
    const float y = compute_terrain_height(position);
    level.add_column(position, {y - 0.5F, y + 3}, trunk_radius, trunk_radius, 5);
    level.add_column(position, {y + 3, y + 8}, 6 * trunk_radius, 0, 6);
}

}  // namespace

baker::Scene make_building(const BuildingParams& params) {
    Random random(params.seed);
    const int rooms_per_side = params.rooms_per_side;
    std::vector<bool> is_stairwell(rooms_per_side * rooms_per_side);
    for (int remaining = std::min(params.stairwell_count, rooms_per_side * rooms_per_side); remaining > 0;) {
        const std::size_t index = random.next_index(is_stairwell.size());
        if (!is_stairwell[index]) --remaining;
        is_stairwell[index] = true;
    }

    LevelBuilder level;
    for (int storey = 0; storey < params.storey_count; ++storey) {
        level.begin_object("storey_" + std::to_string(storey));
        for (int index = 0; index < rooms_per_side * rooms_per_side; ++index) {
            const int column = index % rooms_per_side, row = index / rooms_per_side;
            level.with_transform(
                {.offset = {room_side * column, BuildingParams::storey_height * storey, room_side * row}}, [&] {
                    add_walls(level, random, column, row, rooms_per_side);
                    if (is_stairwell[index])
                        add_stairwell(level, storey == 0, storey + 1 == params.storey_count);
                    else
                        add_plain_room(level, random);
                });
        }
    }
    return std::move(level).get_scene();
}

baker::Scene make_random_building(std::uint32_t seed) {
    Random random(seed);
    const BuildingParams params{.storey_count = 1 + static_cast<int>(random.next_index(4)),
                                .rooms_per_side = 2 + static_cast<int>(random.next_index(3)),
                                .stairwell_count = 1 + static_cast<int>(random.next_index(3)),
                                .seed = seed};
    const LevelTransform transform{
        .degrees = random.next_bool(0.3) ? 0 : random.next_float(0, 360),
        .offset = {random.next_float(-50, 50), random.next_float(-10, 10), random.next_float(-50, 50)}};
    return transform.apply(make_building(params));
}

baker::Scene make_landscape(const LandscapeParams& params) {
    constexpr float plot_size = 20;
    Random random(params.seed);
    LevelBuilder level;
    level.begin_object("ground");
    level.add_terrain({0, params.size}, {0, params.size}, params.cell_size, compute_terrain_height);

    level.begin_object("houses");
    const int plots_per_side = static_cast<int>(params.size / plot_size);
    for (int index = 0; index < plots_per_side * plots_per_side; ++index) {
        if (!random.next_bool(params.built_fraction)) continue;
        const int column = index % plots_per_side, row = index / plots_per_side;
        const Vec2 centre{plot_size * column + random.next_float(8, 12), plot_size * row + random.next_float(8, 12)};
        const LevelTransform transform{.degrees = random.next_float(0, 360),
                                       .offset = at_height(centre, compute_terrain_height(centre))};
        const Vec2 half_size{random.next_float(3.5F, 6), random.next_float(2.5F, 4)};
        level.with_transform(transform, [&] { add_house(level, half_size.x, half_size.z); });
    }

    level.begin_object("trees");
    for (long remaining = std::lround(params.trees_per_hectare * params.size * params.size / 10'000); remaining > 0;
         --remaining) {
        const Vec2 position{random.next_float(2, params.size - 2), random.next_float(2, params.size - 2)};
        add_tree(level, position, random.next_float(0.2F, 0.4F));
    }
    return std::move(level).get_scene();
}

baker::Scene make_countryside(float size) {
    return make_landscape({.size = size, .cell_size = 1, .trees_per_hectare = 150, .built_fraction = 0.1F});
}

}  // namespace navgraph::support
