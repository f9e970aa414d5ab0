#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <navgraph/baker/diagnostics.hpp>

namespace navgraph::baker {

struct RecordedSource {
    std::string path;
    std::uint64_t size = 0, fingerprint = 0;
    friend bool operator==(const RecordedSource&, const RecordedSource&) = default;
};

struct RecordedSlabs {
    std::int32_t start = 0;
    std::uint32_t thickness = 1;
    std::vector<std::uint8_t> sums;
};

/// The arguments of a bake and the source files that it read.
struct BakeOrigin {
    std::string level, agent, settings_file;
    std::vector<std::string> overrides;
    std::vector<RecordedSource> sources;
    friend bool operator==(const BakeOrigin&, const BakeOrigin&) = default;
};

using SettingValues = std::vector<std::pair<std::string, std::string>>;

/// The inputs and diagnostics of a bake. This is the mutable form of formats::Provenance, which documents the fields.
struct BakeRecord {
    std::uint32_t algorithm_version = 0;
    std::uint64_t geometry_hash = 0;
    std::uint32_t chunk_count = 0;
    BakeOrigin origin;
    SettingValues settings;
    std::vector<Warning> level_warnings, graph_warnings;
    std::array<RecordedSlabs, 3> slabs;
    Pruned pruned;
    Dropped dropped;

    /// Returns `level_warnings` followed by `graph_warnings`.
    [[nodiscard]] std::vector<Warning> warnings() const;
};

/// Parses the bytes of Graph::provenance(). Returns nullopt if they are empty or corrupt.
[[nodiscard]] std::optional<BakeRecord> read_record(std::span<const std::byte> section);

[[nodiscard]] std::vector<std::byte> write_record(const BakeRecord& record);

}  // namespace navgraph::baker
