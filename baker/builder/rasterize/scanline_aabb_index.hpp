#pragma once

#include <array>

#include "builder/common/uninitialized_vector.hpp"
#include "builder/rasterize/scanlines.hpp"

namespace navgraph::baker {

/// A spatial index of scanline items by their x and y bounds. It tests 16 boxes at once with SIMD, because a branch for
/// each would be mispredicted.
class ScanlineAabbIndex {
public:
    struct Box {
        Interval x, y;
    };
    struct Hit {
        std::uint32_t item;
        int scanline;
    };

    ScanlineAabbIndex() = default;

    /// Omits the items for which `get_box(item).x` is empty. Queries are most precise within `heights`.
    template <class Item, class GetBox>
    ScanlineAabbIndex(const CsrVector<Item>& scanlines, Interval heights, GetBox get_box)
        : ScanlineAabbIndex(scanlines.size(), scanlines.items.size(), heights) {
        std::uint32_t count = 0;
        for (std::uint32_t scanline = 0; scanline < scanline_count_; ++scanline) {
            for (std::uint32_t i = scanlines.starts[scanline], end = scanlines.starts[scanline + 1]; i < end; ++i) {
                const Box box = get_box(scanlines.items[i]);
                const QuantizedBox quantized = quantize(box);
                for (std::size_t side = 0; side < 4; ++side)
                    sides_[side][count] = static_cast<std::int16_t>(quantized[side]);
                items_[count] = {i, static_cast<int>(scanline)};
                count += box.x.empty() ? 0 : 1;
            }
            starts_[scanline + 1] = count;
        }
        finish_index();
    }

    /// Returns the items that intersect `box`, and possibly some that nearly do. The result is valid until the next
    /// query.
    [[nodiscard]] std::span<Hit> find(ScanlineRange scanlines, Box box) const {
        return scanlines.first < scanlines.end ? find_quantized(scanlines, quantize(box)) : std::span<Hit>{};
    }
    /// Like `find`, but sorted by item index.
    [[nodiscard]] std::span<Hit> find_in_order(ScanlineRange scanlines, Box box) const {
        const std::span<Hit> found = find(scanlines, box);
        if (bin_count_ > 1) sort_nearly_sorted(found, [](const Hit& hit) { return hit.item; });
        return found;
    }

private:
    /// A box's left, right, bottom and top as 15-bit integers. Quantization preserves their order.
    using QuantizedBox = Float4::Ints;

    ScanlineAabbIndex(std::size_t scanline_count, std::size_t max_item_count, Interval heights);
    void finish_index();
    [[nodiscard]] std::span<Hit> find_quantized(ScanlineRange scanlines, const QuantizedBox& quantized) const;
    /// Returns the mean number of items stacked above each other. Terrain also has many items, but side by side.
    [[nodiscard]] std::int64_t estimate_layer_count() const;
    void divide_into_bins();
    [[nodiscard]] std::size_t get_bin(std::int32_t height) const { return height * bin_count_ >> 15; }

    [[nodiscard]] QuantizedBox quantize(const Box& box) const {
        const Float4 values(box.x.low, box.x.high, box.y.low, box.y.high);
        return ((values - Float4(origins_)) * Float4(scales_)).clamp(0, INT16_MAX).truncate_to_ints();
    }

    std::size_t scanline_count_ = 0;
    Float4::Floats origins_{}, scales_{};
    /// An item is in the height bin of its bottom, so that a query on one storey rarely tests the others.
    std::size_t bin_count_ = 1;
    /// For each bin, the lowest bin whose items extend up to it.
    std::vector<std::size_t> first_bins_{0};
    /// For each bin and scanline, the offset of its items in the arrays below.
    std::vector<std::uint32_t> starts_;
    std::array<UninitializedVector<std::int16_t>, 4> sides_;
    UninitializedVector<Hit> items_;
    mutable UninitializedVector<Hit> hits_;
};

}  // namespace navgraph::baker
