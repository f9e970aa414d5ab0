#pragma once

#include <navgraph/node_query.hpp>

#include "node_graph/node_data.hpp"

namespace navgraph::detail {

/// The costs of node links for one query. Validate the options with `are_options_valid` first.
class LinkCosts {
public:
    LinkCosts(const NodeData& data, const QueryContext& context, const NodeOptions& options) noexcept;

    [[nodiscard]] static bool are_options_valid(const NodeData& data, const NodeOptions& options) noexcept;

    /// Returns the cost from `from` to `to` along link `index`, which may belong to either node; infinity if it is
    /// impassable. `to_goal` allows entering an occupied node.
    [[nodiscard]] float compute_cost(NodeId from, NodeId to, std::uint32_t index, bool to_goal = false) const noexcept;

    struct LinkChoice {
        std::uint32_t link = no_index;
        float cost = infinity;
    };
    /// Two nodes may have several links between them, such as stairs and a drop.
    [[nodiscard]] LinkChoice find_cheapest_link(NodeId from, NodeId to, bool to_goal = false) const noexcept;

    /// The end of a node's links that is entered: the neighbour, the node itself, or the node as a goal.
    enum class EnteredEnd : std::uint8_t { neighbours, node, goal };
    /// Fast path that evaluates `compute_cost` for all links of `node`. Returns false if it does not apply.
    [[nodiscard]] bool compute_uniform_costs(NodeId node, EnteredEnd entered_end,
                                             AdjacencyBlock& result) const noexcept;

    [[nodiscard]] const NodeOptions& get_options() const noexcept { return options_; }
    /// Returns whether every link has exactly its baked cost.
    [[nodiscard]] bool are_costs_baked() const noexcept { return has_default_rules_ && extra_costs_ == nullptr; }
    /// Returns the cost that obstacles add to each link, or null if there are no obstacles.
    [[nodiscard]] const float* get_extra_costs() const noexcept { return extra_costs_; }
    /// Returns a lower bound on the ratio of any link's cost to its cost in the landmark distances.
    [[nodiscard]] float get_min_cost_ratio() const noexcept;
    /// Returns the cost of a step to an adjacent grid cell in the cheapest area. Always positive.
    [[nodiscard]] float get_typical_step_cost() const noexcept;

private:
    [[nodiscard]] float get_area_cost(std::uint32_t area) const noexcept {
        return filter_ != nullptr ? filter_->area_costs[area] : data_.surface->world.areas[area].cost;
    }
    [[nodiscard]] float compute_influence_cost(float influence) const noexcept {
        return std::min(std::max(0.0F, influence * options_.influence_weight), 1e9F);
    }
    [[nodiscard]] float compute_walking_cost(const Node& from, const Node& to, const NodeLink& link) const noexcept;

    const NodeData& data_;
    QueryContext context_;
    const FilterData* filter_ = context_.filter;
    const float* extra_costs_ = nullptr;
    const NodeOptions& options_;
    /// True if there is no filter and the options are the defaults, so that only obstacles change costs.
    bool has_default_rules_;
};

}  // namespace navgraph::detail
