#include "navmesh/mesh_overlay.hpp"

namespace navgraph::detail {

std::uint32_t MeshOverlay::find_fragment(std::uint32_t baked_polygon, Vec2 point) const noexcept {
    if (!is_clipped(baked_polygon)) return baked_polygon;
    std::uint32_t best = no_index;
    const auto test_containment = [&](std::uint32_t polygon) {
        best = polygon;
        return !mesh.contains(polygon, point) || blocker_counts[polygon] != 0;
    };
    if (!for_each_fragment(baked_polygon, {point, point}, test_containment)) return best;
    float min_score = infinity;
    const auto test_distance = [&](std::uint32_t polygon) {
        const float score = distance(mesh.find_nearest_point(polygon, point), point) +
                            (blocker_counts[polygon] != 0 ? fragment_tolerance : 0);
        if (score < min_score) {
            min_score = score;
            best = polygon;
        }
        return true;
    };
    for_each_fragment(baked_polygon, Rectangle{point, point}.inflate(fragment_tolerance), test_distance);
    // Only a corrupt graph has a point so far outside its polygon that the cells there are empty.
    if (best == no_index) for_each_fragment(baked_polygon, unbounded_rectangle, test_distance);
    return best;
}

}  // namespace navgraph::detail
