#include "pathfinding/corridor_search.hpp"

namespace navgraph::detail {
namespace {

// In metres. The error that this spacing causes is of second order, except near the start or the goal.
constexpr float border_point_spacing = 1;
constexpr int max_border_interval_count = 32;

}  // namespace

bool CorridorSearch::start_search(const SearchView& view, const NavLocation& start, bool is_weighted) noexcept {
    for (const std::uint32_t link_end : reached_link_ends_) link_end_states_[link_end] = {};
    reached_link_ends_.clear();
    crossing_sources_.clear();
    borders_.clear();
    open_.clear();
    step_count_ = 0;
    point_count_ = 0;
    pending_key_ = Heap::make_key(0, 0);
    const std::size_t link_end_count =
        is_weighted && view.link_costs != nullptr ? 2 * view.surface->world.links.size() : 0;
    return link_end_states_.resize(link_end_count) && reached_link_ends_.reserve(link_end_count) &&
           tree_.reset(*view.mesh, is_weighted) &&
           tree_.add_source(view, start.polygon, plan(start.position), 0,
                            is_weighted ? view.get_polygon_cost(start.polygon) : 1, no_index, no_index);
}

bool CorridorSearch::cross_cost_border(const SearchView& view, std::uint32_t index, std::optional<Vec2> goal) noexcept {
    const FunnelTree::Funnel funnel = tree_.funnels[index];
    const Vec2 left = tree_.vertices[funnel.left].point, right = tree_.vertices[funnel.right].point;
    const float next_cost = view.get_polygon_cost(funnel.polygon);
    const float edge_length = distance(left, right);
    const int interval_count =
        std::min(1 + floor_to_int(edge_length / border_point_spacing), max_border_interval_count);
    const float spacing = edge_length / static_cast<float>(interval_count);
    const auto add_source = [&](Vec2 point, float cost) {
        return tree_.add_source(view, funnel.polygon, point, cost, next_cost, index, no_index);
    };
    const auto get_source = [&](std::uint32_t source) -> const FunnelTree::Vertex& {
        return tree_.vertices[tree_.funnels[source].apex];
    };

    if (border_indices_.size() <= funnel.edge && !border_indices_.resize(view.mesh->edges.size())) return false;
    std::uint32_t& border = border_indices_[funnel.edge];
    if (border >= borders_.size() || borders_[border].edge != funnel.edge) {
        border = static_cast<std::uint32_t>(borders_.size());
        if (!borders_.push({funnel.edge, static_cast<std::uint32_t>(crossing_sources_.size())}) ||
            !crossing_sources_.resize(crossing_sources_.size() + interval_count + 1, no_index))
            return false;
    }
    std::uint32_t* const sources = &crossing_sources_[borders_[border].first_source];
    point_count_ += interval_count + 1;
    for (int i = 0; i <= interval_count; ++i) {
        const Vec2 point = i == interval_count
                               ? right
                               : left + (right - left) * (static_cast<float>(i) / static_cast<float>(interval_count));
        const float cost = tree_.compute_edge_cost(view, funnel, point);
        if (sources[i] != no_index) {
            if (cost * 1.0001F >= get_source(sources[i]).cost) continue;
            tree_.funnels[sources[i]].is_dominated = true;
        }
        sources[i] = static_cast<std::uint32_t>(tree_.funnels.size());
        if (!add_source(point, cost)) return false;
    }

    // A short path across the more expensive side is nearly perpendicular to the border, which the spacing cannot
    // follow.
    const std::optional<Vec2> near_point = next_cost < funnel.cost_per_metre ? tree_.vertices[funnel.apex].point : goal;
    if (!near_point || spacing == 0) return true;
    const Vec2 foot = find_nearest_on_segment(*near_point, left, right);
    if (distance(foot, *near_point) > 4 * spacing) return true;
    const float cost = tree_.compute_edge_cost(view, funnel, foot);
    const int interval = std::clamp(floor_to_int(distance(left, foot) / spacing), 0, interval_count - 1);
    for (const int i : {interval, interval + 1})
        if (const FunnelTree::Vertex& source = get_source(sources[i]);
            source.cost + next_cost * distance(source.point, foot) <= cost * 1.0001F)
            return true;
    return add_source(foot, cost);
}

bool CorridorSearch::lower_link_end_cost(std::uint32_t link_end, float cost) noexcept {
    LinkEndState& state = link_end_states_[link_end];
    if (cost >= state.cost) return false;
    if (state.source != no_index) tree_.funnels[state.source].is_dominated = true;
    if (state.cost == infinity && !reached_link_ends_.push(link_end)) return false;
    state = {cost};
    return true;
}

bool CorridorSearch::enter_link(const SearchView& view, std::uint32_t index, std::uint32_t link_end,
                                float link_cost) noexcept {
    ++point_count_;
    const NavLocation entry = view.surface->get_link_end_location(link_end);
    if (view.find_fragment(entry.polygon, plan(entry.position)) != tree_.funnels[index].polygon) return true;
    const float entry_cost = tree_.compute_cost(view, index, plan(entry.position));
    if (!lower_link_end_cost(link_end, entry_cost) || link_cost == infinity) return true;
    const NavLocation exit = view.resolve_location(view.surface->get_link_end_location(link_end ^ 1));
    if (exit.polygon == no_index || !lower_link_end_cost(link_end ^ 1, entry_cost + link_cost)) return true;
    const auto source = static_cast<std::uint32_t>(tree_.funnels.size());
    link_end_states_[link_end ^ 1].source = source;
    return tree_.add_source(view, exit.polygon, plan(exit.position), entry_cost + link_cost,
                            view.get_polygon_cost(exit.polygon), index, CorridorStep::link_flag | link_end);
}

}  // namespace navgraph::detail
