#include <navgraph/filter.hpp>

#include <utility>

#include <navgraph/conditions.hpp>
#include <navgraph/formats/hash.hpp>

#include "graph/filter_data.hpp"
#include "graph/graph_data.hpp"

namespace navgraph {
namespace {

using namespace detail;
using Setting = FilterData::Setting;

float get_effective_cost(const Setting& setting) { return setting.open ? setting.cost : infinity; }

void update_derived_costs(FilterData& filter) {
    const NavSurface& surface = *filter.surface;
    const auto get_travel_factor = [&](Travel kind) { return filter.travel_factors[std::to_underlying(kind)]; };
    Change change{.bounds = empty_bounds};
    const auto store_cost = [&](float& stored_cost, float cost, const Bounds& bounds) {
        if (cost == stored_cost) return;
        (cost > std::exchange(stored_cost, cost) ? change.raises_cost : change.lowers_cost) = true;
        if (bounds.min.x <= bounds.max.x) change.bounds = including(including(change.bounds, bounds.min), bounds.max);
    };
    float min_ratio = 1;
    for (std::size_t i = 0; i < surface.world.areas.size(); ++i) {
        filter.area_costs[i] = get_effective_cost(filter.areas[i]);
        if (surface.world.areas[i].cost > 0)
            min_ratio = std::min(min_ratio, filter.area_costs[i] / surface.world.areas[i].cost);
    }
    filter.min_stairs_factor = 1;
    for (std::size_t i = 0; i < surface.world.stairs.size(); ++i) {
        filter.stairs_factors[i] =
            multiply_cost(filter.stairs[i].cost, surface.world.stairs[i].ramp ? 1 : get_travel_factor(Travel::stairs));
        filter.min_stairs_factor = std::min(filter.min_stairs_factor, filter.stairs_factors[i]);
    }
    filter.min_cost_ratio = min_ratio * filter.min_stairs_factor;
    for (std::size_t i = 0; i < surface.attribute_table.size(); ++i) {
        const PolygonAttributes& attributes = surface.attribute_table[i];
        const float stairs_factor = attributes.stairs == no_index ? 1 : filter.stairs_factors[attributes.stairs];
        store_cost(filter.costs.attribute_costs[i], multiply_cost(filter.area_costs[attributes.area], stairs_factor),
                   filter.attribute_bounds[i]);
    }
    for (std::size_t i = 0; i < surface.world.links.size(); ++i) {
        const OffMeshLink& link = surface.world.links[i];
        const float cost = multiply_cost(get_effective_cost(filter.links[i]), get_travel_factor(link.kind));
        store_cost(filter.costs.link_costs[i], cost, including({link.from, link.from}, link.to));
        if (link.cost > 0) filter.min_cost_ratio = std::min(filter.min_cost_ratio, cost / link.cost);
    }
    filter.costs.update_bounds(surface.world.links);
    std::uint64_t revision = 0;
    for (const Array<float>* costs : {&filter.area_costs, &filter.stairs_factors, &filter.costs.link_costs})
        revision = revision * 31 + formats::hash_bytes(std::as_bytes(std::span(*costs)));
    if (revision != filter.change_log.get_revision())
        filter.change_log.record_change(revision, change.bounds, change.raises_cost, change.lowers_cost);
}

bool compute_attribute_bounds(FilterData& filter) {
    const NavSurface& surface = *filter.surface;
    if (!filter.attribute_bounds.resize(surface.attribute_table.size(), empty_bounds)) return false;
    for (std::uint32_t polygon = 0; polygon < surface.mesh.polygons.size(); ++polygon) {
        const Bounds polygon_bounds = NavMeshView(surface).compute_bounds(polygon);
        Bounds& bounds = filter.attribute_bounds[surface.mesh.polygons[polygon].attribute_index];
        bounds = including(including(bounds, polygon_bounds.min), polygon_bounds.max);
    }
    return true;
}

Status finish_update(FilterData& filter, bool valid) {
    if (valid) update_derived_costs(filter);
    return valid ? Status::found : Status::invalid_argument;
}

bool set_cost(Array<Setting>& settings, std::uint32_t index, float cost) {
    if (index >= settings.size() || !is_valid_cost(cost)) return false;
    settings[index].cost = cost;
    return true;
}

/// Calls `modify(setting)` for each item called `name`. Returns false if there is none.
template <class Named, class Modify>
bool for_each_named(const Array<Named>& items, Array<Setting>& settings, std::string_view name, Modify modify) {
    bool has_match = false;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (name.empty() || items[i].name != name) continue;
        modify(settings[i]);
        has_match = true;
    }
    return has_match;
}

template <class Named>
bool set_cost(const Array<Named>& items, Array<Setting>& settings, std::string_view name, float cost) {
    return is_valid_cost(cost) && for_each_named(items, settings, name, [&](Setting& setting) { setting.cost = cost; });
}

}  // namespace

Result<Filter> Filter::create(const Graph& graph) noexcept {
    const NavSurface& baked = graph.data().surface;
    auto data = UniquePtr<FilterData>::create(baked.allocator, baked);
    if (!data || !data->areas.resize(baked.world.areas.size()) || !data->area_costs.resize(baked.world.areas.size()) ||
        !data->stairs.resize(baked.world.stairs.size()) || !data->stairs_factors.resize(baked.world.stairs.size()) ||
        !data->links.resize(baked.world.links.size()) || !data->costs.link_costs.assign(baked.costs.link_costs) ||
        !data->costs.attribute_costs.assign(baked.costs.attribute_costs) || !compute_attribute_bounds(*data))
        return out_of_memory_error;
    for (std::size_t i = 0; i < baked.world.areas.size(); ++i) data->areas[i].cost = baked.world.areas[i].cost;
    for (std::size_t i = 0; i < baked.world.links.size(); ++i) data->links[i].cost = baked.world.links[i].cost;
    update_derived_costs(*data);
    return Filter(std::move(data));
}

Status Filter::set_area_cost(std::uint32_t area, float cost) noexcept {
    return finish_update(*data_, set_cost(data_->areas, area, cost));
}

Status Filter::set_area_cost(std::string_view name, float cost) noexcept {
    return finish_update(*data_, set_cost(data_->surface->world.areas, data_->areas, name, cost));
}

Status Filter::set_travel_factor(Travel kind, float factor) noexcept {
    const bool valid = kind != Travel::walk && kind <= Travel::link && is_valid_cost(factor);
    if (valid) data_->travel_factors[std::to_underlying(kind)] = factor;
    return finish_update(*data_, valid);
}

Status Filter::set_stairs_factor(std::uint32_t stairs, float factor) noexcept {
    return finish_update(*data_, set_cost(data_->stairs, stairs, factor));
}

Status Filter::set_link_cost(std::uint32_t link, float cost) noexcept {
    return finish_update(*data_, set_cost(data_->links, link, cost));
}

Status Filter::set_link_cost(std::string_view name, float cost) noexcept {
    return finish_update(*data_, set_cost(data_->surface->world.links, data_->links, name, cost));
}

Status Filter::set_open(std::string_view name, bool open) noexcept {
    const auto modify = [&](Setting& setting) { setting.open = open; };
    const bool has_area = for_each_named(data_->surface->world.areas, data_->areas, name, modify);
    const bool has_link = for_each_named(data_->surface->world.links, data_->links, name, modify);
    return finish_update(*data_, has_area || has_link);
}

Status QueryContext::set_filter(const Filter* source) noexcept {
    if (source != nullptr && source->data().surface != &graph->surface) return Status::invalid_argument;
    filter = source != nullptr ? &source->data() : nullptr;
    return Status::found;
}

}  // namespace navgraph
