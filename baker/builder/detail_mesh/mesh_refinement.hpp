#pragma once

#include <span>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// Inserts `points` into the triangles of `indices` until none has a source height more than `max_error` from them
/// (greedy insertion; Garland and Heckbert, 1995). `source_heights` has an entry for each point.
void refine_mesh(std::vector<unsigned>& indices, std::span<const Vec3> points, std::span<const float> source_heights,
                 float max_error);

}  // namespace navgraph::baker
