#include "builder/build_graph.hpp"

#include <mutex>

#include <fmt/format.h>

#include "builder/build_chunk.hpp"
#include "builder/build_navmesh.hpp"
#include "builder/chunk_serialization.hpp"
#include "builder/common/parallel.hpp"
#include "builder/connectivity/connectivity.hpp"
#include "builder/connectivity/distance_limit.hpp"
#include "builder/connectivity/stitch.hpp"
#include "builder/input/walkability.hpp"
#include "builder/mesh/runtime_graph.hpp"
#include "builder/mesh/sections.hpp"
#include "builder/node_graph/fragments.hpp"
#include "builder/node_graph/placement.hpp"
#include "builder/storeys/storeys.hpp"

namespace navgraph::baker {
namespace {

/// Returns true if the chunk was built, and false if it was loaded from `cache`.
bool load_or_build_chunk(const Level& level, const BakeConfig& config, const ChunkInput& input, ChunkCache* cache,
                         WalkableSurface& surface) {
    ChunkKey key;
    if (cache != nullptr) {
        key = compute_chunk_key(level, config, input);
        const auto bytes = cache->find(key);
        if (auto cached = bytes ? deserialize_chunk(*bytes, input.position, level.areas.size()) : std::nullopt) {
            surface = std::move(*cached);
            return false;
        }
    }
    surface = build_chunk(level, config, input);
    if (cache != nullptr) cache->store(key, serialize_chunk(surface));
    return true;
}

/// Builds the chunks that intersect `bounds`, or all chunks, stitches them, and removes the floor inside solids.
WalkableSurface build_exterior_surface(const BakeContext& context, const std::optional<Bounds>& bounds,
                                       const BakeOptions& options, ChunkCache* cache, BuiltGraph& result) {
    std::vector<WalkableSurface> chunks(context.bins.size());
    result.chunks_total = chunks.size();
    std::optional<ChunkRange> range;
    if (bounds)
        range = {context.bins.get_chunk_position(plan(bounds->min)),
                 context.bins.get_chunk_position(plan(bounds->max))};
    std::mutex progress_mutex;
    std::size_t completed_count = 0;
    const auto get_triangle_count = [&](std::size_t chunk) { return context.bins[chunk].triangles.size(); };
    for_each_largest_first(chunks.size(), get_triangle_count, [&](std::size_t chunk) {
        if (range && !range->contains(context.bins[chunk].position)) return;
        const bool built =
            load_or_build_chunk(context.level, context.config, context.bins[chunk], cache, chunks[chunk]);
        const std::scoped_lock lock(progress_mutex);
        result.chunks_rebuilt += built ? 1 : 0;
        if (options.progress) options.progress(++completed_count, chunks.size());
    });
    WalkableSurface surface = stitch_chunks(chunks, context.bins, context.config);
    chunks.clear();
    return remove_interior_floor(context, std::move(surface), result.diagnostics);
}

[[noreturn]] void throw_no_floor_error(const BakeContext& context) {
    const Level& level = context.level;
    Bounds bounds = empty_bounds;
    for (std::size_t i = 0; i < level.get_triangle_count(); ++i)
        if (const Triangle& triangle = level.get_triangle(i); level.get_tags(triangle).role != Role::ignored)
            bounds = expand_bounds(bounds, triangle);
    // A warning, such as one about geometry that was not imported, often gives the cause.
    std::string warning_lines;
    for (const Warning& warning : level.warnings) warning_lines += "\n  " + warning.message;
    if (bounds.min.x > bounds.max.x)
        throw BakeError(
            "the level has no floor: it has no triangles, or all are ignored; check what was exported, and the rules "
            "that ignore objects" +
            warning_lines);
    const Vec3 size = bounds.max - bounds.min;
    const Agent& agent = context.settings.agent;
    const std::string cause =
        context.bins.size() == 0
            ? fmt::format(
                  "no face points up within agent.max_slope ({} degrees); check import.up and the faces' normals",
                  agent.max_slope)
            : fmt::format(
                  "no surface has clearance for an agent {} m wide and {} m high; check import.scale, import.up, the "
                  "faces' normals and the agent's size",
                  2 * agent.radius, agent.height);
    throw BakeError(fmt::format("the level, {:.4g} x {:.4g} x {:.4g} m, has no floor: {}{}", size.x, size.y, size.z,
                                cause, warning_lines));
}

/// Returns the level's walkable surface with its connectivity. Throws BakeError if it is empty.
BuildMesh build_connected_mesh(const BakeContext& context, const BakeOptions& options, ChunkCache* cache,
                               BuiltGraph& result) {
    WalkableSurface surface = build_exterior_surface(context, std::nullopt, options, cache, result);
    if (surface.polygons.empty()) throw_no_floor_error(context);
    BuildMesh build_mesh = connect_surface(context, std::move(surface), result.diagnostics);
    if (build_mesh.surface.polygons.empty())
        throw BakeError(fmt::format("the level has no floor as large as min_island_area ({} square metres); lower it",
                                    context.settings.min_island_area));
    check_distance_limit(context, build_mesh, result.diagnostics.warnings);
    return build_mesh;
}

/// A remeshed navmesh, and what the later stages need of the BuildMesh that it replaces.
struct RemeshedSurface {
    FinalMesh mesh;
    std::unique_ptr<detail::NavSurface> source_surface;
    formats::Section heights_section;
};

/// Detects storeys and stairs, and remeshes. Remeshing is serial, so all independent work, including saving `cache`,
/// runs beside it.
RemeshedSurface finish_surface(const BakeContext& context, const BuildMesh& build_mesh, ChunkCache* cache,
                               BakeDiagnostics& diagnostics) {
    RemeshedSurface result{.source_surface = make_query_surface(context, build_mesh)};
    const detail::NavMeshView view(*result.source_surface);
    const StoreyAnalysis analysis = detect_storeys_and_stairs(context, build_mesh, view, diagnostics.warnings);
    parallel_invoke(
        [&] {
            report_unreachable_floors(context, build_mesh, view, analysis, diagnostics);
            if (cache != nullptr) cache->save();
            result.heights_section = write_heights_section(build_mesh.surface);
        },
        [&] {
            result.mesh = remesh(make_world_header(context, build_mesh.components.count), build_mesh, analysis.layout);
        });
    return result;
}

/// Builds the node graph, and fills the sections and contents of `result`.
void write_sections(const BakeContext& context, RemeshedSurface surface, BuiltGraph& result) {
    const FinalMesh& mesh = surface.mesh;
    const detail::NavSurface nav_surface = make_final_surface(context, mesh, std::move(surface.source_surface));
    PlacedNodes placed = place_nodes(nav_surface);
    // Node links are too short to gain from landmarks.
    const detail::SearchData search_data(Allocator{});
    const detail::SearchView view{detail::NavMeshView(nav_surface), search_data};
    const std::vector<formats::LinkRecord> links = link_nodes(context.level, mesh, view, placed);

    formats::Section surface_section, nodes_section;
    parallel_invoke([&] { surface_section = write_surface_section(mesh); },
                    [&] { nodes_section = {formats::tags::nodes, formats::write_nodes(placed.nodes, links)}; });
    formats::ByteReader reader(nodes_section.bytes);
    const formats::NodeCounts counts = formats::read_node_counts(reader);
    result.contents = {nav_surface.bounds,
                       mesh.layout.floors.size(),
                       mesh.layout.stairs.size(),
                       counts.node_count,
                       counts.get_link_count() + mesh.off_mesh.links.size(),
                       mesh.component_count};
    result.sections.push_back(write_world_section(context, mesh.component_count, mesh.off_mesh, mesh.layout));
    result.sections.push_back(std::move(surface.heights_section));
    result.sections.push_back(write_bsp_section(mesh));
    result.sections.push_back(std::move(surface_section));
    result.sections.push_back(std::move(nodes_section));
}

}  // namespace

BuiltGraph build_graph(const Level& level, const Settings& settings, const BakeOptions& options, ChunkCache* cache) {
    const BakeContext context(level, settings);
    const double spacing = double{settings.tile_size} / settings.nodes_per_tile;
    if (context.bins.get_large_triangle_floor_area() > formats::max_node_count * spacing * spacing)
        throw_node_limit_error(spacing);
    BuiltGraph result;
    // The BuildMesh is a temporary, so that the nodes can reuse its memory.
    RemeshedSurface surface =
        finish_surface(context, build_connected_mesh(context, options, cache, result), cache, result.diagnostics);
    write_sections(context, std::move(surface), result);
    return result;
}

std::unique_ptr<detail::NavSurface> build_navmesh(const Level& level, const Settings& settings,
                                                  const std::optional<Bounds>& bounds) {
    const BakeContext context(level, settings);
    BuiltGraph unused;
    WalkableSurface surface = build_exterior_surface(context, bounds, {}, nullptr, unused);
    if (surface.polygons.empty()) return nullptr;
    return make_query_surface(context, connect_surface(context, std::move(surface), unused.diagnostics));
}

}  // namespace navgraph::baker
