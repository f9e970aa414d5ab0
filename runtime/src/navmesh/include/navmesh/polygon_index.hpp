#pragma once

#include <cstdint>
#include <span>

#include "core/csr_array.hpp"
#include "core/geometry.hpp"

namespace navgraph::detail {

/// Spatial index of polygons: a uniform grid with wrap-around addressing, so that empty space uses no memory.
class PolygonIndex {
public:
    explicit PolygonIndex(const Allocator& allocator) noexcept : bins_(allocator) {}

    /// `boxes` has the bounds of each polygon, and `bounds` contains them all. Queries visit polygons in `order`, or by
    /// index if `order` is empty.
    [[nodiscard]] bool build(std::span<const Bounds> boxes, const Bounds& bounds,
                             std::span<const std::uint32_t> order = {}) noexcept;

    /// Like `for_each_polygon_in`, for the vertical segment from `low` to `high` at `point`, which lies in one bin.
    template <class Visitor>
    void for_each_polygon_at(Vec2 point, float low, float high, Visitor visit) const {
        const std::uint32_t x = quantize((point.x - origin_.x) * xz_scale_, 2e9F);
        const std::uint32_t z = quantize((point.z - origin_.z) * xz_scale_, 2e9F);
        const auto fine_x = static_cast<std::uint8_t>(x);
        const auto fine_z = static_cast<std::uint8_t>(z);
        const Entry query{0, fine_x, fine_x, fine_z, fine_z, quantize_height(low), quantize_height(high)};
        for (const Entry& entry : bins_[get_bin_index(x / 256, z / 256)])
            if (entry.intersects(query) && !visit(entry.polygon)) return;
    }

    /// Calls `visit(polygon)` for every polygon whose bounds intersect `box`, until it returns false. False positives
    /// and duplicates are possible.
    template <class Visitor>
    void for_each_polygon_in(const Bounds& box, Visitor visit) const {
        bool should_continue = true;
        for_each_bin_in(box, [&](std::size_t bin, const Entry& query) {
            for (const Entry *entry = bins_[bin].data(), *end = entry + bins_[bin].size();
                 should_continue && entry != end; ++entry)
                if (entry->intersects(query)) should_continue = visit(entry->polygon);
        });
    }

private:
    /// A polygon's bounds clipped to one bin: x and z in 1/256 of the bin, y quantized over the level's height.
    struct Entry {
        std::uint32_t polygon = 0;
        std::uint8_t x0 = 0, x1 = 0, z0 = 0, z1 = 0;
        std::uint16_t y0 = 0, y1 = 0;

        [[nodiscard]] bool intersects(const Entry& other) const {
            return (static_cast<int>(y0 <= other.y1) & static_cast<int>(y1 >= other.y0) &
                    static_cast<int>(x0 <= other.x1) & static_cast<int>(x1 >= other.x0) &
                    static_cast<int>(z0 <= other.z1) & static_cast<int>(z1 >= other.z0)) != 0;
        }
    };

    /// The bins that a quantized interval covers along one axis. An interval that wraps around covers every bin
    /// completely.
    struct BinRange {
        BinRange(std::uint32_t low_step, std::uint32_t high_step, std::uint32_t bin_count)
            : low(low_step), high(high_step) {
            if (high / 256 - low / 256 < bin_count) return;
            low = 0;
            high = bin_count * 256 - 1;
        }
        [[nodiscard]] std::uint8_t get_local_min(std::uint32_t bin) const { return bin == low / 256 ? low % 256 : 0; }
        [[nodiscard]] std::uint8_t get_local_max(std::uint32_t bin) const {
            return bin == high / 256 ? high % 256 : 255;
        }
        std::uint32_t low, high;
    };

    static std::uint32_t quantize(float value, float max_value) {
        return static_cast<std::uint32_t>(std::min(std::max(0.0F, value), max_value));
    }

    [[nodiscard]] std::uint16_t quantize_height(float y) const {
        return static_cast<std::uint16_t>(quantize((y - origin_.y) * height_scale_, UINT16_MAX));
    }
    [[nodiscard]] std::size_t get_bin_index(std::uint32_t column, std::uint32_t row) const {
        return (row & (row_count_ - 1)) * column_count_ + (column & (column_count_ - 1));
    }

    template <class Visitor>
    void for_each_bin_in(const Bounds& box, Visitor visit) const {
        const Vec3 low = box.min - origin_;
        const Vec3 high = box.max - origin_;
        const BinRange x_range(quantize(low.x * xz_scale_, 2e9F), quantize(high.x * xz_scale_, 2e9F), column_count_);
        const BinRange z_range(quantize(low.z * xz_scale_, 2e9F), quantize(high.z * xz_scale_, 2e9F), row_count_);
        const auto y0 = quantize_height(box.min.y);
        const auto y1 = quantize_height(box.max.y);
        for (std::uint32_t z = z_range.low / 256; z <= z_range.high / 256; ++z)
            for (std::uint32_t x = x_range.low / 256; x <= x_range.high / 256; ++x)
                visit(get_bin_index(x, z), Entry{0, x_range.get_local_min(x), x_range.get_local_max(x),
                                                 z_range.get_local_min(z), z_range.get_local_max(z), y0, y1});
    }

    Vec3 origin_;
    float xz_scale_ = 1, height_scale_ = 1;
    std::uint32_t column_count_ = 1, row_count_ = 1;
    CsrArray<Entry> bins_;
};

}  // namespace navgraph::detail
