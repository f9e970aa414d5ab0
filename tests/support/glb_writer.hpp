#pragma once

#include <filesystem>
#include <span>

#include <navgraph/baker/scene.hpp>

namespace navgraph::support {

/// Writes the triangles with their object names and materials, and the markers as empty nodes. Each of `parent_scales`
/// wraps the whole level in one more scaled node. Throws if `file` cannot be written.
void write_glb(const baker::Scene& scene, const std::filesystem::path& file, std::span<const Vec3> parent_scales = {});

}  // namespace navgraph::support
