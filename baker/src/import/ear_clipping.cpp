#include "import/ear_clipping.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "io/limits.hpp"

// Ear clipping. Before version 5.3, Assimp's triangulator puts triangles outside concave polygons.
namespace navgraph::baker {
namespace {

struct RingVertex {
    glm::dvec2 position{};
    std::uint32_t vertex = 0;
};

double orient2d(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Projects the polygon along the dominant axis of its Newell normal, so that the result is counter-clockwise.
std::vector<RingVertex> project_to_plane(std::span<const std::uint32_t> polygon, const std::vector<Vec3>& positions) {
    const auto get_point = [&](std::size_t i) {
        const Vec3 p = positions[polygon[i % polygon.size()]];
        return glm::dvec3(p.x, p.y, p.z);
    };
    glm::dvec3 normal(0);
    for (std::size_t i = 1; i + 1 < polygon.size(); ++i)
        normal += glm::cross(get_point(i) - get_point(0), get_point(i + 1) - get_point(0));
    const glm::dvec3 magnitude = glm::abs(normal);
    const int axis = magnitude.x > magnitude.y && magnitude.x > magnitude.z ? 0 : magnitude.y > magnitude.z ? 1 : 2;
    const double sign = normal[axis] < 0 ? -1 : 1;

    std::vector<RingVertex> ring(polygon.size());
    for (std::size_t i = 0; i < polygon.size(); ++i)
        ring[i] = {{get_point(i)[(axis + 1) % 3], sign * get_point(i)[(axis + 2) % 3]}, polygon[i]};
    return ring;
}

bool is_ear(const std::vector<RingVertex>& ring, std::size_t tip) {
    const glm::dvec2 a = ring[(tip + ring.size() - 1) % ring.size()].position, b = ring[tip].position;
    const glm::dvec2 c = ring[(tip + 1) % ring.size()].position;
    // A point on an edge of the ear invalidates it. A point equal to one of its vertices, as at a keyhole, does not.
    return orient2d(a, b, c) > 0 && std::ranges::none_of(ring, [&](const RingVertex& other) {
               const glm::dvec2 p = other.position;
               return orient2d(c, a, p) >= 0 && orient2d(a, b, p) >= 0 && orient2d(b, c, p) >= 0 && p != a && p != b &&
                      p != c;
           });
}

}  // namespace

void triangulate_face(std::span<const std::uint32_t> polygon, IndexedMesh& mesh) {
    if (polygon.size() == 3) mesh.indices.append_range(polygon);
    if (polygon.size() <= 3) return;
    if (polygon.size() > limits::max_face_vertex_count)
        throw BakeError(fmt::format("a face with {} vertices exceeds the limit of {}; triangulate it when exporting",
                                    polygon.size(), limits::max_face_vertex_count));

    std::vector<RingVertex> ring = project_to_plane(polygon, mesh.positions);
    std::size_t tip = 1, failure_count = 0;
    while (ring.size() >= 3) {
        tip %= ring.size();
        // If a full pass finds no ear, the remainder is degenerate or self-intersecting, and any vertex may be clipped.
        if (failure_count < ring.size() && !is_ear(ring, tip)) {
            ++tip;
            ++failure_count;
            continue;
        }
        if (failure_count < ring.size()) failure_count = 0;
        mesh.indices.insert(mesh.indices.end(), {ring[(tip + ring.size() - 1) % ring.size()].vertex, ring[tip].vertex,
                                                 ring[(tip + 1) % ring.size()].vertex});
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    }
}

}  // namespace navgraph::baker
