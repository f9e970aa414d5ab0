#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

struct BakeOptions {
    /// The number of threads, or 0 for all cores. The output is identical for every thread count.
    unsigned threads = 0;
    /// Receives the number of finished chunks and the total number of chunks. Calls are serialized.
    std::function<void(std::size_t, std::size_t)> progress;
};

/// A summary of a graph that is available without loading it.
struct Contents {
    /// The bounding box of the walkable surface.
    Bounds bounds;
    std::size_t floors = 0, stairs = 0, nodes = 0, links = 0, components = 0;
};

struct BakeResult {
    /// The complete contents of the graph file.
    std::vector<std::byte> bytes;
    std::vector<Warning> warnings;
    std::size_t chunks_rebuilt = 0, chunks_total = 0;
    std::uint64_t geometry_hash = 0;
    Pruned pruned;
    /// Empty when `bake_level` kept the existing graph.
    Contents contents;
    Dropped dropped;
};

/// Bakes triangles in memory. Throws BakeError when a setting is out of range or the level has no walkable surface.
[[nodiscard]] BakeResult bake(const Scene& scene, const Settings& settings = {}, const BakeOptions& options = {});

/// Returns the hash that a bake of `scene` would record, without baking. It covers the triangles that the rules keep,
/// their tags, and the links, seeds and volumes. It does not depend on names, materials or the order of objects and
/// triangles.
[[nodiscard]] std::uint64_t geometry_hash(const Scene& scene, const Settings& settings = {});

}  // namespace navgraph::baker
