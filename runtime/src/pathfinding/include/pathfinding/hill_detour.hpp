#pragma once

#include "pathfinding/search_view.hpp"
#include "pathfinding/surface_profile.hpp"

namespace navgraph::detail {

/// Finds a shorter walk than a straight segment that crosses hills. One polygon can hold many hills, so the mesh has no
/// vertices to lead a corridor between them.
class HillDetourFinder {
public:
    explicit HillDetourFinder(const Allocator& allocator) noexcept : points_(allocator), corners_(allocator) {}

    /// Returns whether a detour could save more than the share of the error bound that is left for hills.
    [[nodiscard]] static bool is_worthwhile(float walked_length, float chord_length) noexcept {
        return walked_length > 1.06F * chord_length + 0.15F;
    }

    /// Searches a lattice on both sides of `profile`, over polygons with the same cost and stairs. Returns false if
    /// allocation fails.
    [[nodiscard]] bool find_detour(const SearchView& view, SurfaceProfile& profile) noexcept;
    /// Returns the detour, including both ends; empty if the segment itself is the best. Each corner is visible from
    /// the one before.
    [[nodiscard]] std::span<const NavLocation> get_corners() const noexcept { return corners_; }

private:
    struct LatticePoint {
        /// `polygon` is `no_index` if the point cannot be reached sideways from the segment.
        NavLocation location{{}, no_index};
        SurfaceSample sample;
        float length = infinity;
        std::uint32_t previous = no_index;
    };

    Array<LatticePoint> points_;
    Array<NavLocation> corners_;
};

}  // namespace navgraph::detail
