#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <navgraph/baker/bake.hpp>
#include <navgraph/formats/container.hpp>

#include "builder/input/diagnostics.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Increment with every change that makes the same level bake to different bytes. It invalidates graphs and cached
/// chunks.
inline constexpr std::uint32_t algorithm_version = 2;

/// A hash of everything that a chunk's bytes depend on.
struct ChunkKey {
    std::uint64_t low = 0, high = 0;
    friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

/// Stores chunk results between bakes. `find` and `store` are called concurrently from many threads.
class ChunkCache {
public:
    virtual ~ChunkCache() = default;
    /// Returns exactly the bytes that were stored under `key`, or nullopt.
    virtual std::optional<std::vector<std::byte>> find(ChunkKey key) = 0;
    virtual void store(ChunkKey key, std::span<const std::byte> bytes) = 0;
    /// Called after the last `find` or `store`, concurrently with the rest of the bake.
    virtual void save() = 0;
};

struct BuiltGraph {
    /// Every file section except the provenance.
    std::vector<formats::Section> sections;
    Contents contents;
    BakeDiagnostics diagnostics;
    std::size_t chunks_rebuilt = 0, chunks_total = 0;
};

/// Runs on the caller's TBB arena. `cache` may be null. Throws BakeError if the level has no floor or exceeds a limit.
[[nodiscard]] BuiltGraph build_graph(const Level& level, const Settings& settings, const BakeOptions& options,
                                     ChunkCache* cache);

}  // namespace navgraph::baker
