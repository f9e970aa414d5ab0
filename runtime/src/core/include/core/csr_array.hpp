#pragma once

#include <cstdint>
#include <span>

#include <navgraph/memory.hpp>

namespace navgraph::detail {

/// The stable counting sort that builds a compressed sparse row array. `offsets` must be zeroed and have two entries
/// more than there are rows; entry `row` becomes the offset of that row in `items`. `enumerate` is as for
/// CsrArray::build. Returns false if there are too many items, or if `resize_items(item_count)` does.
template <class Item, class Enumerate, class ResizeItems, class Items>
[[nodiscard]] bool sort_into_rows(std::span<std::uint32_t> offsets, Enumerate& enumerate, ResizeItems resize_items,
                                  Items& items) {
    enumerate([&](std::size_t row, const Item&) {
        NAVGRAPH_ASSERT(row + 2 < offsets.size());
        ++offsets[row + 2];
    });
    std::uint64_t total = 0;
    for (std::uint32_t& offset : offsets) offset = static_cast<std::uint32_t>(total += offset);
    if (total >= UINT32_MAX || !resize_items(offsets.back())) return false;
    enumerate([&](std::size_t row, const Item& item) { items[offsets[row + 1]++] = item; });
    return true;
}

/// A compressed sparse row (CSR) array, built by counting sort: the items of each row are contiguous.
template <class Item>
class CsrArray {
public:
    explicit CsrArray(const Allocator& allocator) noexcept : offsets_(allocator), items_(allocator) {}

    /// Calls `enumerate(add)` twice; both calls must invoke `add(row, item)` for the same items. The order within a row
    /// is preserved. Different threads may add to different rows.
    template <class Enumerate>
    [[nodiscard]] bool build(std::size_t row_count, Enumerate enumerate) noexcept {
        offsets_.clear();
        if (!offsets_.resize(row_count + 2)) return false;
        return sort_into_rows<Item>(
            {offsets_.data(), offsets_.size()}, enumerate,
            [&](std::uint32_t item_count) {
                if (!items_.reserve(item_count)) return false;
                items_.resize_uninitialized(item_count);
                return true;
            },
            items_);
    }

    std::span<const Item> operator[](std::size_t row) const noexcept {
        NAVGRAPH_ASSERT(row + 2 < offsets_.size());
        return {items_.data() + offsets_[row], items_.data() + offsets_[row + 1]};
    }
    /// Returns the offset of each row in `get_items()`.
    [[nodiscard]] const std::uint32_t* get_offsets() const noexcept { return offsets_.data(); }
    /// Returns the items of all rows, in row order.
    [[nodiscard]] std::span<const Item> get_items() const noexcept { return items_; }

private:
    Array<std::uint32_t> offsets_;
    Array<Item> items_;
};

}  // namespace navgraph::detail
