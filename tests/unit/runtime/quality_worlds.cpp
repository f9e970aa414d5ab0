#include "unit/runtime/quality_worlds.hpp"

#include <array>

#include "support/generated_levels.hpp"

namespace navgraph::support {
namespace {

TestWorld make_plain_building(std::uint32_t seed) { return TestWorld(make_random_building(seed)); }

/// Has drops, jumps, and one-way and two-way links that cost less and more than their length.
TestWorld make_linked_building(std::uint32_t seed) {
    Random random(seed);
    const baker::Scene scene = make_random_building(seed);
    BakedLevel unlinked(scene);
    baker::Settings settings{.agent = {.jump_distance = seed % 2 == 0 ? 2.0F : 0.0F, .drop_height = 4}};
    for (const char* name : {"first", "second", "third", "fourth"})
        settings.links.push_back({name,
                                  {pick_surface_point(unlinked.query, random)},
                                  {pick_surface_point(unlinked.query, random)},
                                  random.next_float(0.5F, 25),
                                  random.next_bool(0.5)});
    return TestWorld(scene, settings);
}

/// The filter leaves a uniform cost, and bans an area, the stairs or the links.
TestWorld make_filtered_building(std::uint32_t seed) {
    Random random(seed);
    TestWorld world = make_random_world(seed);
    const float cost = random.next_bool(0.5) ? 1 : random.next_float(0.5F, 2);
    for (std::uint32_t area = 0; area < world.graph.areas().size(); ++area) world.filter.set_area_cost(area, cost);
    world.filter.set_open("road", random.next_bool(0.3));
    for (const Travel kind : {Travel::stairs, Travel::drop, Travel::link})
        if (random.next_bool(0.2)) world.filter.set_travel_factor(kind, banned);
    world.enable_filter();
    return world;
}

TestWorld make_obstructed_world(std::uint32_t seed) {
    Random random(seed);
    TestWorld world = seed % 3 == 0 ? TestWorld(make_open_floor(40)) : make_linked_building(seed);
    for (std::size_t count = 5 + random.next_index(60); count > 0; --count) world.add_random_obstacle(random);
    return world;
}

TestWorld make_building_with_areas(std::uint32_t seed) {
    Random random(seed);
    TestWorld world = make_random_world(seed);
    if (random.next_bool(0.5)) return world;
    world.filter.set_area_cost("mud", random.next_float(0.3F, 10));
    world.filter.set_area_cost("road", random.next_float(0.3F, 3));
    world.filter.set_travel_factor(Travel::stairs, random.next_float(0.5F, 3));
    world.enable_filter();
    return world;
}

/// Has large polygons of different costs, in which a path refracts far from any vertex.
TestWorld make_floor_with_areas(std::uint32_t seed) {
    Random random(seed);
    baker::Settings settings{.areas = {{"water", 10}, {"mud", 3}, {"grass", 1.3F}, {"road", 0.5F}}};
    for (const char* area : {"grass", "mud", "water", "road"}) {
        const Vec2 centre{random.next_float(5, 35), random.next_float(5, 35)};
        const Vec2 axis = make_direction(random.next_float(0, 360));
        const Vec2 along = axis * random.next_float(4, 15), across = Vec2{-axis.z, axis.x} * random.next_float(1, 8);
        settings.volumes.push_back({.outline = {centre - along - across, centre + along - across,
                                                centre + along + across, centre - along + across},
                                    .area = area});
    }
    return TestWorld(make_open_floor(40), settings);
}

TestWorld make_world_with_costly_obstacles(std::uint32_t seed) {
    Random random(seed);
    TestWorld world = seed % 3 == 0 ? TestWorld(make_open_floor(25)) : make_random_world(seed);
    for (std::size_t count = 5 + random.next_index(30); count > 0; --count)
        world.add_random_obstacle(random, count % 4 == 0 ? banned : random.next_float(0.2F, 9));
    return world;
}

/// Has cones and a patch of ridges, all nearly as steep as the agent can walk, on flat ground.
TestWorld make_world_with_steep_hills(std::uint32_t seed) {
    constexpr float gradient = 0.9F;
    Random random(seed);
    std::array<Vec3, 4> peaks;
    for (Vec3& peak : peaks) peak = {random.next_float(0, 40), random.next_float(2, 7), random.next_float(20, 40)};
    const float wavelength = 2 * static_cast<float>(1 + random.next_index(3)), patch_width = random.next_float(4, 12);
    LevelBuilder level;
    level.add_terrain({0, 40}, {0, 40}, 1, [&](Vec2 point) {
        const float ridge_height = std::abs(std::remainder(point.x, wavelength));
        float height = std::min({ridge_height, patch_width / 2 - std::abs(point.z - 8), 15 - std::abs(point.x - 20)});
        for (const Vec3 peak : peaks) height = std::max(height, peak.y - distance(point, plan(peak)));
        return gradient * std::max(0.0F, height);
    });
    return TestWorld(LevelTransform{random.next_float(0, 360)}.apply(std::move(level).get_scene()),
                     {.agent = {.max_slope = 55}});
}

}  // namespace

TestWorld make_hilly_world(std::uint32_t seed) {
    struct Hill {
        Vec2 centre;
        float radius = 0, height = 0;
    };
    Random random(seed);
    std::array<Hill, 8> hills;
    for (Hill& hill : hills) {
        hill = {{random.next_float(0, 40), random.next_float(0, 40)}, random.next_float(3, 12)};
        hill.height = hill.radius * random.next_float(0.3F, 0.54F);
    }
    LevelBuilder level;
    level.add_terrain({0, 40}, {0, 40}, 1, [&](Vec2 point) {
        float height = 0;
        for (const Hill& hill : hills) {
            const float fraction = std::max(0.0F, 1 - distance(point, hill.centre) / hill.radius);
            height = std::max(height, hill.height * fraction * fraction * (3 - 2 * fraction));
        }
        return height;
    });
    for (std::uint32_t count = seed % 2 * 6; count > 0; --count)
        level.with_transform({random.next_float(0, 360), {random.next_float(5, 35), 0, random.next_float(5, 35)}},
                             [&] { level.add_box({-3, 3}, {-1, 10}, {-0.2F, 0.2F}); });
    return TestWorld(level.get_scene());
}

std::span<const WorldFamily> get_world_families() {
    static constexpr std::array families{
        WorldFamily{"buildings", make_plain_building},
        WorldFamily{"links", make_linked_building},
        WorldFamily{"filters", make_filtered_building},
        WorldFamily{"obstacles", make_obstructed_world},
        WorldFamily{"areas", make_building_with_areas},
        WorldFamily{"open_areas", make_floor_with_areas},
        WorldFamily{"costly_obstacles", make_world_with_costly_obstacles},
        WorldFamily{"hills", make_hilly_world, Relief::hilly},
        WorldFamily{"steep_hills", make_world_with_steep_hills, Relief::hilly},
    };
    return families;
}

}  // namespace navgraph::support
