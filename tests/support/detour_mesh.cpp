#include "support/detour_mesh.hpp"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <unordered_map>

namespace navgraph::support {
namespace {

// Detour's allocator hook takes no context.
thread_local std::size_t bytes_allocated = 0;

void* allocate_and_count(std::size_t size, dtAllocHint /*hint*/) {
    bytes_allocated += size;
    return std::malloc(size);
}

void require_detour_success(dtStatus status) {
    if (dtStatusFailed(status)) throw std::runtime_error("Detour cannot load this mesh");
}

constexpr int max_corridor_size = 8192;

}  // namespace

struct DetourMesh::State {
    dtPolyRef find_nearest_polygon(Vec3 point, Vec3& nearest) const {
        dtPolyRef polygon = 0;
        query.findNearestPoly(&point.x, &search_extents.x, &filter, &polygon, &nearest.x);
        return polygon;
    }

    std::vector<std::vector<unsigned char>> tiles;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    Vec3 search_extents;
    std::size_t memory_bytes = 0;
    bool ran_out_of_nodes = false;

    // Left uninitialised so that they add nothing to the measured load time.
    std::unique_ptr<dtPolyRef[]> corridor{new dtPolyRef[max_corridor_size]};
    std::unique_ptr<float[]> corners{new float[3 * max_corridor_size]};
    int corner_count = 0;
    std::unordered_map<dtPolyRef, std::uint32_t> component_ids;
};

DetourMesh::DetourMesh(const RecastTiles& tiles, const Agent& agent, int search_node_count) : state_(new State) {
    State& state = *state_;
    state.tiles = tiles.tiles;
    // The closest match to navgraph's default snapping distances for a box centred on the point.
    state.search_extents = {1, agent.height / 2, 1};

    dtNavMeshParams parameters{.orig = {tiles.origin.x, tiles.origin.y, tiles.origin.z},
                               .tileWidth = tiles.tile_size,
                               .tileHeight = tiles.tile_size,
                               .maxTiles = static_cast<int>(state.tiles.size())};
    for (const std::vector<unsigned char>& tile : state.tiles)
        parameters.maxPolys =
            std::max(parameters.maxPolys, reinterpret_cast<const dtMeshHeader*>(tile.data())->polyCount);

    dtAllocSetCustom(allocate_and_count, std::free);
    bytes_allocated = 0;
    require_detour_success(state.mesh.init(&parameters));
    for (std::vector<unsigned char>& tile : state.tiles)
        require_detour_success(state.mesh.addTile(tile.data(), static_cast<int>(tile.size()), 0, 0, nullptr));
    require_detour_success(state.query.init(&state.mesh, search_node_count));
    state.memory_bytes = tiles.get_size_bytes() + bytes_allocated + sizeof(dtNavMesh) + sizeof(dtNavMeshQuery);
}

DetourMesh::~DetourMesh() = default;

bool DetourMesh::find_path(Vec3 start, Vec3 goal) {
    State& state = *state_;
    state.corner_count = 0;
    Vec3 from, to;
    const dtPolyRef start_polygon = state.find_nearest_polygon(start, from),
                    goal_polygon = state.find_nearest_polygon(goal, to);
    if (start_polygon == 0 || goal_polygon == 0) return false;

    int corridor_size = 0;
    const dtStatus status = state.query.findPath(start_polygon, goal_polygon, &from.x, &to.x, &state.filter,
                                                 state.corridor.get(), &corridor_size, max_corridor_size);
    state.ran_out_of_nodes |= dtStatusDetail(status, DT_OUT_OF_NODES);
    if (dtStatusFailed(status) || corridor_size == 0 || state.corridor[corridor_size - 1] != goal_polygon) return false;
    return dtStatusSucceed(state.query.findStraightPath(&from.x, &to.x, state.corridor.get(), corridor_size,
                                                        state.corners.get(), nullptr, nullptr, &state.corner_count,
                                                        max_corridor_size));
}

std::vector<Waypoint> DetourMesh::get_waypoints() const {
    std::vector<Waypoint> result(state_->corner_count);
    const float* corner = state_->corners.get();
    for (Waypoint& waypoint : result) {
        waypoint.position = {corner[0], corner[1], corner[2]};
        corner += 3;
    }
    return result;
}

bool DetourMesh::has_run_out_of_nodes() const { return state_->ran_out_of_nodes; }

std::optional<std::uint32_t> DetourMesh::find_component(Vec3 point) {
    Vec3 nearest;
    const dtPolyRef start_polygon = state_->find_nearest_polygon(point, nearest);
    if (start_polygon == 0) return {};

    std::vector<dtPolyRef> stack{start_polygon};
    while (!stack.empty()) {
        const dtPolyRef reference = stack.back();
        stack.pop_back();
        if (!state_->component_ids.try_emplace(reference, start_polygon).second) continue;
        const dtMeshTile* tile = nullptr;
        const dtPoly* polygon = nullptr;
        state_->mesh.getTileAndPolyByRefUnsafe(reference, &tile, &polygon);
        for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
            stack.push_back(tile->links[link].ref);
    }
    return state_->component_ids[start_polygon];
}

std::size_t DetourMesh::get_memory_bytes() const { return state_->memory_bytes; }

double compute_path_length(std::span<const Waypoint> waypoints) {
    double total = 0;
    for (std::size_t i = 1; i < waypoints.size(); ++i)
        total += distance(waypoints[i - 1].position, waypoints[i].position);
    return total;
}

}  // namespace navgraph::support
