// Nodes, node paths, ranges, flow fields and influence maps.
#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

namespace {

NodeOptions to_node_options(const navgraph_node_query* query, const navgraph_options* options) {
    if (options == nullptr) return {};
    const std::size_t count = static_cast<const navgraph_nodes*>(query->get_parent())->value.nodes().size();
    return {to_snap_options(options),
            options->four_neighbours != 0,
            to_enum<StepCost>(options->step_cost),
            {options->occupied, options->occupied != nullptr ? count : 0},
            options->influence != nullptr ? &options->influence->value : nullptr,
            options->influence_weight,
            options->max_steps};
}

/// Returns `query` if it has the same NodeGraph as `result`, and otherwise null.
navgraph_node_query* get_if_same_parent(navgraph_node_query* query, const Handle* result) {
    return query != nullptr && result != nullptr && query->get_parent() == result->get_parent() ? query : nullptr;
}

}  // namespace

navgraph_status navgraph_nodes_load(navgraph_graph* graph, int32_t landmarks, navgraph_nodes** nodes) {
    const NodeGraphOptions options{landmarks != 0, (landmarks & NAVGRAPH_LANDMARKS_FOUR_NEIGHBOURS) != 0,
                                   (landmarks & NAVGRAPH_LANDMARKS_SQUARE) != 0 ? StepCost::square : StepCost::ground};
    return create_from(graph, nodes, [&] { return NodeGraph::load(graph->value, options); });
}

uint32_t navgraph_nodes_list(const navgraph_nodes* nodes, navgraph_node* list, uint32_t capacity) {
    return copy_items(nodes, list, capacity, &NodeGraph::nodes, [](const Node& item) {
        return navgraph_node{to_c(item.position), item.column, item.row, item.stairs, item.floor, item.area};
    });
}

uint32_t navgraph_nodes_links(const navgraph_nodes* nodes, uint32_t node, navgraph_node_link* links,
                              uint32_t capacity) {
    return copy_items(
        nodes, links, capacity,
        [&](const NodeGraph& node_graph) {
            return node < node_graph.nodes().size() ? node_graph.links(node) : std::span<const NodeLink>{};
        },
        [](const NodeLink& item) {
            return navgraph_node_link{item.to, item.length, item.cost, to_c(item.kind), item.connection, item.bent};
        });
}

navgraph_status navgraph_node_query_create(navgraph_nodes* nodes, navgraph_node_query** query) {
    return create_from(nodes, query, [&] { return NodeQuery(nodes->value); });
}

navgraph_status navgraph_node_query_set_filter(navgraph_node_query* query, navgraph_filter* filter) {
    return attach_to_query(query, Handle::filter_slot, filter, &NodeQuery::set_filter);
}

navgraph_status navgraph_node_query_set_obstacles(navgraph_node_query* query, navgraph_obstacles* obstacles) {
    return attach_to_query(query, Handle::obstacles_slot, obstacles, &NodeQuery::set_obstacles);
}

navgraph_status navgraph_node_at(navgraph_node_query* query, navgraph_vec3 point, const navgraph_options* options,
                                 uint32_t* node) {
    return call_if_not_null([&] { return query->value.node_at(from_c(point), *node, to_snap_options(options)); }, query,
                            node);
}

navgraph_status navgraph_find_node_path(navgraph_node_query* query, navgraph_vec3 start, navgraph_vec3 goal,
                                        const navgraph_options* options, navgraph_path* path) {
    return call_if_not_null(
        [&] {
            return query->value.find_path(from_c(start), from_c(goal), path->value, to_node_options(query, options));
        },
        query, path);
}

navgraph_status navgraph_resume_node_path(navgraph_node_query* query, uint32_t max_steps, navgraph_path* path) {
    return call_if_not_null([&] { return query->value.resume_path(path->value, max_steps); }, query, path);
}

navgraph_status navgraph_range_create(navgraph_nodes* nodes, navgraph_range** range) {
    return create_from(nodes, range, [&] { return MovementRange(); });
}

navgraph_status navgraph_find_range(navgraph_node_query* query, navgraph_vec3 start, float budget,
                                    const navgraph_options* options, navgraph_range* range) {
    return call_if_not_null(
        [&] { return query->value.find_range(from_c(start), budget, range->value, to_node_options(query, options)); },
        get_if_same_parent(query, range));
}

uint32_t navgraph_range_nodes(const navgraph_range* range, navgraph_range_node* nodes, uint32_t capacity) {
    return copy_items(range, nodes, capacity, &MovementRange::nodes,
                      [](const RangeNode& item) { return navgraph_range_node{item.node, item.cost, item.previous}; });
}

uint32_t navgraph_range_outline(const navgraph_range* range, navgraph_outline_edge* edges, uint32_t capacity) {
    return copy_items(range, edges, capacity, &MovementRange::outline, [](const OutlineEdge& item) {
        return navgraph_outline_edge{to_c(item.from), to_c(item.to), item.node};
    });
}

navgraph_status navgraph_range_path_to(const navgraph_range* range, uint32_t node, navgraph_path* path) {
    return call_if_not_null([&] { return range->value.path_to(node, path->value); }, range, path);
}

navgraph_status navgraph_field_create(navgraph_nodes* nodes, navgraph_field** field) {
    return create_from(nodes, field, [&] { return FlowField(); });
}

navgraph_status navgraph_build_field(navgraph_node_query* query, const navgraph_vec3* goals, uint32_t count,
                                     float max_cost, const navgraph_options* options, navgraph_field* field) {
    return call_if_not_null(
        [&] {
            return query->value.build_field(from_c(goals, count), field->value, to_node_options(query, options),
                                            max_cost);
        },
        get_if_same_parent(query, field), goals);
}

navgraph_status navgraph_update_field(navgraph_node_query* query, uint32_t max_steps, navgraph_field* field) {
    return call_if_not_null([&] { return query->value.update_field(field->value, max_steps); }, query, field);
}

navgraph_status navgraph_sample_field(navgraph_node_query* query, const navgraph_field* field, navgraph_vec3 position,
                                      navgraph_flow* flow) {
    return call_if_not_null(
        [&] {
            FlowSample value;
            const Status status = query->value.sample_field(field->value, from_c(position), value);
            *flow = {to_c(value.direction), to_c(value.target), value.cost,
                     to_c(value.kind),      value.connection,   value.goal};
            return status;
        },
        query, field, flow);
}

uint32_t navgraph_field_costs(const navgraph_field* field, float* costs, uint32_t capacity) {
    return copy_items(field, costs, capacity, &FlowField::costs, std::identity{});
}

uint32_t navgraph_field_next(const navgraph_field* field, uint32_t* next, uint32_t capacity) {
    return copy_items(field, next, capacity, &FlowField::next, std::identity{});
}

navgraph_status navgraph_influence_create(navgraph_nodes* nodes, navgraph_influence** map) {
    return create_from(nodes, map, [&] { return InfluenceMap::create(nodes->value); });
}

navgraph_status navgraph_add_influence(navgraph_node_query* query, navgraph_vec3 position, float strength, float radius,
                                       int32_t falloff, const navgraph_options* options, navgraph_influence* map) {
    return call_if_not_null(
        [&] {
            return query->value.add_influence({from_c(position), strength, radius, to_enum<Falloff>(falloff)},
                                              map->value, to_node_options(query, options));
        },
        query, map);
}

float* navgraph_influence_values(navgraph_influence* map) {
    return map != nullptr ? map->value.values().data() : nullptr;
}

navgraph_status navgraph_influence_clear(navgraph_influence* map) {
    return call_if_not_null(
        [&] {
            map->value.clear();
            return Status::found;
        },
        map);
}

navgraph_status navgraph_influence_decay(navgraph_influence* map, float seconds, float half_life) {
    return call_if_not_null([&] { return map->value.decay(seconds, half_life); }, map);
}

navgraph_status navgraph_influence_add(navgraph_influence* map, const navgraph_influence* other, float weight) {
    return call_if_not_null([&] { return map->value.add(other->value, weight); }, map, other);
}

navgraph_status navgraph_influence_best_in(const navgraph_influence* map, const navgraph_range* range, int32_t max,
                                           uint32_t* node) {
    return call_if_not_null(
        [&] {
            return max != 0 ? map->value.highest_in(range->value, *node) : map->value.lowest_in(range->value, *node);
        },
        map, range, node);
}
