#include "floor_locator.hpp"

#include <algorithm>

namespace navgraph::viewer {

std::uint32_t FloorLocator::find_floor(Vec3 position) {
    const Bounds bounds = including(graph_.bounds(), position);
    const float max_reach = length(bounds.max - bounds.min);
    SurfacePoint point;
    // The reach grows, because a snap's cost is proportional to the area that it covers.
    for (float reach = graph_.agent().max_step + 0.1F;; reach *= 2) {
        const SnapOptions options{.sideways = reach, .down = 2 * reach, .up = reach};
        if (query_.snap(position, point, options) == Status::found || !(reach < max_reach)) return point.floor;
    }
}

Json FloorLocator::make_floor_point(Vec3 position) {
    return {{"position", make_json(position)}, {"floor", find_floor(position)}};
}

void FloorLocator::find_supported_floors(const baker::Triangle& triangle, std::vector<std::uint32_t>& floors) {
    constexpr float sample_spacing = 1, max_subdivision_count = 16;
    const Vec3 ab = triangle.b - triangle.a, ac = triangle.c - triangle.a;
    const float subdivision_count =
        std::clamp(std::ceil(std::max(length(ab), length(ac)) / sample_spacing), 1.0F, max_subdivision_count);
    // The navmesh ends a radius from walls, and may pass a step above or below a tread.
    const Agent& agent = graph_.agent();
    const float vertical_reach = agent.max_step + 0.05F;
    const SnapOptions options{.sideways = agent.radius + 0.2F, .down = vertical_reach, .up = vertical_reach};
    floors.clear();
    for (float i = 1.0F / 3; i < subdivision_count; ++i)
        for (float j = 1.0F / 3; i + j < subdivision_count; ++j) {
            const Vec3 sample = triangle.a + ab * (i / subdivision_count) + ac * (j / subdivision_count);
            SurfacePoint point;
            if (query_.snap(sample, point, options) == Status::found && !std::ranges::contains(floors, point.floor))
                floors.push_back(point.floor);
        }
}

}  // namespace navgraph::viewer
