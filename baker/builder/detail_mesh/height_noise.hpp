#pragma once

#include <span>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// Low-pass filters the heights of an indexed triangle mesh, and moves no vertex by more than `max_noise`. Vertices on
/// the boundary and on creases keep their heights.
void remove_height_noise(std::span<Vec3> points, std::span<const unsigned> indices, float max_noise);

}  // namespace navgraph::baker
