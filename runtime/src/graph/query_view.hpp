#pragma once

#include <navgraph/query.hpp>

#include "graph/filter_data.hpp"
#include "graph/obstacle_overlay.hpp"

namespace navgraph::detail {

/// A graph with the filter and the obstacles of a QueryContext applied.
struct QueryView : SearchView {
    explicit QueryView(const QueryContext& context) noexcept;
};

/// Identifies the graph, the filter's costs and the obstacles. It changes whenever one of them does.
struct Revision {
    Revision() = default;
    explicit Revision(const QueryContext& context) noexcept
        : graph(context.graph->checksum),
          filter(context.filter != nullptr ? context.filter->change_log.get_revision() : 0),
          obstacles(context.obstacles != nullptr ? context.obstacles->change_log.get_revision() : 0) {}

    std::uint64_t graph = 0, filter = 0, obstacles = 0;
    friend bool operator==(const Revision&, const Revision&) = default;
};

/// The upper half of a PolygonId identifies the graph, and is never 0.
inline std::uint64_t get_polygon_id_base(const GraphData& graph) { return (graph.checksum | 1) << 32; }

inline SurfacePoint to_surface_point(const QueryContext& context, const NavLocation& location) noexcept {
    const QueryView view(context);
    const PolygonAttributes& attributes = view.get_attributes(location.polygon);
    return {location.position,
            attributes.floor,
            attributes.area,
            attributes.stairs,
            attributes.component,
            PolygonId{get_polygon_id_base(*context.graph) | view.get_baked_polygon(location.polygon)}};
}

}  // namespace navgraph::detail
