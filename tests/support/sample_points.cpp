#include "support/sample_points.hpp"

#include <algorithm>

#include "support/level_builder.hpp"
#include "support/random.hpp"

namespace navgraph::support {

std::vector<Vec3> sample_standing_points(const TriangleChecker& checker, std::size_t count, std::uint32_t seed) {
    const std::span<const baker::Triangle> triangles = checker.get_triangles();
    const float min_normal_y = make_direction(checker.get_agent().max_slope).x;
    std::vector<double> cumulative_areas;
    double area = 0;
    for (const baker::Triangle& triangle : triangles) {
        const Vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
        if (normal.y >= min_normal_y * length(normal)) area += normal.y;
        cumulative_areas.push_back(area);
    }

    Random random(seed);
    std::vector<Vec3> points;
    for (std::size_t attempt_count = 0; area > 0 && attempt_count < 100 * count && points.size() < count;
         ++attempt_count) {
        const auto chosen =
            std::upper_bound(cumulative_areas.begin(), cumulative_areas.end(), area * random.next_fraction());
        const baker::Triangle& triangle = triangles[chosen - cumulative_areas.begin()];
        float u = random.next_float(0, 1), v = random.next_float(0, 1);
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        const Vec3 point = triangle.a + (triangle.b - triangle.a) * u + (triangle.c - triangle.a) * v;
        if (!checker.check_position(point)) points.push_back(point);
    }
    return points;
}

std::vector<Vec3> sample_points_near_walls(const TriangleChecker& checker, std::span<const Vec3> origins,
                                           std::uint32_t seed) {
    const Agent& agent = checker.get_agent();
    Random random(seed);
    std::vector<Vec3> points;
    for (const Vec3 origin : origins) {
        const Vec3 ray_origin = origin + Vec3{0, agent.height / 2, 0};
        const Vec3 direction = at_height(make_direction(random.next_float(0, 360)), 0);
        const std::optional<float> wall_distance = checker.cast_ray(ray_origin, direction, 20 * agent.height);
        if (!wall_distance) continue;
        const Vec3 near_wall =
            ray_origin + direction * (*wall_distance - random.next_float(0.01F, std::max(agent.radius, 0.02F)));
        if (const std::optional<float> depth = checker.cast_ray(near_wall, {0, -1, 0}, 2 * agent.height))
            points.push_back(near_wall - Vec3{0, *depth, 0});
    }
    return points;
}

}  // namespace navgraph::support
