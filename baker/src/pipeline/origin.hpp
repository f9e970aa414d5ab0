#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/record.hpp>

namespace navgraph::baker {

/// Returns the same path for every spelling of `file`, whether or not it exists. A symbolic link to a file keeps its
/// own name.
[[nodiscard]] std::filesystem::path canonicalize_path(const std::filesystem::path& file);

/// Returns `file` relative to the directory of `anchor`, which is how a graph records paths so that the project is
/// relocatable.
[[nodiscard]] std::string make_recorded_path(const std::filesystem::path& anchor, const std::filesystem::path& file);

/// The inverse of `make_recorded_path`.
[[nodiscard]] std::filesystem::path resolve_recorded_path(const std::filesystem::path& anchor,
                                                          const std::string& recorded);

/// Leaves `sources` empty.
[[nodiscard]] BakeOrigin make_bake_origin(const BakeJob& job, const std::string& agent);

[[nodiscard]] std::vector<RecordedSource> record_sources(const std::filesystem::path& level,
                                                         std::span<const SourceFile> sources);

/// Returns whether `file` still has the recorded contents. Returns false if it cannot be read.
[[nodiscard]] bool matches_fingerprint(const std::filesystem::path& file, const RecordedSource& source);

/// A graph file whose container has been validated but not decoded.
struct StoredGraph {
    std::vector<std::byte> bytes;
    /// The reason why the graph is unusable, or empty if it is valid.
    std::string error;
    /// True if the file does not start with the graph magic number.
    bool is_other_file_type = false;
    std::optional<BakeRecord> record;
};

[[nodiscard]] StoredGraph read_stored_graph(const std::filesystem::path& file);

}  // namespace navgraph::baker
