#include "why/route.hpp"

#include <new>
#include <queue>

#include "navmesh/nearest_point.hpp"
#include "navmesh/snap.hpp"

namespace navgraph::baker {
namespace {

/// The severity of a detour of one agent height. It mainly breaks ties.
constexpr float detour_severity = 0.01F;
/// The severity of a gap that no probe crosses. It exceeds the sum of several measured barriers.
constexpr float unknown_severity = 60;

/// An edge of the graph whose vertices are the navmesh's connected components.
struct ComponentEdge {
    detail::NavLocation from, to;
    /// Exactly one of these is null.
    BlockedConnection* connection = nullptr;
    const OffMeshLink* link = nullptr;
    bool is_reversed = false;

    [[nodiscard]] bool is_traversable() const { return link != nullptr && (link->two_way || !is_reversed); }
};

/// Approximates the closest pair of points reachable from `start` and from `goal` by alternating nearest-point queries.
BlockedConnection find_closest_pair(const detail::NavMeshView& view, const detail::NavLocation& start,
                                    const detail::NavLocation& goal, ProfileProbe& probe) {
    BlockedConnection connection{start, goal, {}, LedgePolicy::keep_height};
    detail::ReachableComponents from_start(Allocator{}), from_goal(Allocator{});
    if (!from_start.compute_from(*view.surface, view.get_attributes(start.polygon).component) ||
        !from_goal.compute_from(*view.surface, view.get_attributes(goal.polygon).component))
        throw std::bad_alloc();
    const auto find_nearest = [&](Vec3 point, const detail::ReachableComponents& components) {
        return detail::NearestSurfacePoint(view, point).find_location([&](std::uint32_t polygon) {
            return components.contains(view.get_attributes(polygon).component);
        });
    };
    for (int iteration = 0; iteration < 3; ++iteration) {
        connection.from = find_nearest(connection.to.position, from_start);
        if (const detail::NavLocation location = find_nearest(connection.from.position, from_goal);
            view.get_attributes(location.polygon).component == view.get_attributes(goal.polygon).component)
            connection.to = location;
    }
    if (!trace_connection(connection, probe)) {
        connection.severity = unknown_severity;
        connection.width_measured = true;
    }
    return connection;
}

/// Returns whether `next` continues the barrier of `previous` after a short walkable section, as with consecutive high
/// steps or a long narrow passage.
bool is_same_barrier(const BlockedConnection& previous, const BlockedConnection& next, float separation,
                     const Agent& agent) {
    if (previous.violations.size() != 1 || next.violations.size() != 1 || separation > agent.height / 2) return false;
    const Violation &a = previous.violations[0], &b = next.violations[0];
    return a.cause == b.cause && a.cause != ViolationCause::wall && a.cause != ViolationCause::gap &&
           !is_cliff(a, agent) && std::abs(a.measured - b.measured) < 0.025F;
}

std::vector<RouteStep> merge_repeated_barriers(std::vector<RouteStep> steps, const Agent& agent) {
    std::vector<RouteStep> merged;
    for (RouteStep& step : steps) {
        BlockedConnection* previous = merged.empty() ? nullptr : &merged.back().connection;
        const BlockedConnection& next = step.connection;
        if (previous == nullptr ||
            !is_same_barrier(*previous, next, distance(previous->to.position, next.from.position), agent)) {
            merged.push_back(std::move(step));
            continue;
        }
        previous->waypoints.insert(previous->waypoints.end(), {plan(previous->to.position), plan(next.from.position)});
        previous->waypoints.append_range(next.waypoints);
        Violation& violation = previous->violations[0];
        // Reports the longest section of a passage, but the first step of a flight.
        if (violation.cause != ViolationCause::step &&
            distance(next.from.position, next.to.position) > distance(previous->from.position, previous->to.position))
            violation.position = next.violations[0].position;
        if (next.severity > previous->severity) violation.measured = next.violations[0].measured;
        previous->severity = std::max(previous->severity, next.severity);
        previous->to = next.to;
    }
    return merged;
}

/// Best-first search over the components. It is not a plain Dijkstra search: the cost of an edge depends on the path to
/// it, and is only a lower bound until the edge is dequeued and its width is measured.
class RouteSearch {
public:
    RouteSearch(const detail::NavMeshView& view, Vec3 goal, ProfileProbe& probe)
        : view_(view),
          agent_(view.surface->world.agent),
          goal_(goal),
          probe_(probe),
          edges_(view.surface->world.component_count),
          labels_(edges_.size()) {
        for (std::size_t i = 0; i < view.surface->world.links.size(); ++i) {
            const OffMeshLink& link = view.surface->world.links[i];
            const auto [from, to] = view.surface->world.link_polygons[i];
            add_bidirectional_edge({{link.from, from}, {link.to, to}, nullptr, &link});
        }
    }

    void add_connection(BlockedConnection& connection) {
        add_bidirectional_edge({connection.from, connection.to, &connection});
    }

    std::vector<RouteStep> find_route(const detail::NavLocation& start, std::uint32_t goal_polygon) {
        settle_component(get_component(start), {0, start.position});
        const std::uint32_t goal_component = view_.get_attributes(goal_polygon).component;
        while (!open_.empty() && labels_[goal_component].cost == infinity) {
            const auto [cost, component, index] = open_.top();
            open_.pop();
            const ComponentEdge& edge = edges_[component][index];
            if (labels_[get_component(edge.to)].cost < infinity) continue;
            if (edge.connection != nullptr) measure_width(*edge.connection, probe_);
            if (const float exact_cost = compute_path_cost(edge); exact_cost > cost) {
                open_.emplace(exact_cost, component, index);
                continue;
            }
            ComponentLabel label{cost, edge.to.position, &edge, labels_[component].max_severity_by_limit};
            if (const auto limit = find_marginal_limit(edge))
                label.max_severity_by_limit[*limit] =
                    std::max(label.max_severity_by_limit[*limit], edge.connection->severity);
            settle_component(get_component(edge.to), label);
        }
        std::vector<RouteStep> steps;
        for (const ComponentEdge* edge = labels_[goal_component].incoming_edge; edge != nullptr;
             edge = labels_[get_component(edge->from)].incoming_edge) {
            if (edge->connection != nullptr)
                steps.push_back({edge->is_reversed ? reverse_connection(*edge->connection) : *edge->connection, nullptr,
                                 edge->connection});
            else if (!edge->is_traversable())
                steps.push_back({{edge->from, edge->to}, edge->link});
        }
        std::ranges::reverse(steps);
        return merge_repeated_barriers(std::move(steps), agent_);
    }

private:
    struct ComponentLabel {
        float cost = infinity;
        Vec3 position;
        const ComponentEdge* incoming_edge = nullptr;
        /// For each agent limit, the highest severity of a marginal violation on the path so far.
        std::array<float, 4> max_severity_by_limit{};
    };

    /// Returns an index into ComponentLabel::max_severity_by_limit if `edge` marginally exceeds exactly one limit.
    static std::optional<std::size_t> find_marginal_limit(const ComponentEdge& edge) {
        if (edge.connection == nullptr || edge.connection->violations.size() != 1 || edge.connection->severity > 3 ||
            !is_agent_limit_violation(edge.connection->violations[0]))
            return std::nullopt;
        return static_cast<std::size_t>(to_barrier(edge.connection->violations[0].cause));
    }

    [[nodiscard]] std::uint32_t get_component(const detail::NavLocation& location) const {
        return view_.get_attributes(location.polygon).component;
    }

    void add_bidirectional_edge(const ComponentEdge& edge) {
        if (get_component(edge.from) == get_component(edge.to)) return;
        edges_[get_component(edge.from)].push_back(edge);
        edges_[get_component(edge.to)].push_back({edge.to, edge.from, edge.connection, edge.link, true});
    }

    void settle_component(std::uint32_t component, const ComponentLabel& label) {
        labels_[component] = label;
        for (std::size_t index = 0; index < edges_[component].size(); ++index)
            if (const ComponentEdge& edge = edges_[component][index]; labels_[get_component(edge.to)].cost == infinity)
                open_.emplace(compute_path_cost(edge), component, index);
    }

    [[nodiscard]] float compute_edge_severity(const ComponentEdge& edge, const ComponentLabel& source_label) const {
        if (edge.is_traversable()) return 0;
        if (edge.link != nullptr) {
            if (edge.link->kind == Travel::link) return min_severity / 2;
            // If a drop only bypasses a riser that is slightly too high, the riser is the better explanation.
            const float drop_height = edge.link->from.y - edge.link->to.y;
            return std::min(compute_ratio_severity(drop_height / std::max(agent_.max_step, 0.01F)) + 0.1F, 2.5F);
        }
        // Several marginal violations that one setting removes count as little more than one.
        const float severity = edge.connection->severity;
        const std::optional<std::size_t> limit = find_marginal_limit(edge);
        return limit ? std::max(severity / 4, severity - source_label.max_severity_by_limit[*limit]) : severity;
    }

    [[nodiscard]] float compute_path_cost(const ComponentEdge& edge) const {
        const ComponentLabel& source_label = labels_[get_component(edge.from)];
        // The ends would favour a connection that crosses a barrier obliquely, even far from the straight route.
        const Vec3 midpoint = (edge.from.position + edge.to.position) * 0.5F;
        const float detour = distance(source_label.position, midpoint) + distance(midpoint, goal_) -
                             distance(source_label.position, goal_);
        return source_label.cost + compute_edge_severity(edge, source_label) +
               detour_severity * std::max(detour, 0.0F) / agent_.height;
    }

    const detail::NavMeshView& view_;
    const Agent& agent_;
    Vec3 goal_;
    ProfileProbe& probe_;
    /// The outgoing edges of each component.
    std::vector<std::vector<ComponentEdge>> edges_;
    std::vector<ComponentLabel> labels_;
    /// The cost, the source component and the edge index.
    using Entry = std::tuple<float, std::uint32_t, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace

std::vector<RouteStep> find_least_blocked_route(const detail::NavMeshView& view,
                                                std::span<BlockedConnection> connections,
                                                const detail::NavLocation& start, const detail::NavLocation& goal,
                                                ProfileProbe& probe) {
    RouteSearch search(view, goal.position, probe);
    for (BlockedConnection& connection : connections) search.add_connection(connection);
    BlockedConnection direct = find_closest_pair(view, start, goal, probe);
    search.add_connection(direct);
    std::vector<RouteStep> steps = search.find_route(start, goal.polygon);
    for (RouteStep& step : steps)
        if (step.source_connection == &direct) step.source_connection = nullptr;
    return steps;
}

}  // namespace navgraph::baker
