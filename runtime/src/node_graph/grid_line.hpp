#pragma once

#include <algorithm>
#include <cmath>

#include "node_graph/node_data.hpp"

namespace navgraph::detail {

/// The steps of a shortest walk between two cells of an empty grid, in any order.
struct GridLine {
    struct Step {
        std::int32_t columns = 0, rows = 0;
    };

    GridLine(const Node& from, const Node& to, bool four_neighbours) noexcept {
        const std::int64_t columns = std::int64_t{to.column} - from.column, rows = std::int64_t{to.row} - from.row;
        const Step diagonal{columns < 0 ? -1 : 1, rows < 0 ? -1 : 1};
        const Step horizontal{diagonal.columns, 0}, vertical{0, diagonal.rows};
        major_step = four_neighbours || std::abs(columns) >= std::abs(rows) ? horizontal : vertical;
        minor_step = four_neighbours ? vertical : diagonal;
        minor_step_count = four_neighbours ? std::abs(rows) : std::min(std::abs(columns), std::abs(rows));
        step_count = std::abs(columns) + std::abs(rows) - (four_neighbours ? 0 : minor_step_count);
    }

    /// The minor step is the diagonal one, or with four neighbours the one that changes the row.
    Step major_step, minor_step;
    /// `step_count` includes the minor steps.
    std::int64_t step_count = 0, minor_step_count = 0;
};

inline bool is_step_between(GridLine::Step step, const Node& from, const Node& to) {
    return std::int64_t{to.column} - from.column == step.columns && std::int64_t{to.row} - from.row == step.rows;
}

/// Returns the relative error of link costs near `node` that comes from rounding positions to floats. Costs that differ
/// by less are equal.
inline float compute_link_cost_error(const NodeData& data, const Node& node, StepCost step_cost) {
    if (step_cost == StepCost::square) return 0;
    return 0x1p-23F * std::max(std::abs(node.position.x), std::abs(node.position.z)) /
           static_cast<float>(data.surface->world.lattice.spacing());
}

}  // namespace navgraph::detail
