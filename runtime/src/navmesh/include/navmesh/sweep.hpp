#pragma once

#include <optional>

#include "core/segment_clip.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// A set of polygons in the order of their insertion, for a search over a few of them that must not allocate.
template <std::size_t capacity>
class SmallPolygonSet {
public:
    explicit SmallPolygonSet(std::uint32_t first) { polygons_[0] = first; }

    [[nodiscard]] bool contains(std::uint32_t polygon) const {
        return std::find(polygons_.begin(), polygons_.begin() + size_, polygon) != polygons_.begin() + size_;
    }
    [[nodiscard]] bool is_full() const { return size_ == capacity; }
    [[nodiscard]] std::size_t size() const { return size_; }
    std::uint32_t operator[](std::size_t index) const { return polygons_[index]; }

    /// Adds the polygons reachable across the edges for which `may_cross(from, to, neighbour)` is true, until
    /// `is_done(polygon)` is true or the set is full. `neighbour` is `no_index` for a boundary edge, which is never
    /// crossed. Returns the polygon that ended the search, or `no_index`.
    template <class MayCross, class IsDone>
    std::uint32_t flood(const NavMesh& mesh, MayCross may_cross, IsDone is_done) {
        for (std::size_t index = 0; index < size_; ++index) {
            if (is_done(polygons_[index])) return polygons_[index];
            const std::span<const Edge> edges = mesh.get_edges(polygons_[index]);
            const Edge* edge = &edges.back();
            for (const Edge& next : edges) {
                if (may_cross(edge->from, next.from, edge->neighbour) && edge->neighbour != no_index && !is_full() &&
                    !contains(edge->neighbour))
                    polygons_[size_++] = edge->neighbour;
                edge = &next;
            }
        }
        return no_index;
    }

private:
    std::array<std::uint32_t, capacity> polygons_;
    std::size_t size_ = 1;
};

/// Returns whether passable edges that intersect `window` connect two polygons.
[[nodiscard]] bool are_connected_within(const NavMeshView& view, std::uint32_t from, std::uint32_t to,
                                        const Rectangle& window) noexcept;

/// The end of a straight movement on the surface.
struct SweepResult {
    NavLocation location;
    /// The direction of the wall that was hit, with the surface on its left; zero if the movement reached its target.
    Vec2 wall_direction;

    [[nodiscard]] bool is_blocked() const { return wall_direction != Vec2{}; }
};

/// Moves from `from` towards `to` over passable polygons. Unlike a raycast, it may deviate from the line by
/// `compute_epsilon`, so rounding does not block a movement along a wall or through a vertex.
[[nodiscard]] SweepResult sweep_segment(const NavMeshView& view, const NavLocation& from, Vec2 to) noexcept;

/// Returns whether `sweep_segment` reaches `to`, on its storey.
[[nodiscard]] bool can_walk_straight(const NavMeshView& view, const NavLocation& from, const NavLocation& to) noexcept;

}  // namespace navgraph::detail
