#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace navgraph::formats {

/// XXH64 with seed 0: the file's checksum, and the fingerprint of a source file.
[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes) noexcept;

}  // namespace navgraph::formats
