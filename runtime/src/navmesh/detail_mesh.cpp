#include "navmesh/detail_mesh.hpp"

#include "navmesh/detail_mesh_bins.hpp"

namespace navgraph::detail {
namespace {

/// In fixed-point units. A polygon rarely extends this far beyond the triangles of its detail mesh.
constexpr float initial_edge_search_radius = 32;

float dequantize_height(const DetailMesh& detail_mesh, float height) {
    return static_cast<float>((detail_mesh.origin.y + double{height} * (1 << detail_mesh.height_shift)) *
                              formats::height_unit);
}

}  // namespace

// Rounding to 1/16 unit puts a polygon's vertex back exactly on the triangle edge that it was baked on.
inline Vec2 DetailMeshSet::to_local(const DetailMesh& detail_mesh, Vec2 point) const noexcept {
    const auto to_local_coordinate = [&](float coordinate, float origin, std::int32_t mesh_origin) {
        return static_cast<float>(
                   floor_to_int(((double{coordinate} - origin) * units_per_metre_ - mesh_origin) * 16 + 0.5)) /
               16;
    };
    return {to_local_coordinate(point.x, origin_.x, detail_mesh.origin.x),
            to_local_coordinate(point.z, origin_.z, detail_mesh.origin.z)};
}

Vec3 DetailMeshSet::to_world(const DetailMesh& detail_mesh, DetailVertex vertex) const noexcept {
    return {static_cast<float>(origin_.x + (detail_mesh.origin.x + vertex.x) / units_per_metre_),
            dequantize_height(detail_mesh, vertex.y),
            static_cast<float>(origin_.z + (detail_mesh.origin.z + vertex.z) / units_per_metre_)};
}

inline HeightProbe DetailMeshSet::probe_triangles(const DetailMesh& detail_mesh, Vec2 point) const noexcept {
    HeightProbe probe(point, detail_mesh.max_local_height);
    const DetailVertex* vertices = &vertices_[detail_mesh.first_vertex];
    for (const std::uint16_t quad : bins_[get_bin_index(detail_mesh, find_bin(detail_mesh, point))]) {
        const Quad& corners = quads_[detail_mesh.first_quad + quad];
        const auto get_vertex = [&](std::size_t i) { return vertices[corners[i]].to_vec3(); };
        // Selects the triangle by index arithmetic, because a conditional would compile to an unpredictable branch.
        const std::size_t first =
            2 * static_cast<std::size_t>(cross(plan(get_vertex(2)) - point, plan(get_vertex(0)) - point) < 0);
        probe.test_triangle(get_vertex(first), get_vertex(first + 1), get_vertex(2 - first));
    }
    return probe;
}

bool DetailMeshSet::is_inside_triangle(const DetailMesh& detail_mesh, Vec2 point) const noexcept {
    return probe_triangles(detail_mesh, to_local(detail_mesh, point)).is_covered();
}

void DetailMeshSet::probe_edges(const DetailMesh& detail_mesh, Vec2 point, HeightProbe& probe) const noexcept {
    const DetailVertex* vertices = &vertices_[detail_mesh.first_vertex];
    for (float radius = initial_edge_search_radius;; radius *= 4) {
        const Bin low = find_bin(detail_mesh, point - Vec2{radius, radius});
        const Bin high = find_bin(detail_mesh, point + Vec2{radius, radius});
        for (Bin bin = low; bin.z <= high.z; ++bin.z) {
            for (bin.x = low.x; bin.x <= high.x; ++bin.x) {
                for (const std::uint16_t quad : bins_[get_bin_index(detail_mesh, bin)]) {
                    const Quad& corners = quads_[detail_mesh.first_quad + quad];
                    for (std::size_t i = 0; i < 4; ++i)
                        probe.test_edge(vertices[corners[i]].to_vec3(), vertices[corners[(i + 1) % 4]].to_vec3());
                }
            }
        }
        const bool searched_all_bins = std::min(high.x - low.x, high.z - low.z) + 1 == detail_mesh.bins_per_side;
        if (searched_all_bins || probe.has_height_within(radius)) return;
    }
}

float DetailMeshSet::interpolate_height(const DetailMesh& detail_mesh, Vec2 world_point) const noexcept {
    const Vec2 point = to_local(detail_mesh, world_point);
    HeightProbe probe = probe_triangles(detail_mesh, point);
    if (!probe.is_covered() && !detail_mesh.has_base_plane) probe_edges(detail_mesh, point, probe);
    if (!probe.has_height()) return detail_mesh.low;
    const float height = dequantize_height(detail_mesh, probe.get_height());
    return detail_mesh.has_base_plane ? std::max(height, detail_mesh.low) : height;
}

}  // namespace navgraph::detail
