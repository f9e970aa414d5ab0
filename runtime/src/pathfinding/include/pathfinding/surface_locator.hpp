#pragma once

#include "navmesh/snap.hpp"
#include "pathfinding/corridor_search.hpp"

namespace navgraph::detail {

/// Snaps points to the passable surface. A point snaps to the baked surface first, and leaves an obstacle or a banned
/// area along that surface, so it never ends behind a wall.
class SurfaceLocator {
public:
    explicit SurfaceLocator(const Allocator& allocator) noexcept : reachable(allocator), search(allocator) {}

    [[nodiscard]] Status snap_point(const SearchView& view, Vec3 point, const SnapOptions& options,
                                    NavLocation& location) noexcept;
    /// Finds the passable location with the shortest walk from `baked`, which is in a baked polygon. `sideways` is as
    /// in SnapOptions.
    [[nodiscard]] Status find_passable_location(const SearchView& view, const NavLocation& baked, float sideways,
                                                NavLocation& location) noexcept;

    /// Scratch memory, which the owner may use between calls.
    ReachableComponents reachable;
    CorridorSearch search;
};

}  // namespace navgraph::detail
