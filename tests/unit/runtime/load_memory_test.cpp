// The memory that Graph::load needs is linear in the number of off-mesh links on one floor.
#include <algorithm>

#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

/// Returns the peak number of bytes allocated while loading the graph and finding a path through one of its links.
std::size_t measure_peak_bytes(std::size_t link_count) {
    struct Usage {
        std::size_t bytes = 0, peak_bytes = 0;
    } usage;
    const Allocator allocator{[](void* user, std::size_t size) {
                                  Usage& total = *static_cast<Usage*>(user);
                                  total.bytes += size;
                                  total.peak_bytes = std::max(total.peak_bytes, total.bytes);
                                  return std::malloc(size);
                              },
                              [](void* user, void* memory, std::size_t size) {
                                  static_cast<Usage*>(user)->bytes -= size;
                                  std::free(memory);
                              },
                              &usage};
    const auto graph = Graph::load(bake_floor_with_links(link_count), allocator);
    if (!graph) throw std::runtime_error(graph.error().message());
    EXPECT_EQ(graph->off_mesh_links().size(), link_count);
    Query query(*graph);
    Path path;
    const OffMeshLink& link = *std::ranges::max_element(graph->off_mesh_links(), {},
                                                        [](const auto& item) { return distance(item.from, item.to); });
    EXPECT_EQ(query.find_path(link.from, link.to, path), Status::found);
    EXPECT_LE(path.cost(), 1.05F * link.cost + 0.25F);
    return usage.peak_bytes;
}

TEST(LoadMemory, IsLinearInTheLinksOnOneFloor) {
    const std::size_t small_graph_bytes = measure_peak_bytes(1250), large_graph_bytes = measure_peak_bytes(10'000);
    // Arrays grow by doubling, so eight times the links may take up to 16 times the memory.
    EXPECT_LE(large_graph_bytes, 16 * small_graph_bytes);
    EXPECT_LE(large_graph_bytes, 10'000U * 2000);
}

}  // namespace
}  // namespace navgraph::support
