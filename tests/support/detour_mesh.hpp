#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <navgraph/path.hpp>

#include "support/recast_bake.hpp"

namespace navgraph::support {

/// A loaded Detour mesh with one query object, for one thread.
class DetourMesh {
public:
    static constexpr int max_search_node_count = 65535;

    /// Throws if Detour rejects `tiles`.
    DetourMesh(const RecastTiles& tiles, const Agent& agent, int search_node_count = max_search_node_count);
    ~DetourMesh();

    /// Calls findNearestPoly twice, findPath and findStraightPath. Returns whether the path reaches `goal`.
    [[nodiscard]] bool find_path(Vec3 start, Vec3 goal);
    /// Returns the waypoints of the last path found.
    [[nodiscard]] std::vector<Waypoint> get_waypoints() const;
    /// Returns whether any search so far has exhausted the node pool.
    [[nodiscard]] bool has_run_out_of_nodes() const;

    /// Returns the ID of the connected component at `point`, or nothing if `point` is off the mesh.
    [[nodiscard]] std::optional<std::uint32_t> find_component(Vec3 point);

    /// Returns the size of the tiles plus everything that Detour allocated for the mesh and the query.
    [[nodiscard]] std::size_t get_memory_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Returns the length of the polyline through `waypoints`, in metres.
[[nodiscard]] double compute_path_length(std::span<const Waypoint> waypoints);

}  // namespace navgraph::support
