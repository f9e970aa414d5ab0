#pragma once

#include <span>

#include "core/geometry.hpp"

#include <navgraph/memory.hpp>

namespace navgraph::detail {

/// An edge between two polygons, oriented by the direction of travel.
struct Portal {
    Vec2 left, right;
};

/// A vertex of the shortest path through a corridor.
struct Corner {
    Vec2 point;
    /// The portal that contains `point`. The path's last point has the index one past the last portal.
    std::uint32_t portal = 0;
    // NOLINTNEXTLINE(performance-enum-size): with padding, copying a new corner stalls the processor.
    enum class End : std::uint32_t { neither, left, right };
    /// The end of the portal that `point` is, if either.
    End end = End::neither;
};

/// The funnel algorithm (string pulling). Appends the corners of the shortest path from `from` to `to` through portals
/// [first, end), followed by `to`. Returns false if allocation fails.
[[nodiscard]] bool run_funnel(std::span<const Portal> portals, std::uint32_t first, std::uint32_t end, Vec2 from,
                              Vec2 to, Array<Corner>& corners) noexcept;

}  // namespace navgraph::detail
