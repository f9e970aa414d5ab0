#include "builder/rasterize/scanline_aabb_index.hpp"

#include <ranges>

#include "core/bits.hpp"

namespace navgraph::baker {
namespace {

constexpr std::uint32_t batch_size = 16;

}  // namespace

ScanlineAabbIndex::ScanlineAabbIndex(std::size_t scanline_count, std::size_t max_item_count, Interval heights)
    : scanline_count_(scanline_count), starts_(scanline_count + 1), items_(max_item_count), hits_(max_item_count) {
    heights = (heights.empty() ? Interval{0, 0} : heights).inflate(1);
    origins_ = {-quanta_per_chunk, -quanta_per_chunk, heights.low, heights.low};
    scales_ = {1, 1, INT16_MAX / heights.length(), INT16_MAX / heights.length()};
    for (auto& side : sides_) side.resize(max_item_count + batch_size);
}

void ScanlineAabbIndex::finish_index() {
    items_.resize(starts_.back());
    // Padding: the last SIMD comparison reads past the end.
    for (auto& side : sides_) std::fill_n(side.begin() + starts_.back(), batch_size, 0);
    constexpr std::size_t max_unbinned_items_per_scanline = batch_size, items_per_bin = 3;
    if (items_.size() <= max_unbinned_items_per_scanline * scanline_count_ || estimate_layer_count() < 3) return;
    bin_count_ = std::min<std::size_t>(items_.size() / (items_per_bin * scanline_count_), 1024);
    divide_into_bins();
}

std::int64_t ScanlineAabbIndex::estimate_layer_count() const {
    const auto& [min_xs, max_xs, min_ys, max_ys] = sides_;
    std::int64_t total_length = 0;
    std::int16_t left = INT16_MAX, right = 0;
    for (std::size_t i = 0; i < items_.size(); ++i) {
        total_length += max_xs[i] - min_xs[i];
        left = std::min(left, min_xs[i]);
        right = std::max(right, max_xs[i]);
    }
    return total_length / ((right - left + 1) * std::int64_t{items_.back().scanline - items_.front().scanline + 1});
}

void ScanlineAabbIndex::divide_into_bins() {
    const auto& [min_xs, max_xs, min_ys, max_ys] = sides_;
    const std::vector<std::uint32_t> indices(std::from_range, std::views::iota(0U, starts_.back()));
    auto binned = CsrVector<std::uint32_t>::group_by(indices, bin_count_ * scanline_count_, [&](std::uint32_t i) {
        return get_bin(min_ys[i]) * scanline_count_ + items_[i].scanline;
    });
    starts_ = std::move(binned.starts);
    const auto reorder = [&](auto& list) {
        const auto unordered = list;
        for (std::size_t i = 0; i < binned.items.size(); ++i) list[i] = unordered[binned.items[i]];
    };
    reorder(items_);
    std::ranges::for_each(sides_, reorder);
    first_bins_.clear();
    for (std::size_t bin = 0; bin < bin_count_; ++bin) {
        std::int16_t top = 0;
        for (std::uint32_t i = starts_[bin * scanline_count_]; i < starts_[(bin + 1) * scanline_count_]; ++i)
            top = std::max(top, max_ys[i]);
        while (first_bins_.size() <= std::max(bin, get_bin(top))) first_bins_.push_back(bin);
    }
}

std::span<ScanlineAabbIndex::Hit> ScanlineAabbIndex::find_quantized(ScanlineRange scanlines,
                                                                    const QuantizedBox& quantized) const {
    const auto& [min_xs, max_xs, min_ys, max_ys] = sides_;
    const auto broadcast_side = [&](std::size_t side) {
        return simde_mm_set1_epi16(static_cast<std::int16_t>(quantized[side]));
    };
    const simde__m128i left = broadcast_side(0), right = broadcast_side(1), bottom = broadcast_side(2),
                       top = broadcast_side(3);
    const auto test_misses = [=, min_xs = min_xs.data(), max_xs = max_xs.data(), min_ys = min_ys.data(),
                              max_ys = max_ys.data()](std::size_t first) {
        const auto load_eight = [&](const std::int16_t* sides) { return simde_mm_loadu_si128(sides + first); };
        return simde_mm_or_si128(simde_mm_or_si128(simde_mm_cmpgt_epi16(load_eight(min_xs), right),
                                                   simde_mm_cmpgt_epi16(left, load_eight(max_xs))),
                                 simde_mm_or_si128(simde_mm_cmpgt_epi16(load_eight(min_ys), top),
                                                   simde_mm_cmpgt_epi16(bottom, load_eight(max_ys))));
    };
    const Hit* const items = items_.data();
    Hit* next = hits_.data();
    for (std::size_t bin = first_bins_[get_bin(quantized[2])], last = get_bin(quantized[3]); bin <= last; ++bin) {
        const std::size_t end = starts_[bin * scanline_count_ + scanlines.end];
        for (std::size_t first = starts_[bin * scanline_count_ + scanlines.first]; first < end; first += 64) {
            const std::size_t count = std::min<std::size_t>(end - first, 64);
            std::uint64_t misses = 0;
            for (std::size_t offset = 0; offset < count; offset += batch_size) {
                const simde__m128i packed =
                    simde_mm_packs_epi16(test_misses(first + offset), test_misses(first + offset + batch_size / 2));
                misses |= static_cast<std::uint64_t>(simde_mm_movemask_epi8(packed)) << offset;
            }
            detail::for_each_bit(~misses & UINT64_MAX >> (64 - count), [&](unsigned i) { *next++ = items[first + i]; });
        }
    }
    return {hits_.data(), next};
}

}  // namespace navgraph::baker
