#include "flow_field/field_data.hpp"
#include "node_graph/node_query_state.hpp"

namespace navgraph {
namespace {

using namespace detail;
using State = FieldData::State;

Status locate_goals(NodeQueryState& state, const SearchView& view, FieldData& field) {
    field.new_goals.clear();
    for (std::uint32_t index = 0; index < field.requested_goals.size(); ++index) {
        FieldData::Goal goal{.index = index};
        const Status status =
            state.locate_node(view, field.requested_goals[index], field.options.snap, goal.location, goal.node);
        if (status == Status::off_graph) continue;
        if (status != Status::found) return status;
        goal.location.polygon = view.get_baked_polygon(goal.location.polygon);
        if (!field.new_goals.push(goal)) return Status::out_of_memory;
    }
    std::ranges::sort(field.new_goals, {},
                      [](const FieldData::Goal& goal) { return std::pair(goal.node, goal.index); });
    return field.new_goals.empty() ? Status::off_graph : Status::found;
}

bool index_goals(FieldData& field) {
    const GridTransform& grid = field.nodes->grid;
    field.displaced_goals.clear();
    field.goals_by_position.clear();
    for (std::uint32_t index = 0; index < field.goals.size(); ++index) {
        const Node& node = field.nodes->nodes[field.goals[index].node];
        const Vec2 offset = plan(field.goals[index].location.position) - grid.get_cell_centre(node.column, node.row);
        const bool is_displaced =
            std::max(std::abs(offset.x), std::abs(offset.z)) > grid.get_cell_size() / 2 + grid.get_window_margin();
        if ((is_displaced && !field.displaced_goals.push(index)) || !field.goals_by_position.push(index)) return false;
    }
    std::ranges::sort(field.goals_by_position, {}, [&](std::uint32_t index) {
        return std::pair(FieldData::make_position_key(plan(field.goals[index].location.position)), index);
    });
    return true;
}

bool restart_search(FieldData& field, const LinkCosts& costs) {
    return field.search.reset({DeltaSteppingSearch::Direction::to_sources, field.max_cost}, costs) &&
           std::ranges::all_of(field.goals,
                               [&](const FieldData::Goal& goal) { return field.search.add_source(goal.node); });
}

/// Incremental repair: invalidates the subtrees whose cost has risen, and requeues the nodes around them and around
/// links whose cost has fallen.
class FieldRepair {
public:
    FieldRepair(FieldData& field, const LinkCosts& costs, Array<NodeId>& invalidated_nodes)
        : data_(*field.nodes), search_(field.search), costs_(costs), invalidated_nodes_(invalidated_nodes) {}

    /// Returns false if the change history no longer reaches `since_revision`, or if allocation fails.
    bool repair_field(const ObstacleOverlay& obstacles, std::uint64_t since_revision) {
        const auto for_each_changed_node = [&](auto visit) {
            return obstacles.change_log.for_each_change_since(since_revision, [&](const Change& change) {
                for_each_node_near(data_, change.bounds, [&](NodeId node) {
                    visit(node);
                    for (const NodeLink& link : data_.get_links(data_.get_full_link_range(node)))
                        if (link.bent) visit(link.to);
                });
            });
        };
        invalidated_nodes_.clear();
        search_.begin_repair(costs_);
        if (!for_each_changed_node([&](NodeId node) { check_node(node); })) return false;
        for (std::size_t processed_count = 0; processed_count < invalidated_nodes_.size();) {
            const NodeId node = invalidated_nodes_[processed_count++];
            for (const NodeLink& link : data_.get_links(data_.get_incoming_range(node)))
                if (search_.get_parents()[link.to] == node) invalidate_node(link.to);
        }
        for (const NodeId node : invalidated_nodes_)
            for (const NodeLink& link : data_.get_links(data_.get_outgoing_range(node))) requeue_node(link.to);
        for_each_changed_node([&](NodeId node) { requeue_node(node); });
        return ok_;
    }

private:
    void check_node(NodeId node) {
        const NodeId next = search_.get_parents()[node];
        if (next == no_index) return;
        const bool to_goal = search_.get_costs()[next] == 0 && search_.get_parents()[next] == no_index;
        if (search_.get_costs()[next] + costs_.find_cheapest_link(node, next, to_goal).cost > search_.get_costs()[node])
            invalidate_node(node);
    }
    void invalidate_node(NodeId node) {
        search_.invalidate_node(node);
        ok_ = ok_ && invalidated_nodes_.push(node);
    }
    void requeue_node(NodeId node) {
        ok_ = ok_ && (search_.get_costs()[node] == infinity || search_.requeue_node(node));
    }

    const NodeData& data_;
    DeltaSteppingSearch& search_;
    const LinkCosts& costs_;
    Array<NodeId>& invalidated_nodes_;
    bool ok_ = true;
};

/// Queues the work that brings the field up to date.
Status schedule_update(NodeQueryState& state, const QueryContext& context, const LinkCosts& costs, FieldData& field) {
    const Revision revision(context);
    const bool was_built = std::exchange(field.state, State::needs_build) == State::built;
    if (const Status status = locate_goals(state, QueryView(context), field); status != Status::found) return status;
    const bool same_goals =
        std::ranges::equal(field.goals, field.new_goals, {}, &FieldData::Goal::node, &FieldData::Goal::node);
    if (!field.goals.assign(field.new_goals) || !index_goals(field)) return Status::out_of_memory;
    const bool repaired =
        was_built && same_goals && revision.filter == field.revision.filter && context.obstacles != nullptr &&
        FieldRepair(field, costs, state.invalidated_nodes).repair_field(*context.obstacles, field.revision.obstacles);
    if (!repaired && !restart_search(field, costs)) return Status::out_of_memory;
    field.revision = revision;
    field.state = State::building;
    return Status::found;
}

}  // namespace

std::span<const float> FlowField::costs() const noexcept {
    return data_ && data_->state == State::built ? data_->search.get_costs() : std::span<const float>{};
}

std::span<const NodeId> FlowField::next() const noexcept {
    return data_ && data_->state == State::built ? data_->search.get_parents() : std::span<const NodeId>{};
}

Status NodeQuery::build_field(std::span<const Vec3> goals, FlowField& field, const NodeOptions& options,
                              float max_cost) noexcept {
    if (goals.empty() || !std::ranges::all_of(goals, is_finite) || !(max_cost >= 0) ||
        !LinkCosts::are_options_valid(*nodes_, options))
        return Status::invalid_argument;
    if (!field.data_ || !field.data_->belongs_to(*nodes_))
        field.data_ = UniquePtr<FieldData>::create(nodes_->surface->allocator, *nodes_);
    if (!field.data_) return Status::out_of_memory;
    FieldData& data = *field.data_;
    data.state = State::unset;
    if (!data.requested_goals.assign(goals)) return Status::out_of_memory;
    data.options = options;
    data.max_cost = max_cost;
    data.state = State::needs_build;
    return update_field(field, options.max_steps);
}

Status NodeQuery::update_field(FlowField& field, std::uint32_t max_steps) noexcept {
    if (!field.data_ || !field.data_->belongs_to(*nodes_) || field.data_->state == State::unset)
        return Status::invalid_argument;
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    FieldData& data = *field.data_;
    const LinkCosts costs(*nodes_, context_, data.options);
    state_->step_count = 0;
    if (data.state == State::needs_build || data.revision != Revision(context_))
        if (const Status status = schedule_update(*state_, context_, costs, data); status != Status::found)
            return status;

    const std::uint32_t initial_step_count = data.search.get_step_count();
    const Status status = data.search.run_search(costs, max_steps);
    state_->step_count = data.search.get_step_count() - initial_step_count;
    if (status != Status::out_of_budget) data.state = status == Status::found ? State::built : State::needs_build;
    return status;
}

}  // namespace navgraph
