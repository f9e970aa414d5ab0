#include "builder/input/source_floor_query.hpp"

#include <fmt/format.h>

#include "builder/input/walkability.hpp"
#include "navmesh/detail_mesh.hpp"

namespace navgraph::baker {

void SourceFloorQuery::cache_floors(std::span<const std::uint32_t> triangles) {
    const Level& level = context_.level;
    cached_chunk_ = triangles.data();
    std::vector<const Triangle*> upward(triangles.size());
    std::size_t count = 0;
    for (const std::uint32_t index : triangles) {
        const Triangle& triangle = *(upward[count] = &level.get_triangle(index));
        // Steep faces count too: they may be bevels.
        const float up = compute_normal(triangle).y;
        count += (level.get_tags(triangle).double_sided ? std::abs(up) : up) > 0 ? 1 : 0;
    }
    floors_.resize(count);
    batch_bounds_.assign((count + batch_size - 1) / batch_size, {});
    for (std::size_t i = 0; i < count; ++i) {
        floors_[i] = {SimdAabb(*upward[i]), upward[i]};
        batch_bounds_[i / batch_size] = batch_bounds_[i / batch_size].merged_with(floors_[i].first);
    }
}

SourceFloorQuery::Hit SourceFloorQuery::find_floor(Vec3 point) {
    if (const auto triangles = context_.bins.get_triangles_near(plan(point)); triangles.data() != cached_chunk_)
        cache_floors(triangles);
    const float step = 1.1F * context_.config.max_step;
    const Bounds ray_bounds{point - Vec3{0, step, 0}, point + Vec3{0, step, 0}};
    Hit hit{nullptr, ray_bounds.min.y};
    for (std::size_t first = 0; first < floors_.size(); first += batch_size) {
        if (!batch_bounds_[first / batch_size].intersects(SimdAabb(ray_bounds))) continue;
        for (const auto& [aabb, triangle] :
             std::span(floors_).subspan(first, std::min(batch_size, floors_.size() - first))) {
            if (!aabb.intersects(SimdAabb(ray_bounds))) continue;
            detail::HeightProbe probe(plan(point), ray_bounds.max.y);
            probe.test_triangle(triangle->a, triangle->c, triangle->b);
            probe.test_triangle(triangle->a, triangle->b, triangle->c);
            if (probe.is_covered() && probe.get_height() >= hit.height) hit = {triangle, probe.get_height()};
        }
    }
    return hit;
}

std::string SourceFloorQuery::find_object_name(Vec3 point) {
    const Hit hit = find_floor(point);
    return hit.triangle == nullptr ? "" : context_.level.get_tags(*hit.triangle).name;
}

std::string SourceFloorQuery::format_object_name(Vec3 point) {
    const std::string name = find_object_name(point);
    return name.empty() ? name : fmt::format(" (\"{}\")", name);
}

}  // namespace navgraph::baker
