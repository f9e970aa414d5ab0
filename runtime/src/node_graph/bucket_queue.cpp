#include "node_graph/bucket_queue.hpp"

#include "core/bits.hpp"

namespace navgraph::detail {

void BucketQueue::reset(float bucket_width) noexcept {
    blocks_.clear();
    overflow_entries_.clear();
    overflow_heap_.clear();
    bucket_ends_.fill(0);
    free_block_ = no_index;
    used_block_count_ = 0;
    current_bucket_ = 0;
    inverse_width_ = 1 / bucket_width;
}

bool BucketQueue::add_block(std::uint32_t& end) noexcept {
    std::uint32_t first = free_block_;
    if (first != no_index) {
        free_block_ = blocks_[first].node;
    } else {
        first = static_cast<std::uint32_t>(blocks_.size());
        if (!blocks_.reserve_additional(block_size)) return false;
        blocks_.set_end(blocks_.end() + block_size);
    }
    blocks_[first].node = std::exchange(end, first + 1);
    ++used_block_count_;
    return true;
}

bool BucketQueue::push_overflow(float priority, Entry entry) noexcept {
    if (overflow_heap_.empty()) overflow_entries_.clear();
    const auto index = static_cast<std::uint32_t>(overflow_entries_.size());
    return overflow_entries_.push(entry) && overflow_heap_.push(Heap::make_key(priority, index));
}

bool BucketQueue::advance_bucket() noexcept {
    current_bucket_ = used_block_count_ == 0 ? get_min_overflow_bucket() : current_bucket_ + 1;
    while (!overflow_heap_.empty() && get_min_overflow_bucket() - current_bucket_ < ring_size) {
        const std::int64_t bucket = get_min_overflow_bucket();
        if (!push_to_bucket(bucket, overflow_entries_[Heap::get_index(overflow_heap_.pop())])) return false;
    }
    return true;
}

bool BucketQueue::pop_min_bucket(float limit, const float* costs, AppendBuffer<Entry>& entries) noexcept {
    entries.clear();
    const std::int64_t last_bucket = get_bucket(limit);
    while (entries.empty() && current_bucket_ <= last_bucket && (used_block_count_ > 0 || !overflow_heap_.empty())) {
        std::uint32_t end = std::exchange(get_bucket_end(current_bucket_), 0);
        if (end == 0 && !advance_bucket()) return false;
        while (end != 0) {
            if (!entries.reserve_additional(block_size)) return false;
            Entry* output = entries.end();
            const std::uint32_t first = (end - 1) / block_size * block_size;
            const Entry* const block = &blocks_[first + 1];
            std::uint64_t live_mask = 0;
            for (std::uint32_t i = end - first - 1; i-- > 0;)
                live_mask = live_mask * 2 + static_cast<std::uint64_t>(block[i].cost <= costs[block[i].node]);
            for_each_bit(live_mask, [&](unsigned i) { *output++ = block[i]; });
            entries.set_end(output);
            end = std::exchange(blocks_[first].node, std::exchange(free_block_, first));
            --used_block_count_;
        }
    }
    return true;
}

}  // namespace navgraph::detail
