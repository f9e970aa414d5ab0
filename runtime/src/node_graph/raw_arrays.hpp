#pragma once

#include <cstdint>
#include <memory>

#include <navgraph/memory.hpp>

namespace navgraph::detail {

/// An array aligned to its item size, so that no item straddles a cache line. Allocator does not guarantee that
/// alignment.
template <class Item>
class AlignedArray {
public:
    explicit AlignedArray(const Allocator& allocator) noexcept : buffer_(allocator) {}

    /// Leaves the items uninitialized. Returns false if allocation fails.
    [[nodiscard]] bool allocate(std::size_t count) noexcept {
        if (!buffer_.grow(count + 1, sizeof(Item), 0)) return false;
        void* first = buffer_.data();
        std::size_t available_size = buffer_.size();
        items_ = static_cast<Item*>(std::align(sizeof(Item), count * sizeof(Item), first, available_size));
        return true;
    }
    [[nodiscard]] bool empty() const noexcept { return items_ == nullptr; }
    [[nodiscard]] const Item* data() const noexcept { return items_; }
    Item& operator[](std::size_t i) noexcept { return items_[i]; }
    const Item& operator[](std::size_t i) const noexcept { return items_[i]; }

private:
    RawBuffer buffer_;
    Item* items_ = nullptr;
};

/// An Array for loops that reserve capacity once, and then write through a pointer past `end()`.
template <class Item>
struct AppendBuffer : Array<Item> {
    using Array<Item>::Array;

    /// Returns false if allocation fails.
    [[nodiscard]] bool reserve_additional(std::size_t count) noexcept { return this->reserve(this->size() + count); }
    /// `new_end` must be within the reserved capacity.
    void set_end(const Item* new_end) noexcept {
        this->resize_uninitialized(static_cast<std::size_t>(new_end - this->begin()));
    }
};

}  // namespace navgraph::detail
