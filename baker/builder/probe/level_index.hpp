#pragma once

#include <array>
#include <memory>
#include <vector>

#include "builder/common/clipped_triangle.hpp"
#include "builder/common/interval.hpp"
#include "builder/common/simd_aabb.hpp"
#include "builder/input/walkability.hpp"
#include "navmesh/polygon_index.hpp"

namespace navgraph::baker {

using detail::inflate;

/// Returns the bounding box of the segment from `a` to `b`, inflated by `horizontal_margin`, with the height range `y`.
[[nodiscard]] inline Bounds compute_segment_bounds(Vec2 a, Vec2 b, float horizontal_margin, Interval y) {
    return {{std::min(a.x, b.x) - horizontal_margin, y.low, std::min(a.z, b.z) - horizontal_margin},
            {std::max(a.x, b.x) + horizontal_margin, y.high, std::max(a.z, b.z) + horizontal_margin}};
}

/// A spatial index of the level's triangles, including ignored ones, and of its blocked volumes. Queries are
/// thread-safe.
class LevelIndex {
public:
    /// Geometry outside `region` is not indexed.
    LevelIndex(const Level& source_level, const BakeConfig& config, const Bounds& region);

    /// Returns the level that the indices refer to, in which rough ground is replaced by its mean surface.
    [[nodiscard]] const Level& get_level() const { return level_; }

    /// These replace `results` with sorted indices into the level. Some results may be slightly outside `box`.
    void query_triangles(const Bounds& box, std::vector<std::uint32_t>& results) const;
    void query_blocked_volumes(const Bounds& box, std::vector<std::uint32_t>& results) const;

    /// Returns whether `predicate` is true for any triangle whose bounds intersect `box`. It may test a triangle more
    /// than once.
    template <class Predicate>
    [[nodiscard]] bool has_matching_triangle(const Bounds& box, Predicate predicate) const {
        const SimdAabb aabb(box);
        bool should_continue = true;
        for (const SizeClass& size_class : std::span(size_classes_).first(volume_class)) {
            if (!should_continue || size_class.items.empty()) continue;
            size_class.index.for_each_polygon_in(box, [&](std::uint32_t item) {
                return should_continue = for_each_in_batch(size_class.items[item], aabb, [&](std::uint32_t i) {
                           return !predicate(level_.get_triangle(i));
                       });
            });
        }
        return !should_continue;
    }

private:
    static constexpr std::size_t volume_class = 3;

    /// Calls `visit(index)` for each triangle of `batch` whose bounds intersect `box`. Stops and returns false when
    /// `visit` does.
    template <class Visit>
    bool for_each_in_batch(std::uint32_t batch, const SimdAabb& box, Visit visit) const {
        for (std::uint32_t i = batch_starts_[batch], end = batch_starts_[batch + 1]; i < end; ++i) {
            if (box.intersects(SimdAabb(level_.get_triangle(i))) && !visit(i)) return false;
        }
        return true;
    }

    struct SizeClass {
        detail::PolygonIndex index{Allocator{}};
        std::vector<std::uint32_t> items;

        void query_items(const Bounds& box, std::vector<std::uint32_t>& results) const;
    };

    /// Null if the source level has no rough ground.
    std::unique_ptr<const Level> smoothed_level_;
    const Level& level_;
    /// The first triangle index of each batch, followed by the end of the last batch.
    std::vector<std::uint32_t> batch_starts_{0};
    /// Three grids of batches by size, because one large ground plane would make a single grid too coarse, then one
    /// grid of volumes.
    std::array<SizeClass, 4> size_classes_;
};

}  // namespace navgraph::baker
