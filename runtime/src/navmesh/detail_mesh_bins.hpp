#pragma once

#include "navmesh/detail_mesh.hpp"

namespace navgraph::detail {

struct Bin {
    std::uint32_t x, z;
};

/// `point` is in the detail mesh's local coordinates. A point outside the grid maps to the nearest bin.
inline Bin find_bin(const DetailMesh& detail_mesh, Vec2 point) {
    const auto clamp_to_grid = [&](float coordinate) {
        return static_cast<std::uint32_t>(
            std::min(std::max(0.0F, coordinate), static_cast<float>(detail_mesh.bins_per_side - 1)));
    };
    return {clamp_to_grid(point.x * detail_mesh.bins_per_unit.x), clamp_to_grid(point.z * detail_mesh.bins_per_unit.z)};
}

inline std::uint32_t get_bin_index(const DetailMesh& detail_mesh, Bin bin) {
    return detail_mesh.first_bin + bin.z * detail_mesh.bins_per_side + bin.x;
}

}  // namespace navgraph::detail
