#pragma once

#include "builder/input/sky_box.hpp"

namespace navgraph::baker {

/// Casts a ray up from the agent's centre at `floor_point`, against the triangles `candidates`, and returns the face
/// through which it first exits a solid. Returns null if it exits none.
[[nodiscard]] const Triangle* find_enclosing_face(const Level& level, const BakeConfig& config, const OuterShell& shell,
                                                  std::span<const std::uint32_t> candidates, Vec3 floor_point);

}  // namespace navgraph::baker
