// Handles, graphs and filters.
#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

void Handle::set_reference(Slot slot, Handle* other) {
    if (other != nullptr) ++other->reference_count_;
    if (Handle* old = std::exchange(references_[slot], other)) old->release();
}

void Handle::release() {
    if (--reference_count_ > 0) return;
    const Allocator source = allocator_;
    const std::size_t size = size_;
    const auto references = references_;
    this->~Handle();
    source.release(source.user, this, size);
    for (Handle* other : references)
        if (other != nullptr) other->release();
}

void navgraph_destroy(void* handle) {
    if (handle != nullptr) static_cast<Handle*>(handle)->release();
}

const char* navgraph_status_name(navgraph_status status) {
    return status == NAVGRAPH_BAD_GRAPH ? "bad_graph" : to_string(to_enum<Status>(status));
}

navgraph_status navgraph_graph_load(const void* bytes, size_t size, const navgraph_allocator* allocator,
                                    navgraph_graph** graph, const char** message) {
    if (graph != nullptr) *graph = nullptr;
    if (message != nullptr) *message = "an argument is null";
    if (graph == nullptr || (bytes == nullptr && size > 0)) return NAVGRAPH_INVALID_ARGUMENT;
    const Allocator source =
        allocator != nullptr ? Allocator{allocator->allocate, allocator->release, allocator->user} : Allocator{};
    if (source.allocate == nullptr || source.release == nullptr) return NAVGRAPH_INVALID_ARGUMENT;
    auto loaded = Graph::load({static_cast<const std::byte*>(bytes), size}, source);
    const Error error = loaded ? Error{Error::Code::out_of_memory} : loaded.error();
    const navgraph_status status =
        loaded ? Handle::create(source, nullptr, *std::move(loaded), *graph) : to_c_status(error);
    if (message != nullptr) *message = status == NAVGRAPH_FOUND ? "" : error.message();
    return status;
}

navgraph_status navgraph_graph_forget_nodes(navgraph_graph* graph) {
    return call_if_not_null(
        [&] {
            graph->value.forget_nodes();
            return Status::found;
        },
        graph);
}

navgraph_status navgraph_graph_info(const navgraph_graph* graph, navgraph_info* info) {
    return call_if_not_null(
        [&] {
            const Graph& loaded_graph = graph->value;
            *info = {to_c(loaded_graph.bounds().min),
                     to_c(loaded_graph.bounds().max),
                     loaded_graph.agent().radius,
                     loaded_graph.agent().height,
                     static_cast<float>(loaded_graph.lattice().spacing()),
                     loaded_graph.node_count(),
                     loaded_graph.component_count()};
            return Status::found;
        },
        graph, info);
}

uint32_t navgraph_graph_areas(const navgraph_graph* graph, navgraph_area* areas, uint32_t capacity) {
    return copy_items(graph, areas, capacity, &Graph::areas, [](const Area& item) {
        return navgraph_area{item.name.data(), static_cast<std::uint32_t>(item.name.size()), item.cost};
    });
}

uint32_t navgraph_graph_floors(const navgraph_graph* graph, navgraph_floor* floors, uint32_t capacity) {
    return copy_items(graph, floors, capacity, &Graph::floors, [](const Floor& item) {
        return navgraph_floor{item.name.data(), static_cast<std::uint32_t>(item.name.size()), item.height, item.area};
    });
}

uint32_t navgraph_graph_stairs(const navgraph_graph* graph, navgraph_stairs* stairs, uint32_t capacity) {
    return copy_items(graph, stairs, capacity, &Graph::stairs, [](const Stairs& item) {
        return navgraph_stairs{item.lower_floor,     item.upper_floor, to_c(item.foot), to_c(item.head),
                               to_c(item.direction), item.width,       item.ramp};
    });
}

uint32_t navgraph_graph_links(const navgraph_graph* graph, navgraph_link* links, uint32_t capacity) {
    return copy_items(graph, links, capacity, &Graph::off_mesh_links, [](const OffMeshLink& item) {
        return navgraph_link{item.name.data(), static_cast<std::uint32_t>(item.name.size()),
                             to_c(item.from),  to_c(item.to),
                             item.cost,        to_c(item.kind),
                             item.two_way};
    });
}

int32_t navgraph_graph_check_source(const navgraph_graph* graph, const void* bytes, size_t size) {
    if (graph == nullptr || bytes == nullptr) return NAVGRAPH_FRESHNESS_UNKNOWN;
    return static_cast<int32_t>(check_source(graph->value, {static_cast<const std::byte*>(bytes), size}).state);
}

int32_t navgraph_graph_check_geometry_hash(const navgraph_graph* graph, uint64_t expected) {
    if (graph == nullptr) return NAVGRAPH_FRESHNESS_UNKNOWN;
    return static_cast<int32_t>(check_geometry_hash(graph->value, expected).state);
}

navgraph_status navgraph_filter_create(navgraph_graph* graph, navgraph_filter** filter) {
    return create_from(graph, filter, [&] { return Filter::create(graph->value); });
}

navgraph_status navgraph_filter_set_area_cost(navgraph_filter* filter, const char* name, float cost) {
    return call_if_not_null([&] { return filter->value.set_area_cost(name, cost); }, filter, name);
}

navgraph_status navgraph_filter_set_travel_factor(navgraph_filter* filter, int32_t kind, float factor) {
    return call_if_not_null([&] { return filter->value.set_travel_factor(to_enum<Travel>(kind), factor); }, filter);
}

navgraph_status navgraph_filter_set_stairs_factor(navgraph_filter* filter, uint32_t stairs, float factor) {
    return call_if_not_null([&] { return filter->value.set_stairs_factor(stairs, factor); }, filter);
}

navgraph_status navgraph_filter_set_link_cost(navgraph_filter* filter, uint32_t link, float cost) {
    return call_if_not_null([&] { return filter->value.set_link_cost(link, cost); }, filter);
}

navgraph_status navgraph_filter_set_open(navgraph_filter* filter, const char* name, int32_t open) {
    return call_if_not_null([&] { return filter->value.set_open(name, open != 0); }, filter, name);
}
