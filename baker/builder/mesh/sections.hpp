#pragma once

#include <span>
#include <vector>

#include <navgraph/formats/container.hpp>

#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"

namespace navgraph::baker {

/// Polygons in the file's form: each refers to an entry of a table of distinct attributes.
struct PolygonTable {
    std::vector<formats::PolygonAttributes> attributes;
    std::vector<formats::PolygonRecord> polygons;
};

[[nodiscard]] PolygonTable make_polygon_table(std::span<const SurfacePolygon> polygons,
                                              std::span<const formats::PolygonAttributes> polygon_attributes);

[[nodiscard]] formats::WorldHeader make_world_header(const BakeContext& context, std::uint32_t component_count);

[[nodiscard]] formats::Section write_world_section(const BakeContext& context, std::uint32_t component_count,
                                                   const OffMeshLinkSet& off_mesh, const StoreyLayout& layout);
[[nodiscard]] formats::Section write_heights_section(const WalkableSurface& surface);
[[nodiscard]] formats::Section write_bsp_section(const FinalMesh& mesh);
[[nodiscard]] formats::Section write_surface_section(const FinalMesh& mesh);

}  // namespace navgraph::baker
