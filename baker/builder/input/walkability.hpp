#pragma once

#include <algorithm>
#include <cmath>

#include "builder/common/plan_geometry.hpp"
#include "builder/input/bake_config.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Returns whether the agent can stand on a face with `normal`, which need not be normalized.
[[nodiscard]] inline bool is_walkable(Vec3 normal, const PartTags& tags, const BakeConfig& config) {
    const float up = tags.double_sided ? std::abs(normal.y) : normal.y;
    const float min_normal_y = tags.role == Role::stairs ? 0.1F : config.min_normal_y;
    // The signed square avoids an unpredictable branch. The lower bound rejects slivers, whose squares both round to 0.
    return tags.role != Role::obstacle &&
           up * std::abs(up) >= std::max(min_normal_y * min_normal_y * dot(normal, normal), 1e-24F);
}

/// Returns whether `triangle` faces up and is narrower than the scanline spacing, and so than the agent's foot. Where
/// such facets cover the ground, its slope is that of the plane that fits them, not that of each facet.
[[nodiscard]] inline bool is_facet(const Triangle& triangle, Vec3 normal, const PartTags& tags,
                                   const BakeConfig& config) {
    const Vec3 ab = triangle.b - triangle.a, bc = triangle.c - triangle.b, ca = triangle.a - triangle.c;
    const float up = tags.double_sided ? std::abs(normal.y) : normal.y, spacing = config.get_scanline_spacing();
    const float normal_squared = dot(normal, normal);
    // The normal's length is the longest edge times the altitude on it. Vertical faces have no plan area.
    return tags.role == Role::solid && up * std::abs(up) > 1e-4F * normal_squared &&
           normal_squared < spacing * spacing * std::max({dot(ab, ab), dot(bc, bc), dot(ca, ca)});
}

/// Packs all the tags of a triangle that a chunk's result depends on.
[[nodiscard]] inline std::uint32_t pack_tag_bits(const PartTags& tags) {
    return static_cast<std::uint32_t>(tags.role) << 16 | std::uint32_t{tags.area} << 8 | (tags.double_sided ? 1U : 0U);
}

}  // namespace navgraph::baker
