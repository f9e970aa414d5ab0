#pragma once

#include "flow_field/field_data.hpp"
#include "node_graph/node_query_state.hpp"

namespace navgraph::detail {

/// Where a unit that heads for a node walks to: the node, or the goal or off-mesh link start that follows it.
struct NodeTarget {
    NodeId node = no_index;
    NavLocation location;
    const FieldData::Goal* goal = nullptr;
    const NodeLink* link = nullptr;
    std::uint32_t link_end = 0;

    [[nodiscard]] bool is_path_end() const { return goal != nullptr || link != nullptr; }
};

/// A built flow field, with the location of the unit that samples it.
struct FieldView {
    FieldView(const FieldData& source, const QueryContext& context) noexcept
        : field(source),
          data(*source.nodes),
          mesh_view(context),
          link_costs(data, context, source.options),
          costs(source.search.get_costs()),
          next(source.search.get_parents()) {}

    /// `node` must have a finite cost. `location` is in a baked polygon.
    [[nodiscard]] NodeTarget get_baked_target(NodeId node) const noexcept {
        if (next[node] == no_index) {
            const FieldData::Goal* goal = std::ranges::lower_bound(field.goals, node, {}, &FieldData::Goal::node);
            return {node, goal->location, goal};
        }
        if (!data.surface->link_ends.get_items().empty() && !data.uniform_cost_info[node].is_uniform) {
            const NodeLink& link = data.get_link(link_costs.find_cheapest_link(node, next[node], true).link);
            if (is_off_mesh(link.kind)) {
                const std::uint32_t link_end = find_entry_link_end(data, node, link);
                return {node, data.surface->get_link_end_location(link_end), nullptr, &link, link_end};
            }
        }
        return {node, {data.nodes[node].position, data.polygons[node]}};
    }

    /// Occupancy and influence are stored per node, so a straight line past nodes would ignore them.
    [[nodiscard]] bool must_follow_nodes() const {
        return !field.options.occupied.empty() || field.options.influence != nullptr;
    }

    const FieldData& field;
    const NodeData& data;
    const QueryView mesh_view;
    const LinkCosts link_costs;
    std::span<const float> costs;
    std::span<const NodeId> next;
    NavLocation location;
};

}  // namespace navgraph::detail
