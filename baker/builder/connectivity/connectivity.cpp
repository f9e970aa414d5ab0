#include "builder/connectivity/connectivity.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include "builder/common/disjoint_sets.hpp"
#include "builder/connectivity/dropped_geometry.hpp"
#include "builder/connectivity/interior_test.hpp"
#include "builder/mesh/runtime_graph.hpp"
#include "builder/off_mesh_links/authored_links.hpp"
#include "builder/off_mesh_links/jump_links.hpp"

namespace navgraph::baker {
namespace {

/// An array as a Boost.Graph property map.
template <class T>
using ArrayMap = boost::iterator_property_map<T*, boost::identity_property_map>;

using IslandGraph = boost::compressed_sparse_row_graph<boost::directedS>;

/// Groups the polygons that are connected by walking.
Partition find_islands(const WalkableSurface& surface) {
    std::vector<std::uint32_t> edge_polygons(surface.edges.size());
    DisjointSets sets(surface.polygons.size());
    for (std::uint32_t index = 0; index < surface.polygons.size(); ++index) {
        const SurfacePolygon& polygon = surface.polygons[index];
        for (std::uint32_t edge = polygon.first_edge; edge < polygon.first_edge + polygon.edge_count; ++edge) {
            edge_polygons[edge] = index;
            if (surface.edges[edge].twin < edge) sets.unite(index, edge_polygons[surface.edges[edge].twin]);
        }
    }
    return sets.make_partition();
}

IslandGraph build_island_graph(const OffMeshLinkSet& off_mesh, const Partition& islands, bool reversed = false) {
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    for (std::size_t link = 0; link < off_mesh.links.size(); ++link) {
        auto [from, to] = off_mesh.polygons[link];
        if (reversed) std::swap(from, to);
        edges.emplace_back(islands.labels[from], islands.labels[to]);
        if (off_mesh.links[link].two_way) edges.emplace_back(islands.labels[to], islands.labels[from]);
    }
    return {boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(), islands.count};
}

/// Returns the new index of each polygon, or `no_index`.
std::vector<std::uint32_t> filter_islands(WalkableSurface& surface, const Partition& islands,
                                          const std::vector<bool>& island_keep_flags) {
    std::vector<bool> keep_flags(islands.labels.size());
    for (std::size_t polygon = 0; polygon < keep_flags.size(); ++polygon)
        keep_flags[polygon] = island_keep_flags[islands.labels[polygon]];
    return filter_polygons(surface, keep_flags);
}

/// Returns the links whose polygons both have an entry in `new_indices`, with those entries.
OffMeshLinkSet remap_links(const OffMeshLinkSet& off_mesh, std::span<const std::uint32_t> new_indices) {
    OffMeshLinkSet result;
    for (std::size_t link = 0; link < off_mesh.links.size(); ++link) {
        const std::uint32_t from = new_indices[off_mesh.polygons[link].from],
                            to = new_indices[off_mesh.polygons[link].to];
        if (from != no_index && to != no_index) result.add(off_mesh.links[link], {from, to});
    }
    return result;
}

std::vector<bool> find_reachable(const std::vector<bool>& starts, const IslandGraph& graph) {
    std::vector<boost::default_color_type> colours(starts.size(), boost::white_color);
    for (std::size_t island = 0; island < starts.size(); ++island)
        if (starts[island] && colours[island] == boost::white_color)
            boost::breadth_first_visit(graph, island,
                                       boost::color_map(ArrayMap<boost::default_color_type>(colours.data())));
    std::vector<bool> reached(starts.size());
    for (std::size_t island = 0; island < reached.size(); ++island)
        reached[island] = colours[island] != boost::white_color;
    return reached;
}

/// Islands in one strongly connected component count as one.
std::vector<bool> find_large_islands(std::span<const PrunedRegion> regions, const IslandGraph& graph, float min_area) {
    std::vector<std::uint32_t> components(regions.size());
    std::vector<float> areas(boost::strong_components(graph, ArrayMap<std::uint32_t>(components.data())));
    for (std::size_t island = 0; island < regions.size(); ++island) areas[components[island]] += regions[island].area;
    std::vector<bool> large(regions.size());
    for (std::size_t island = 0; island < regions.size(); ++island)
        large[island] = areas[components[island]] >= min_area;
    return large;
}

/// Returns each island's area and the centre of its largest polygon.
std::vector<PrunedRegion> measure_islands(const detail::NavMeshView& view, const Partition& islands) {
    std::vector<PrunedRegion> regions(islands.count);
    std::vector<float> max_areas(islands.count, -1);
    for (std::uint32_t polygon = 0; polygon < islands.labels.size(); ++polygon) {
        const float area = view.mesh->compute_area(polygon);
        regions[islands.labels[polygon]].area += area;
        if (area <= max_areas[islands.labels[polygon]]) continue;
        max_areas[islands.labels[polygon]] = area;
        regions[islands.labels[polygon]].position =
            view.project_to_surface(polygon, view.mesh->compute_centroid(polygon));
    }
    return regions;
}

/// Returns a flag for each island that is to remain. `required_polygons` remain regardless of their island's area.
std::vector<bool> select_islands(const Partition& islands, std::span<const PrunedRegion> regions,
                                 const OffMeshLinkSet& off_mesh, std::span<const std::uint32_t> seeds,
                                 std::span<const std::uint32_t> required_polygons, float min_area) {
    const IslandGraph island_graph = build_island_graph(off_mesh, islands);
    std::vector<bool> required = find_large_islands(regions, island_graph, min_area);
    std::vector<bool> seeded(islands.count);
    for (const std::uint32_t polygon : seeds)
        required[islands.labels[polygon]] = seeded[islands.labels[polygon]] = true;
    for (const std::uint32_t polygon : required_polygons) required[islands.labels[polygon]] = true;

    // A small island remains if it lies on a path between required islands.
    std::vector<bool> keep_flags = find_reachable(seeds.empty() ? required : seeded, island_graph);
    const std::vector<bool> reaches_required = find_reachable(required, build_island_graph(off_mesh, islands, true));
    for (std::size_t island = 0; island < keep_flags.size(); ++island)
        keep_flags[island] = keep_flags[island] && reaches_required[island];
    return keep_flags;
}

BuildMesh label_components(WalkableSurface surface, OffMeshLinkSet off_mesh) {
    Partition partition = find_islands(surface);
    std::vector<std::uint32_t> components(partition.count);
    partition.count =
        boost::strong_components(build_island_graph(off_mesh, partition), ArrayMap<std::uint32_t>(components.data()));
    for (std::uint32_t& label : partition.labels) label = components[label];
    return {std::move(surface), std::move(off_mesh), std::move(partition)};
}

}  // namespace

WalkableSurface remove_interior_floor(const BakeContext& context, WalkableSurface surface,
                                      BakeDiagnostics& diagnostics) {
    const Partition islands = find_islands(surface);
    std::vector<std::int64_t> vote_balances(islands.count);
    std::vector<std::uint32_t> vote_islands(surface.interior_votes.size(), no_index);
    for (std::size_t polygon = 0; polygon < surface.polygons.size(); ++polygon) {
        const std::uint32_t index = surface.polygons[polygon].votes_index;
        if (vote_islands[index] != no_index) continue;
        const InteriorVotes& votes = surface.interior_votes[index];
        vote_balances[vote_islands[index] = islands.labels[polygon]] +=
            std::int64_t{votes.outside_vote_count} - votes.inside_vote_count;
    }
    std::vector<bool> keep_flags(islands.count);
    for (std::size_t island = 0; island < keep_flags.size(); ++island) keep_flags[island] = vote_balances[island] > 0;
    std::vector<std::uint32_t> ambiguous;
    for (std::uint32_t index = 0; index < vote_islands.size(); ++index)
        if (vote_islands[index] != no_index && !keep_flags[vote_islands[index]]) ambiguous.push_back(index);
    for (const std::uint32_t index : filter_exterior_regions(context, surface.interior_votes, std::move(ambiguous)))
        keep_flags[vote_islands[index]] = true;
    if (!context.level.seeds.empty() && std::ranges::contains(keep_flags, false)) {
        BuildMesh unfiltered{std::move(surface), {}, {std::vector<std::uint32_t>(islands.labels.size()), 1}};
        const auto nav_surface = make_query_surface(context, unfiltered);
        for (const std::uint32_t polygon : find_polygons_under_seeds(context.level, detail::NavMeshView(*nav_surface)))
            keep_flags[islands.labels[polygon]] = true;
        surface = std::move(unfiltered.surface);
    }
    diagnostics.dropped = list_dropped_geometry(context, surface, islands, keep_flags);
    filter_islands(surface, islands, keep_flags);
    return surface;
}

BuildMesh connect_surface(const BakeContext& context, WalkableSurface surface, BakeDiagnostics& diagnostics) {
    NAVGRAPH_ASSERT(!surface.polygons.empty());
    const Level& level = context.level;
    const Settings& settings = context.settings;
    const bool has_jump_links = settings.agent.jump_distance > 0 || settings.agent.drop_height > 0;
    if (level.links.empty() && level.seeds.empty() && !has_jump_links && settings.min_island_area <= 0)
        return label_components(std::move(surface), {});

    const Partition islands = find_islands(surface);
    // Snapping and probing ignore components, so the unlinked surface is queried as one.
    BuildMesh unlinked{std::move(surface), {}, {std::vector<std::uint32_t>(islands.labels.size()), 1}};
    const auto graph = make_query_surface(context, unlinked);
    const detail::NavMeshView view(*graph);

    OffMeshLinkSet off_mesh = snap_authored_links(level, view, diagnostics.warnings);
    std::vector<std::uint32_t> authored_ends;
    for (const auto [from, to] : off_mesh.polygons) authored_ends.insert(authored_ends.end(), {from, to});
    if (has_jump_links) add_jump_links(context, view, islands, off_mesh);
    const std::vector<std::uint32_t> seeds =
        level.prunes_by_seeds ? snap_seeds(level, view, diagnostics.warnings) : std::vector<std::uint32_t>();

    const std::vector<PrunedRegion> regions = measure_islands(view, islands);
    const std::vector<bool> keep_flags =
        select_islands(islands, regions, off_mesh, seeds, authored_ends, settings.min_island_area);
    for (std::size_t island = 0; island < keep_flags.size(); ++island)
        if (!keep_flags[island]) diagnostics.pruned.push_back(regions[island]);
    const std::vector<std::uint32_t> new_indices = filter_islands(unlinked.surface, islands, keep_flags);
    return label_components(std::move(unlinked.surface), remap_links(off_mesh, new_indices));
}

}  // namespace navgraph::baker
