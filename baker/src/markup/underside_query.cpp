#include "markup/underside_query.hpp"

#include <algorithm>
#include <cmath>

#include "builder/common/plan_geometry.hpp"
#include "builder/common/simd_aabb.hpp"

namespace navgraph::baker {

UndersideQuery::UndersideQuery(std::span<const TriangleBatch> batches, std::span<const PartTags> parts,
                               const Agent& agent)
    : batches_(batches), parts_(parts), agent_height_(agent.height), plan_triangles_(batches.size()) {}

std::span<const UndersideQuery::PlanTriangle> UndersideQuery::get_plan_triangles(std::size_t batch) {
    std::optional<std::vector<PlanTriangle>>& cached = plan_triangles_[batch];
    if (cached) return *cached;
    std::vector<PlanTriangle>& triangles = cached.emplace();
    triangles.reserve(batches_[batch].triangles.size());
    for (const Triangle& triangle : batches_[batch].triangles) {
        if (const Vec3 normal = compute_normal(triangle); !(normal.y * normal.y > 1e-4F * dot(normal, normal)))
            continue;
        const Bounds box = SimdAabb(triangle).to_bounds();
        triangles.push_back({{box.min.x, box.min.z, -box.max.x, -box.max.z}, &triangle});
    }
    return triangles;
}

std::optional<float> UndersideQuery::measure_gap(Vec3 point) {
    constexpr float tolerance = 0.02F;
    const Float4 point_box(point.x, point.z, -point.x, -point.z);
    int winding_number = 0;
    float gap = HUGE_VALF;
    // Returns false if the batch has a top face just above the point.
    const auto intersect_batch = [&](std::size_t batch) {
        for (const auto& [box, triangle] : get_plan_triangles(batch)) {
            if ((box > point_box).get_bits() != 0 || !contains_in_plan(*triangle, plan(point))) continue;
            const Vec3 normal = compute_normal(*triangle);
            const float height = triangle->a.y - point.y - dot(plan(normal), plan(point - triangle->a)) / normal.y;
            if (normal.y > 0 || parts_[batches_[batch].part].double_sided) {
                if (height >= -tolerance && height <= agent_height_) return false;
                if (height < 0) gap = std::min(gap, -height);
            }
            if (height > tolerance) winding_number += normal.y > 0 ? 1 : -1;
        }
        return true;
    };
    // Most downward faces have a top face just above them, so the batches at that height come first.
    distant_batches_.clear();
    for (std::size_t batch = 0; batch < batches_.size(); ++batch) {
        const Bounds& bounds = batches_[batch].bounds;
        if (!contains_in_plan(bounds, plan(point)) || parts_[batches_[batch].part].role == Role::ignored) continue;
        if (bounds.max.y < point.y - tolerance || bounds.min.y > point.y + agent_height_) {
            distant_batches_.push_back(batch);
        } else if (!intersect_batch(batch)) {
            return std::nullopt;
        }
    }
    if (!std::ranges::all_of(distant_batches_, intersect_batch) || winding_number > 0) return std::nullopt;
    return gap;
}

}  // namespace navgraph::baker
