#include "builder/build_chunk.hpp"

#include "builder/common/csr_vector.hpp"
#include "builder/detail_mesh/overhangs.hpp"
#include "builder/rasterize/clearance_filter.hpp"
#include "builder/triangulate/chunk_mesh.hpp"

namespace navgraph::baker {

WalkableSurface build_chunk(const Level& level, const BakeConfig& config, const ChunkInput& input) {
    const ClassifiedFaces classified = classify_faces(level, input.triangles, config, input.position);
    const std::span<const Face> faces = classified.faces;
    ClearanceFilter clearance_filter(rasterize_faces(classified.get_floors(), config), classified, config);
    clearance_filter.resolve_floor_overlaps();
    clearance_filter.subtract_ceilings(classified.get_steep_faces());
    CsrVector<Span> spans = clearance_filter.take_spans();
    add_bevels(spans, classified, config);
    apply_volumes(spans, faces, level, input.volumes, config, input.position);
    SpanChains chains = build_span_chains(spans, classified, config);

    Erosion erosion(chains, config);
    subtract_ledges(chains, config, erosion);
    subtract_walls(classified.walls, faces, chains, config, erosion);

    DetailMeshBuilder detail_mesh_builder(chains, faces, config);
    QuantizedSpans quantized = build_quantized_spans(chains, erosion, config, detail_mesh_builder);
    ChunkMesh mesh = triangulate_trapezoids(quantized, split_trapezoids(quantized));
    // Nearly collinear vertices are removed first, so that the remaining ones are true corners.
    simplify_contours(mesh, chains, config, nullptr);
    make_delaunay(mesh);
    const ObstacleVertexGrid obstacle_vertices(erosion, config);
    simplify_contours(mesh, chains, config, &obstacle_vertices);
    make_delaunay(mesh);

    auto [polygons, edges, points] =
        merge_into_polygons(mesh, {input.position.get_min_x(), input.position.get_min_z()});
    for (SurfacePolygon& polygon : polygons)
        polygon.votes_index = mesh.vertex_spans[points[polygon.first_edge]]->votes_index;
    WalkableSurface surface{.interior_votes = std::move(quantized.interior_votes),
                            .polygons = std::move(polygons),
                            .edges = std::move(edges)};
    surface.overhangs = find_overhangs(surface, chains, faces, config, input.position, detail_mesh_builder);
    detail_mesh_builder.write_detail_meshes(input.position, surface);

    return surface;
}

}  // namespace navgraph::baker
