#include "navmesh/nearest_point.hpp"

namespace navgraph::detail {

float NearestSurfacePoint::test_sample(std::uint32_t polygon, Vec2& sample) noexcept {
    sample = view_.mesh->find_nearest_point(polygon, sample);
    const Vec3 position = view_.project_to_surface(polygon, sample);
    const float separation = std::min(distance(position, point_), 3e38F);
    if (separation < min_distance_) {
        min_distance_ = separation;
        best_ = {position, polygon};
    }
    return separation;
}

// On a slope, the nearest point is not the nearest in plan view. A grid finds its neighbourhood, and a pattern search
// converges on it.
void NearestSurfacePoint::test_polygon(std::uint32_t polygon, bool searches_slopes) noexcept {
    const auto [low, high] = view_.get_height_range(polygon);
    Vec2 centre = view_.mesh->find_nearest_point(polygon, plan(point_));
    const float height_gap = std::max({low - point_.y, point_.y - high, 0.0F});
    if (length(Vec2{distance(centre, plan(point_)), height_gap}) > min_distance_) return;
    float centre_distance = test_sample(polygon, centre);
    if (!searches_slopes || low == high) return;

    const auto test_grid = [&](Vec2 origin, Vec2 spacing, int count) {
        for (int row = 0; row < count; ++row) {
            for (int column = 0; column < count; ++column) {
                Vec2 sample =
                    origin + Vec2{spacing.x * static_cast<float>(column), spacing.z * static_cast<float>(row)};
                if (const float separation = test_sample(polygon, sample); separation < centre_distance) {
                    centre_distance = separation;
                    centre = sample;
                }
            }
        }
    };
    const Bounds bounds = view_.mesh->compute_xz_bounds(polygon);
    const Vec2 first{std::max(bounds.min.x, point_.x - min_distance_),
                     std::max(bounds.min.z, point_.z - min_distance_)};
    const Vec2 last{std::min(bounds.max.x, point_.x + min_distance_), std::min(bounds.max.z, point_.z + min_distance_)};
    constexpr float tread_depth = 0.2F;
    const float extent = std::max(last.x - first.x, last.z - first.z);
    const int interval_count = std::clamp(floor_to_int(extent / tread_depth), 1, 24);
    Vec2 spacing = (last - first) * (1 / static_cast<float>(interval_count));
    test_grid(first, spacing, interval_count + 1);
    for (int iteration = 0; iteration < 7; ++iteration) {
        spacing = spacing * 0.5F;
        test_grid(centre - spacing, spacing, 3);
    }
}

}  // namespace navgraph::detail
