#include "builder/probe/boundary_samples.hpp"

#include "navmesh/snap.hpp"

namespace navgraph::baker {
namespace {

/// Returns the direction of the boundary edge that follows `edge`.
Vec2 find_next_boundary_direction(const detail::NavMesh& mesh, std::uint32_t polygon, std::uint32_t edge) {
    edge = mesh.get_next_edge(polygon, edge);
    const Vec2 corner = mesh.edges[edge].from;
    for (int step_count = 0; step_count < 64 && mesh.edges[edge].neighbour != no_index; ++step_count) {
        polygon = mesh.edges[edge].neighbour;
        const std::span<const detail::Edge> edges = mesh.get_edges(polygon);
        const auto found = std::ranges::find(edges, corner, &detail::Edge::from);
        if (found == edges.end()) return {};
        edge = mesh.polygons[polygon].first_edge + static_cast<std::uint32_t>(found - edges.begin());
    }
    return mesh.get_edge_end(polygon, edge) - corner;
}

Vec2 normalize_or_zero(Vec2 direction) { return direction == Vec2{} ? direction : direction * (1 / length(direction)); }

}  // namespace

void sample_boundary(const detail::NavMeshView& view, std::uint32_t polygon, std::vector<BoundarySample>& samples,
                     float density) {
    const detail::NavMesh& mesh = *view.mesh;
    const Agent& agent = view.surface->world.agent;
    const float spacing = std::max(2 * agent.radius, agent.height / 3) / density;
    const std::uint32_t first = mesh.polygons[polygon].first_edge;
    for (std::uint32_t edge = first; edge < first + mesh.polygons[polygon].edge_count; ++edge) {
        if (mesh.edges[edge].neighbour != no_index) continue;
        const Vec2 from = mesh.edges[edge].from, to = mesh.get_edge_end(polygon, edge);
        const float edge_length = distance(from, to);
        if (edge_length == 0) continue;
        const Vec2 direction = normalize_or_zero(to - from);
        const auto add_sample = [&](Vec2 point, Vec2 outward, float centre_distance) {
            samples.push_back({{view.project_to_surface(polygon, point), polygon}, outward, centre_distance});
        };
        // The sample count is odd so that one sample is at the midpoint.
        const int half_count = detail::floor_to_int(edge_length / spacing / 2 + 0.4F);
        for (int i = -half_count; i <= half_count; ++i) {
            const float offset = edge_length * static_cast<float>(i) / static_cast<float>(2 * half_count + 1);
            add_sample(from + direction * (edge_length / 2 + offset), {direction.z, -direction.x}, std::abs(offset));
        }
        const Vec2 next_direction = normalize_or_zero(find_next_boundary_direction(mesh, polygon, edge));
        if (cross(direction, next_direction) > 0 && dot(direction, next_direction) < 0.9F)
            add_sample(to, normalize_or_zero(direction - next_direction), detail::infinity);
    }
}

std::optional<detail::NavLocation> find_nearby_surface(const detail::NavMeshView& view, Vec3 point,
                                                       float horizontal_range, float vertical_range) {
    detail::ReachableComponents scratch(Allocator{});
    detail::NavLocation location;
    const SnapOptions options{.sideways = horizontal_range, .down = vertical_range, .up = vertical_range};
    if (detail::snap_to_mesh(view, point, options, scratch, location) != Status::found) return std::nullopt;
    return location;
}

}  // namespace navgraph::baker
