#pragma once

#include <vector>

#include "builder/storeys/surface_segmentation.hpp"

// Measures which walkable surface lies above which.
namespace navgraph::baker {

/// Returns the nearest walkable surface directly below `position`, which is on the navmesh.
[[nodiscard]] std::optional<detail::NavLocation> find_location_below(const detail::NavMeshView& view, Vec3 position);

/// Fills `Segment::overlaps` for the segments of at least `min_area`, by stratified sampling.
void measure_segment_overlaps(const detail::NavMeshView& view, float min_area, SurfaceSegmentation& segmentation);

}  // namespace navgraph::baker
