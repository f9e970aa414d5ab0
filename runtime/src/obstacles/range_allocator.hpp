#pragma once

#include <array>
#include <bit>

#include <navgraph/formats/world.hpp>
#include <navgraph/memory.hpp>

#include <algorithm>
#include "core/index_range.hpp"

namespace navgraph::detail {

/// Reserves and touches a third more capacity, so that the first obstacles do not copy a whole level's array and cause
/// a frame spike.
template <class T>
[[nodiscard]] bool reserve_spare_capacity(Array<T>& items) noexcept {
    const std::size_t size = items.size();
    if (!items.resize(size + size / 3)) return false;
    items.resize_uninitialized(size);
    return true;
}

/// Allocates index ranges at the end of an array, with a free list for each power-of-two size, so that moving obstacles
/// indefinitely uses bounded memory. Pinned elements are never reused.
template <class T>
class RangeAllocator {
public:
    explicit RangeAllocator(Array<T>& items) noexcept : items_(items) { free_lists_.fill(no_index); }
    /// Pins the array's current elements. Returns false if allocation fails.
    [[nodiscard]] bool pin_existing() noexcept {
        pinned_count_ = items_.size();
        return reserve_spare_capacity(items_);
    }

    /// Returns false if allocation fails.
    [[nodiscard]] bool allocate(std::size_t count, IndexRange& range) noexcept {
        range = {no_index, static_cast<std::uint32_t>(count)};
        if (count == 0) return true;
        std::uint32_t& head = free_lists_[get_size_class(range)];
        if (head != no_index) {
            range.first = head;
            std::memcpy(&head, static_cast<const void*>(&items_[head]), sizeof head);
            return true;
        }
        range.first = static_cast<std::uint32_t>(items_.size());
        const std::size_t size = items_.size() + std::bit_ceil(count);
        return size < max_size && items_.resize(size);
    }
    [[nodiscard]] bool allocate_copy(std::span<const T> values, IndexRange& range) noexcept {
        if (!allocate(values.size(), range)) return false;
        if (values.empty()) range.first = 0;
        std::ranges::copy(values, items_.begin() + range.first);
        return true;
    }

    void release(IndexRange range) noexcept {
        if (range.count == 0 || range.first < pinned_count_) return;
        NAVGRAPH_ASSERT(range.end() <= items_.size());
        std::uint32_t& head = free_lists_[get_size_class(range)];
        std::memcpy(static_cast<void*>(&items_[range.first]), &head, sizeof head);
        head = range.first;
    }

private:
    /// The top bit of an index is reserved for flags, as in CorridorStep::edge.
    static constexpr std::size_t max_size = 1U << 31;

    static std::size_t get_size_class(IndexRange range) {
        return static_cast<std::size_t>(std::bit_width(range.count - 1));
    }

    Array<T>& items_;
    std::size_t pinned_count_ = 0;
    /// The first bytes of a free range hold the start of the next free range of its size class.
    std::array<std::uint32_t, 33> free_lists_{};
};

}  // namespace navgraph::detail
