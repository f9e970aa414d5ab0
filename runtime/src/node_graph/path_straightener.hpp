#pragma once

#include "node_graph/link_costs.hpp"

namespace navgraph::detail {

/// Replaces parts of an optimal node path with rasterized lines of equal cost.
class NodePathStraightener {
public:
    explicit NodePathStraightener(const NodeData& data) noexcept : data_(&data) {}

    /// `search_costs` are those of the search that found `nodes`. Returns false if allocation fails.
    [[nodiscard]] bool straighten_path(const LinkCosts& costs, std::span<const float> search_costs,
                                       std::span<NodeId> nodes) noexcept;

private:
    struct PathEntry {
        NodeId node = 0;
        /// From the start of the path.
        double cost = 0;
    };
    enum class Direction : std::uint8_t { forward, backward };

    /// Each line is the longest possible to within one part in `precision`. Returns false if it wrote no line or one
    /// for the whole path, so that another pass would gain nothing.
    bool run_pass(Direction direction, std::size_t precision) noexcept;
    /// Returns whether the path from index `first` to `last` has as few steps as on an empty grid.
    [[nodiscard]] bool has_min_step_count(std::size_t first, std::size_t last) const noexcept;
    /// Writes the line from index `first` to `last` into `line`. Returns false if it is blocked or costs more.
    [[nodiscard]] bool trace_line(std::size_t first, std::size_t last, Array<PathEntry>& line) const noexcept;

    const NodeData* data_;
    /// These three are valid during `straighten_path`.
    const LinkCosts* costs_ = nullptr;
    std::span<const float> search_costs_;
    double cost_tolerance_factor_ = 1;
    /// All have the path's size, and a line has the indices of the entries that it would replace.
    Array<PathEntry> path_{data_->surface->allocator}, line_{data_->surface->allocator},
        best_line_{data_->surface->allocator};
};

}  // namespace navgraph::detail
