#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <navgraph/baker/scene.hpp>

struct rcCompactHeightfield;
struct rcConfig;

namespace navgraph::support {

struct RecastOptions {
    float cell_size = 0.2F, cell_height = 0.1F;
    /// The side length of a tile in cells, or 0 for a solo mesh.
    int tile_cell_count = 0;
    /// If set, receives each tile's eroded compact heightfield with its column and row, and the result has no tiles.
    std::function<bool(const rcConfig&, rcCompactHeightfield&, int, int)> consume_heightfield;
};

/// Triangles in Recast's input layout, so that the conversion is excluded from its timings.
struct RecastInput {
    explicit RecastInput(std::span<const baker::Triangle> triangles);

    std::vector<Vec3> vertices;
};

/// Detour's tile data, as a game would store it.
struct RecastTiles {
    std::vector<std::vector<unsigned char>> tiles;
    Vec3 origin;
    float tile_size = 0;

    [[nodiscard]] std::size_t get_size_bytes() const;
};

/// Runs Recast's standard pipeline on one thread with the parameters of its demo: watershed regions, the detail mesh
/// and the bounding volume tree. Returns nothing if the level exceeds one of Recast's limits or has no walkable
/// surface.
[[nodiscard]] std::optional<RecastTiles> bake_with_recast(const RecastInput& input, const Agent& agent,
                                                          const RecastOptions& options = {});

}  // namespace navgraph::support
