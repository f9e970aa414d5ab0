#include "pathfinding/path_search.hpp"

#include "pathfinding/landmark_distances.hpp"

namespace navgraph::detail {

class PathSearch::Policy {
public:
    static constexpr bool is_weighted = true;

    Policy(PathSearch& search, const SearchView& view) : search_(search), view_(view) {}

    [[nodiscard]] float get_priority_limit() const { return search_.goal_cost_; }
    [[nodiscard]] std::optional<Vec2> get_goal() const { return goal_; }
    [[nodiscard]] float get_link_cost(std::uint32_t link_end) const { return view_.get_link_cost(link_end); }
    [[nodiscard]] bool accept_edge(std::uint32_t /*polygon*/, std::uint32_t neighbour, Vec2 /*left*/,
                                   Vec2 /*right*/) const {
        return !view_.has_impassable_polygons || view_.get_polygon_cost(neighbour) < infinity;
    }

    bool visit_funnel(std::uint32_t index) {
        if (tree_.funnels[index].polygon != search_.goal_.polygon) return true;
        if (const float cost = tree_.compute_cost(view_, index, goal_); cost < search_.goal_cost_) {
            search_.goal_cost_ = cost;
            search_.goal_funnel_ = index;
        }
        return true;
    }

    // Both bounds are the minimum, over the funnel's edge, of the cost to a point plus a bound on the rest.
    float compute_priority(std::uint32_t index) {
        const FunnelTree::Funnel& funnel = tree_.funnels[index];
        if (funnel.is_source()) return compute_source_priority(funnel);
        if (!has_landmarks_) return compute_euclidean_priority(funnel);

        // The remaining cost falls from each end of the edge by at most the cost of walking along it. The total is
        // least where these two bounds meet.
        const Vec2 left = tree_.vertices[funnel.left].point;
        const Vec2 edge = tree_.vertices[funnel.right].point - left;
        const float left_bound = get_vertex_bound(funnel.left), right_bound = get_vertex_bound(funnel.right);
        const float edge_cost = compute_edge_cost(funnel, edge) + 1e-9F;
        const float t = std::clamp(0.5F + 0.5F * (left_bound - right_bound) / edge_cost, 0.0F, 1.0F);
        const float remaining_cost = std::max(left_bound - t * edge_cost, right_bound - (1 - t) * edge_cost);
        const Vec2 point = left + edge * t;
        const float priority = tree_.compute_edge_cost(view_, funnel, point) + heuristic_weight * remaining_cost;
        const bool is_euclidean_weaker =
            remaining_cost > 0 &&
            remaining_cost * remaining_cost >= squared_distance(point, goal_) * min_cost_ * min_cost_;
        return is_euclidean_weaker ? priority : std::max(priority, compute_euclidean_priority(funnel));
    }

private:
    [[nodiscard]] float compute_edge_cost(const FunnelTree::Funnel& funnel, Vec2 offset) const {
        return funnel.cost_per_metre *
               view_.get_slope(tree_.funnels[funnel.parent].polygon).compute_walked_length(offset);
    }

    [[nodiscard]] float compute_euclidean_priority(const FunnelTree::Funnel& funnel) const {
        const Vec2 left = tree_.vertices[funnel.left].point, right = tree_.vertices[funnel.right].point;
        // A goal on the near side is as far from the edge's points as its mirror image.
        const Vec2 normal{left.z - right.z, right.x - left.x};
        const float side = dot(normal, goal_ - left);
        const Vec2 goal = side < 0 ? goal_ - normal * (2 * side / dot(normal, normal)) : goal_;
        const FunnelTree::Vertex& tangent = tree_.vertices[tree_.find_tangent(funnel, goal).vertex];
        const float slack =
            (heuristic_weight - 1) * min_cost_ * distance(find_nearest_on_segment(goal_, left, right), goal_);
        if (funnel.cost_per_metre <= min_cost_) return tangent.cost + min_cost_ * distance(tangent.point, goal) + slack;
        const FunnelTree::Vertex& apex = tree_.vertices[funnel.apex];
        const float edge_distance = distance(find_nearest_on_segment(apex.point, left, right), apex.point);
        return apex.cost + min_cost_ * (tangent.length - apex.length + distance(tangent.point, goal)) +
               (funnel.cost_per_metre - min_cost_) * edge_distance + slack;
    }

    float compute_source_priority(const FunnelTree::Funnel& funnel) {
        const FunnelTree::Vertex& source = tree_.vertices[funnel.apex];
        float remaining_cost = min_cost_ * distance(source.point, goal_);
        if (has_landmarks_ && funnel.edge != no_index) {
            remaining_cost = std::max(remaining_cost, compute_site_bound((funnel.edge & ~CorridorStep::link_flag) ^ 1));
        } else if (has_landmarks_) {
            const FunnelTree::Funnel& border = tree_.funnels[funnel.parent];
            const float cost_ratio =
                funnel.cost_per_metre < border.cost_per_metre ? funnel.cost_per_metre / border.cost_per_metre : 1;
            for (const std::uint32_t end : {border.left, border.right})
                remaining_cost =
                    std::max(remaining_cost,
                             get_vertex_bound(end) -
                                 cost_ratio * compute_edge_cost(border, tree_.vertices[end].point - source.point));
        }
        return source.cost + heuristic_weight * remaining_cost;
    }

    [[nodiscard]] float compute_site_bound(std::uint32_t site) const {
        const LandmarkDistances& distances = view_.data->landmark_distances[site];
        // Distances are rounded down, so their difference may be one quantum too large.
        std::int16_t bound = 1;
        NAVGRAPH_VECTOR_LOOP
        for (std::size_t i = 0; i < distances.size(); ++i)
            bound = std::max(bound, std::max(static_cast<std::int16_t>(search_.min_goal_distances_[i] - distances[i]),
                                             static_cast<std::int16_t>(distances[i] - search_.max_goal_distances_[i])));
        return static_cast<float>(bound - 1) * view_.landmark_quantum_cost;
    }

    /// A vertex that an obstacle added has no site, and takes its bound from those of its baked polygon.
    [[nodiscard]] float compute_interpolated_bound(const FunnelTree::Vertex& vertex) const {
        const std::uint32_t polygon = tree_.funnels[vertex.funnel].polygon;
        const Polygon& baked = view_.surface->mesh.polygons[view_.get_baked_polygon(polygon)];
        const SlopeTensor slope = view_.get_landmark_slope(polygon);
        const float cost_per_metre =
            view_.get_baked_cost(polygon) * view_.landmark_quantum_cost / view_.data->landmark_quantum;
        float bound = 0;
        for (std::uint32_t edge = baked.first_edge; edge < baked.first_edge + baked.edge_count; ++edge)
            if (const std::uint32_t site = view_.data->edge_sites[edge]; site != no_index)
                bound = std::max(bound, compute_site_bound(site) -
                                            cost_per_metre * slope.compute_walked_length(
                                                                 view_.surface->mesh.edges[edge].from - vertex.point));
        return bound;
    }

    float get_vertex_bound(std::uint32_t index) {
        FunnelTree::Vertex& vertex = tree_.vertices[index];
        if (vertex.heuristic < 0)
            vertex.heuristic = vertex.edge < view_.data->edge_sites.size()
                                   ? compute_site_bound(view_.data->edge_sites[vertex.edge])
                                   : compute_interpolated_bound(vertex);
        return vertex.heuristic;
    }

    PathSearch& search_;
    const SearchView& view_;
    FunnelTree& tree_ = search_.search_.get_tree();
    Vec2 goal_ = plan(search_.goal_.position);
    float min_cost_ = view_.link_costs != nullptr ? std::min(view_.min_cost, view_.min_link_cost) : view_.min_cost;
    bool has_landmarks_ = !view_.data->landmark_distances.empty();
};

bool PathSearch::start_search(const SearchView& view, const NavLocation& start, const NavLocation& goal,
                              float max_cost) noexcept {
    goal_ = goal;
    goal_funnel_ = no_index;
    goal_cost_ = max_cost;
    if (!view.data->landmark_distances.empty()) bound_goal_distances(view);
    return search_.start_search(view, start, true);
}

// A landmark's path to the goal enters the goal's baked polygon through an edge or a link, which gives the lower bound.
void PathSearch::bound_goal_distances(const SearchView& view) noexcept {
    using Quanta = std::array<float, LandmarkDistances{}.size()>;
    const SearchData& data = *view.data;
    const NavMesh& mesh = view.surface->mesh;
    const std::uint32_t polygon = view.get_baked_polygon(goal_.polygon);
    const SlopeTensor slope = view.get_landmark_slope(goal_.polygon);
    const Vec2 goal = plan(goal_.position);
    const float quanta_per_metre = view.get_baked_cost(goal_.polygon) / data.landmark_quantum;
    Quanta low, high;
    low.fill(INT16_MAX);
    high.fill(INT16_MAX);
    const auto add_entrance = [&](std::uint32_t first_site, Vec2 first, std::uint32_t second_site, Vec2 second) {
        const LandmarkDistances& a = data.landmark_distances[first_site];
        const LandmarkDistances& b = data.landmark_distances[second_site];
        const float to_first = quanta_per_metre * slope.compute_walked_length(first - goal);
        const float to_second = quanta_per_metre * slope.compute_walked_length(second - goal);
        const float width = quanta_per_metre * slope.compute_walked_length(second - first) + 1e-6F;
        const float inverse_width = 1 / width;
        NAVGRAPH_VECTOR_LOOP
        for (std::size_t i = 0; i < low.size(); ++i) {
            const auto from_first = static_cast<float>(a[i]), from_second = static_cast<float>(b[i]);
            const float t = std::min(std::max(0.5F + 0.5F * (from_first - from_second) * inverse_width, 0.0F), 1.0F);
            // Stewart's theorem gives the distance from the point at `t` to the goal.
            const float squared_rest =
                (1 - t) * to_first * to_first + t * to_second * to_second - t * (1 - t) * width * width;
            const float rest = std::sqrt(std::max(squared_rest, 0.0F));
            low[i] = std::min(low[i], std::max(from_first - t * width, from_second - (1 - t) * width) + rest);
            // The distance along the edge is convex only within one corridor, so just its ends bound it from above.
            high[i] = std::min(high[i], std::min(from_first + to_first, from_second + to_second));
        }
    };
    const Polygon& record = mesh.polygons[polygon];
    for (std::uint32_t edge = record.first_edge; edge < record.first_edge + record.edge_count; ++edge) {
        if (mesh.edges[edge].neighbour == no_index) continue;
        const std::uint32_t next = mesh.get_next_edge(polygon, edge);
        add_entrance(data.edge_sites[edge], mesh.edges[edge].from, data.edge_sites[next], mesh.edges[next].from);
    }
    for (const std::uint32_t link_end : view.surface->link_ends[polygon]) {
        const Vec2 point = plan(view.surface->get_link_end_location(link_end).position);
        add_entrance(link_end, point, link_end, point);
    }
    for (std::size_t i = 0; i < low.size(); ++i) {
        min_goal_distances_[i] = to_landmark_distance(std::max(0.0F, std::min(low[i], high[i])));
        max_goal_distances_[i] = to_landmark_distance(high[i] + 1);
    }
}

Status PathSearch::run_search(const SearchView& view, std::uint32_t max_steps) noexcept {
    Policy policy(*this, view);
    const Status status = search_.run_search(view, policy, max_steps);
    return status == Status::found && goal_funnel_ == no_index ? Status::unreachable : status;
}

}  // namespace navgraph::detail
