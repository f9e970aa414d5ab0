#pragma once

#include <bit>
#include <cstdint>

#include <navgraph/memory.hpp>

namespace navgraph::detail {

/// A binary min-heap of indices by priority. Ties go to the lower index, so every platform searches in the same order.
class Heap {
public:
    explicit Heap(const Allocator& allocator) noexcept : keys_(allocator) {}

    /// `priority` must not be negative, so that its bit pattern sorts like its value.
    [[nodiscard]] static std::uint64_t make_key(float priority, std::uint32_t index) noexcept {
        return std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 | index;
    }
    [[nodiscard]] static float get_priority(std::uint64_t key) noexcept {
        return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32));
    }
    [[nodiscard]] static std::uint32_t get_index(std::uint64_t key) noexcept { return static_cast<std::uint32_t>(key); }

    [[nodiscard]] bool push(std::uint64_t key) noexcept {
        if (!keys_.push(key)) return false;
        sift_up(keys_.size() - 1, key);
        return true;
    }

    std::uint64_t pop() noexcept {
        const std::uint64_t last = keys_.back();
        keys_.pop();
        return keys_.empty() ? last : replace_top(last);
    }

    /// Pushes `key` and pops the minimum. Takes constant time if `key` is the minimum.
    std::uint64_t push_pop(std::uint64_t key) noexcept {
        return keys_.empty() || key < keys_[0] ? key : replace_top(key);
    }

    [[nodiscard]] std::uint64_t top() const noexcept { return keys_[0]; }
    [[nodiscard]] bool empty() const noexcept { return keys_.empty(); }
    void clear() noexcept { keys_.clear(); }

private:
    void sift_up(std::size_t hole, std::uint64_t key) noexcept {
        std::uint64_t* keys = keys_.data();
        for (; hole > 0 && key < keys[(hole - 1) / 2]; hole = (hole - 1) / 2) keys[hole] = keys[(hole - 1) / 2];
        keys[hole] = key;
    }

    // Bottom-up sift: moves the hole to a leaf without comparing against `key`, which avoids an unpredictable branch.
    std::uint64_t replace_top(std::uint64_t key) noexcept {
        std::uint64_t* keys = keys_.data();
        const std::uint64_t top = keys[0];
        const std::size_t size = keys_.size();
        std::size_t hole = 0;
        for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
            child += static_cast<std::size_t>(keys[child + 1 < size ? child + 1 : child] < keys[child]);
            keys[hole] = keys[child];
            hole = child;
        }
        sift_up(hole, key);
        return top;
    }

    Array<std::uint64_t> keys_;
};

}  // namespace navgraph::detail
