#pragma once

#include "builder/common/disjoint_sets.hpp"
#include "builder/common/interval.hpp"
#include "builder/input/source_floor_query.hpp"
#include "builder/mesh/build_mesh.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {

// In units of the agent's height squared, which is 3.2 m² for a person.
/// A smaller segment is a fragment, such as a tread or the top of a crate.
inline constexpr float min_room_area = 0.5F;
/// Surfaces that overlap by this much in plan view never share a storey.
inline constexpr float min_stacked_area = 2.5F;

/// The area over which `segment` is the nearest surface above or below another segment.
struct SegmentOverlap {
    std::uint32_t segment = 0;
    float area = 0;
    bool is_above = false;
};

/// Adjacent polygons of one surface type and, if they are flat, of one height. A drainage slope counts as flat.
struct Segment {
    SurfaceType surface_type = SurfaceType::flat;
    float area = 0;
    /// Its mean height above the terrain, or above 0 if the level has no terrain.
    float elevation = 0;
    /// The centre of its largest polygon.
    detail::NavLocation centre;
    /// Open ground: a wide slope that is not a ramp or a deck.
    bool is_terrain = false;
    /// A slope that leads from one height to another.
    bool is_ramp = false;
    /// The range of its polygons' centres.
    Interval heights;
    std::vector<SegmentOverlap> overlaps;
};

/// The walkable surface, segmented into flat areas, slopes and steps.
struct SurfaceSegmentation {
    struct PolygonInfo {
        Vec3 centre;
        float area = 0;
        /// The height of the terrain from which it is reached.
        float reference_height = 0;
        [[nodiscard]] float get_elevation() const { return centre.y - reference_height; }
    };

    std::vector<PolygonInfo> polygons;
    Partition partition;
    std::vector<Segment> segments;
    /// The mean height of all terrain, or 0 if there is none.
    float terrain_height = 0;

    [[nodiscard]] const Segment& get_segment(std::uint32_t polygon) const {
        return segments[partition.labels[polygon]];
    }
};

/// If `use_absolute_heights` is true, elevations are world heights even where there is terrain.
[[nodiscard]] SurfaceSegmentation segment_surface(const BakeConfig& config, const WalkableSurface& surface,
                                                  const detail::NavMeshView& view, bool use_absolute_heights);

/// Calls `visit(polygon, edge, neighbour)` for each edge between two polygons, once from each side.
template <class Visitor>
void for_each_shared_edge(const detail::NavMesh& mesh, Visitor visit) {
    for (std::uint32_t polygon = 0, edge = 0; polygon < mesh.polygons.size(); ++polygon)
        for (const std::uint32_t end = edge + mesh.polygons[polygon].edge_count; edge < end; ++edge)
            if (mesh.edges[edge].neighbour != no_index) visit(polygon, edge, mesh.edges[edge].neighbour);
}

}  // namespace navgraph::baker
