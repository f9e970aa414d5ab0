#include "obstacles/link_editor.hpp"

#include "core/segment_clip.hpp"

namespace navgraph::detail {

bool LinkEditor::add_segment_cost(Vec3 from, Vec3 to, std::span<const PolygonSpan> spans) noexcept {
    const Rectangle bounds =
        Rectangle{plan(from), plan(from)}.merge({plan(to), plan(to)}).inflate(2 * fragment_tolerance);
    for (double start = 0; const PolygonSpan& span : spans) {
        const SegmentClip<double> span_clip{std::exchange(start, span.end), span.end};
        parts_.clear();
        if (!cell_editor_.collect_parts(span.polygon, bounds, parts_)) return false;
        if (parts_.size() > 1) store_.sort_parts(parts_);
        for (const std::uint32_t part : parts_) {
            if (!store_.parts[part].bounds.intersects(bounds)) continue;
            const Footprint& footprint = store_.get_footprint(part);
            // Nodes may be 3 mm off the surface, and a link must not pass where the surface is blocked.
            const double margin = footprint.cost == infinity ? surface_inset - clip_tolerance : 0;
            SegmentClip<double> clip = span_clip;
            for (const auto sides : {footprint.get_sides(), store_.parts[part].get_cuts()})
                for (const Footprint::Side& side : sides)
                    clip.clip_to_half_plane(margin - side.compute_signed_distance(plan(from)),
                                            margin - side.compute_signed_distance(plan(to)));
            if (!clip.empty())
                link_cost_ +=
                    multiply_cost(static_cast<float>(clip.t_exit - clip.t_enter) * distance(from, to), footprint.cost);
        }
    }
    return true;
}

bool LinkEditor::add_walk_cost(const NavLocation& from, const NavLocation& to, bool is_bent) noexcept {
    // A link that a corner lengthens by less than 2 mm is not flagged as bent, so the raycast can fail.
    if (!is_bent) {
        bool is_visible = false;
        spans_.clear();
        if (!trace_spans(NavMeshView(*overlay_.surface), from, to, spans_.spans, is_visible)) return false;
        if (is_visible) return add_segment_cost(from.position, to.position, spans_.spans);
    }
    QueryView view({.graph = overlay_.graph});
    view.link_costs = nullptr;
    const Status status = planner_.plan_path(view, from, to, {.path = path_, .spans = &spans_});
    for (std::size_t i = 1; i < path_.waypoints.size(); ++i)
        if (!add_segment_cost(path_.waypoints[i - 1].position, path_.waypoints[i].position, spans_.get_spans(i)))
            return false;
    return status != Status::out_of_memory;
}

// Both directions of a node link must get the same cost.
bool LinkEditor::add_link_cost(NodeId node, const NodeLink& link, bool is_incoming) noexcept {
    const NodeData& data = *overlay_.nodes;
    const auto get_node_location = [&](NodeId id) { return NavLocation{data.nodes[id].position, data.polygons[id]}; };
    if (link.bent) {
        NavMeshView view(*data.surface);
        view.apply_overlay(overlay_, false);
        if (!is_link_locally_connected(data, view, node, link, is_incoming)) link_cost_ = infinity;
    }
    if (!is_off_mesh(link.kind))
        return add_walk_cost(get_node_location(std::min(node, link.to)), get_node_location(std::max(node, link.to)),
                             link.bent);
    const std::uint32_t start = link.connection * 2;
    const bool forwards = !is_incoming && find_entry_link_end(data, node, link) == start;
    return add_walk_cost(get_node_location(forwards ? node : link.to), data.surface->get_link_end_location(start),
                         false) &&
           add_walk_cost(data.surface->get_link_end_location(start + 1), get_node_location(forwards ? link.to : node),
                         false);
}

// The result must be the same for both directions of a link.
inline bool LinkEditor::may_intersect(NodeId node, const NodeLink& link, const Bounds& changed) const noexcept {
    const NodeData& data = *overlay_.nodes;
    const Vec3 from = data.nodes[node].position, to = data.nodes[link.to].position;
    const Agent& agent = data.surface->world.agent;
    // Between the nodes the surface may rise or fall, and a part may extend slightly past its footprint's heights.
    const float height_margin = link.length * get_max_gradient(agent) / 2 + agent.max_step + 0.5F;
    if (std::min(from.y, to.y) - height_margin > changed.max.y ||
        std::max(from.y, to.y) + height_margin < changed.min.y)
        return false;
    const Rectangle rectangle{plan(changed.min), plan(changed.max)};
    if (link.bent) return data.get_window(node).intersects(rectangle) || data.get_window(link.to).intersects(rectangle);
    const float bend_margin = 0.02F + 0.015F * link.length;
    return Rectangle{plan(from), plan(from)}.merge({plan(to), plan(to)}).inflate(bend_margin).intersects(rectangle);
}

bool LinkEditor::compute_node_extra_costs(NodeId node, const Bounds& changed) noexcept {
    const NodeData& data = *overlay_.nodes;
    const IndexRange links = data.get_full_link_range(node);
    for (std::uint32_t index = links.first; index < links.end(); ++index) {
        const NodeLink& link = data.get_link(index);
        // Both ends of a straight link are visited, but the other end of a bent link may not be.
        if ((!link.bent && link.to < node) || !may_intersect(node, link, changed)) continue;
        link_cost_ = 0;
        if (!add_link_cost(node, link, index >= data.get_outgoing_range(node).end())) return false;
        if (link_cost_ == overlay_.link_extra_costs[index]) continue;
        if (!pending_costs_.push({index, link_cost_})) return false;
        const IndexRange twin_range = data.get_full_link_range(link.to);
        for (std::uint32_t other = twin_range.first; other < twin_range.end(); ++other) {
            const NodeLink& twin = data.get_link(other);
            if (twin.to == node && twin.kind == link.kind && twin.connection == link.connection &&
                !pending_costs_.push({other, link_cost_}))
                return false;
        }
    }
    return true;
}

bool LinkEditor::compute_extra_costs(const Bounds& changed) noexcept {
    bool ok = true;
    if (overlay_.nodes != nullptr)
        for_each_node_near(*overlay_.nodes, changed,
                           [&](NodeId node) { ok = ok && compute_node_extra_costs(node, changed); });
    return ok;
}

void LinkEditor::commit() noexcept {
    for (const auto [link, cost] : pending_costs_) overlay_.link_extra_costs[link] = cost;
    pending_costs_.clear();
}

}  // namespace navgraph::detail
