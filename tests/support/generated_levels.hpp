#pragma once

#include <cstdint>

#include <navgraph/baker/scene.hpp>

namespace navgraph::support {

/// A square building of 8 m rooms on 4 m floor tiles, with doors, crates and straight stairs. It has no roof, and an
/// agent of radius 0.4 can reach the middle of every room. The defaults give 96 m and about 230,000 triangles.
struct BuildingParams {
    static constexpr float room_size = 8, storey_height = 3.24F;

    int storey_count = 12;
    int rooms_per_side = 12;
    int stairwell_count = 4;
    std::uint32_t seed = 1;

    [[nodiscard]] static Vec3 get_room_centre(int column, int row, int storey) {
        return {room_size * (column + 0.5F), storey_height * storey, room_size * (row + 0.5F)};
    }
};

/// Rolling terrain from 0 to `size` along x and z, with trees and rotated houses. The defaults give a town.
struct LandscapeParams {
    float size = 400;
    /// The side length of one terrain quad.
    float cell_size = 2;
    float trees_per_hectare = 100;
    /// The fraction of 20 m plots that have a house.
    float built_fraction = 0.6F;
    std::uint32_t seed = 1;
};

[[nodiscard]] baker::Scene make_building(const BuildingParams& params = {});
/// Builds a small building whose size, rooms, rotation and position all depend on `seed`.
[[nodiscard]] baker::Scene make_random_building(std::uint32_t seed);
[[nodiscard]] baker::Scene make_landscape(const LandscapeParams& params = {});
/// Builds open terrain with 2.5 million triangles per square kilometre.
[[nodiscard]] baker::Scene make_countryside(float size);

}  // namespace navgraph::support
