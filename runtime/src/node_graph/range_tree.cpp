// The paths of a tree cannot all be Bresenham lines. They are consistent digital rays (Chun et al., 2009) instead,
// whose distance from the straight line grows with the logarithm of their length.
#include "node_graph/range_tree.hpp"

#include <array>

#include "node_graph/grid_line.hpp"

namespace navgraph::detail {
namespace {

constexpr std::uint64_t orthogonal_step_length = 10'000, diagonal_step_length = 14'142;

/// Returns the last step of the digital ray for `line`. The van der Corput sequence spreads the minor steps evenly.
GridLine::Step select_last_step(const GridLine& line) {
    static constexpr auto reversed_bytes = [] {
        std::array<std::uint8_t, 256> table{};
        for (std::size_t i = 1; i < table.size(); ++i)
            table[i] = static_cast<std::uint8_t>(table[i / 2] / 2 + i % 2 * 128);
        return table;
    }();
    const std::int64_t threshold =
        reversed_bytes[line.step_count & 255] * 256 + reversed_bytes[line.step_count >> 8 & 255];
    return line.minor_step_count * 65536 > threshold * line.step_count ? line.minor_step : line.major_step;
}

}  // namespace

const RangeTree::Entry* RangeTree::find_entry(NodeId node) const noexcept {
    const std::uint32_t index = entry_indices_[node];
    return index < entries_.size() && entries_[index].node == node ? &entries_[index] : nullptr;
}

NodeId RangeTree::try_make_entry(const LinkCosts& costs, const DeltaSteppingSearch& search, NodeId node,
                                 Entry& best) const noexcept {
    const std::span<const float> node_costs = search.get_costs();
    const NodeId search_parent = search.get_parents()[node];
    const Node& current = data_->nodes[node];
    const float link_cost_error = compute_link_cost_error(*data_, current, costs.get_options().step_cost);
    const float max_cost = node_costs[node] * (1 + 0x1p-21F);
    best = {node, search_parent, node};
    std::uint64_t best_rank = UINT64_MAX;
    const IndexRange links = data_->get_incoming_range(node);
    for (std::uint32_t link = links.first; link < links.end(); ++link) {
        const NodeId other = data_->get_link(link).to;
        // Another parent must be strictly cheaper than `node`, or links of zero cost could form a cycle.
        if (node_costs[other] >= node_costs[node] && other != search_parent) continue;
        const Node& previous = data_->nodes[other];
        const bool is_diagonal = previous.column != current.column && previous.row != current.row;
        const Entry* const parent = find_entry(other);
        const std::uint64_t length =
            (parent != nullptr ? parent->length : 0) + (is_diagonal ? diagonal_step_length : orthogonal_step_length);
        if (3 * length >= best_rank) continue;
        if (other != search_parent &&
            !(node_costs[other] + costs.compute_cost(other, node, link) * (1 - link_cost_error) <= max_cost))
            continue;
        if (parent == nullptr) return other;

        const GridLine line(data_->nodes[parent->corner], current, costs.get_options().four_neighbours);
        const bool continues_line =
            line.step_count == parent->steps_from_corner + 1 && (is_step_between(line.major_step, previous, current) ||
                                                                 is_step_between(line.minor_step, previous, current));
        const bool is_on_ray = continues_line && is_step_between(select_last_step(line), previous, current);
        const std::uint64_t rank = 3 * length + (continues_line ? 0 : 1) + (is_on_ray ? 0 : 1);
        if (rank >= best_rank) continue;
        best_rank = rank;
        best = continues_line ? Entry{node, other, parent->corner, parent->steps_from_corner + 1, length}
                              : Entry{node, other, other, 1, length};
    }
    return no_index;
}

bool RangeTree::choose_parents(const LinkCosts& costs, DeltaSteppingSearch& search) noexcept {
    entries_.clear();
    if (!entry_indices_.resize(data_->nodes.size()) || !entries_.reserve(search.get_reached_nodes().size()))
        return false;
    pending_nodes_.clear();
    // In discovery order, few nodes come before one of their possible parents.
    for (NodeId node : search.get_reached_nodes()) {
        while (find_entry(node) == nullptr) {
            Entry entry;
            if (const NodeId parent = try_make_entry(costs, search, node, entry); parent != no_index) {
                if (!pending_nodes_.push(std::exchange(node, parent))) return false;
                continue;
            }
            entry_indices_[node] = static_cast<std::uint32_t>(entries_.size());
            if (!entries_.push(entry)) return false;
            if (pending_nodes_.empty()) break;
            node = pending_nodes_.back();
            pending_nodes_.pop();
        }
    }
    return true;
}

}  // namespace navgraph::detail
