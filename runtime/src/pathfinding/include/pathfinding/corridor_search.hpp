#pragma once

#include <navgraph/status.hpp>

#include "core/heap.hpp"
#include "pathfinding/funnel_tree.hpp"

namespace navgraph::detail {

/// A best-first search over the funnels of a FunnelTree. It can be paused and resumed. A policy directs it:
///
/// - `is_weighted`: if false, the cost is the length in plan view, and off-mesh links are ignored.
/// - `visit_funnel(index)` is called before a funnel is expanded, and returns false to prune it.
/// - `accept_edge(polygon, neighbour, left, right)` is as for FunnelTree::expand_funnel.
/// - `compute_priority(index)` orders the funnels. The search ends when it reaches `get_priority_limit()`.
/// - If weighted, `get_link_cost(link_end)` is the cost of entering an off-mesh link there, and `get_goal()` is a point
///   that paths may end at, or `nullopt`.
class CorridorSearch {
public:
    explicit CorridorSearch(const Allocator& allocator) noexcept
        : tree_(allocator), open_(allocator), crossing_sources_(allocator), link_end_states_(allocator) {}

    /// Returns false if allocation fails.
    [[nodiscard]] bool start_search(const SearchView& view, const NavLocation& start, bool is_weighted) noexcept;

    /// Runs at most `max_steps` steps; 0 means no limit. Returns `found` when the search is complete, whether or not it
    /// reached anything. It may be called again after `out_of_budget`.
    template <class Policy>
    [[nodiscard]] Status run_search(const SearchView& view, Policy& policy, std::uint32_t max_steps) noexcept;

    [[nodiscard]] FunnelTree& get_tree() noexcept { return tree_; }
    [[nodiscard]] std::uint32_t get_step_count() const noexcept { return step_count_; }
    /// Returns the number of link ends and border points whose cost the search has computed.
    [[nodiscard]] std::size_t get_point_count() const noexcept { return point_count_; }
    /// Returns the link ends that the search has reached, and the cost of one.
    [[nodiscard]] std::span<const std::uint32_t> get_reached_link_ends() const noexcept { return reached_link_ends_; }
    [[nodiscard]] float get_link_end_cost(std::uint32_t link_end) const noexcept {
        return link_end_states_[link_end].cost;
    }

private:
    static constexpr std::uint64_t no_key = UINT64_MAX;

    struct LinkEndState {
        float cost = infinity;
        /// The source that the link created, if that is the cheapest arrival.
        std::uint32_t source = no_index;
    };

    template <class Policy>
    [[nodiscard]] bool expand_funnel(const SearchView& view, Policy& policy, std::uint32_t index) noexcept;
    /// A path refracts where the cost changes, so the funnel is replaced by sources at points along its edge.
    [[nodiscard]] bool cross_cost_border(const SearchView& view, std::uint32_t index,
                                         std::optional<Vec2> goal) noexcept;
    [[nodiscard]] bool enter_link(const SearchView& view, std::uint32_t index, std::uint32_t link_end,
                                  float link_cost) noexcept;
    /// Returns whether `cost` is the lowest so far at `link_end`, and then records it. Needs reserved capacity.
    bool lower_link_end_cost(std::uint32_t link_end, float cost) noexcept;

    FunnelTree tree_;
    Heap open_;
    /// The key of the next funnel, which usually need not enter the heap.
    std::uint64_t pending_key_ = no_key;
    /// For each cost border that was crossed, the cheapest source at each of its points.
    Array<std::uint32_t> crossing_sources_;
    struct CrossedBorder {
        std::uint32_t edge, first_source;
    };
    /// A sparse set: an edge's index is stale unless the element of `borders_` has that edge.
    Array<CrossedBorder> borders_{crossing_sources_.allocator()};
    Array<std::uint32_t> border_indices_{crossing_sources_.allocator()};
    Array<LinkEndState> link_end_states_;
    Array<std::uint32_t> reached_link_ends_{link_end_states_.allocator()};
    std::uint32_t step_count_ = 0;
    std::size_t point_count_ = 0;
};

template <class Policy>
bool CorridorSearch::expand_funnel(const SearchView& view, Policy& policy, std::uint32_t index) noexcept {
    const FunnelTree::Funnel funnel = tree_.funnels[index];
    std::uint32_t cheaper_polygon = no_index;
    if constexpr (Policy::is_weighted) {
        if (!view.has_uniform_cost) {
            if (view.get_polygon_cost(funnel.polygon) != funnel.cost_per_metre)
                return cross_cost_border(view, index, policy.get_goal());
            // Following a border and crossing back gains only on its cheaper side.
            if (funnel.edge == no_index && funnel.parent != no_index &&
                tree_.funnels[funnel.parent].cost_per_metre < funnel.cost_per_metre)
                cheaper_polygon = tree_.funnels[tree_.funnels[funnel.parent].parent].polygon;
        }
    }
    if (!policy.visit_funnel(index)) return true;
    if constexpr (Policy::is_weighted) {
        if (!link_end_states_.empty())
            for (const std::uint32_t link_end : view.surface->link_ends[view.get_baked_polygon(funnel.polygon)])
                if (!enter_link(view, index, link_end, policy.get_link_cost(link_end))) return false;
    }
    return tree_.expand_funnel(view, index, [&](std::uint32_t neighbour, Vec2& left, Vec2& right) {
        return neighbour != cheaper_polygon && policy.accept_edge(funnel.polygon, neighbour, left, right);
    });
}

template <class Policy>
Status CorridorSearch::run_search(const SearchView& view, Policy& policy, std::uint32_t max_steps) noexcept {
    const std::uint32_t last_step = max_steps == 0 ? UINT32_MAX : step_count_ + max_steps;
    while (pending_key_ != no_key || !open_.empty()) {
        const std::uint64_t key = pending_key_ != no_key ? open_.push_pop(pending_key_) : open_.pop();
        pending_key_ = no_key;
        if (Heap::get_priority(key) >= policy.get_priority_limit()) break;
        if (tree_.funnels[Heap::get_index(key)].is_dominated) continue;
        if (step_count_ == last_step) {
            pending_key_ = key;
            return Status::out_of_budget;
        }
        ++step_count_;

        const auto first = static_cast<std::uint32_t>(tree_.funnels.size());
        if (!expand_funnel(view, policy, Heap::get_index(key))) return Status::out_of_memory;
        const auto end = static_cast<std::uint32_t>(tree_.funnels.size());
        for (std::uint32_t index = first; index < end; ++index) {
            const float child_priority = std::max(0.0F, policy.compute_priority(index));
            if (child_priority >= policy.get_priority_limit()) continue;
            std::uint64_t child_key = Heap::make_key(child_priority, index);
            if (child_key < pending_key_) std::swap(child_key, pending_key_);
            if (child_key != no_key && !open_.push(child_key)) return Status::out_of_memory;
        }
    }
    return Status::found;
}

}  // namespace navgraph::detail
