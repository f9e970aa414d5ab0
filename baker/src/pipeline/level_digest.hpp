#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <navgraph/baker/record.hpp>

#include "builder/input/level.hpp"

namespace navgraph::baker {

/// The hashes of a level's triangles, off-mesh links and seeds, summed in 1 m bins along one axis.
struct AxisChecksums {
    /// The number of bins. A longer level is still hashed, but its changes cannot be located.
    static constexpr std::int32_t capacity = 1 << 14;

    std::array<std::uint8_t, capacity> sums{};
    /// The first and last non-empty bins.
    std::int32_t first = INT32_MAX, last = INT32_MIN;

    [[nodiscard]] bool is_usable() const { return first <= last && last - first < capacity; }
    [[nodiscard]] std::uint8_t get_checksum(std::int32_t bin) const { return sums[bin & (capacity - 1)]; }
};

struct LevelDigest {
    /// The geometry hash. It is a sum, so it is independent of the triangle order and the thread count.
    std::uint64_t hash = 0;
    std::array<AxisChecksums, 3> axes;
};

/// Runs in the caller's TBB arena.
[[nodiscard]] LevelDigest compute_level_digest(const Level& level);

/// Reduces the checksums to the coarser intervals (slabs) that a graph stores.
[[nodiscard]] std::array<RecordedSlabs, 3> record_slabs(const LevelDigest& digest);

/// Returns bounding boxes of the differences from the recorded level, or an empty list if the checksums cannot locate
/// them.
[[nodiscard]] std::vector<Bounds> locate_changes(const std::array<RecordedSlabs, 3>& recorded,
                                                 const LevelDigest& digest);

}  // namespace navgraph::baker
