// Delta-stepping (Meyer and Sanders, 2003): each phase expands the nodes whose cost the previous phase lowered. Whether
// a relaxation succeeds is unpredictable, so short branchless loops pass the outcomes as bit masks. No loop both loads
// much data and stores to addresses that it has just computed, because some processors then stall in every iteration.
#include "node_graph/delta_stepping.hpp"

#include "core/bits.hpp"
#include "core/vector_loop.hpp"
#include "pathfinding/landmark_distances.hpp"

namespace navgraph::detail {
namespace {

void prefetch([[maybe_unused]] const void* memory) {
#if defined(__GNUC__)
    __builtin_prefetch(memory);
#endif
}

/// Costs are never negative, so their bit patterns compare like their values.
std::uint32_t to_cost_bits(float cost) { return std::bit_cast<std::uint32_t>(cost); }

/// Writes the costs through `block` to `tentative_costs`, and returns a mask of those lower than `known_costs`.
std::uint32_t compute_tentative_costs(const AdjacencyBlock& block, float cost, const float* known_costs,
                                      float* tentative_costs) {
    std::array<float, AdjacencyBlock::size> old_costs, new_costs;
    for (std::size_t i = 0; i < AdjacencyBlock::size; ++i) old_costs[i] = known_costs[block.to[i]];
    std::uint32_t improved_mask = 0;
    NAVGRAPH_VECTOR_LOOP
    for (std::size_t i = 0; i < AdjacencyBlock::size; ++i) {
        new_costs[i] = cost + block.costs[i];
        improved_mask |= AdjacencyBlock::lane_masks[i] & (0 - static_cast<std::uint32_t>(new_costs[i] < old_costs[i]));
    }
    std::memcpy(tentative_costs, new_costs.data(), sizeof new_costs);
    return improved_mask;
}

}  // namespace

bool DeltaSteppingSearch::reset(const SearchParams& params, const LinkCosts& costs) noexcept {
    if (tracks_reached_) {
        for (const NodeId node : get_reached_nodes()) invalidate_node(node);
    } else {
        costs_.clear();
        parents_.clear();
    }
    reached_.clear();
    params_ = params;
    tracks_reached_ = params.direction == Direction::from_sources || params.max_cost < infinity;
    const std::size_t count = data_->nodes.size();
    if (!costs_.resize(count, infinity) || !parents_.resize(count, no_index)) return false;
    if (tracks_reached_ && !reached_.reserve_additional(count + 1)) return false;

    // Scales the heuristic down slightly, to stay admissible despite rounding in the landmark distances.
    const float safety_factor = data_->landmarks_count_steps ? 1 : 0.9998F;
    const bool has_heuristic = params.goal != no_index && !data_->landmark_distances.empty();
    heuristic_per_quantum_ = has_heuristic ? data_->landmark_quantum * costs.get_min_cost_ratio() * safety_factor : 0;
    if (has_heuristic) goal_landmark_distances_ = data_->landmark_distances[params.goal];
    reset_queue(costs);
    return true;
}

void DeltaSteppingSearch::begin_repair(const LinkCosts& costs) noexcept {
    tracks_reached_ = false;
    reset_queue(costs);
}

// Wide buckets let most nodes bypass the queue, at the cost of expanding a few twice. With a heuristic, priorities rise
// slowly, so narrow buckets are needed to keep the search directed.
void DeltaSteppingSearch::reset_queue(const LinkCosts& costs) noexcept {
    queue_.reset(costs.get_typical_step_cost() * (heuristic_per_quantum_ > 0 ? 0.0625F : 2.97F));
    frontier_.clear();
    relaxed_nodes_.clear();
    expanded_count_ = 0;
    step_count_ = 0;
}

void DeltaSteppingSearch::invalidate_node(NodeId node) noexcept {
    costs_[node] = infinity;
    parents_[node] = no_index;
}

bool DeltaSteppingSearch::add_source(NodeId node) noexcept {
    if (costs_[node] == 0) return true;
    costs_[node] = 0;
    if (tracks_reached_) {
        *reached_.end() = node;
        reached_.set_end(reached_.end() + 1);
    }
    return queue_.push(heuristic_per_quantum_ > 0 ? compute_heuristic(node) : 0, {node, 0});
}

// Quantized costs are rounded down, so their difference may be one quantum too large.
inline float DeltaSteppingSearch::compute_heuristic(NodeId node) const noexcept {
    const std::int16_t quantization_error = data_->landmarks_count_steps ? 0 : 1;
    return static_cast<float>(
               compute_alt_bound(data_->landmark_distances[node], goal_landmark_distances_, quantization_error) -
               quantization_error) *
           heuristic_per_quantum_;
}

IndexRange DeltaSteppingSearch::get_link_range(NodeId node) const noexcept {
    return data_->get_link_range(node, params_.direction == Direction::to_sources ? bidirectional : outgoing_only,
                                 params_.direction == Direction::from_sources ? bidirectional : incoming_only);
}

LinkCosts::EnteredEnd DeltaSteppingSearch::get_entered_end(NodeId node) const noexcept {
    if (params_.direction != Direction::to_sources) return LinkCosts::EnteredEnd::neighbours;
    return parents_[node] == no_index ? LinkCosts::EnteredEnd::goal : LinkCosts::EnteredEnd::node;
}

AdjacencyBlock DeltaSteppingSearch::compute_block_costs(const LinkCosts& costs, NodeId node,
                                                        IndexRange links) const noexcept {
    AdjacencyBlock block = AdjacencyBlock::make_empty(node);
    for (std::uint32_t i = 0; i < std::min(links.count, AdjacencyBlock::size); ++i) {
        const NodeId other = data_->get_link(links.first + i).to;
        if (costs_[other] <= costs_[node]) continue;
        block.to[i] = other;
        block.costs[i] =
            params_.direction == Direction::to_sources
                ? costs.compute_cost(other, node, links.first + i, get_entered_end(node) == LinkCosts::EnteredEnd::goal)
                : costs.compute_cost(node, other, links.first + i);
    }
    return block;
}

bool DeltaSteppingSearch::relax_group(std::span<const Expansion> group) noexcept {
    float* const known_costs = costs_.data();
    std::array<NodeId, 64> targets;
    std::array<float, 64> tentative_costs;
    std::uint64_t improved_mask = 0;
    for (std::size_t i = group.size(); i-- > 0;) {
        improved_mask = improved_mask << AdjacencyBlock::size |
                        compute_tentative_costs(*group[i].block, group[i].from.cost, known_costs,
                                                &tentative_costs[i * AdjacencyBlock::size]);
        std::memcpy(&targets[i * AdjacencyBlock::size], group[i].block->to.data(), sizeof(AdjacencyBlock::to));
    }

    // Equal-cost paths differ in their last bits, and a search with a heuristic would propagate each such improvement
    // to the frontier.
    const std::uint32_t min_improvement = heuristic_per_quantum_ > 0 ? 8 : 0;
    const std::uint32_t cost_limit = to_cost_bits(std::abs(params_.max_cost)) + 1;
    std::uint64_t accepted_mask = 0;
    for_each_bit(improved_mask, [&](unsigned i) {
        const std::uint32_t old_bits = to_cost_bits(known_costs[targets[i]]);
        const std::uint32_t new_bits = to_cost_bits(tentative_costs[i]);
        const std::uint32_t select_mask =
            0 - static_cast<std::uint32_t>(new_bits + min_improvement < std::min(old_bits, cost_limit));
        known_costs[targets[i]] = std::bit_cast<float>(old_bits ^ ((old_bits ^ new_bits) & select_mask));
        accepted_mask |= std::uint64_t{select_mask & 1} << i;
    });

    NodeId* const parents = parents_.data();
    if (tracks_reached_) {
        // Any parent value marks a node as listed. The real parent is stored below.
        NodeId* last = reached_.end();
        for_each_bit(accepted_mask, [&](unsigned i) {
            *last = targets[i];
            last += std::exchange(parents[targets[i]], 0) == no_index;
            if (heuristic_per_quantum_ > 0) prefetch(&data_->landmark_distances[targets[i]]);
        });
        reached_.set_end(last);
    }
    if (!relaxed_nodes_.reserve_additional(targets.size())) return false;
    Entry* output = relaxed_nodes_.end();
    const AdjacencyBlock* const blocks = data_->adjacency_blocks.data();
    for_each_bit(accepted_mask, [&](unsigned i) {
        const NodeId to = targets[i];
        *output++ = {to, tentative_costs[i]};
        parents[to] = group[i / AdjacencyBlock::size].from.node;
        prefetch(&blocks[to]);
    });
    relaxed_nodes_.set_end(output);
    return true;
}

bool DeltaSteppingSearch::expand_nodes(std::span<const Entry> entries, const LinkCosts& costs) noexcept {
    const AdjacencyBlock* const blocks = data_->adjacency_blocks.data();
    const bool are_costs_baked = costs.are_costs_baked();
    std::array<Expansion, group_size> group;
    std::array<AdjacencyBlock, group_size> computed_blocks;
    std::size_t count = 0;
    const auto add_to_group = [&](Entry from, const AdjacencyBlock& block) {
        group[count++] = {from, &block};
        return count < group_size || relax_group({group.data(), std::exchange(count, 0)});
    };
    const auto load_complete_group = [&] {
        bool is_complete = true;
        for (std::size_t i = 0; i < group_size; ++i) {
            group[i] = {entries[i], &blocks[entries[i].node]};
            is_complete &= group[i].block->is_complete();
        }
        return is_complete;
    };
    while (!entries.empty()) {
        if (are_costs_baked && count == 0 && entries.size() >= group_size && load_complete_group()) {
            if (!relax_group(group)) return false;
            entries = entries.subspan(group_size);
            continue;
        }
        const Entry entry = entries.front();
        entries = entries.subspan(1);
        if (blocks[entry.node].is_complete() &&
            (are_costs_baked ||
             costs.compute_uniform_costs(entry.node, get_entered_end(entry.node), computed_blocks[count]))) [[likely]] {
            if (!add_to_group(entry, are_costs_baked ? blocks[entry.node] : computed_blocks[count])) return false;
            continue;
        }
        const IndexRange links = get_link_range(entry.node);
        for (std::uint32_t first = links.first; first < links.end(); first += AdjacencyBlock::size) {
            computed_blocks[count] = compute_block_costs(costs, entry.node, {first, links.end() - first});
            if (!add_to_group(entry, computed_blocks[count])) return false;
        }
    }
    return relax_group({group.data(), count});
}

// Relaxed nodes within the current bucket form the next frontier, and bypass the queue.
bool DeltaSteppingSearch::distribute_relaxed_nodes() noexcept {
    frontier_.clear();
    expanded_count_ = 0;
    if (!frontier_.reserve_additional(relaxed_nodes_.size())) return false;
    const float* const known_costs = costs_.data();
    const float bucket_limit = queue_.get_bucket_limit();
    const bool has_heuristic = heuristic_per_quantum_ > 0;
    Entry* last = frontier_.end();
    bool ok = true;
    for (std::size_t first = 0; first < relaxed_nodes_.size(); first += 64) {
        const Entry* const relaxed = &relaxed_nodes_[first];
        std::array<float, 64> priorities;
        std::uint64_t live_mask = 0;
        std::uint64_t current_bucket_mask = 0;
        for (std::size_t i = std::min(relaxed_nodes_.size() - first, priorities.size()); i-- > 0;) {
            priorities[i] = has_heuristic ? relaxed[i].cost + compute_heuristic(relaxed[i].node) : relaxed[i].cost;
            live_mask = live_mask * 2 + static_cast<std::uint64_t>(to_cost_bits(relaxed[i].cost) <=
                                                                   to_cost_bits(known_costs[relaxed[i].node]));
            current_bucket_mask = current_bucket_mask * 2 +
                                  static_cast<std::uint64_t>(to_cost_bits(priorities[i]) < to_cost_bits(bucket_limit));
        }
        if (has_heuristic && data_->landmarks_count_steps) {
            // With step counts, very many paths tie. Only a few nodes are expanded first; once one reaches the goal,
            // the rest are pruned.
            std::size_t frontier_size = last - frontier_.begin();
            for_each_bit(live_mask, [&](unsigned i) {
                const std::uint64_t bit = std::uint64_t{1} << i;
                if (priorities[i] >= known_costs[params_.goal]) {
                    live_mask &= ~bit;
                } else if ((current_bucket_mask & bit) != 0 && ++frontier_size > group_size / 2) {
                    current_bucket_mask &= ~bit;
                }
            });
        }
        for_each_bit(live_mask & current_bucket_mask, [&](unsigned i) { *last++ = relaxed[i]; });
        for_each_bit(live_mask & ~current_bucket_mask,
                     [&](unsigned i) { ok = ok && queue_.push(priorities[i], relaxed[i]); });
    }
    frontier_.set_end(last);
    relaxed_nodes_.clear();
    return ok;
}

Status DeltaSteppingSearch::run_search(const LinkCosts& costs, std::uint32_t max_steps) noexcept {
    for (std::size_t remaining_steps = max_steps == 0 ? SIZE_MAX : max_steps;;) {
        if (expanded_count_ == frontier_.size() && !distribute_relaxed_nodes()) return Status::out_of_memory;
        const float limit = params_.goal != no_index ? costs_[params_.goal] : params_.max_cost;
        if (frontier_.empty() && !queue_.pop_min_bucket(limit, costs_.data(), frontier_)) return Status::out_of_memory;
        if (frontier_.empty()) return Status::found;
        if (remaining_steps == 0) return Status::out_of_budget;
        const std::size_t count = std::min(frontier_.size() - expanded_count_, remaining_steps);
        if (!expand_nodes({&frontier_[expanded_count_], count}, costs)) return Status::out_of_memory;
        expanded_count_ += count;
        remaining_steps -= count;
        step_count_ += static_cast<std::uint32_t>(count);
    }
}

}  // namespace navgraph::detail
