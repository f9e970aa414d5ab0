#include "graph/query_view.hpp"

namespace navgraph::detail {

QueryView::QueryView(const QueryContext& context) noexcept
    : SearchView(
          {context.graph->surface, context.filter != nullptr ? context.filter->costs : context.graph->surface.costs},
          context.graph->search_data) {
    if (const ObstacleOverlay* obstacles = context.obstacles; obstacles != nullptr && obstacles->obstacle_count > 0)
        apply_overlay(*obstacles, obstacles->finite_cost_count > 0);
    if (context.filter != nullptr) landmark_quantum_cost *= context.filter->min_cost_ratio;
}

}  // namespace navgraph::detail
