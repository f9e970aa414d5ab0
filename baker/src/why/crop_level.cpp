#include "why/crop_level.hpp"

namespace navgraph::baker {

Level crop_level(const LevelIndex& index, const Bounds& box) {
    const Level& level = index.get_level();
    Level cropped{.parts = level.parts, .areas = level.areas};
    std::vector<std::uint32_t> indices;
    index.query_triangles(box, indices);
    for (const std::uint32_t item_index : indices) {
        const Triangle& triangle = level.get_triangle(item_index);
        ClippedTriangle clipped(triangle);
        const std::span<const Vec3> vertices =
            clipped.clip(&Vec3::x, {box.min.x, box.max.x}).clip(&Vec3::z, {box.min.z, box.max.z}).get_vertices();
        for (std::size_t i = 2; i < vertices.size(); ++i)
            cropped.added.push_back({vertices[0], vertices[i - 1], vertices[i], triangle.part});
    }
    index.query_blocked_volumes(box, indices);
    for (const std::uint32_t item_index : indices) cropped.volumes.push_back(level.volumes[item_index]);
    return cropped;
}

}  // namespace navgraph::baker
