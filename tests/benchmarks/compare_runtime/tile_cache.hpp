#pragma once

#include <memory>

#include "support/recast_bake.hpp"

namespace navgraph::support {

/// DetourTileCache with the tile size of Recast's demo where that works. Layers are stored uncompressed, which is its
/// fastest configuration.
class TileCache {
public:
    /// Throws if Recast or Detour rejects the level.
    TileCache(const RecastInput& input, const Agent& agent);
    ~TileCache();

    /// Inflates `box` by the agent's radius, and returns once the mesh is up to date.
    void add_obstacle(const Bounds& box);
    [[nodiscard]] RecastTiles get_tiles() const;
    [[nodiscard]] int get_tile_cell_count() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace navgraph::support
