#include <navgraph/influence_map.hpp>

#include <navgraph/movement_range.hpp>

#include "node_graph/node_query_state.hpp"

namespace navgraph {
namespace {

using namespace detail;

// Returns 2^-`half_life_count`. std::exp2 differs between platforms in the last bit, which would desynchronize lockstep
// games.
float compute_decay_factor(double half_life_count) {
    if (half_life_count > 150) return 0;
    double result = std::ldexp(1.0, -static_cast<int>(half_life_count));
    double fraction = half_life_count - std::floor(half_life_count);
    double root = 0.5;
    for (int bit = 0; bit < 40; ++bit) {
        root = std::sqrt(root);
        fraction *= 2;
        if (fraction < 1) continue;
        fraction -= 1;
        result *= root;
    }
    return static_cast<float>(result);
}

}  // namespace

InfluenceMap::InfluenceMap(const NodeData& nodes) noexcept : nodes_(&nodes), values_(nodes.surface->allocator) {}

Result<InfluenceMap> InfluenceMap::create(const NodeGraph& nodes) noexcept {
    InfluenceMap map(nodes.data());
    if (!map.values_.resize(nodes.nodes().size())) return out_of_memory_error;
    return map;
}

void InfluenceMap::clear() noexcept { std::ranges::fill(values_, 0.0F); }

Status InfluenceMap::decay(float seconds, float half_life) noexcept {
    if (!std::isfinite(seconds) || seconds < 0 || !(half_life > 0)) return Status::invalid_argument;
    const float decay_factor = compute_decay_factor(double{seconds} / half_life);
    // Arithmetic on denormal floats is many times slower.
    constexpr float flush_threshold = 1e-20F;
    for (float& value : values_) value = std::abs(value) > flush_threshold ? value * decay_factor : 0;
    return Status::found;
}

Status InfluenceMap::add(const InfluenceMap& other, float weight) noexcept {
    if (other.nodes_ != nodes_ || !std::isfinite(weight)) return Status::invalid_argument;
    for (std::size_t node = 0; node < values_.size(); ++node) values_[node] += other.values_[node] * weight;
    return Status::found;
}

Status InfluenceMap::find_extremum(const MovementRange& range, float sign, NodeId& node) const noexcept {
    if (range.graph() != nodes_ || range.nodes().empty()) return Status::invalid_argument;
    const auto get_sort_key = [&](const RangeNode& entry) {
        return std::pair(-sign * values_[entry.node], entry.cost);
    };
    node = std::ranges::min(range.nodes(), {}, get_sort_key).node;
    return Status::found;
}

Status InfluenceMap::highest_in(const MovementRange& range, NodeId& node) const noexcept {
    return find_extremum(range, 1, node);
}

Status InfluenceMap::lowest_in(const MovementRange& range, NodeId& node) const noexcept {
    return find_extremum(range, -1, node);
}

Status NodeQuery::add_influence(const InfluenceSource& source, InfluenceMap& map, const NodeOptions& options) noexcept {
    if (map.nodes() != nodes_ || !std::isfinite(source.strength) || !(source.radius > 0) ||
        source.falloff > Falloff::none || !LinkCosts::are_options_valid(*nodes_, options))
        return Status::invalid_argument;
    NodeOptions distance_options = options;
    distance_options.step_cost = StepCost::distance;
    NodeId start = 0;
    Status status = node_at(source.position, start, options.snap);
    if (status == Status::found)
        status = state_->search_within_budget(start, source.radius, LinkCosts(*nodes_, context_, distance_options));
    if (status != Status::found) return status;

    for (const NodeId node : state_->search.get_reached_nodes()) {
        const float linear_falloff = std::max(0.0F, 1 - state_->search.get_costs()[node] / source.radius);
        const float falloff = source.falloff == Falloff::none     ? 1
                              : source.falloff == Falloff::linear ? linear_falloff
                                                                  : linear_falloff * linear_falloff;
        map.values()[node] += source.strength * falloff;
    }
    return Status::found;
}

}  // namespace navgraph
