#include "navmesh/polygon_index.hpp"

#include <bit>

namespace navgraph::detail {

bool PolygonIndex::build(std::span<const Bounds> boxes, const Bounds& bounds,
                         std::span<const std::uint32_t> order) noexcept {
    double squared_size_sum = 0;
    for (const Bounds& box : boxes) squared_size_sum += squared_distance(plan(box.min), plan(box.max));
    // With bins slightly larger than the typical polygon, each polygon is in about two bins.
    const auto bin_size = static_cast<float>(std::sqrt(squared_size_sum / static_cast<double>(boxes.size())) + 0.01);
    const Vec3 size = bounds.max - bounds.min;
    origin_ = bounds.min;
    xz_scale_ = 256 / bin_size;
    height_scale_ = UINT16_MAX / (size.y + 1);
    column_count_ = std::bit_ceil(quantize(size.x / bin_size, 1 << 15) + 1);
    row_count_ = std::bit_ceil(quantize(size.z / bin_size, 1 << 15) + 1);
    while (std::uint64_t{column_count_} * row_count_ > boxes.size())
        (column_count_ > row_count_ ? column_count_ : row_count_) /= 2;

    return bins_.build(std::size_t{column_count_} * row_count_, [&](auto add) {
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            const std::uint32_t polygon = order.empty() ? i : order[i];
            for_each_bin_in(boxes[polygon], [&](std::size_t bin, Entry entry) {
                entry.polygon = polygon;
                add(bin, entry);
            });
        }
    });
}

}  // namespace navgraph::detail
