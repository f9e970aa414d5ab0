#include "tile_cache.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>
#include <RecastAlloc.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace navgraph::support {
namespace {

void require_tile_cache_success(dtStatus status) {
    if (dtStatusFailed(status))
        throw std::runtime_error("DetourTileCache fails with detail " + std::to_string(status & DT_STATUS_DETAIL_MASK));
}

struct PassThroughCompressor final : dtTileCacheCompressor {
    int maxCompressedSize(int size) override { return size; }
    dtStatus compress(const unsigned char* from, int size, unsigned char* to, int /*room*/, int* written) override {
        std::memcpy(to, from, *written = size);
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char* from, int size, unsigned char* to, int capacity, int* written) override {
        return compress(from, std::min(size, capacity), to, capacity, written);
    }
};

struct ArenaAllocator final : dtTileCacheAlloc {
    void reset() override { used = 0; }
    void* alloc(std::size_t size) override {
        used += (size + 15) / 16 * 16;
        return used <= memory.size() ? &memory[memory.size() - used] : nullptr;
    }
    void free(void* /*memory*/) override {}
    std::vector<unsigned char> memory = std::vector<unsigned char>(1 << 20);
    std::size_t used = 0;
};

struct AllWalkableProcess final : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams* mesh, unsigned char* /*areas*/, unsigned short* flags) override {
        std::fill_n(flags, mesh->polyCount, 1);
    }
};

}  // namespace

struct TileCache::State {
    bool add_layers(const rcConfig& config, rcCompactHeightfield& compact_heightfield, int column, int row) {
        rcContext context(false);
        const std::unique_ptr<rcHeightfieldLayerSet, void (*)(rcHeightfieldLayerSet*)> set(rcAllocHeightfieldLayerSet(),
                                                                                           rcFreeHeightfieldLayerSet);
        if (!rcBuildHeightfieldLayers(&context, compact_heightfield, config.borderSize, config.walkableHeight, *set))
            return false;
        for (int i = 0; i < set->nlayers; ++i) {
            const rcHeightfieldLayer& layer = set->layers[i];
            const auto to_byte = [](int value) { return static_cast<unsigned char>(value); };
            dtTileCacheLayerHeader header{DT_TILECACHE_MAGIC,
                                          DT_TILECACHE_VERSION,
                                          column,
                                          row,
                                          i,
                                          {},
                                          {},
                                          static_cast<unsigned short>(layer.hmin),
                                          static_cast<unsigned short>(layer.hmax),
                                          to_byte(layer.width),
                                          to_byte(layer.height),
                                          to_byte(layer.minx),
                                          to_byte(layer.maxx),
                                          to_byte(layer.miny),
                                          to_byte(layer.maxy)};
            rcVcopy(header.bmin, layer.bmin);
            rcVcopy(header.bmax, layer.bmax);
            auto& [data, size] = layers.emplace_back();
            require_tile_cache_success(
                dtBuildTileCacheLayer(&compressor, &header, layer.heights, layer.areas, layer.cons, &data, &size));
        }
        return true;
    }

    PassThroughCompressor compressor;
    ArenaAllocator arena;
    AllWalkableProcess all_walkable;
    std::vector<std::pair<unsigned char*, int>> layers;
    dtTileCache cache;
    dtNavMesh mesh;
    float radius = 0;
};

TileCache::TileCache(const RecastInput& input, const Agent& agent) : state_(new State) {
    State& state = *state_;
    state.radius = agent.radius;
    // Recast's layer builder allocates as many sweep spans per row as the tile is wide, and overflows that buffer in a
    // tall building. The span count is 8 bits and each span takes 4 bytes, so 1024 bytes are enough.
    rcAllocSetCustom([](std::size_t size, rcAllocHint) { return std::malloc(std::max<std::size_t>(size, 1024)); },
                     std::free);
    RecastOptions options;
    options.consume_heightfield = std::bind_front(&State::add_layers, &state);
    // The number of regions per tile is limited, so a tall building needs smaller tiles.
    std::optional<RecastTiles> baked;
    for (const int cell_count : {48, 32, 24, 16, 12}) {
        for (const auto& layer : std::exchange(state.layers, {})) dtFree(layer.first);
        options.tile_cell_count = cell_count;
        baked = bake_with_recast(input, agent, options);
        if (baked) break;
    }
    const int tile_cell_count = options.tile_cell_count;
    require_tile_cache_success(baked ? DT_SUCCESS : DT_FAILURE);
    const auto [x, y, z] = baked->origin;
    const auto layer_count = static_cast<int>(state.layers.size());
    const dtTileCacheParams cache_parameters{{x, y, z},
                                             options.cell_size,
                                             options.cell_height,
                                             tile_cell_count,
                                             tile_cell_count,
                                             agent.height,
                                             agent.radius,
                                             agent.max_step,
                                             1.3F,
                                             layer_count,
                                             1024};
    // A reference has 22 bits for the tile and the polygon together.
    const int max_polygon_count = std::min(256, 1 << (22 - std::bit_width(state.layers.size())));
    const dtNavMeshParams mesh_parameters{
        {x, y, z}, baked->tile_size, baked->tile_size, layer_count, max_polygon_count};
    require_tile_cache_success(
        state.cache.init(&cache_parameters, &state.arena, &state.compressor, &state.all_walkable));
    require_tile_cache_success(state.mesh.init(&mesh_parameters));
    for (const auto& [data, size] : state.layers) {
        dtCompressedTileRef tile = 0;
        require_tile_cache_success(state.cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, &tile));
        require_tile_cache_success(state.cache.buildNavMeshTile(tile, &state.mesh));
    }
}

TileCache::~TileCache() = default;

int TileCache::get_tile_cell_count() const { return state_->cache.getParams()->width; }

void TileCache::add_obstacle(const Bounds& box) {
    // Detour marks the floor inside the box, so the box must extend down to the floor.
    const Vec3 low = box.min - Vec3{state_->radius, 0.2F, state_->radius};
    const Vec3 high = box.max + Vec3{state_->radius, 0, state_->radius};
    require_tile_cache_success(state_->cache.addBoxObstacle(&low.x, &high.x, nullptr));
    for (bool done = false; !done;) require_tile_cache_success(state_->cache.update(0, &state_->mesh, &done));
}

RecastTiles TileCache::get_tiles() const {
    const dtNavMesh& mesh = state_->mesh;
    const float* origin = mesh.getParams()->orig;
    RecastTiles result{.origin = {origin[0], origin[1], origin[2]}, .tile_size = mesh.getParams()->tileWidth};
    for (int i = 0; i < mesh.getMaxTiles(); ++i)
        if (const dtMeshTile* tile = mesh.getTile(i); tile->header != nullptr)
            result.tiles.emplace_back(tile->data, tile->data + tile->dataSize);
    return result;
}

}  // namespace navgraph::support
