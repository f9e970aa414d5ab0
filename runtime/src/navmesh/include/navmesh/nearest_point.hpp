#pragma once

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// Finds the surface point nearest to a point in 3D, among the polygons that it is given.
class NearestSurfacePoint {
public:
    NearestSurfacePoint(const NavMeshView& view, Vec3 point) noexcept : view_(view), point_(point) {}

    /// Tests the polygons for which `is_allowed(polygon)` is true, in boxes of growing size around the point.
    template <class IsAllowed>
    [[nodiscard]] NavLocation find_location(IsAllowed is_allowed) noexcept {
        const Bounds& bounds = view_.surface->bounds;
        const float max_radius = distance(point_, bounds.min) + distance(bounds.min, bounds.max);
        for (float radius = 2;; radius *= 4) {
            // The first pass gives a bound that spares most sloped polygons the search of the second.
            for (const bool searches_slopes : {false, true}) {
                const Bounds box = inflate({point_, point_}, std::min(radius, min_distance_) + detail_height_tolerance);
                view_.for_each_polygon_in(box, [&](std::uint32_t polygon) {
                    if (is_allowed(polygon)) test_polygon(polygon, searches_slopes);
                    return true;
                });
            }
            if (radius >= max_radius || min_distance_ <= radius) return best_;
        }
    }

private:
    void test_polygon(std::uint32_t polygon, bool searches_slopes) noexcept;
    /// Tests the point of `polygon` nearest to `sample`, and returns its distance.
    float test_sample(std::uint32_t polygon, Vec2& sample) noexcept;

    const NavMeshView& view_;
    Vec3 point_;
    NavLocation best_{{}, no_index};
    float min_distance_ = infinity;
};

}  // namespace navgraph::detail
