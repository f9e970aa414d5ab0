#pragma once

#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "builder/common/csr_vector.hpp"
#include "core/csr_array.hpp"

namespace navgraph::baker {

/// A growable compressed sparse row array. Append a row's items, then call `end_row`. The runtime's CsrArray is
/// immutable and reports allocation failure by value; both are built by the same counting sort.
template <class Item>
struct CsrVector {
    std::vector<Item> items;
    std::vector<std::uint32_t> starts{0};

    /// Counting-sorts `unsorted` into `row_count` rows by `get_row(item)`. The sort is stable.
    template <class GetRow>
    static CsrVector group_by(std::span<const Item> unsorted, std::size_t row_count, GetRow get_row) {
        CsrVector result{{}, std::vector<std::uint32_t>(row_count + 2)};
        const auto enumerate = [&](auto add) {
            for (const Item& item : unsorted) add(get_row(item), item);
        };
        const auto resize_items = [&](std::uint32_t item_count) {
            result.items.resize(item_count);
            return true;
        };
        if (!detail::sort_into_rows<Item>(result.starts, enumerate, resize_items, result.items)) throw std::bad_alloc();
        result.starts.pop_back();
        return result;
    }

    void end_row() { starts.push_back(static_cast<std::uint32_t>(items.size())); }
    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    std::span<Item> operator[](std::size_t row) {
        NAVGRAPH_ASSERT(row < size());
        return {items.data() + starts[row], items.data() + starts[row + 1]};
    }
    std::span<const Item> operator[](std::size_t row) const {
        NAVGRAPH_ASSERT(row < size());
        return {items.data() + starts[row], items.data() + starts[row + 1]};
    }
    /// Returns the items of the row that has not been ended yet.
    std::span<Item> get_open_row() { return std::span(items).subspan(starts.back()); }
    [[nodiscard]] std::uint32_t get_index(const Item& item) const {
        return static_cast<std::uint32_t>(&item - items.data());
    }
};

}  // namespace navgraph::baker
