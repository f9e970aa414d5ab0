// Turns a SteeringTarget into a sample. Every deviation from its walk keeps the unit in the window and shortens the
// walk, so the progress that steering_target.cpp explains still holds.
#include <utility>

#include "flow_field/steering_target.hpp"
#include "navmesh/raycast.hpp"
#include "navmesh/sweep.hpp"

namespace navgraph {
namespace {

using namespace detail;

constexpr std::size_t lookahead_node_count = 4;
/// In metres.
constexpr float link_start_tolerance = 0.05F;

/// Returns the polygon of `second`, or `no_index` if a wall or a polygon that costs more than `max_cost` intersects the
/// triangle. `third` must be visible from `first`.
std::uint32_t flood_triangle(const NavMeshView& view, const NavLocation& first, Vec2 second,
                             const NavLocation& third_location, float max_cost) {
    if (third_location.polygon == first.polygon && view.mesh->contains(first.polygon, second)) return first.polygon;
    const Vec2 origin = plan(first.position), third = plan(third_location.position);
    std::array<Vec2, 3> corners{Vec2{}, second - origin, third - origin};
    if (cross(corners[1], corners[2]) < 0) std::swap(corners[1], corners[2]);
    const Rectangle bounds = Rectangle{origin, origin}.merge({second, second}).merge({third, third});
    bool is_clear = true;
    const auto may_cross = [&](Vec2 a, Vec2 b, std::uint32_t neighbour) {
        if (!bounds.intersects(Rectangle{a, a}.merge({b, b}))) return false;
        SegmentClip<float> clip;
        for (std::size_t i = 0; i < 3 && !clip.empty(); ++i) {
            const Vec2 side = corners[(i + 1) % 3] - corners[i];
            clip.clip_to_half_plane(cross(side, a - origin - corners[i]), cross(side, b - origin - corners[i]));
        }
        if (clip.empty()) return false;
        if (neighbour != no_index && view.get_polygon_cost(neighbour) <= max_cost) return true;
        // The unit may stand at a wall that the triangle only touches.
        const auto is_outside = [&](Vec2 corner) { return cross(b - a, corner + origin - a) < 0; };
        is_clear = is_clear && std::ranges::none_of(std::array{second - origin, third - origin}, is_outside);
        return false;
    };
    SmallPolygonSet<32> polygons(first.polygon);
    polygons.flood(*view.mesh, may_cross, [&](std::uint32_t) { return !is_clear; });
    for (std::size_t index = 0; is_clear && !polygons.is_full() && index < polygons.size(); ++index)
        if (view.mesh->contains(polygons[index], second)) return polygons[index];
    return no_index;
}

class FieldSampler {
public:
    explicit FieldSampler(const FieldView& field_view) : field_view_(field_view) {}

    /// Returns the sample for the nearest goal, if it is near and visible over ordinary ground. Walking towards it
    /// keeps all of that true.
    [[nodiscard]] std::optional<FlowSample> sample_direct_approach() const {
        const FieldData& field = field_view_.field;
        const float max_cost = std::max(view_.min_cost, 1.0F);
        if (field_view_.must_follow_nodes() || local_cost_ > max_cost) return {};
        const FieldData::Goal* nearest = nullptr;
        float min_distance = FieldData::approach_radius;
        const auto get_key = [&](std::uint32_t index) {
            return FieldData::make_position_key(plan(field.goals[index].location.position));
        };
        const auto [own_strip, x] = FieldData::make_position_key(point_);
        for (std::int32_t strip = own_strip - 1; strip <= own_strip + 1; ++strip) {
            for (const std::uint32_t* index =
                     std::ranges::lower_bound(field.goals_by_position, std::pair(strip, x - min_distance), {}, get_key);
                 index != field.goals_by_position.end() && get_key(*index) <= std::pair(strip, x + min_distance);
                 ++index) {
                const float separation = distance(field.goals[*index].location.position, location_.position);
                if (separation >= min_distance) continue;
                min_distance = separation;
                nearest = &field.goals[*index];
            }
        }
        if (nearest == nullptr || min_distance * local_cost_ > field.max_cost ||
            !has_line_of_sight(view_, location_, view_.resolve_location(nearest->location), max_cost))
            return {};
        FlowSample sample = make_sample(nearest->location.position, min_distance * local_cost_);
        sample.goal = nearest->index;
        return sample;
    }

    [[nodiscard]] FlowSample sample_steering(const SteeringTarget& steering, NodeId own_node) const {
        const NodeTarget& target = steering.target;
        FlowSample sample =
            make_sample(steering.corner, field_view_.costs[target.node] + steering.walk_length * local_cost_);
        if (target.link != nullptr && steering.walk_length <= link_start_tolerance) {
            sample = make_sample(data_.surface->get_link_end_location(target.link_end ^ 1).position, sample.cost);
            sample.kind = target.link->kind;
            sample.connection = target.link->connection;
        } else if (steering.is_visible && target.goal != nullptr) {
            sample.goal = target.goal->index;
        } else if (steering.is_visible && !target.is_path_end() && !field_view_.must_follow_nodes()) {
            smooth_direction(steering, own_node, sample);
        }
        return sample;
    }

private:
    [[nodiscard]] FlowSample make_sample(Vec3 target, float cost) const {
        const std::uint32_t stairs = view_.get_attributes(location_.polygon).stairs;
        const Vec2 offset = plan(target) - point_;
        return {length(offset) > 1e-4F ? offset * (1 / length(offset)) : Vec2{}, target, cost,
                stairs == no_index ? Travel::walk : Travel::stairs, stairs};
    }

    /// Returns the position a few nodes along the path from `node`.
    [[nodiscard]] Vec2 look_ahead(NodeId node, std::size_t node_count) const {
        for (;; node = field_view_.next[node]) {
            const NodeTarget target = field_view_.get_baked_target(node);
            if (target.is_path_end() || node_count-- == 0) return plan(target.location.position);
        }
    }

    // Bilinearly blends the lookahead points and the costs of the surrounding nodes, so that they vary continuously
    // with the unit's position.
    [[nodiscard]] Vec2 blend_neighbours(NodeId own_node, float& cost) const {
        const std::span<const float> costs = field_view_.costs;
        const float cells_per_metre = 1 / data_.grid.get_cell_size();
        const Vec2 own_point = look_ahead(own_node, lookahead_node_count);
        Vec2 offset_sum;
        float offset_weight = 1e-6F, cost_sum = 0, cost_weight = 1e-6F;
        const auto add_node = [&](NodeId node) {
            const Vec2 offset = (plan(data_.nodes[node].position) - point_) * cells_per_metre;
            const float weight = std::max(0.0F, 1 - std::abs(offset.x)) * std::max(0.0F, 1 - std::abs(offset.z));
            if (weight == 0 || costs[node] == infinity) return;
            cost_sum += (costs[node] - costs[own_node]) * weight;
            cost_weight += weight;
            // Where paths diverge, as in front of a pillar, their mean would lead into the obstacle.
            const Vec2 point_offset = node == own_node ? Vec2{} : look_ahead(node, lookahead_node_count) - own_point;
            if (length(point_offset) * cells_per_metre > 1.5F * lookahead_node_count) return;
            offset_sum = offset_sum + point_offset * weight;
            offset_weight += weight;
        };
        add_node(own_node);
        const IndexRange links = data_.get_link_range(own_node, bidirectional, bidirectional);
        const float* const extra_costs = field_view_.link_costs.get_extra_costs();
        for (std::uint32_t index = links.first; index < links.end(); ++index) {
            const bool blocked = extra_costs != nullptr && extra_costs[index] == infinity;
            if (!blocked && !is_off_mesh(data_.get_link(index).kind)) add_node(data_.get_link(index).to);
        }
        cost = costs[own_node] + cost_sum / cost_weight;
        return own_point + offset_sum * (1 / offset_weight);
    }

    // Heads for a point several nodes ahead, so that the unit is not restricted to the lattice's eight directions.
    void smooth_direction(const SteeringTarget& steering, NodeId own_node, FlowSample& sample) const {
        // An obstacle may cover the unit's own node, or separate the two.
        const float max_step_cost =
            3 * std::max(1.0F, local_cost_) *
            (field_view_.field.options.step_cost == StepCost::square ? 1 : data_.grid.get_cell_size());
        if (!(std::abs(field_view_.costs[own_node] - field_view_.costs[steering.target.node]) <= max_step_cost)) return;
        const Vec2 lookahead = blend_neighbours(own_node, sample.cost);
        const Vec2 offset = lookahead - point_, to_target = plan(steering.target.location.position) - point_;
        const float alignment = dot(offset, to_target);
        if (!(alignment > 0.25F * length(offset) * length(to_target))) return;

        // Up to twice the target's projection on the line, the distance to the target is less than it is now.
        const Rectangle window = steering.window.inflate(-data_.grid.get_window_margin() / 2);
        const float t =
            std::min(1.8F * alignment / dot(offset, offset), clip_segment(point_, lookahead, window).t_exit);
        if (t * length(offset) < data_.grid.get_cell_size() / 2) return;
        const float max_cost = std::min(std::max(local_cost_, view_.get_polygon_cost(steering.target.location.polygon)),
                                        std::max(local_cost_, steering.max_cost));
        // The target must stay visible all the way.
        const Vec2 point = point_ + offset * t;
        if (const std::uint32_t polygon = flood_triangle(view_, location_, point, steering.target.location, max_cost);
            polygon != no_index)
            sample = make_sample(view_.project_to_surface(polygon, point), sample.cost);
    }

    const FieldView& field_view_;
    const NodeData& data_ = field_view_.data;
    const NavMeshView& view_ = field_view_.mesh_view;
    const NavLocation& location_ = field_view_.location;
    Vec2 point_ = plan(location_.position);
    float local_cost_ = view_.get_polygon_cost(location_.polygon);
};

}  // namespace

Status NodeQuery::sample_field(const FlowField& field, Vec3 position, FlowSample& sample) noexcept {
    sample = {.target = position};
    if (!field.data_ || !field.data_->belongs_to(*nodes_) || field.data_->state == FieldData::State::unset)
        return Status::invalid_argument;
    const FieldData& data = *field.data_;
    if (data.state == FieldData::State::building) return Status::out_of_budget;
    if (data.state != FieldData::State::built) return Status::unreachable;
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    FieldView field_view(data, context_);
    NavLocation& location = field_view.location;
    Status status = state_->locator.snap_point(field_view.mesh_view, position, data.options.snap, location);
    if (status != Status::found) return status;
    const FieldSampler sampler(field_view);
    if (const std::optional<FlowSample> direct = sampler.sample_direct_approach()) {
        sample = *direct;
        return Status::found;
    }
    const NodeId own_node =
        find_node(*nodes_, {location.position, field_view.mesh_view.get_baked_polygon(location.polygon)});
    if (own_node == no_index) return Status::off_graph;
    SteeringTarget steering;
    status = find_steering_target(*state_, field_view, own_node, steering);
    if (status == Status::found) sample = sampler.sample_steering(steering, own_node);
    return status;
}

}  // namespace navgraph
