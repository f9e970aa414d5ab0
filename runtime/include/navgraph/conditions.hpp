#pragma once

#include <navgraph/status.hpp>

namespace navgraph {

class Filter;
class Obstacles;

namespace detail {
struct FilterData;
struct GraphData;
struct ObstacleOverlay;

/// The graph that a query reads, and its optional filter and obstacles.
struct QueryContext {
    const GraphData* graph = nullptr;
    const FilterData* filter = nullptr;
    const ObstacleOverlay* obstacles = nullptr;

    [[nodiscard]] Status set_filter(const Filter* source) noexcept;
    [[nodiscard]] Status set_obstacles(const Obstacles* source) noexcept;
};

}  // namespace detail
}  // namespace navgraph
