// Sampling is stateless, so progress must follow from the rule that selects the target. Nodes have a fixed ranking, in
// which each comes after its successor. A unit takes the shortest walk to the best node that it can reach inside that
// node's window. The walk stays in the window, so the node remains a candidate and the walk only gets shorter. At the
// node, its successor is a candidate, because every open link can be walked inside the window of its end.
#include "flow_field/steering_target.hpp"

#include "navmesh/raycast.hpp"
#include "navmesh/sweep.hpp"

namespace navgraph::detail {
namespace {

bool may_enter(const NavMeshView& view, std::uint32_t polygon, std::uint32_t neighbour, float max_cost) {
    const float cost = view.get_polygon_cost(neighbour);
    return cost < infinity && cost <= std::max(max_cost, view.get_polygon_cost(polygon));
}

/// A CorridorSearch policy that finds the shortest walk to a steering target inside its window.
class WindowPolicy {
public:
    static constexpr bool is_weighted = false;

    WindowPolicy(const SearchView& view, const FunnelTree& tree, const SteeringTarget& steering)
        : view_(view), tree_(tree), steering_(steering) {}

    [[nodiscard]] float get_priority_limit() const { return walk_length; }
    [[nodiscard]] float compute_priority(std::uint32_t index) const {
        const FunnelTree::Vertex& apex = tree_.vertices[tree_.funnels[index].apex];
        return apex.cost + distance(apex.point, goal_);
    }
    bool accept_edge(std::uint32_t polygon, std::uint32_t neighbour, Vec2& left, Vec2& right) const {
        const SegmentClip<float> clip = clip_segment(left, right, steering_.window);
        if (clip.empty() || !may_enter(view_, polygon, neighbour, steering_.max_cost)) return false;
        const Vec2 start = left, offset = right - left;
        if (clip.t_enter > 0) left = start + offset * clip.t_enter;
        if (clip.t_exit < 1) right = start + offset * clip.t_exit;
        return true;
    }
    bool visit_funnel(std::uint32_t index) {
        if (tree_.funnels[index].polygon != steering_.target.location.polygon) return true;
        if (const float cost = tree_.compute_cost(view_, index, goal_); cost < walk_length) {
            walk_length = cost;
            goal_funnel = index;
        }
        return false;
    }

    std::uint32_t goal_funnel = no_index;
    float walk_length = infinity;

private:
    const SearchView& view_;
    const FunnelTree& tree_;
    const SteeringTarget& steering_;
    Vec2 goal_ = plan(steering_.target.location.position);
};

class SteeringTargetFinder {
public:
    SteeringTargetFinder(NodeQueryState& state, const FieldView& field_view)
        : search_(state.locator.search), candidates_(state.steering_candidates), field_view_(field_view) {}

    Status find_target(NodeId own_node, SteeringTarget& steering) {
        if (!collect_candidates()) return Status::out_of_memory;
        // Nodes that no path leads through may be occupied or at the edge of an expensive area, so they rank last.
        const bool prefers_path_nodes = field_view_.must_follow_nodes() || !view_.has_uniform_cost;
        while (!candidates_.empty()) {
            Candidate* const best = std::ranges::min_element(candidates_, [](const Candidate& a, const Candidate& b) {
                return std::tie(a.rank, a.goal_distance, a.node) < std::tie(b.rank, b.goal_distance, b.node);
            });
            steering = {.target = field_view_.get_baked_target(best->node)};
            if (prefers_path_nodes && best->rank < leaf_rank && !find_entry_cost(steering)) {
                best->rank |= leaf_rank;
                continue;
            }
            *best = candidates_.back();
            candidates_.pop();
            steering.window = get_window(steering.target);
            const Status status = find_walk(steering);
            if (status == Status::out_of_memory || (status == Status::found && avoids_occupied_cells(steering)))
                return status;
        }
        // Obstacles or bans can leave a unit outside every window. It then walks to the node that `node_at` gives.
        const NodeId node = find_nearest_usable_node(data_, view_, location_, own_node);
        if (node == no_index || field_view_.costs[node] == infinity) return Status::unreachable;
        steering = {.target = {node, {data_.nodes[node].position, data_.polygons[node]}}};
        steering.window = data_.get_window(node).merge(data_.get_window(own_node));
        return find_walk(steering);
    }

private:
    using Candidate = NodeQueryState::SteeringCandidate;
    static constexpr std::uint64_t leaf_rank = std::uint64_t{1} << 63;

    [[nodiscard]] Rectangle get_window(const NodeTarget& target) const {
        if (target.goal == nullptr) return data_.get_window(target.node);
        const Vec2 goal = plan(target.goal->location.position);
        return data_.get_window(target.node).merge(Rectangle{goal, goal}.inflate(data_.grid.get_cell_size()));
    }

    bool add_candidate(NodeId node) {
        const float cost = field_view_.costs[node];
        if (cost == infinity) return true;
        // Where links cost nothing, the number of them orders the nodes. Other ties go to the node nearer to a goal.
        std::uint32_t free_link_count = 0;
        for (NodeId successor = field_view_.next[node]; successor != no_index && field_view_.costs[successor] == cost;
             successor = field_view_.next[successor])
            ++free_link_count;
        const Vec3 offset = data_.nodes[node].position - field_view_.field.goals[0].location.position;
        return candidates_.push({Heap::make_key(cost, free_link_count), dot(offset, offset), node});
    }

    /// Lists the nodes whose window contains the unit, except those that the baked mesh does not connect to it nearby.
    bool collect_candidates() {
        const GridTransform& grid = data_.grid;
        const Vec2 point = plan(location_.position);
        const float margin = 2 * grid.get_window_margin();
        SmallPolygonSet<512> polygons(view_.get_baked_polygon(location_.polygon));
        bool is_flooded = false;
        const auto is_nearby = [&](std::uint32_t polygon) {
            if (polygon == polygons[0]) return true;
            if (!std::exchange(is_flooded, true)) {
                const Rectangle area = Rectangle{point, point}.inflate(3 * grid.get_cell_size() + margin);
                const auto may_cross = [&](Vec2 a, Vec2 b, std::uint32_t neighbour) {
                    return neighbour != no_index && area.intersects(Rectangle{a, a}.merge({b, b}));
                };
                polygons.flood(data_.surface->mesh, may_cross, [](std::uint32_t) { return false; });
            }
            return polygons.is_full() || polygons.contains(polygon);
        };
        candidates_.clear();
        const std::int32_t first_column = floor_to_int(grid.to_grid_x(point.x - margin)) - 1;
        const std::int32_t last_column = floor_to_int(grid.to_grid_x(point.x + margin)) + 1;
        const std::int32_t last_row = floor_to_int(grid.to_grid_z(point.z + margin)) + 1;
        for (std::int32_t row = floor_to_int(grid.to_grid_z(point.z - margin)) - 1; row <= last_row; ++row) {
            for (std::int32_t column = first_column; column <= last_column; ++column) {
                if (!grid.get_window(column, row).contains(point)) continue;
                for (const NodeId node : data_.cell_index.get_nodes(column, row))
                    if (is_nearby(data_.polygons[node]) && !add_candidate(node)) return false;
            }
        }
        // A goal whose own node is blocked has a more distant one, and a larger window.
        return std::ranges::all_of(field_view_.field.displaced_goals, [&](std::uint32_t index) {
            const NodeTarget target = field_view_.get_baked_target(field_view_.field.goals[index].node);
            return !get_window(target).contains(point) || add_candidate(target.node);
        });
    }

    /// Sets `max_cost` so that the walk from each predecessor is allowed. Returns false if the node has none.
    bool find_entry_cost(SteeringTarget& steering) const {
        const NodeId node = steering.target.node;
        if (steering.target.goal != nullptr) return true;
        const auto get_cost = [&](NodeId id) {
            return view_.attribute_costs[data_.surface->mesh.polygons[data_.polygons[id]].attribute_index];
        };
        const float* const extra_costs = field_view_.link_costs.get_extra_costs();
        const IndexRange links = data_.get_incoming_range(node);
        float max_cost = -1;
        for (std::uint32_t index = links.first; index < links.end(); ++index) {
            const NodeLink& link = data_.get_link(index);
            if (field_view_.next[link.to] != node) continue;
            const bool is_plain = !link.bent && link.kind == Travel::walk && link.area == data_.nodes[link.to].area &&
                                  steering.target.link == nullptr &&
                                  (extra_costs == nullptr || extra_costs[index] == 0);
            max_cost = std::max({max_cost, is_plain ? get_cost(link.to) : infinity, get_cost(node)});
        }
        if (max_cost >= 0) steering.max_cost = max_cost;
        return max_cost >= 0;
    }

    /// A node beside an occupied cell must be approached in a straight line that misses the cell. That stays true along
    /// the line. The rule is waived if it would stop a unit at one of the node's predecessors.
    [[nodiscard]] bool avoids_occupied_cells(const SteeringTarget& steering) const {
        const std::span<const std::uint8_t> occupied = field_view_.field.options.occupied;
        if (occupied.empty()) return true;
        const NodeId node = steering.target.node;
        const Vec2 point = plan(location_.position), to = plan(steering.target.location.position);
        const std::span<const NodeLink> links = data_.get_links(data_.get_incoming_range(node));
        const auto is_occupied = [&](const NodeLink& link) {
            return occupied[link.to] != 0 && !is_off_mesh(link.kind);
        };
        // The inset lets a diagonal step pass a corner.
        const auto cuts_cell = [&](Vec2 from, float inset) {
            return std::ranges::any_of(links, [&](const NodeLink& link) {
                if (!is_occupied(link)) return false;
                const Vec2 centre = data_.grid.get_cell_centre(data_.nodes[link.to].column, data_.nodes[link.to].row);
                const Rectangle cell = Rectangle{centre, centre}.inflate(data_.grid.get_cell_size() * (0.5F - inset));
                return !cell.contains(from) && !clip_segment(from, to, cell).empty();
            });
        };
        constexpr float inset = 0.015F, max_detour = 0.01F;
        if (std::ranges::none_of(links, is_occupied) ||
            (steering.walk_length <= distance(point, to) + max_detour && !cuts_cell(point, inset)))
            return true;
        return std::ranges::any_of(links, [&](const NodeLink& link) {
            if (field_view_.next[link.to] != node) return false;
            const NavLocation from = data_.get_location(view_, link.to);
            return is_off_mesh(link.kind) || from.polygon == no_index || cuts_cell(plan(from.position), inset / 2) ||
                   !has_line_of_sight(view_, from, steering.target.location);
        });
    }

    /// Also replaces the baked polygon of the target with its fragment.
    Status find_walk(SteeringTarget& steering) {
        NavLocation& to = steering.target.location;
        const Vec2 from = plan(location_.position);
        steering.corner = to.position;
        steering.walk_length = distance(from, plan(to.position));
        const auto may_cross = [&](std::uint32_t polygon, std::uint32_t edge) {
            return may_enter(view_, polygon, view_.mesh->edges[edge].neighbour, steering.max_cost);
        };
        // A ray that arrives finds the fragment faster than a lookup would.
        const RaycastResult end =
            raycast_mesh(*view_.mesh, location_.polygon, from, plan(to.position), no_index, may_cross);
        steering.is_visible = end.edge == no_index && view_.get_baked_polygon(end.polygon) == to.polygon;
        to.polygon = steering.is_visible ? end.polygon : view_.resolve_location(to).polygon;
        if (steering.is_visible) return Status::found;
        if (to.polygon == no_index) return Status::unreachable;

        const FunnelTree& tree = search_.get_tree();
        WindowPolicy policy(view_, tree, steering);
        if (!search_.start_search(view_, location_, false) || search_.run_search(view_, policy, 0) != Status::found)
            return Status::out_of_memory;
        if (policy.goal_funnel == no_index) return Status::unreachable;
        steering.walk_length = policy.walk_length;
        // A corner that the unit stands on is passed.
        const float min_length = compute_epsilon(from) / 2;
        for (std::uint32_t index = tree.find_tangent(tree.funnels[policy.goal_funnel], plan(to.position)).vertex;
             tree.vertices[index].length > min_length; index = tree.vertices[index].parent) {
            const FunnelTree::Vertex& corner = tree.vertices[index];
            steering.corner = view_.project_to_surface(tree.funnels[corner.funnel].polygon, corner.point);
        }
        steering.is_visible = steering.corner == to.position;
        return Status::found;
    }

    CorridorSearch& search_;
    Array<Candidate>& candidates_;
    const FieldView& field_view_;
    const NodeData& data_ = field_view_.data;
    const SearchView& view_ = field_view_.mesh_view;
    const NavLocation& location_ = field_view_.location;
};

}  // namespace

Status find_steering_target(NodeQueryState& state, const FieldView& field_view, NodeId own_node,
                            SteeringTarget& steering) noexcept {
    return SteeringTargetFinder(state, field_view).find_target(own_node, steering);
}

}  // namespace navgraph::detail
