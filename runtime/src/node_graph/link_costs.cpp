#include "node_graph/link_costs.hpp"

#include <navgraph/influence_map.hpp>

#include "core/vector_loop.hpp"

namespace navgraph::detail {

LinkCosts::LinkCosts(const NodeData& data, const QueryContext& context, const NodeOptions& options) noexcept
    : data_(data),
      context_(context),
      options_(options),
      has_default_rules_(filter_ == nullptr && !options.four_neighbours && options.step_cost == StepCost::ground &&
                         options.occupied.empty() && options.influence == nullptr) {
    if (context.obstacles != nullptr && context.obstacles->obstacle_count > 0)
        extra_costs_ = context.obstacles->link_extra_costs.data();
}

bool LinkCosts::are_options_valid(const NodeData& data, const NodeOptions& options) noexcept {
    return (options.occupied.empty() || options.occupied.size() == data.nodes.size()) &&
           (options.influence == nullptr || options.influence->nodes() == &data) &&
           std::isfinite(options.influence_weight) && options.step_cost <= StepCost::distance;
}

// The file does not store the length of a link in each area, so its baked cost is scaled by the ratio of the areas'
// mean costs.
float LinkCosts::compute_walking_cost(const Node& from, const Node& to, const NodeLink& link) const noexcept {
    const NavSurface& surface = *data_.surface;
    const bool off_mesh = is_off_mesh(link.kind);
    const float baked_cost =
        off_mesh ? std::max(0.0F, link.cost - surface.costs.link_costs[link.connection]) : link.cost;
    if (filter_ == nullptr) return baked_cost;
    float baked_area_sum = surface.world.areas[from.area].cost + surface.world.areas[to.area].cost;
    float filtered_area_sum = get_area_cost(from.area) + get_area_cost(to.area);
    if (link.area != from.area && link.area != to.area) {
        baked_area_sum += 2 * surface.world.areas[link.area].cost;
        filtered_area_sum += 2 * get_area_cost(link.area);
    }
    return baked_area_sum > 0 ? multiply_cost(baked_cost, filtered_area_sum / baked_area_sum)
                              : multiply_cost(link.length, filtered_area_sum / 2);
}

float LinkCosts::compute_cost(NodeId from, NodeId to, std::uint32_t index, bool to_goal) const noexcept {
    const float extra_cost = extra_costs_ != nullptr ? extra_costs_[index] : 0;
    if (has_default_rules_) return data_.get_link(index).cost + extra_cost;
    const NodeLink& link = data_.get_link(index);
    const Node& source = data_.nodes[from];
    const Node& destination = data_.nodes[to];
    const bool off_mesh = is_off_mesh(link.kind);
    if (!options_.occupied.empty() && options_.occupied[to] != 0 && !to_goal) return infinity;
    if (options_.four_neighbours && !off_mesh && source.column != destination.column && source.row != destination.row)
        return infinity;

    float factor = 1;
    float off_mesh_cost = off_mesh ? data_.surface->costs.link_costs[link.connection] : 0;
    if (filter_ != nullptr) {
        const auto get_stairs_factor = [&](const Node& node) {
            return node.stairs == no_index ? 1 : filter_->stairs_factors[node.stairs];
        };
        if (std::max(get_stairs_factor(source), get_stairs_factor(destination)) == infinity) return infinity;
        if (off_mesh) {
            // The link's ends may be in different areas from their nodes.
            const auto [start, end] = data_.surface->world.link_polygons[link.connection];
            for (const std::uint32_t polygon : {start, end})
                if (filter_->costs.attribute_costs[data_.surface->mesh.polygons[polygon].attribute_index] == infinity)
                    return infinity;
            off_mesh_cost = filter_->costs.link_costs[link.connection];
        }
        if (link.kind == Travel::stairs) factor = filter_->stairs_factors[link.connection];
    }
    const float total_cost =
        multiply_cost(compute_walking_cost(source, destination, link), factor) + off_mesh_cost + extra_cost;
    if (total_cost == infinity) return infinity;
    // The file records only one area and one flight of stairs for a link, but a ban on any that it crosses closes it.
    if (filter_ != nullptr && filter_->costs.has_bans &&
        (link.bent || (link.area != source.area && link.area != destination.area))) {
        NodeLink forward = link;
        forward.to = to;
        if (!is_link_locally_connected(data_, QueryView(context_), from, forward, false)) return infinity;
    }
    if (options_.step_cost == StepCost::distance) return compute_link_length(*data_.surface, link);
    const float influence_cost =
        options_.influence != nullptr ? compute_influence_cost(options_.influence->values()[to]) : 0;
    if (options_.step_cost == StepCost::ground) return total_cost + influence_cost * link.length;
    return get_area_cost(destination.area) * factor + off_mesh_cost + influence_cost +
           (link.length > 0 ? extra_cost / link.length : 0);
}

// The same arithmetic as `compute_cost`, vectorized over an AdjacencyBlock.
bool LinkCosts::compute_uniform_costs(NodeId node, EnteredEnd entered_end, AdjacencyBlock& result) const noexcept {
    const UniformCostInfo info = data_.uniform_cost_info[node];
    if (!info.is_uniform || get_area_cost(info.area) == infinity) return false;
    const float baked_cost = data_.surface->world.areas[info.area].cost;
    const float area_cost = get_area_cost(info.area);
    const bool is_cell_cost = options_.step_cost == StepCost::square;
    const bool is_distance_cost = options_.step_cost == StepCost::distance;
    const bool has_influence = options_.influence != nullptr && !is_distance_cost;
    if (baked_cost == 0) return false;

    using Values = std::array<float, AdjacencyBlock::size>;
    AdjacencyBlock block = data_.adjacency_blocks[node];
    const std::uint32_t first = data_.get_full_link_range(node).first;
    Values added_costs{};
    if (extra_costs_ != nullptr) std::copy_n(extra_costs_ + first, AdjacencyBlock::size, added_costs.begin());
    // In an area with cost 1, the usual case, a block's costs equal its lengths.
    Values lengths = block.costs;
    if (baked_cost != 1 && (has_influence || is_cell_cost || is_distance_cost))
        for (std::uint32_t i = 0; i < AdjacencyBlock::size; ++i) lengths[i] = data_.get_link(first + i).length;
    const auto get_entered_node = [&](std::size_t i) {
        return entered_end == EnteredEnd::neighbours ? block.to[i] : node;
    };
    Values influence_cost{};
    if (has_influence) {
        const float* const values = options_.influence->values().data();
        for (std::size_t i = 0; i < AdjacencyBlock::size; ++i) influence_cost[i] = values[get_entered_node(i)];
        NAVGRAPH_VECTOR_LOOP
        for (float& value : influence_cost) value = compute_influence_cost(value);
    }

    if (options_.step_cost == StepCost::ground) {
        const float factor = area_cost / baked_cost;
        NAVGRAPH_VECTOR_LOOP
        for (std::size_t i = 0; i < AdjacencyBlock::size; ++i)
            block.costs[i] = block.costs[i] * factor + added_costs[i] + influence_cost[i] * lengths[i];
    } else {
        NAVGRAPH_VECTOR_LOOP
        for (std::size_t i = 0; i < AdjacencyBlock::size; ++i) {
            const float cell_cost = area_cost + influence_cost[i] + (lengths[i] > 0 ? added_costs[i] / lengths[i] : 0);
            block.costs[i] = added_costs[i] == infinity ? infinity : is_cell_cost ? cell_cost : lengths[i];
        }
    }
    std::uint32_t blocked_mask = options_.four_neighbours ? info.diagonal_mask : 0;
    if (!options_.occupied.empty() && entered_end != EnteredEnd::goal)
        for (std::size_t i = 0; i < AdjacencyBlock::size; ++i)
            blocked_mask |= static_cast<std::uint32_t>(options_.occupied[get_entered_node(i)] != 0) << i;
    NAVGRAPH_VECTOR_LOOP
    for (std::size_t i = 0; i < AdjacencyBlock::size; ++i)
        block.costs[i] = (blocked_mask & AdjacencyBlock::lane_masks[i]) != 0 ? infinity : block.costs[i];
    result = block;
    return true;
}

LinkCosts::LinkChoice LinkCosts::find_cheapest_link(NodeId from, NodeId to, bool to_goal) const noexcept {
    LinkChoice best;
    const IndexRange links = data_.get_outgoing_range(from);
    for (std::uint32_t index = links.first; index < links.end(); ++index) {
        if (data_.get_link(index).to != to) continue;
        const float cost = compute_cost(from, to, index, to_goal);
        if (best.link == no_index || cost < best.cost) best = {index, cost};
    }
    return best;
}

float LinkCosts::get_min_cost_ratio() const noexcept {
    const bool is_cell_cost = options_.step_cost == StepCost::square;
    if (is_cell_cost != data_.landmarks_count_steps ||
        (data_.landmarks_use_four_neighbours && !options_.four_neighbours))
        return 0;
    // A step from cheap stairs into a cheap area gets both reductions.
    if (is_cell_cost)
        return filter_ != nullptr ? multiply_cost(filter_->costs.min_cost, filter_->min_stairs_factor)
                                  : data_.surface->costs.min_cost;
    if (options_.step_cost == StepCost::distance) return data_.min_length_per_cost;
    return filter_ != nullptr ? filter_->min_cost_ratio : 1;
}

float LinkCosts::get_typical_step_cost() const noexcept {
    const auto spacing = static_cast<float>(data_.surface->world.lattice.spacing());
    const float min_cost = filter_ != nullptr ? filter_->costs.min_cost : data_.surface->costs.min_cost;
    const float area_cost = options_.step_cost == StepCost::distance ? 1 : std::clamp(min_cost, 0.05F, 1e9F);
    return area_cost * (options_.step_cost == StepCost::square ? 1 : std::max(spacing, 1e-3F));
}

}  // namespace navgraph::detail
