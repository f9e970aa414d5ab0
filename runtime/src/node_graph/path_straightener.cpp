#include "node_graph/path_straightener.hpp"

#include "node_graph/grid_line.hpp"

namespace navgraph::detail {

bool NodePathStraightener::has_min_step_count(std::size_t first, std::size_t last) const noexcept {
    const GridLine line(data_->nodes[path_[first].node], data_->nodes[path_[last].node],
                        costs_->get_options().four_neighbours);
    return line.step_count == static_cast<std::int64_t>(last - first);
}

// Bresenham's algorithm, along node links.
bool NodePathStraightener::trace_line(std::size_t first, std::size_t last, Array<PathEntry>& line) const noexcept {
    const GridLine steps(data_->nodes[path_[first].node], data_->nodes[path_[last].node],
                         costs_->get_options().four_neighbours);
    if (steps.step_count != static_cast<std::int64_t>(last - first)) return false;
    PathEntry current = path_[first];
    std::int64_t error = steps.step_count / 2;
    for (std::size_t index = first + 1; index <= last; ++index) {
        error += steps.minor_step_count;
        const bool is_minor_step = error >= steps.step_count;
        if (is_minor_step) error -= steps.step_count;
        const GridLine::Step step = is_minor_step ? steps.minor_step : steps.major_step;
        const IndexRange links = data_->get_outgoing_range(current.node);
        std::uint32_t link = links.first;
        while (link < links.end() &&
               (!is_step_between(step, data_->nodes[current.node], data_->nodes[data_->get_link(link).to]) ||
                is_off_mesh(data_->get_link(link).kind)))
            ++link;
        if (link == links.end()) return false;
        const NodeId next = data_->get_link(link).to;
        current = {next, current.cost + costs_->compute_cost(current.node, next, link)};
        // Ends most failures early. The margin covers the rounding in the search's float sums.
        const double max_cost = std::min<double>(search_costs_[next], path_[last].cost);
        if (current.cost > max_cost * cost_tolerance_factor_ * 1.0001) return false;
        line[index] = current;
    }
    return current.node == path_[last].node &&
           current.cost - path_[first].cost <= (path_[last].cost - path_[first].cost) * cost_tolerance_factor_;
}

bool NodePathStraightener::run_pass(Direction direction, std::size_t precision) noexcept {
    const std::size_t step_count = path_.size() - 1;
    // `anchor` and `run_end` count steps in `direction`.
    const auto get_indices = [&](std::size_t anchor, std::size_t length) {
        const std::size_t first = direction == Direction::forward ? anchor : step_count - anchor - length;
        return std::pair(first, first + length);
    };
    bool has_partial_line = false;
    for (std::size_t anchor = 0, run_end = 0; anchor + 2 <= step_count;) {
        for (run_end = std::max(run_end, anchor + 1); run_end < step_count; ++run_end)
            if (const auto [first, last] = get_indices(anchor, run_end + 1 - anchor); !has_min_step_count(first, last))
                break;
        // Tries the whole run, and then bisects until the longest line's length is known to `precision`.
        std::size_t best_length = 1, failed_length = run_end - anchor + 1;
        for (std::size_t length = failed_length - 1; failed_length - best_length > 1 + best_length / precision;
             length = (best_length + failed_length) / 2) {
            if (const auto [first, last] = get_indices(anchor, length); trace_line(first, last, line_)) {
                std::swap(line_, best_line_);
                best_length = length;
            } else {
                failed_length = length;
            }
        }
        if (best_length > 1) {
            const auto [first, last] = get_indices(anchor, best_length);
            std::copy(&best_line_[first + 1], &best_line_[last], &path_[first + 1]);
            has_partial_line = best_length < step_count;
        }
        anchor += best_length;
    }
    return has_partial_line;
}

bool NodePathStraightener::straighten_path(const LinkCosts& costs, std::span<const float> search_costs,
                                           std::span<NodeId> nodes) noexcept {
    if (nodes.size() < 3) return true;
    if (!path_.resize(nodes.size()) || !line_.resize(nodes.size()) || !best_line_.resize(nodes.size())) return false;
    costs_ = &costs;
    search_costs_ = search_costs;
    const auto get_cost_error = [&](NodeId node) {
        return compute_link_cost_error(*data_, data_->nodes[node], costs.get_options().step_cost);
    };
    // A search gains about a third of the error, by choosing which columns and rows it crosses diagonally.
    cost_tolerance_factor_ = 1 + 1e-6 + 0.35 * std::max(get_cost_error(nodes.front()), get_cost_error(nodes.back()));
    path_[0] = {nodes[0], 0};
    for (std::size_t i = 1; i < nodes.size(); ++i)
        path_[i] = {nodes[i], path_[i - 1].cost + costs.find_cheapest_link(nodes[i - 1], nodes[i]).cost};
    // Equally cheap paths differ in length only if a diagonal step costs no more than another. A forward line then
    // overshoots the corner that limits it, and the backward pass moves that bend to the corner.
    if (costs.get_options().step_cost != StepCost::square || costs.get_options().four_neighbours)
        run_pass(Direction::forward, 2);
    else if (run_pass(Direction::forward, 16))
        run_pass(Direction::backward, 16);
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = path_[i].node;
    return true;
}

}  // namespace navgraph::detail
