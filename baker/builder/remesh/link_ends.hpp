#pragma once

#include "builder/common/csr_vector.hpp"
#include "builder/common/interval.hpp"
#include "builder/remesh/remesh.hpp"
#include "navmesh/nav_mesh.hpp"

namespace navgraph::baker {

/// Finds the new polygons of the ends of off-mesh links.
class LinkEndRemapper {
public:
    /// `off_mesh` refers to `old_polygon_count` old polygons, and is updated in place.
    LinkEndRemapper(const formats::WorldHeader& world, std::size_t old_polygon_count, OffMeshLinkSet& off_mesh)
        : world_(world) {
        std::vector<LinkEnd> ends;
        for (std::size_t index = 0; index < off_mesh.links.size(); ++index) {
            OffMeshLink& link = off_mesh.links[index];
            ends.push_back({plan(link.from), &link.from, &off_mesh.polygons[index].from});
            ends.push_back({plan(link.to), &link.to, &off_mesh.polygons[index].to});
        }
        ends_ = CsrVector<LinkEnd>::group_by(ends, old_polygon_count, [](const LinkEnd& end) { return *end.polygon; });
    }

    [[nodiscard]] bool has_end_in(std::uint32_t old_polygon) const { return !ends_[old_polygon].empty(); }

    /// Call for each new polygon that overlaps `old_polygon`. The boundary may have moved past an end, so the end moves
    /// to the nearest polygon.
    void try_polygon(std::uint32_t old_polygon, std::uint32_t polygon, std::span<const formats::EdgeRecord> outline) {
        for (LinkEnd& end : ends_[old_polygon]) {
            outline_.clear();
            for (const formats::EdgeRecord& vertex : outline)
                outline_.push_back({world_.to_world_position(vertex.x, vertex.z)});
            const Vec2 nearest = detail::find_nearest_point(outline_, end.point);
            const float distance_squared = detail::squared_distance(nearest, end.point);
            if (distance_squared >= end.distance_squared) continue;
            end.distance_squared = distance_squared;
            *end.position = at_height(nearest, end.position->y);
            *end.polygon = polygon;
        }
    }

private:
    struct LinkEnd {
        Vec2 point;
        Vec3* position = nullptr;
        std::uint32_t* polygon = nullptr;
        float distance_squared = infinity;
    };

    formats::WorldHeader world_;
    CsrVector<LinkEnd> ends_;
    std::vector<detail::Edge> outline_;
};

}  // namespace navgraph::baker
