#pragma once

#include <algorithm>
#include <array>

#include <navgraph/formats/world.hpp>

#include "core/heap.hpp"
#include "node_graph/raw_arrays.hpp"

namespace navgraph::detail {

/// A bucket priority queue (Dial, 1969): nodes are ordered only to within a bucket's width, so each operation takes
/// constant time. Near buckets form a ring of linked lists of blocks, and higher priorities overflow into a heap.
class BucketQueue {
public:
    struct Entry {
        std::uint32_t node = 0;
        float cost = 0;
    };

    explicit BucketQueue(const Allocator& allocator) noexcept
        : blocks_(allocator), overflow_entries_(allocator), overflow_heap_(allocator) {}

    void reset(float bucket_width) noexcept;

    /// Returns false if allocation fails.
    [[nodiscard]] bool push(float priority, Entry entry) noexcept {
        const std::int64_t bucket = std::max(get_bucket(priority), current_bucket_);
        return bucket - current_bucket_ < ring_size ? push_to_bucket(bucket, entry) : push_overflow(priority, entry);
    }

    /// Moves the lowest bucket into `entries`, skipping stale entries whose cost differs from that in `costs`.
    /// `entries` is empty only if every remaining priority exceeds `limit`. Returns false if allocation fails.
    [[nodiscard]] bool pop_min_bucket(float limit, const float* costs, AppendBuffer<Entry>& entries) noexcept;
    /// Returns the upper priority bound of the bucket that was last popped.
    [[nodiscard]] float get_bucket_limit() const noexcept {
        return static_cast<float>(current_bucket_ + 1) / inverse_width_;
    }

private:
    static constexpr std::int64_t ring_size = 256;
    /// The `node` field of a block's first entry holds the end of the previous block in its list, or 0 if there is
    /// none.
    static constexpr std::uint32_t block_size = 64;

    [[nodiscard]] std::int64_t get_bucket(float priority) const noexcept {
        return static_cast<std::int64_t>(std::min(priority * inverse_width_, 1e18F));
    }
    [[nodiscard]] std::int64_t get_min_overflow_bucket() const noexcept {
        return get_bucket(std::bit_cast<float>(static_cast<std::uint32_t>(overflow_heap_.top() >> 32)));
    }
    std::uint32_t& get_bucket_end(std::int64_t bucket) noexcept {
        return bucket_ends_[static_cast<std::size_t>(bucket) % ring_size];
    }
    [[nodiscard]] bool push_to_bucket(std::int64_t bucket, Entry entry) noexcept {
        std::uint32_t& end = get_bucket_end(bucket);
        if (end % block_size == 0 && !add_block(end)) return false;
        blocks_[end++] = entry;
        return true;
    }
    [[nodiscard]] bool push_overflow(float priority, Entry entry) noexcept;
    [[nodiscard]] bool add_block(std::uint32_t& end) noexcept;
    [[nodiscard]] bool advance_bucket() noexcept;

    AppendBuffer<Entry> blocks_;
    Array<Entry> overflow_entries_;
    Heap overflow_heap_;
    /// For each bucket, one past its last entry in `blocks_`; 0 if it is empty.
    std::array<std::uint32_t, ring_size> bucket_ends_{};
    std::uint32_t free_block_ = no_index, used_block_count_ = 0;
    std::int64_t current_bucket_ = 0;
    float inverse_width_ = 1;
};

}  // namespace navgraph::detail
