#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <navgraph/baker/import.hpp>

#include "io/limits.hpp"

namespace navgraph::baker {

/// Returns the contents of a regular local file and appends it to `sources` unless it is already listed. Throws
/// BakeError, naming the file, for any other file type, for a Git LFS pointer and for a size above `max_bytes`.
[[nodiscard]] std::string read_source(const std::filesystem::path& file, std::vector<SourceFile>& sources,
                                      std::uint64_t max_bytes = limits::max_level_bytes);

/// Throws BakeError if `bytes`, read from `file`, are a Git LFS pointer.
void reject_lfs_pointer(std::string_view bytes, const std::filesystem::path& file);

/// Resolves `reference`, a path read from another file, against `directory`. Throws BakeError for a URL.
[[nodiscard]] std::filesystem::path resolve_file_reference(const std::filesystem::path& directory,
                                                           std::string_view reference);

[[nodiscard]] constexpr std::string_view strip_bom(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace navgraph::baker
