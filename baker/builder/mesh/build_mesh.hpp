#pragma once

#include <vector>

#include <navgraph/assert.hpp>
#include <navgraph/formats/seams_section.hpp>
#include <navgraph/formats/world_section.hpp>

#include "builder/common/disjoint_sets.hpp"
#include "builder/mesh/walkable_surface.hpp"

namespace navgraph::baker {

struct OffMeshLinkSet {
    std::vector<OffMeshLink> links;
    /// The polygons at the ends of each link.
    std::vector<formats::LinkPolygons> polygons;

    void add(const OffMeshLink& link, formats::LinkPolygons ends) {
        links.push_back(link);
        polygons.push_back(ends);
    }
};

/// A walkable surface with its connectivity. Each polygon lies on one detail mesh.
struct BuildMesh {
    WalkableSurface surface;
    OffMeshLinkSet off_mesh;
    /// The strongly connected component of each polygon.
    Partition components;
};

/// The storeys and stairs of a BuildMesh.
struct StoreyLayout {
    std::vector<Floor> floors;
    std::vector<Stairs> stairs;
    /// For each polygon.
    std::vector<formats::PolygonAttributes> polygon_attributes;
};

/// Returns the layout in which all of `build_mesh` is one storey without stairs.
[[nodiscard]] StoreyLayout make_single_storey_layout(const BuildMesh& build_mesh);

/// The navmesh as the file stores it, apart from its detail meshes. A polygon may lie on several of those.
struct FinalMesh {
    std::vector<SurfacePolygon> polygons;
    std::vector<formats::EdgeRecord> edges;
    /// A `detail_mesh` index of `detail_mesh_count + i` refers to `bsp_nodes[i]`.
    std::uint32_t detail_mesh_count = 0;
    std::vector<formats::DetailMeshBspRecord> bsp_nodes;
    OffMeshLinkSet off_mesh;
    std::uint32_t component_count = 0;
    StoreyLayout layout;
};

}  // namespace navgraph::baker
