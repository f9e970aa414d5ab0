#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include <navgraph/baker/bake_level.hpp>

#include "builder/build_graph.hpp"

namespace navgraph::baker {

/// Stores the chunks of one bake in a single pack file, because one file per chunk would cost about as much as
/// rebuilding them. A pack is replaced atomically and each chunk has a checksum, so concurrent bakes and corruption can
/// cause only cache misses.
class DiskCache final : public ChunkCache {
public:
    /// Does not access the file system.
    DiskCache(CacheOptions options, const std::filesystem::path& level, const std::string& agent);

    /// Reads this level's pack, and the newest pack of any level with the same file name, which is usually from another
    /// checkout.
    void load();
    std::optional<std::vector<std::byte>> find(ChunkKey key) override;
    void store(ChunkKey key, std::span<const std::byte> bytes) override;
    /// Writes the chunks that were found or stored as this level's pack, evicts old packs and releases all chunks.
    /// Errors are ignored.
    void save() override;

private:
    struct Entry {
        std::uint64_t checksum = 0;
        std::span<const std::byte> bytes;
    };

    void read_pack(const std::filesystem::path& file);
    void write_pack() const;

    CacheOptions options_;
    /// The prefix of the pack's file name, shared by levels with the same file name and agent.
    std::string cache_key_prefix_;
    std::filesystem::path pack_path_;
    std::map<ChunkKey, Entry> loaded_;

    /// Guards the members below.
    std::mutex mutex_;
    std::map<ChunkKey, Entry> used_;
    /// Owns the bytes that the entries point into.
    std::vector<std::vector<std::byte>> storage_;
    bool is_dirty_ = false;
};

}  // namespace navgraph::baker
