#pragma once

#include "obstacles/polygon_clipper.hpp"
#include "obstacles/range_allocator.hpp"

namespace navgraph::detail {

/// The shapes of the obstacles.
struct ObstacleStore {
    explicit ObstacleStore(const Allocator& allocator) noexcept : slots(allocator), parts(allocator) {}

    struct Slot {
        /// Sorted by polygon.
        IndexRange parts;
        /// Rises with each added obstacle.
        std::uint32_t serial = 0;
        Footprint footprint;
    };

    Array<Slot> slots;
    Array<ObstaclePart> parts;
    RangeAllocator<Slot> slot_pool{slots};
    RangeAllocator<ObstaclePart> part_pool{parts};

    [[nodiscard]] const Footprint& get_footprint(std::uint32_t part) const {
        return slots[parts[part].obstacle].footprint;
    }
    /// Sorts the part indices from `first` onwards, oldest obstacle first, and removes duplicates. Clipping in this
    /// order makes the result independent of obstacles that were removed.
    void sort_parts(Array<std::uint32_t>& indices, std::size_t first = 0) const {
        std::ranges::sort(indices.begin() + first, indices.end(), {}, [&](std::uint32_t part) {
            return std::uint64_t{slots[parts[part].obstacle].serial} << 32 | part;
        });
        indices.resize_uninitialized(
            static_cast<std::size_t>(std::unique(indices.begin() + first, indices.end()) - indices.begin()));
    }
};

}  // namespace navgraph::detail
