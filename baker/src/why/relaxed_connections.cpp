// Multi-source Dijkstra from all components over the relaxed agent's navmesh, which gives a graph Voronoi partition.
// Where two regions meet, their shortest paths form a candidate connection.
#include <map>

#include "why/connection_finder.hpp"
#include "why/shortest_paths.hpp"

namespace navgraph::baker {
namespace {

/// A portal point of the relaxed navmesh, or a boundary sample of the original navmesh.
struct SearchVertex {
    Vec3 position;
    /// The adjacent polygons of the relaxed navmesh.
    std::array<std::uint32_t, 2> polygons{no_index, no_index};
    /// The polygon of the original navmesh in which the shortest path to this vertex starts.
    std::uint32_t source_polygon = no_index;
    std::uint32_t previous = no_index;
    float path_length = infinity;
};

class VoronoiPartition {
public:
    VoronoiPartition(const detail::NavMeshView& view, std::span<const BoundarySample> boundary,
                     const detail::NavMeshView& relaxed_view)
        : view_(view), mesh_(*relaxed_view.mesh), vertices_by_polygon_(mesh_.polygons.size()) {
        const float vertical_range = view.surface->world.agent.max_step / 2 + 0.03F;
        add_portal_points(relaxed_view);
        for (SearchVertex& portal_vertex : vertices_)
            if (const auto location = find_nearby_surface(view, portal_vertex.position, 0, vertical_range))
                portal_vertex = {location->position, portal_vertex.polygons, location->polygon, no_index, 0};
        for (const BoundarySample& sample : boundary) {
            const auto location = find_nearby_surface(relaxed_view, sample.location.position, 0.05F, vertical_range);
            if (!location) continue;
            vertices_by_polygon_[location->polygon].push_back(static_cast<std::uint32_t>(vertices_.size()));
            vertices_.push_back(
                {sample.location.position, {location->polygon, no_index}, sample.location.polygon, no_index, 0});
        }
        assign_regions();
    }

    /// Returns the shortest connection for each pair of components in each cubic bin, whose size is the agent's height.
    [[nodiscard]] std::vector<BlockedConnection> find_connections() const {
        struct Candidate {
            float path_length = infinity;
            std::uint32_t a = 0, b = 0;
        };
        std::map<std::array<std::int64_t, 5>, Candidate> shortest;
        const float bin_size = view_.surface->world.agent.height;
        for (const std::vector<std::uint32_t>& polygon_vertices : vertices_by_polygon_) {
            std::map<std::pair<std::uint32_t, std::uint32_t>, Candidate> best_in_polygon;
            const auto has_other_component = [&](std::uint32_t vertex) {
                return get_component(vertex) != get_component(polygon_vertices[0]);
            };
            if (std::ranges::none_of(polygon_vertices, has_other_component)) continue;
            for (const std::uint32_t a : polygon_vertices) {
                for (const std::uint32_t b : polygon_vertices) {
                    if (get_component(a) >= get_component(b) || get_component(b) == no_index) continue;
                    const float path_length = vertices_[a].path_length + vertices_[b].path_length +
                                              distance(vertices_[a].position, vertices_[b].position);
                    Candidate& best = best_in_polygon[{get_component(a), get_component(b)}];
                    if (path_length < best.path_length) best = {path_length, a, b};
                }
            }
            for (const auto& [components, candidate] : best_in_polygon) {
                const Vec3 bin_position =
                    (vertices_[candidate.a].position + vertices_[candidate.b].position) * (0.5F / bin_size);
                Candidate& best = shortest[{components.first, components.second, floor_to_int(bin_position.x),
                                            floor_to_int(bin_position.y), floor_to_int(bin_position.z)}];
                if (candidate.path_length < best.path_length) best = candidate;
            }
        }
        std::vector<BlockedConnection> connections;
        for (const auto& [key, candidate] : shortest) {
            BlockedConnection& connection = connections.emplace_back();
            connection.from = reconstruct_path(candidate.a, connection.waypoints);
            std::ranges::reverse(connection.waypoints);
            connection.to = reconstruct_path(candidate.b, connection.waypoints);
        }
        return connections;
    }

    [[nodiscard]] std::vector<SimdAabb> compute_region_bounds() const {
        std::vector<SimdAabb> boxes(view_.surface->world.component_count);
        for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex) {
            const Vec3 point = at_height(plan(vertices_[vertex].position), 0);
            if (const std::uint32_t component = get_component(vertex); component != no_index)
                boxes[component] = boxes[component].merged_with(SimdAabb(Bounds{point, point}));
        }
        return boxes;
    }

private:
    /// Samples the edges between the relaxed polygons, and the ends of their off-mesh links.
    void add_portal_points(const detail::NavMeshView& relaxed_view) {
        const auto add_point = [&](Vec3 position, std::uint32_t polygon, std::uint32_t other) {
            for (const std::uint32_t side : {polygon, other})
                vertices_by_polygon_[side].push_back(static_cast<std::uint32_t>(vertices_.size()));
            vertices_.push_back({position, {polygon, other}});
        };
        const detail::NavSurface& surface = *relaxed_view.surface;
        for (std::uint32_t link_end = 0; link_end < 2 * surface.world.links.size(); ++link_end) {
            const auto [position, polygon] = surface.get_link_end_location(link_end);
            add_point(position, polygon, surface.get_link_end_location(link_end ^ 1).polygon);
        }
        // About 4 m for a person.
        const auto spacing = static_cast<float>(1200 * surface.world.unit);
        for (std::uint32_t polygon = 0, edge = 0; polygon < mesh_.polygons.size(); ++polygon) {
            for (const std::uint32_t end = edge + mesh_.polygons[polygon].edge_count; edge < end; ++edge) {
                const auto [from, neighbour] = mesh_.edges[edge];
                if (neighbour > polygon) continue;
                const Vec2 offset = mesh_.get_edge_end(polygon, edge) - from;
                const int count = std::min(8, 1 + floor_to_int(length(offset) / spacing));
                for (int index = 0; index < count; ++index) {
                    const float t = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
                    add_point(relaxed_view.project_to_surface(polygon, from + offset * t), polygon, neighbour);
                }
            }
        }
    }

    [[nodiscard]] std::uint32_t get_component(std::uint32_t vertex) const {
        return vertices_[vertex].source_polygon == no_index
                   ? no_index
                   : view_.get_attributes(vertices_[vertex].source_polygon).component;
    }

    /// Sets the path length, predecessor and source polygon of every vertex that is not a source itself.
    void assign_regions() {
        std::vector<std::uint32_t> sources;
        std::vector<WeightedEdge> edges;
        for (std::uint32_t from = 0; from < vertices_.size(); ++from) {
            if (vertices_[from].source_polygon != no_index) sources.push_back(from);
            for (const std::uint32_t polygon : vertices_[from].polygons) {
                if (polygon == no_index) continue;
                for (const std::uint32_t to : vertices_by_polygon_[polygon])
                    // Most vertices are sources, and no shortest path enters one.
                    if (vertices_[to].source_polygon == no_index)
                        edges.push_back({from, to, distance(vertices_[from].position, vertices_[to].position)});
            }
        }
        for (const auto& [vertex, previous, path_length] : find_shortest_paths(vertices_.size(), edges, sources)) {
            vertices_[vertex].previous = previous;
            vertices_[vertex].path_length = path_length;
            vertices_[vertex].source_polygon = vertices_[previous].source_polygon;
        }
    }

    detail::NavLocation reconstruct_path(std::uint32_t vertex, std::vector<Vec2>& waypoints) const {
        for (; vertices_[vertex].previous != no_index; vertex = vertices_[vertex].previous)
            waypoints.push_back(plan(vertices_[vertex].position));
        return {vertices_[vertex].position, vertices_[vertex].source_polygon};
    }

    const detail::NavMeshView& view_;
    const detail::NavMesh& mesh_;
    /// The portal points come first.
    std::vector<SearchVertex> vertices_;
    std::vector<std::vector<std::uint32_t>> vertices_by_polygon_;
};

}  // namespace

ConnectionFinder::SearchResult find_relaxed_connections(const detail::NavMeshView& view,
                                                        std::span<const BoundarySample> boundary,
                                                        const detail::NavMeshView& relaxed_view) {
    const VoronoiPartition partition(view, boundary, relaxed_view);
    return {partition.find_connections(), partition.compute_region_bounds()};
}

}  // namespace navgraph::baker
