#include "markup/triangle_batches.hpp"

#include <algorithm>

#include "builder/common/plan_geometry.hpp"
#include "builder/common/simd_aabb.hpp"

namespace navgraph::baker {

std::optional<std::vector<TriangleBatch>> make_triangle_batches(std::span<const Triangle> triangles,
                                                                std::size_t part_count) {
    constexpr std::size_t max_batch_size = 128;
    std::vector<TriangleBatch> batches;
    batches.reserve(part_count + triangles.size() / max_batch_size + 1);
    // Remains 0 unless a coordinate is not finite.
    Float4 nan_accumulator = 0;
    for (std::size_t first = 0, end = 0; first < triangles.size(); first = end) {
        const std::uint32_t part = triangles[first].part;
        SimdAabb aabb;
        for (const std::size_t last = std::min(first + max_batch_size, triangles.size());
             end < last && triangles[end].part == part; ++end) {
            const Triangle& triangle = triangles[end];
            aabb = aabb.merged_with(SimdAabb(triangle));
            nan_accumulator = nan_accumulator + (load_vertex(triangle, 0) * 0 + load_vertex(triangle, 1) * 0 +
                                                 load_vertex(triangle, 2).swizzle<0, 1, 2, 2>() * 0);
        }
        batches.push_back({triangles.subspan(first, end - first), part < part_count ? part : 0, aabb.to_bounds()});
    }
    if (compare_equal(nan_accumulator, 0).get_bits() != 15) return std::nullopt;
    return batches;
}

std::optional<float> find_floor_height(std::span<const TriangleBatch> batches, std::span<const PartTags> parts,
                                       Vec2 point, float min_height, float max_height) {
    std::optional<float> highest;
    for (const TriangleBatch& batch : batches) {
        if (!contains_in_plan(batch.bounds, point) || batch.bounds.max.y < min_height ||
            batch.bounds.min.y > max_height || parts[batch.part].role != Role::solid)
            continue;
        for (const Triangle& triangle : batch.triangles) {
            if (!contains_in_plan(triangle, point)) continue;
            const Vec3 normal = compute_normal(triangle);
            if (!((parts[batch.part].double_sided ? std::abs(normal.y) : normal.y) > 0.5F * length(normal))) continue;
            const float height = triangle.a.y - dot(plan(normal), point - plan(triangle.a)) / normal.y;
            if (height >= min_height && height <= max_height) highest = std::max(height, highest.value_or(height));
        }
    }
    return highest;
}

}  // namespace navgraph::baker
