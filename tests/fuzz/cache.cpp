// The input is parsed as the entries of a pack file, and then as a chunk with a valid checksum. A bake with that chunk
// must return a graph or throw a BakeError.
#include <cstdlib>

#include <navgraph/formats/bytes.hpp>

#include "builder/build_chunk.hpp"
#include "builder/chunk_serialization.hpp"
#include "builder/input/chunk_bins.hpp"
#include "fuzz/fuzzer.hpp"
#include "integration/pipeline/temporary_project.hpp"
#include "markup/prepare_level.hpp"
#include "pipeline/disk_cache.hpp"

using namespace navgraph;

namespace {

/// Stores the chunks of the first bake, and returns them to later bakes.
struct InMemoryChunkCache final : baker::ChunkCache {
    void save() override {}
    std::optional<std::vector<std::byte>> find(baker::ChunkKey key) override {
        const std::scoped_lock lock(mutex);
        return chunks.contains(key) ? std::optional(chunks.at(key)) : std::nullopt;
    }
    void store(baker::ChunkKey key, std::span<const std::byte> bytes) override {
        const std::scoped_lock lock(mutex);
        chunks.try_emplace(key, bytes.begin(), bytes.end());
    }

    std::map<baker::ChunkKey, std::vector<std::byte>> chunks;
    std::mutex mutex;
};

/// Builds stairs and a ramp to a deck, all across the border between two chunks.
baker::Scene make_deck_scene() {
    support::LevelBuilder level;
    level.add_floor_quad({-4, 4}, {2, 7}, 0);
    level.add_stairs({.foot = {-2, 0, 3}, .rise = 0.35F, .run = 0.4F, .step_count = 6});
    level.add_ramp({-2.4F, 0.4F}, {0, 2.1F}, {5, 6.5F});
    level.add_floor_quad({0.4F, 4}, {2, 7}, 2.1F);
    return std::move(level).get_scene();
}

/// A level that is baked repeatedly with its first chunk replaced.
struct BakeHarness {
    BakeHarness() {
        run_bake();
        valid_chunk = cache.chunks.at(key);
    }
    void run_bake() { std::ignore = baker::build_graph(level, settings, {}, &cache); }
    void run_bake_with_chunk(std::span<const std::byte> chunk) {
        // A rejected chunk would only be rebuilt.
        if (!baker::deserialize_chunk(chunk, bins[0].position, level.areas.size())) return;
        cache.chunks.at(key).assign(chunk.begin(), chunk.end());
        run_bake();
    }

    baker::Settings settings{.agent = {.jump_distance = 1, .drop_height = 3}, .areas = {{"mud", 2}}};
    baker::Scene scene = make_deck_scene();
    baker::Level level = baker::prepare_level(scene, settings);
    baker::BakeConfig config{settings};
    baker::ChunkTriangleBins bins{level, config};
    baker::ChunkKey key = baker::compute_chunk_key(level, config, bins[0]);
    InMemoryChunkCache cache;
    std::vector<std::byte> valid_chunk;
};

BakeHarness& get_bake_harness() {
    static BakeHarness harness;
    return harness;
}

void read_as_pack(std::span<const std::byte> entries) {
    static const support::TemporaryProject project;
    const auto open_cache = [] { return baker::DiskCache({project.get_root()}, "level.glb", ""); };
    static const std::string header = (open_cache().save(), project.read(project.list_files().at(0)));
    project.write(project.list_files().at(0),
                  header + std::string(reinterpret_cast<const char*>(entries.data()), entries.size()));
    baker::DiskCache cache = open_cache();
    cache.load();
    formats::ByteReader first_entry(entries);
    const auto found = cache.find({first_entry.read_u64(), first_entry.read_u64()});
    // The fuzzer learns the right checksum from the comparison, and must then get the entry's own bytes.
    std::ignore = first_entry.read_u64();
    if (found && !std::ranges::equal(*found, first_entry.read_bytes(first_entry.read_count()))) std::abort();
}

}  // namespace

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
    // The valid chunk changes with the baker, so it cannot be stored in the corpus.
    if (seed % 64 == 0) return fuzz::replace_input(data, capacity, get_bake_harness().valid_chunk);
    return LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(data, size));
    read_as_pack(bytes);
    try {
        get_bake_harness().run_bake_with_chunk(bytes);
    } catch (const baker::BakeError&) {
        // Rejecting the input is a valid outcome.
    }
    return 0;
}
