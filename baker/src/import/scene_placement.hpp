#pragma once

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// Appends a transformed copy of `source` to `scene`, under a new root object named after its file. Warnings are not
/// copied.
void place_scene(const Scene& source, const PlacedFile& placement, Scene& scene);

/// Returns the offset in the placed file's own space that `placement` maps to `offset`. Importing with it keeps the
/// coordinates small before they are rounded to single precision.
[[nodiscard]] std::array<double, 3> to_local_offset(const std::array<double, 3>& offset, const PlacedFile& placement);

}  // namespace navgraph::baker
