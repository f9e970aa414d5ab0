#pragma once

#include "builder/storeys/surface_segmentation.hpp"

namespace navgraph::baker {

/// The storeys' elevations, in ascending order.
struct Storeys {
    std::vector<float> elevations;
    /// For each segment: it is part of a storey, and not of any stairs.
    std::vector<bool> is_storey;
    /// For each segment: its storey, or `no_index` if its polygons are labelled by their elevations.
    std::vector<std::uint32_t> segment_storeys;
    /// For each storey: the segment that defines its height. Empty if the settings give the heights.
    std::vector<std::uint32_t> main_segments;
    /// For each storey: nothing leads to it or covers it, and it is not the ground.
    std::vector<bool> is_roof;

    /// Returns the highest storey that is not above `elevation`, or the lowest storey if there is none.
    [[nodiscard]] std::uint16_t find_storey_below(float elevation) const {
        return static_cast<std::uint16_t>(
            std::max<std::ptrdiff_t>(std::ranges::upper_bound(elevations, elevation) - elevations.begin(), 1) - 1);
    }
};

/// Returns `layout` with its stairs, and with their polygons assigned to their lower storey. Warns of steps that reach
/// no other storey.
[[nodiscard]] StoreyLayout detect_stairs(const BakeContext& context, const detail::NavMeshView& view,
                                         const SurfaceSegmentation& segmentation, const Storeys& storeys,
                                         StoreyLayout layout, std::vector<Warning>& warnings);

}  // namespace navgraph::baker
