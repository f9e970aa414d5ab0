#pragma once

#include "navmesh/funnel.hpp"
#include "pathfinding/corridor.hpp"
#include "pathfinding/hill_detour.hpp"
#include "pathfinding/path_output.hpp"

namespace navgraph::detail {

/// Converts corridors to waypoints by string pulling. Its methods return false if allocation fails.
class PathSmoother {
public:
    explicit PathSmoother(const Allocator& allocator) noexcept : portals_(allocator) {}

    /// Appends the path from `start` through `corridor` to `goal`.
    [[nodiscard]] bool smooth_path(const SearchView& view, NavLocation start, std::span<const CorridorStep> corridor,
                                   const NavLocation& goal, const PathOutput& output) noexcept;

    /// Like `smooth_path`, for a corridor of one cost that contains the straight line from `start` to `goal`.
    [[nodiscard]] bool write_straight_path(const SearchView& view, const NavLocation& start,
                                           std::span<const CorridorStep> corridor, const NavLocation& goal,
                                           const PathOutput& output) noexcept;

private:
    // These methods process one leg: a part of the path between the start, off-mesh links and the goal.
    [[nodiscard]] bool find_corners(const SearchView& view) noexcept;
    [[nodiscard]] bool refine_cost_boundaries(const SearchView& view) noexcept;
    [[nodiscard]] bool write_waypoints(const SearchView& view, const PathOutput& output) noexcept;
    /// Appends the segment from the last waypoint to `position`, which is on `portal` or is the end of the leg.
    [[nodiscard]] bool append_segment(const SearchView& view, Vec3 position, std::uint32_t portal,
                                      const PathOutput& output) noexcept;
    /// Replaces the segment of `profile`, except for its last waypoint, with a detour between hills if that is shorter
    /// than `walked_length`. Then it lowers `walked_length`.
    [[nodiscard]] bool append_hill_detour(const SearchView& view, SurfaceProfile& profile, const PathOutput& output,
                                          float& walked_length) noexcept;
    /// Appends the spans and the creases of a segment that starts at the last waypoint.
    [[nodiscard]] bool append_surface_details(SurfaceProfile& profile, const PathOutput& output) noexcept;
    [[nodiscard]] bool collect_spans(const SearchView& view, Vec2 from, Vec2 to, std::uint32_t end_portal) noexcept;
    [[nodiscard]] float get_corner_height(const SearchView& view, const Corner& corner) const noexcept;
    [[nodiscard]] std::uint32_t get_polygon_before(std::uint32_t portal) const noexcept {
        return portal < leg_.size() ? leg_[portal].polygon : to_.polygon;
    }
    [[nodiscard]] Portal get_portal(const NavMesh& mesh, std::uint32_t portal) const noexcept {
        return {mesh.get_edge_end(leg_[portal].polygon, leg_[portal].edge), mesh.edges[leg_[portal].edge].from};
    }

    NavLocation from_, to_;
    std::span<const CorridorStep> leg_;
    Array<Portal> portals_;
    Array<Corner> corners_{portals_.allocator()};
    /// The points at which the path crosses a cost boundary.
    Array<Corner> anchors_{portals_.allocator()};
    /// The first portal after the last waypoint, and the spans of the segment that starts there.
    std::uint32_t next_portal_ = 0;
    Array<PolygonSpan> spans_{portals_.allocator()};
    Array<Vec3> creases_{portals_.allocator()};
    HillDetourFinder detour_finder_{portals_.allocator()};
    Array<PolygonSpan> detour_spans_{portals_.allocator()};
    /// The number of waypoints before the leg.
    std::size_t leg_offset_ = 0;
};

}  // namespace navgraph::detail
