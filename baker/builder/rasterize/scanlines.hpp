#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "builder/common/csr_vector.hpp"
#include "builder/common/interval.hpp"
#include "builder/input/bake_config.hpp"

namespace navgraph::baker {

/// A half-open range of the scanlines of a chunk and its margin.
struct ScanlineRange {
    ScanlineRange(int first_scanline, int end_scanline) : first(first_scanline), end(end_scanline) {}
    ScanlineRange(const BakeConfig& config, Interval z) {
        constexpr float max_scanline = 4 * scanlines_per_chunk;
        const Float4 bounds =
            (Float4(-z.low, z.high, 0, 0) * (1.0F / quanta_per_scanline)).clamp(-max_scanline, max_scanline);
        const Float4::Ints floored = bounds.floor_to_ints();
        first = std::max(0, config.margin_scanline_count - floored[0]);
        end = std::min(config.get_scanline_count(), config.margin_scanline_count + floored[1] + 1);
    }
    int first, end;
};

/// Divides a height range into equal bins. Heights outside it clamp to the outermost bins.
class HeightBins {
public:
    HeightBins() = default;
    /// Makes at most `max_bin_count` bins, each at least `min_bin_height` high.
    HeightBins(Interval heights, float min_bin_height, std::size_t max_bin_count)
        : low_(heights.empty() ? 0 : heights.low),
          last_bin_(std::floor(
              Interval{0, static_cast<float>(max_bin_count) - 1}.clamp(heights.length() / min_bin_height - 1))),
          bins_per_metre_(last_bin_ > 0 ? (last_bin_ + 1) / heights.length() : 1) {}

    [[nodiscard]] int size() const { return static_cast<int>(last_bin_) + 1; }
    [[nodiscard]] int get_bin(float y) const {
        return static_cast<int>(Interval{0, last_bin_}.clamp((y - low_) * bins_per_metre_));
    }

private:
    float low_ = 0, last_bin_ = 0, bins_per_metre_ = 1;
};

/// A stable insertion sort for few or nearly sorted items. It falls back to std::stable_sort after too many moves.
template <class Item, class GetKey>
void sort_nearly_sorted(std::span<Item> items, GetKey get_key) {
    const auto is_less = [&](const Item& a, const Item& b) { return get_key(a) < get_key(b); };
    std::size_t move_budget = 256 + 16 * items.size();
    for (std::size_t i = 1; i < items.size(); ++i) {
        if (!is_less(items[i], items[i - 1])) continue;
        const Item item = items[i];
        std::size_t hole = i;
        for (; hole > 0 && is_less(item, items[hole - 1]); --hole) items[hole] = items[hole - 1];
        items[hole] = item;
        if (move_budget < i - hole) return std::stable_sort(items.begin(), items.end(), is_less);
        move_budget -= i - hole;
    }
}

}  // namespace navgraph::baker
