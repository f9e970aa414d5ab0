#include "pipeline/disk_cache.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <xxhash.h>

#include <navgraph/baker/files.hpp>
#include <navgraph/formats/bytes.hpp>

#include "pipeline/chunk_source_hash.hpp"
#include "pipeline/origin.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pack_extension = ".navchunks";

/// Includes the key and the source hash, because two builds of one version may produce different chunks.
std::uint64_t compute_chunk_checksum(ChunkKey key, std::span<const std::byte> bytes) {
    const std::array<std::uint64_t, 3> salt{key.low, key.high, chunk_source_hash};
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(salt.data(), sizeof salt));
}

std::string hash_to_hex(const std::string& text) {
    return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

struct PackFile {
    fs::path path;
    fs::file_time_type write_time;
    std::uint64_t size = 0;
};

/// Returns the packs newest first. Other files in the directory are ignored.
std::vector<PackFile> list_packs(const fs::path& directory, const std::string& prefix) {
    std::vector<PackFile> packs;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = path_text(entry->path().filename());
        if (!name.starts_with(prefix) || !name.ends_with(pack_extension)) continue;
        std::error_code stat_error;
        PackFile pack{entry->path(), entry->last_write_time(stat_error), entry->file_size(stat_error)};
        if (!stat_error) packs.push_back(std::move(pack));
    }
    std::ranges::sort(packs, std::greater(), &PackFile::write_time);
    return packs;
}

void evict_packs(const CacheOptions& options) {
    // Every bake lists the directory, so the pack count is also bounded.
    constexpr std::size_t max_pack_count = 1000;
    std::uint64_t total_size = 0, pack_count = 0;
    std::error_code ignored;
    for (const PackFile& pack : list_packs(options.folder, "")) {
        total_size += pack.size;
        if (++pack_count > max_pack_count || total_size > options.max_bytes) fs::remove(pack.path, ignored);
    }
}

}  // namespace

fs::path default_cache_folder() {
    constexpr std::array<std::array<const char*, 2>, 4> candidates{{{"NAVGRAPH_CACHE", ""},
                                                                    {"XDG_CACHE_HOME", "navgraph"},
                                                                    {"LOCALAPPDATA", "navgraph"},
                                                                    {"HOME", ".cache/navgraph"}}};
    for (const auto& [variable, subdirectory] : candidates)
        if (const char* value = std::getenv(variable); value != nullptr && *value != 0)
            return fs::path(value) / subdirectory;
    return {};
}

DiskCache::DiskCache(CacheOptions options, const fs::path& level, const std::string& agent)
    : options_(std::move(options)),
      cache_key_prefix_(hash_to_hex(path_text(level.filename()) + '/' + agent)),
      pack_path_(options_.folder / fmt::format("{}-{}{}", cache_key_prefix_,
                                               hash_to_hex(path_text(canonicalize_path(level))), pack_extension)) {}

void DiskCache::load() {
    const std::vector<PackFile> packs = list_packs(options_.folder, cache_key_prefix_);
    for (const PackFile& pack : packs)
        if (pack.size <= options_.max_bytes && (&pack == packs.data() || pack.path == pack_path_)) read_pack(pack.path);
}

void DiskCache::read_pack(const fs::path& file) {
    try {
        storage_.push_back(read_whole_file(file));
    } catch (const BakeError&) {
        return;
    }
    formats::ByteReader reader(storage_.back());
    if (reader.read_u64() != chunk_source_hash) return;
    while (reader.get_remaining_size() > 0) {
        const ChunkKey key{reader.read_u64(), reader.read_u64()};
        const Entry entry{reader.read_u64(), reader.read_bytes(reader.read_count())};
        if (reader.is_ok()) loaded_.emplace(key, entry);
    }
}

std::optional<std::vector<std::byte>> DiskCache::find(ChunkKey key) {
    const auto found = loaded_.find(key);
    if (found == loaded_.end()) return std::nullopt;
    const Entry& entry = found->second;
    if (compute_chunk_checksum(key, entry.bytes) != entry.checksum) return std::nullopt;
    std::vector<std::byte> bytes(entry.bytes.begin(), entry.bytes.end());
    const std::lock_guard lock(mutex_);
    used_.emplace(key, entry);
    return bytes;
}

void DiskCache::store(ChunkKey key, std::span<const std::byte> bytes) {
    std::vector<std::byte> copy(bytes.begin(), bytes.end());
    const Entry entry{compute_chunk_checksum(key, bytes), copy};
    const std::lock_guard lock(mutex_);
    storage_.push_back(std::move(copy));
    used_.emplace(key, entry);
    is_dirty_ = true;
}

void DiskCache::save() {
    if (std::error_code ignored; is_dirty_ || !fs::exists(pack_path_, ignored)) write_pack();
    loaded_.clear();
    used_.clear();
    storage_.clear();
}

void DiskCache::write_pack() const {
    constexpr std::size_t max_entry_header_size = 3 * 8 + 5;
    std::size_t size = sizeof chunk_source_hash;
    for (const auto& [key, entry] : used_) size += max_entry_header_size + entry.bytes.size();
    formats::ByteWriter writer;
    writer.reserve(size);
    writer.write_u64(chunk_source_hash);
    for (const auto& [key, entry] : used_) {
        for (const std::uint64_t word : {key.low, key.high, entry.checksum}) writer.write_u64(word);
        writer.write_varint(entry.bytes.size());
        writer.write_bytes(entry.bytes);
    }
    try {
        if (writer.get_bytes().size() <= options_.max_bytes) replace_file(pack_path_, writer.get_bytes());
    } catch (const BakeError&) {
        // A full or read-only cache only makes the next bake slower.
    }
    evict_packs(options_);
}

}  // namespace navgraph::baker
