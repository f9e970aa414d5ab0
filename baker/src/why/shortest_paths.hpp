#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace navgraph::baker {

struct WeightedEdge {
    std::uint32_t from = 0, to = 0;
    float length = 0;
};

/// The last edge and the total length of the shortest path to `vertex`.
struct ShortestPath {
    std::uint32_t vertex = 0, previous = 0;
    float length = 0;
};

/// Multi-source Dijkstra over the directed `edges`, which must be sorted by `from`. Returns an entry for each reachable
/// vertex that is not in `sources`, after that of its predecessor. Of two vertices at the same distance, the one with
/// the lower index is expanded first, so the result does not depend on the heap implementation.
[[nodiscard]] std::vector<ShortestPath> find_shortest_paths(std::size_t vertex_count,
                                                            std::span<const WeightedEdge> edges,
                                                            std::span<const std::uint32_t> sources);

}  // namespace navgraph::baker
