#include <algorithm>

#include <navgraph/baker/isolated_floors.hpp>

#include "builder/common/disjoint_sets.hpp"
#include "graph/graph_data.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {
namespace {

/// Partitions the storeys by the weakly connected components that have surface on several of them.
Partition group_connected_floors(const Graph& graph) {
    const detail::NavMeshView view(graph.data().surface);
    DisjointSets components(graph.component_count());
    for (const formats::LinkPolygons& link : view.surface->world.link_polygons)
        components.unite(view.get_attributes(link.from).component, view.get_attributes(link.to).component);
    DisjointSets floors(graph.floors().size());
    std::vector<std::uint32_t> first_floors(graph.component_count(), no_index);
    for (const formats::PolygonAttributes& attributes : view.surface->attribute_table) {
        std::uint32_t& first_floor = first_floors[components.find(attributes.component)];
        if (first_floor == no_index) first_floor = attributes.floor;
        floors.unite(first_floor, attributes.floor);
    }
    return floors.make_partition();
}

}  // namespace

std::vector<bool> find_isolated_floors(const Graph& graph) {
    const Partition sets = group_connected_floors(graph);
    std::vector<float> areas(sets.count);
    for (std::size_t floor = 0; floor < sets.labels.size(); ++floor)
        areas[sets.labels[floor]] += graph.floors()[floor].area;
    // Sets are numbered from the lowest storey up.
    const auto largest = std::ranges::max_element(areas);
    // A roof has no walls to erode it, so it can be several times as large as the rooms under it.
    const bool could_be_roof = std::ranges::count(sets.labels, largest - areas.begin()) == 1;
    const float min_area = could_be_roof ? *largest / 10 : *largest / 4;
    const auto main_set = std::find_if(areas.begin(), largest, [&](float area) { return area >= min_area; });
    std::vector<bool> is_isolated(sets.labels.size());
    for (std::size_t floor = 0; floor < is_isolated.size(); ++floor)
        is_isolated[floor] = sets.labels[floor] != main_set - areas.begin();
    return is_isolated;
}

}  // namespace navgraph::baker
