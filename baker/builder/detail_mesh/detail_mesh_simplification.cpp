#include <meshoptimizer.h>

#include "builder/detail_mesh/detail_mesh_builder.hpp"
#include "builder/detail_mesh/height_noise.hpp"
#include "builder/detail_mesh/mesh_refinement.hpp"

namespace navgraph::baker {
namespace {

using formats::HeightVertex;

// In metres. The simplifier limits a mean error over each collapsed area, and refinement the error at each vertex.
constexpr float max_mean_error = 0.012F, max_vertex_error = 0.018F, max_height_noise = 0.01F;
constexpr std::size_t max_triangle_count = UINT16_MAX / 3;

// Dense floor is mostly smooth, and storing all its triangles would make the graph as large as the level.
void simplify_dense_mesh(std::vector<unsigned>& indices, std::span<HeightVertex> vertices, double quantum) {
    constexpr std::size_t min_triangle_count = 512;
    constexpr double min_triangles_per_square_metre = 4;
    if (indices.size() <= 3 * min_triangle_count) return;
    std::vector<Vec3> points;
    points.reserve(vertices.size());
    for (const HeightVertex& vertex : vertices)
        points.push_back({static_cast<float>((vertex.x - vertices[0].x) * quantum),
                          static_cast<float>((vertex.y - vertices[0].y) * formats::height_unit),
                          static_cast<float>((vertex.z - vertices[0].z) * quantum)});
    double area = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3)
        area += cross(plan(points[indices[i + 1]] - points[indices[i]]),
                      plan(points[indices[i + 2]] - points[indices[i]])) /
                2;
    const std::size_t triangle_count = indices.size() / 3;
    if (triangle_count <= max_triangle_count &&
        static_cast<double>(triangle_count) < min_triangles_per_square_metre * area)
        return;

    std::vector<float> source_heights(points.size());
    std::ranges::transform(points, source_heights.begin(), &Vec3::y);
    // The simplifier keeps a subset of the vertices, so their noise would use up most of `max_mean_error`.
    remove_height_noise(points, indices, max_height_noise);
    const std::int32_t origin_y = vertices[0].y;
    for (std::size_t i = 0; i < points.size(); ++i)
        vertices[i].y = origin_y + floor_to_int(points[i].y / formats::height_unit + 0.5);
    const float scale = meshopt_simplifyScale(&points[0].x, points.size(), sizeof(Vec3));
    std::vector<unsigned> simplified(indices.size());
    simplified.resize(meshopt_simplify(simplified.data(), indices.data(), indices.size(), &points[0].x, points.size(),
                                       sizeof(Vec3), 0, max_mean_error / scale, meshopt_SimplifyLockBorder, nullptr));
    refine_mesh(simplified, points, source_heights, max_vertex_error);
    if (simplified.size() > 3 * max_triangle_count) {
        simplified.resize(indices.size());
        simplified.resize(meshopt_simplifySloppy(simplified.data(), indices.data(), indices.size(), &points[0].x,
                                                 points.size(), sizeof(Vec3), 3 * max_triangle_count, 1, nullptr));
    }
    indices = std::move(simplified);
}

}  // namespace

void append_detail_mesh(std::span<const HeightVertex> unwelded, double quantum, DetailMeshInfo& detail_mesh,
                        WalkableSurface& surface) {
    detail_mesh.first_vertex = static_cast<std::uint32_t>(surface.vertices.size());
    detail_mesh.first_triangle = static_cast<std::uint32_t>(surface.triangles.size());
    if (unwelded.empty()) return;
    std::vector<unsigned> indices(unwelded.size());
    std::vector<HeightVertex> welded(meshopt_generateVertexRemap(
        indices.data(), nullptr, unwelded.size(), unwelded.data(), unwelded.size(), sizeof(HeightVertex)));
    for (std::size_t i = 0; i < unwelded.size(); ++i) welded[indices[i]] = unwelded[i];
    simplify_dense_mesh(indices, welded, quantum);

    std::vector<std::uint16_t> output_indices(welded.size(), UINT16_MAX);
    const auto get_output_index = [&](unsigned vertex) {
        if (output_indices[vertex] == UINT16_MAX) {
            output_indices[vertex] = detail_mesh.record.vertex_count++;
            surface.vertices.push_back(welded[vertex]);
        }
        return output_indices[vertex];
    };
    for (std::size_t i = 0; i < indices.size(); i += 3)
        surface.triangles.push_back(
            {get_output_index(indices[i]), get_output_index(indices[i + 1]), get_output_index(indices[i + 2])});
    detail_mesh.record.triangle_count = static_cast<std::uint16_t>(indices.size() / 3);
}

}  // namespace navgraph::baker
