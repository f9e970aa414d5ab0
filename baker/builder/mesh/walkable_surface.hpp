#pragma once

#include <navgraph/formats/heights_section.hpp>
#include <navgraph/formats/surface_section.hpp>

#include "builder/common/convex_polygon.hpp"
#include "builder/input/bake_config.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

enum class SurfaceType : std::uint8_t { flat, slope, steps };

/// Floor of one surface type and one area that does not overlap itself in plan view. Every polygon lies on one detail
/// mesh.
struct DetailMeshInfo {
    formats::DetailMeshRecord record;
    std::uint32_t first_vertex = 0, first_triangle = 0;
    SurfaceType surface_type = SurfaceType::flat;
    std::uint8_t area = 0;
};

/// The votes on whether a connected set of polygons in one chunk is inside a solid.
struct InteriorVotes {
    /// Weighted counts of the face sides at the ends of its spans.
    std::uint32_t outside_vote_count = 0, inside_vote_count = 0;
    /// A point on its floor, on a scanline, in chunk-local quanta.
    Vec3 sample_point;
    /// Set once the chunks are stitched.
    std::uint32_t chunk = 0;
};

struct SurfacePolygon {
    std::uint32_t detail_mesh = 0, votes_index = 0;
    std::uint32_t first_edge = 0, edge_count = 0;
};

/// A part of a polygon that extends past a step or a crease, and so takes its heights from another detail mesh.
struct Overhang {
    std::uint32_t polygon = 0, detail_mesh = 0;
    /// Relative to the polygon's first vertex.
    ConvexPolygon outline;
};

/// The polygons of one chunk, or of a whole level. Coordinates are quanta from BakeConfig::origin.
struct WalkableSurface {
    std::vector<DetailMeshInfo> detail_meshes;
    std::vector<formats::HeightVertex> vertices;
    std::vector<formats::HeightTriangle> triangles;
    std::vector<InteriorVotes> interior_votes;
    std::vector<SurfacePolygon> polygons;
    std::vector<formats::EdgeRecord> edges;
    /// Sorted by polygon.
    std::vector<Overhang> overhangs;

    [[nodiscard]] std::vector<formats::DetailMeshRecord> get_detail_mesh_records() const {
        std::vector<formats::DetailMeshRecord> records;
        records.reserve(detail_meshes.size());
        for (const DetailMeshInfo& detail_mesh : detail_meshes) records.push_back(detail_mesh.record);
        return records;
    }
};

/// Removes the polygons whose flag is false, and the detail meshes that only they use. They must not be adjacent to
/// remaining polygons. Returns the new index of each polygon, or `no_index` if it was removed.
std::vector<std::uint32_t> filter_polygons(WalkableSurface& surface, const std::vector<bool>& keep_flags);

}  // namespace navgraph::baker
