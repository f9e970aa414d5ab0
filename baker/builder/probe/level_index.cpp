#include "builder/probe/level_index.hpp"

#include <new>

#include "builder/probe/smoothed_level.hpp"

namespace navgraph::baker {
namespace {

constexpr std::uint32_t max_index_batch_size = 8;

void sort_unique(std::vector<std::uint32_t>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

LevelIndex::LevelIndex(const Level& source_level, const BakeConfig& config, const Bounds& region)
    : smoothed_level_(make_smoothed_level(source_level, config, region)),
      level_(smoothed_level_ ? *smoothed_level_ : source_level) {
    std::array<std::vector<Bounds>, 4> boxes;
    const SimdAabb region_aabb(region);
    const auto add_item = [&](std::size_t size_class, std::uint32_t item, const SimdAabb& box) {
        if (!box.intersects(region_aabb)) return;
        size_classes_[size_class].items.push_back(item);
        boxes[size_class].push_back(
            SimdAabb(max(box.low, region_aabb.low), min(box.high, region_aabb.high)).to_bounds());
    };
    // Adjacent triangles are usually consecutive in a mesh, so small triangles are indexed in batches.
    SimdAabb batch;
    float max_batch_extent = 0;
    const auto finish_batch = [&](std::uint32_t end) {
        const float size = (batch.high - batch.low).swizzle<0, 2, 0, 2>().reduce_max();
        add_item(size < 4 ? 0 : size < 64 ? 1 : 2, static_cast<std::uint32_t>(batch_starts_.size() - 1), batch);
        batch_starts_.push_back(end);
    };
    const auto triangle_count = static_cast<std::uint32_t>(level_.get_triangle_count());
    for (std::uint32_t i = 0; i < triangle_count; ++i) {
        const SimdAabb box(level_.get_triangle(i));
        const SimdAabb merged = batch.merged_with(box);
        if (i > 0 && merged.get_max_extent() <= max_batch_extent && i - batch_starts_.back() < max_index_batch_size) {
            batch = merged;
            continue;
        }
        if (i > 0) finish_batch(i);
        batch = box;
        max_batch_extent = std::max(1.0F, 1.25F * box.get_max_extent());
    }
    if (triangle_count > 0) finish_batch(triangle_count);
    for (std::uint32_t i = 0; i < level_.volumes.size(); ++i) {
        const Volume& volume = level_.volumes[i];
        if (!volume.blocked) continue;
        Bounds box = empty_bounds;
        for (const Vec2 point : volume.outline)
            box = including(including(box, at_height(point, volume.bottom)), at_height(point, volume.top));
        add_item(volume_class, i, SimdAabb(box));
    }
    for (std::size_t size_class = 0; size_class < size_classes_.size(); ++size_class)
        if (!boxes[size_class].empty() && !size_classes_[size_class].index.build(boxes[size_class], region))
            throw std::bad_alloc();
}

void LevelIndex::SizeClass::query_items(const Bounds& box, std::vector<std::uint32_t>& results) const {
    if (items.empty()) return;
    index.for_each_polygon_in(box, [&](std::uint32_t item) {
        results.push_back(items[item]);
        return true;
    });
}

void LevelIndex::query_triangles(const Bounds& box, std::vector<std::uint32_t>& results) const {
    results.clear();
    for (std::size_t size_class = 0; size_class < volume_class; ++size_class)
        size_classes_[size_class].query_items(box, results);
    sort_unique(results);
    const std::size_t batch_count = results.size();
    const SimdAabb aabb(box);
    for (std::size_t n = 0; n < batch_count; ++n) {
        for_each_in_batch(results[n], aabb, [&](std::uint32_t triangle) {
            results.push_back(triangle);
            return true;
        });
    }
    results.erase(results.begin(), results.begin() + static_cast<std::ptrdiff_t>(batch_count));
}

void LevelIndex::query_blocked_volumes(const Bounds& box, std::vector<std::uint32_t>& results) const {
    results.clear();
    size_classes_[volume_class].query_items(box, results);
    sort_unique(results);
}

}  // namespace navgraph::baker
