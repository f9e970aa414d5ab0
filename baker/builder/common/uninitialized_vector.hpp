#pragma once

#include <memory>
#include <type_traits>
#include <vector>

namespace navgraph::baker {

template <class Item>
struct NoInitAllocator : std::allocator<Item> {
    static_assert(std::is_trivially_copyable_v<Item>);
    static void construct(Item* /*item*/) {}
};

/// Leaves new items uninitialized, so that a page is first touched by the thread that fills it, and only if one does.
template <class Item>
using UninitializedVector = std::vector<Item, NoInitAllocator<Item>>;

}  // namespace navgraph::baker
