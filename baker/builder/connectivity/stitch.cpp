#include "builder/connectivity/stitch.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "builder/common/parallel.hpp"
#include "navmesh/detail_mesh.hpp"

namespace navgraph::baker {
namespace {

using formats::EdgeRecord;

struct BorderEdge {
    /// Twice the border's coordinate, plus one if it runs along x.
    std::int64_t border = 0;
    std::int32_t low = 0, high = 0;
    std::uint32_t edge = 0, detail_mesh = 0;
    bool ascending = false;
    /// The coordinate up to which portals have been found.
    std::int32_t matched_end = low;

    [[nodiscard]] bool is_along_x() const { return (border & 1) != 0; }
    [[nodiscard]] EdgeRecord get_point(std::int32_t along) const {
        const auto across = static_cast<std::int32_t>(border >> 1);
        return is_along_x() ? EdgeRecord{along, across} : EdgeRecord{across, along};
    }
};

/// One side of the interval that two border edges share.
struct PortalSide {
    std::uint32_t edge = 0;
    /// Sorts the portal sides of an edge in the edge's direction.
    std::int32_t order = 0;
    EdgeRecord from, to;
    std::uint32_t portal = 0;
};

/// A detail mesh without triangles is only a height, so all chunks share it.
using FlatDetailMeshMap = std::map<std::tuple<std::int32_t, std::int32_t, SurfaceType, std::uint8_t>, std::uint32_t>;

/// Returns the new index of each of the chunk's detail meshes.
std::vector<std::uint32_t> append_detail_meshes(const WalkableSurface& chunk, WalkableSurface& merged,
                                                FlatDetailMeshMap& flat_meshes) {
    std::vector<std::uint32_t> new_indices;
    for (DetailMeshInfo detail_mesh : chunk.detail_meshes) {
        const auto next = static_cast<std::uint32_t>(merged.detail_meshes.size());
        const FlatDetailMeshMap::key_type key{detail_mesh.record.low, detail_mesh.record.high, detail_mesh.surface_type,
                                              detail_mesh.area};
        new_indices.push_back(detail_mesh.record.triangle_count > 0 ? next
                                                                    : flat_meshes.try_emplace(key, next).first->second);
        if (new_indices.back() != next) continue;
        detail_mesh.first_vertex += static_cast<std::uint32_t>(merged.vertices.size());
        detail_mesh.first_triangle += static_cast<std::uint32_t>(merged.triangles.size());
        merged.detail_meshes.push_back(detail_mesh);
    }
    merged.vertices.append_range(chunk.vertices);
    merged.triangles.append_range(chunk.triangles);
    return new_indices;
}

void append_polygons(const WalkableSurface& chunk, ChunkPosition position, std::span<const std::uint32_t> detail_meshes,
                     WalkableSurface& merged, std::vector<BorderEdge>& borders) {
    const auto get_size = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    for (const Overhang& overhang : chunk.overhangs)
        merged.overhangs.push_back(
            {overhang.polygon + get_size(merged.polygons), detail_meshes[overhang.detail_mesh], overhang.outline});
    for (const SurfacePolygon& polygon : chunk.polygons) {
        const std::uint32_t detail_mesh = detail_meshes[polygon.detail_mesh];
        merged.polygons.push_back({detail_mesh, polygon.votes_index + get_size(merged.interior_votes),
                                   polygon.first_edge + get_size(merged.edges), polygon.edge_count});
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i) {
            const EdgeRecord& a = chunk.edges[polygon.first_edge + i];
            if (a.twin != no_index) continue;
            const EdgeRecord& b = chunk.edges[polygon.first_edge + (i + 1) % polygon.edge_count];
            const std::uint32_t edge = merged.polygons.back().first_edge + i;
            if (a.x == b.x && (a.x - position.get_min_x()) % quanta_per_chunk == 0)
                borders.push_back(
                    {a.x * std::int64_t{2}, std::min(a.z, b.z), std::max(a.z, b.z), edge, detail_mesh, a.z < b.z});
            if (a.z == b.z && a.z % quanta_per_chunk == 0)
                borders.push_back(
                    {a.z * std::int64_t{2} + 1, std::min(a.x, b.x), std::max(a.x, b.x), edge, detail_mesh, a.x < b.x});
        }
    }
    const std::uint32_t first_edge = get_size(merged.edges);
    for (const EdgeRecord& edge : chunk.edges)
        merged.edges.push_back({edge.x, edge.z, edge.twin == no_index ? no_index : edge.twin + first_edge});
}

/// Returns the height in the file's height units.
float sample_height(const WalkableSurface& surface, const DetailMeshInfo& detail_mesh, const EdgeRecord& point) {
    const auto low = static_cast<float>(detail_mesh.record.low);
    if (detail_mesh.record.has_base_plane) return low;
    detail::HeightProbe probe(
        {}, static_cast<float>(detail_mesh.record.high + detail::detail_height_tolerance / formats::height_unit));
    const auto probe_triangles = [&](auto method, std::int32_t margin) {
        const auto get_vertex = [&](std::uint16_t index) {
            const formats::HeightVertex& vertex = surface.vertices[detail_mesh.first_vertex + index];
            return Vec3{static_cast<float>(vertex.x - point.x), static_cast<float>(vertex.y),
                        static_cast<float>(vertex.z - point.z)};
        };
        for (const auto& [a, b, c] :
             std::span(surface.triangles).subspan(detail_mesh.first_triangle, detail_mesh.record.triangle_count)) {
            const formats::HeightVertex* vertices = &surface.vertices[detail_mesh.first_vertex];
            const std::int32_t min_x = std::min(vertices[a].x, std::min(vertices[b].x, vertices[c].x));
            const std::int32_t max_x = std::max(vertices[a].x, std::max(vertices[b].x, vertices[c].x));
            if (min_x - margin <= point.x && point.x <= max_x + margin)
                (probe.*method)(get_vertex(a), get_vertex(b), get_vertex(c));
        }
    };
    probe_triangles(&detail::HeightProbe::test_triangle, 0);
    if (!probe.is_covered()) probe_triangles(&detail::HeightProbe::test_triangle_edges, quanta_per_chunk);
    return probe.has_height() ? probe.get_height() : low;
}

bool is_same_storey(const WalkableSurface& surface, const DetailMeshInfo& a, const DetailMeshInfo& b,
                    const EdgeRecord& point, const BakeConfig& config) {
    const auto max_height_difference =
        static_cast<float>(std::max(config.agent.height / 2, config.max_step * 1.2F) / formats::height_unit);
    if (static_cast<float>(std::max(a.record.low - b.record.high, b.record.low - a.record.high)) >
        max_height_difference)
        return false;
    if (static_cast<float>(std::max(a.record.high - b.record.low, b.record.high - a.record.low)) <=
        max_height_difference)
        return true;
    return std::abs(sample_height(surface, a, point) - sample_height(surface, b, point)) <= max_height_difference;
}

/// The two sides of each portal are consecutive in the result. Their `portal` is not set yet.
std::vector<PortalSide> find_border_portals(const WalkableSurface& surface, std::span<BorderEdge> border,
                                            const BakeConfig& config) {
    std::vector<PortalSide> portal_sides;
    std::vector<BorderEdge*> active_edges;
    for (BorderEdge& edge : border) {
        std::erase_if(active_edges, [&](const BorderEdge* other) { return other->high <= edge.low; });
        for (BorderEdge* other : active_edges) {
            const std::int32_t low = std::max(edge.matched_end, other->matched_end);
            const std::int32_t high = std::min(edge.high, other->high);
            if (other->ascending == edge.ascending || low >= high ||
                !is_same_storey(surface, surface.detail_meshes[edge.detail_mesh],
                                surface.detail_meshes[other->detail_mesh], edge.get_point(low + (high - low) / 2),
                                config))
                continue;
            for (BorderEdge* side : {&edge, other}) {
                side->matched_end = high;
                const auto [from, to] = side->ascending ? std::pair(low, high) : std::pair(high, low);
                portal_sides.push_back(
                    {side->edge, side->ascending ? low : -low, side->get_point(from), side->get_point(to)});
            }
        }
        active_edges.push_back(&edge);
    }
    return portal_sides;
}

std::vector<PortalSide> find_portals(const WalkableSurface& surface, std::vector<BorderEdge> edges,
                                     const BakeConfig& config) {
    std::ranges::sort(edges, {}, [](const BorderEdge& edge) { return std::tuple(edge.border, edge.low, edge.edge); });
    const auto is_same_border = [](const BorderEdge& a, const BorderEdge& b) { return a.border == b.border; };
    const std::vector<std::span<BorderEdge>> borders(std::from_range, edges | std::views::chunk_by(is_same_border));
    std::vector<std::vector<PortalSide>> found(borders.size());
    parallel_for(borders.size(), [&](std::size_t i) { found[i] = find_border_portals(surface, borders[i], config); });

    std::vector<PortalSide> portal_sides(std::from_range, found | std::views::join);
    for (std::uint32_t i = 0; i < portal_sides.size(); ++i) portal_sides[i].portal = i / 2;
    std::ranges::sort(portal_sides, {},
                      [](const PortalSide& portal_side) { return std::pair(portal_side.edge, portal_side.order); });
    return portal_sides;
}

// Splits border edges at the ends of their portals, and links each part to its twin.
void connect_portals(WalkableSurface& surface, std::span<const PortalSide> portal_sides) {
    std::vector<EdgeRecord> edges;
    edges.reserve(surface.edges.size() + 2 * portal_sides.size());
    std::vector<std::uint32_t> new_indices(surface.edges.size());
    std::vector<std::uint32_t> first_side(portal_sides.size() / 2, no_index);
    const auto is_same_point = [](const EdgeRecord& a, const EdgeRecord& b) { return a.x == b.x && a.z == b.z; };
    const auto add_edge = [&](const EdgeRecord& vertex, std::uint32_t twin) {
        const auto id = static_cast<std::uint32_t>(edges.size());
        edges.push_back({vertex.x, vertex.z, twin});
        if (twin != no_index) edges[twin].twin = id;
        return id;
    };
    auto portal_side = portal_sides.begin();
    for (SurfacePolygon& polygon : surface.polygons) {
        const auto first = static_cast<std::uint32_t>(edges.size());
        const std::uint32_t end = polygon.first_edge + polygon.edge_count;
        for (std::uint32_t edge = polygon.first_edge; edge < end; ++edge) {
            EdgeRecord vertex = surface.edges[edge];
            for (; portal_side != portal_sides.end() && portal_side->edge == edge; ++portal_side) {
                if (!is_same_point(vertex, portal_side->from)) add_edge(vertex, no_index);
                first_side[portal_side->portal] = add_edge(portal_side->from, first_side[portal_side->portal]);
                vertex = portal_side->to;
            }
            if (vertex.twin != no_index ||
                !is_same_point(vertex, surface.edges[edge + 1 < end ? edge + 1 : polygon.first_edge]))
                new_indices[edge] = add_edge(vertex, vertex.twin < edge ? new_indices[vertex.twin] : no_index);
        }
        polygon.first_edge = first;
        polygon.edge_count = static_cast<std::uint32_t>(edges.size()) - first;
    }
    surface.edges = std::move(edges);
}

}  // namespace

WalkableSurface stitch_chunks(std::span<const WalkableSurface> chunks, const ChunkTriangleBins& bins,
                              const BakeConfig& config) {
    WalkableSurface merged;
    const auto reserve_total = [&](auto list) {
        std::size_t total = 0;
        for (const WalkableSurface& chunk : chunks) total += (chunk.*list).size();
        (merged.*list).reserve(total);
    };
    reserve_total(&WalkableSurface::vertices);
    reserve_total(&WalkableSurface::triangles);
    reserve_total(&WalkableSurface::edges);
    std::vector<BorderEdge> borders;
    FlatDetailMeshMap flat_meshes;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        append_polygons(chunks[i], bins[i].position, append_detail_meshes(chunks[i], merged, flat_meshes), merged,
                        borders);
        for (const InteriorVotes& votes : chunks[i].interior_votes)
            merged.interior_votes.emplace_back(votes).chunk = static_cast<std::uint32_t>(i);
    }
    connect_portals(merged, find_portals(merged, std::move(borders), config));
    return merged;
}

}  // namespace navgraph::baker
