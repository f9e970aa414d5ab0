#include "builder/input/enclosing_solid.hpp"

#include "builder/common/plan_geometry.hpp"

namespace navgraph::baker {

const Triangle* find_enclosing_face(const Level& level, const BakeConfig& config, const OuterShell& shell,
                                    std::span<const std::uint32_t> candidates, Vec3 floor_point) {
    struct RayHit {
        float y;
        bool faces_up;
        std::uint32_t triangle;
        auto operator<=>(const RayHit&) const = default;
    };
    std::vector<RayHit> hits;
    for (const std::uint32_t index : candidates) {
        const Triangle& triangle = level.get_triangle(index);
        const Vec3 normal = compute_normal(triangle);
        if (normal.y == 0 || !contains_in_plan(triangle, plan(floor_point)) || shell.contains(index) ||
            level.get_tags(triangle).role == Role::ignored)
            continue;
        const float y = triangle.a.y - dot(plan(normal), plan(floor_point - triangle.a)) / normal.y;
        if (y > floor_point.y + config.min_headroom / 2) hits.push_back({y, normal.y > 0, index});
    }
    std::ranges::sort(hits);
    int winding_number = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        // A ray through an edge hits both of its triangles.
        if (i > 0 && hits[i].y == hits[i - 1].y && hits[i].faces_up == hits[i - 1].faces_up) continue;
        winding_number += hits[i].faces_up ? 1 : -1;
        if (winding_number > 0) return &level.get_triangle(hits[i].triangle);
    }
    return nullptr;
}

}  // namespace navgraph::baker
