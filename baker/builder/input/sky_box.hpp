#pragma once

#include <algorithm>

#include "builder/input/bake_config.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

/// A convex shell that has walkable geometry inside it and is the top of the level. It never counts as a solid, so the
/// floor inside it is not removed.
struct OuterShell {
    /// Indices into the level, in ascending order. Empty if the level has no such shell.
    std::vector<std::uint32_t> triangles;
    /// True if the shell is not baked. Otherwise its faces are floors and walls like any others.
    bool is_sky_box = false;

    [[nodiscard]] bool contains(std::uint32_t triangle) const {
        return std::ranges::binary_search(triangles, triangle);
    }
    [[nodiscard]] std::span<const std::uint32_t> get_sky_box_triangles() const {
        return is_sky_box ? triangles : std::span<const std::uint32_t>();
    }
};

/// A shell is a sky box only if no evidence suggests that it is a room, a building or the ground. docs/design.md lists
/// the conditions.
[[nodiscard]] OuterShell find_outer_shell(const Level& level, const BakeConfig& config);

}  // namespace navgraph::baker
