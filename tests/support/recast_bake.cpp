#include "support/recast_bake.hpp"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace navgraph::support {
namespace {

template <class T>
std::unique_ptr<T, void (*)(T*)> make_recast_pointer(T* object, void (*release)(T*)) {
    return {object, release};
}

rcConfig make_recast_config(const Agent& agent, const RecastOptions& options, const Bounds& bounds) {
    // Prevents a quotient such as 0.4 / 0.1 from being rounded to the wrong integer.
    constexpr float rounding_epsilon = 1e-3F;
    rcConfig config{};
    config.cs = options.cell_size;
    config.ch = options.cell_height;
    config.walkableSlopeAngle = agent.max_slope;
    config.walkableHeight = static_cast<int>(std::ceil(agent.height / config.ch - rounding_epsilon));
    config.walkableClimb = static_cast<int>(agent.max_step / config.ch + rounding_epsilon);
    config.walkableRadius = static_cast<int>(std::ceil(agent.radius / config.cs - rounding_epsilon));
    config.maxEdgeLen = static_cast<int>(12 / config.cs);
    config.maxSimplificationError = 1.3F;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = 6;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    rcVcopy(config.bmin, &bounds.min.x);
    rcVcopy(config.bmax, &bounds.max.x);
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &config.width, &config.height);
    return config;
}

bool build_compact_heightfield(rcContext& context, const rcConfig& config, const RecastInput& input,
                               std::span<const int> indices, rcCompactHeightfield& compact_heightfield) {
    const auto* vertices = reinterpret_cast<const float*>(input.vertices.data());
    const int vertex_count = static_cast<int>(input.vertices.size()),
              triangle_count = static_cast<int>(indices.size() / 3);
    const auto heightfield = make_recast_pointer(rcAllocHeightfield(), rcFreeHeightField);
    std::vector<unsigned char> areas(triangle_count);
    rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, vertices, vertex_count, indices.data(), triangle_count,
                            areas.data());
    if (!rcCreateHeightfield(&context, *heightfield, config.width, config.height, config.bmin, config.bmax, config.cs,
                             config.ch) ||
        !rcRasterizeTriangles(&context, vertices, vertex_count, indices.data(), areas.data(), triangle_count,
                              *heightfield, config.walkableClimb))
        return false;
    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, *heightfield);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, *heightfield);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, *heightfield);
    return rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, *heightfield,
                                     compact_heightfield) &&
           rcErodeWalkableArea(&context, config.walkableRadius, compact_heightfield);
}

/// A tile with no walkable surface adds nothing and is not a failure.
bool add_tile(const rcConfig& config, const Agent& agent, const RecastInput& input, std::span<const int> indices,
              int column, int row, RecastTiles& result) {
    rcContext context(false);
    const auto compact_heightfield = make_recast_pointer(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = make_recast_pointer(rcAllocContourSet(), rcFreeContourSet);
    const auto mesh = make_recast_pointer(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = make_recast_pointer(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!build_compact_heightfield(context, config, input, indices, *compact_heightfield) ||
        !rcBuildDistanceField(&context, *compact_heightfield) ||
        !rcBuildRegions(&context, *compact_heightfield, config.borderSize, config.minRegionArea,
                        config.mergeRegionArea) ||
        !rcBuildContours(&context, *compact_heightfield, config.maxSimplificationError, config.maxEdgeLen, *contours))
        return false;
    if (contours->nconts == 0) return true;
    if (!rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *mesh) ||
        !rcBuildPolyMeshDetail(&context, *mesh, *compact_heightfield, config.detailSampleDist,
                               config.detailSampleMaxError, *detail))
        return false;
    if (mesh->npolys == 0) return true;
    std::fill_n(mesh->flags, mesh->npolys, 1);

    dtNavMeshCreateParams parameters{.verts = mesh->verts,
                                     .vertCount = mesh->nverts,
                                     .polys = mesh->polys,
                                     .polyFlags = mesh->flags,
                                     .polyAreas = mesh->areas,
                                     .polyCount = mesh->npolys,
                                     .nvp = mesh->nvp,
                                     .detailMeshes = detail->meshes,
                                     .detailVerts = detail->verts,
                                     .detailVertsCount = detail->nverts,
                                     .detailTris = detail->tris,
                                     .detailTriCount = detail->ntris,
                                     .tileX = column,
                                     .tileY = row,
                                     .walkableHeight = agent.height,
                                     .walkableRadius = agent.radius,
                                     .walkableClimb = agent.max_step,
                                     .cs = config.cs,
                                     .ch = config.ch,
                                     .buildBvTree = true};
    rcVcopy(parameters.bmin, mesh->bmin);
    rcVcopy(parameters.bmax, mesh->bmax);
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&parameters, &data, &size)) return false;
    result.tiles.emplace_back(data, data + size);
    dtFree(data);
    return true;
}

bool add_tiles(rcConfig config, const RecastOptions& options, const Agent& agent, const RecastInput& input,
               RecastTiles& result) {
    const int tile_cell_count = options.tile_cell_count;
    const int column_count = (config.width + tile_cell_count - 1) / tile_cell_count,
              row_count = (config.height + tile_cell_count - 1) / tile_cell_count;
    config.tileSize = tile_cell_count;
    config.borderSize = config.walkableRadius + 3;
    config.width = config.height = tile_cell_count + 2 * config.borderSize;
    result.tile_size = config.cs * tile_cell_count;
    const float border = config.cs * config.borderSize;

    const auto get_tile_coordinate = [&](float offset, int tile_count) {
        return std::clamp(static_cast<int>(offset / result.tile_size), 0, tile_count - 1);
    };
    std::vector<std::vector<int>> indices(column_count * row_count);
    for (int first = 0; first < static_cast<int>(input.vertices.size()); first += 3) {
        Bounds box = empty_bounds;
        for (int i = first; i < first + 3; ++i) box = including(box, input.vertices[i] - result.origin);
        for (int row = get_tile_coordinate(box.min.z - border, row_count);
             row <= get_tile_coordinate(box.max.z + border, row_count); ++row)
            for (int column = get_tile_coordinate(box.min.x - border, column_count);
                 column <= get_tile_coordinate(box.max.x + border, column_count); ++column) {
                std::vector<int>& tile = indices[row * column_count + column];
                tile.insert(tile.end(), {first, first + 1, first + 2});
            }
    }

    for (int tile = 0; tile < column_count * row_count; ++tile) {
        const int column = tile % column_count, row = tile / column_count;
        config.bmin[0] = result.origin.x + result.tile_size * column - border;
        config.bmin[2] = result.origin.z + result.tile_size * row - border;
        config.bmax[0] = result.origin.x + result.tile_size * (column + 1) + border;
        config.bmax[2] = result.origin.z + result.tile_size * (row + 1) + border;
        if (indices[tile].empty()) continue;
        const auto pass_heightfield = [&] {
            rcContext context(false);
            const auto compact_heightfield = make_recast_pointer(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            return build_compact_heightfield(context, config, input, indices[tile], *compact_heightfield) &&
                   options.consume_heightfield(config, *compact_heightfield, column, row);
        };
        if (!(options.consume_heightfield ? pass_heightfield()
                                          : add_tile(config, agent, input, indices[tile], column, row, result)))
            return false;
    }
    return true;
}

}  // namespace

RecastInput::RecastInput(std::span<const baker::Triangle> triangles) {
    for (const baker::Triangle& triangle : triangles)
        vertices.insert(vertices.end(), {triangle.a, triangle.b, triangle.c});
}

std::size_t RecastTiles::get_size_bytes() const {
    std::size_t size = 0;
    for (const std::vector<unsigned char>& tile : tiles) size += tile.size();
    return size;
}

std::optional<RecastTiles> bake_with_recast(const RecastInput& input, const Agent& agent,
                                            const RecastOptions& options) {
    const Bounds bounds = std::accumulate(input.vertices.begin(), input.vertices.end(), empty_bounds, including);
    const rcConfig config = make_recast_config(agent, options, bounds);
    RecastTiles result{.origin = bounds.min};
    if (options.tile_cell_count > 0) {
        if (!add_tiles(config, options, agent, input, result)) return {};
    } else {
        std::vector<int> indices(input.vertices.size());
        std::iota(indices.begin(), indices.end(), 0);
        result.tile_size = config.cs * std::max(config.width, config.height);
        if (!add_tile(config, agent, input, indices, 0, 0, result)) return {};
    }
    if (result.tiles.empty() && !options.consume_heightfield) return {};
    return result;
}

}  // namespace navgraph::support
