#pragma once

#include "graph/query_view.hpp"

namespace navgraph::detail {

/// The set of polygons reachable from one polygon, with the filter and obstacles applied. The last result is cached.
class FloodFill {
public:
    explicit FloodFill(const Allocator& allocator) noexcept : polygons_(allocator), cumulative_areas_(allocator) {}

    /// If `polygon` is `no_index`, the set is every polygon that is not banned. Returns false if allocation fails.
    [[nodiscard]] bool compute_from(const QueryContext& context, std::uint32_t polygon) noexcept;
    /// Returns whether `compute_from` would reuse the cached result.
    [[nodiscard]] bool is_cached(const QueryContext& context, std::uint32_t polygon) const noexcept;
    [[nodiscard]] bool contains(std::uint32_t polygon) const noexcept { return marks_[polygon] == Mark::reached; }

    /// Finds the boxes that separate the set from polygon `goal`: it cannot become reachable unless a cost falls in one
    /// of them. Returns false if allocation fails.
    [[nodiscard]] bool compute_barrier(const NavMeshView& view, std::uint32_t goal) noexcept;
    [[nodiscard]] std::span<const Bounds> get_barrier() const noexcept { return barrier_; }

    /// Maps three values in [0, 1) to a location, uniformly by area. Returns `off_graph` if the set is empty.
    [[nodiscard]] Status sample_location(const NavMeshView& view, std::array<double, 3> random_values,
                                         NavLocation& location) noexcept;

private:
    enum class Mark : std::uint8_t { none, reached, beyond };

    Array<std::uint32_t> polygons_;
    Array<Mark> marks_{polygons_.allocator()};
    /// The polygons behind the last barrier.
    Array<std::uint32_t> beyond_polygons_{polygons_.allocator()};
    Array<Bounds> barrier_{polygons_.allocator()};
    /// Prefix sums of the areas of `polygons_`, computed on first use.
    Array<double> cumulative_areas_;
    std::optional<Revision> revision_;
    std::uint32_t origin_ = no_index;
    /// True if every reached polygon can reach the origin, so that the result is valid for any of them as the origin.
    bool is_strongly_connected_ = false;
};

}  // namespace navgraph::detail
