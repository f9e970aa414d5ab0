#pragma once

#include <cstdint>
#include <span>

#include "import/scene_builder.hpp"

namespace navgraph::baker {

/// Appends a triangulation of `polygon`, which may be concave or have a keyhole, to `mesh`. The winding is preserved.
void triangulate_face(std::span<const std::uint32_t> polygon, IndexedMesh& mesh);

}  // namespace navgraph::baker
