#include "builder/input/offset_advice.hpp"

#include <cmath>

#include <fmt/format.h>

#include "builder/common/plan_geometry.hpp"

namespace navgraph::baker {

std::string format_offset_advice(const Level& level, const ImportSettings& import, float max_distance) {
    Bounds bounds = empty_bounds;
    for (std::size_t i = 0; i < level.get_triangle_count(); ++i)
        if (const Triangle& triangle = level.get_triangle(i); level.get_tags(triangle).role != Role::ignored)
            bounds = expand_bounds(bounds, triangle);
    const Vec3 size = bounds.max - bounds.min, centre = bounds.min + size * 0.5F;
    if (!(std::max({size.x, size.y, size.z}) < max_distance / 2)) return {};
    // Multiples of 100 m are easy to apply in a game, and keep the default grid aligned.
    const auto compute_offset = [&](std::size_t axis, double coordinate) {
        return std::round((import.offset[axis] - coordinate) / 100) * 100 + 0.0;
    };
    return fmt::format("move the level to the origin with import.offset: [{:.0f}, {:.0f}, {:.0f}]",
                       compute_offset(0, centre.x), compute_offset(1, centre.y), compute_offset(2, centre.z));
}

}  // namespace navgraph::baker
