#include "navmesh/sweep.hpp"

#include "navmesh/raycast.hpp"

namespace navgraph::detail {
namespace {

/// A best-first search of the polygons that intersect a thin strip around a segment. Strip and polygons are convex, so
/// edges that intersect the strip are connected within it.
class StripSearch {
public:
    StripSearch(const NavMeshView& view, Vec2 from, Vec2 to)
        : view_(view),
          from_(from),
          to_(to),
          length_(distance(from, to)),
          direction_(length_ > 0 ? (to - from) * (1 / length_) : Vec2{1, 0}),
          half_width_(std::max(compute_epsilon(from), fragment_tolerance)) {}

    SweepResult run_from(std::uint32_t polygon) {
        best_polygon_ = polygon;
        for (OpenPolygon next{-infinity, polygon}; next.polygon != no_index; next = pop_furthest()) {
            if (view_.mesh->contains(next.polygon, to_)) return make_result(next.polygon, to_, {});
            visited_[visited_count_++ % visited_.size()] = next.polygon;
            expand_polygon(next.polygon, next.reach - 8 * half_width_);
            if (visited_count_ > view_.mesh->polygons.size()) break;
        }
        const Vec2 nearest = view_.mesh->find_nearest_point(best_polygon_, to_);
        const float gap = distance(nearest, to_);
        if (gap <= half_width_) return make_result(best_polygon_, nearest, {});
        if (wall_edge_ == no_index)
            return make_result(best_polygon_, nearest, Vec2{nearest.z - to_.z, to_.x - nearest.x} * (1 / gap));
        const Vec2 a = view_.mesh->edges[wall_edge_].from;
        const Vec2 b = view_.mesh->get_edge_end(wall_polygon_, wall_edge_);
        return make_result(wall_polygon_, a + (b - a) * compute_crossing_fraction(from_, to_, a, b),
                           (b - a) * (1 / distance(a, b)));
    }

private:
    struct OpenPolygon {
        float reach;
        std::uint32_t polygon;
    };

    [[nodiscard]] SweepResult make_result(std::uint32_t polygon, Vec2 point, Vec2 wall_direction) const {
        return {{view_.project_to_surface(polygon, point), polygon}, wall_direction};
    }

    /// Returns the largest distance along the segment at which an edge is in the strip, or `nullopt` if it never is.
    [[nodiscard]] std::optional<float> compute_reach(Vec2 a, Vec2 b) const {
        const float side_a = cross(direction_, a - from_), side_b = cross(direction_, b - from_);
        const float along_a = dot(direction_, a - from_), along_b = dot(direction_, b - from_);
        SegmentClip<float> clip;
        clip.clip_to_half_plane(half_width_ + side_a, half_width_ + side_b);
        clip.clip_to_half_plane(half_width_ - side_a, half_width_ - side_b);
        clip.clip_to_half_plane(length_ + half_width_ - along_a, length_ + half_width_ - along_b);
        if (clip.empty()) return {};
        return along_a + (along_b - along_a) * (along_b > along_a ? clip.t_exit : clip.t_enter);
    }

    /// Edges behind `min_reach` lead back along the segment, and are skipped.
    void expand_polygon(std::uint32_t polygon, float min_reach) {
        const NavMesh& mesh = *view_.mesh;
        const std::uint32_t first = mesh.polygons[polygon].first_edge;
        if (const float gap = distance(mesh.find_nearest_point(polygon, to_), to_); gap < min_gap_) {
            min_gap_ = gap;
            best_polygon_ = polygon;
        }
        for (std::uint32_t edge = first; edge < first + mesh.polygons[polygon].edge_count; ++edge) {
            const auto [a, neighbour] = mesh.edges[edge];
            const Vec2 b = mesh.get_edge_end(polygon, edge);
            const std::optional<float> reach = compute_reach(a, b);
            if (!reach) continue;
            if (neighbour != no_index && view_.get_polygon_cost(neighbour) < infinity) {
                if (*reach >= min_reach && open_count_ < open_.size() && !is_visited(neighbour))
                    open_[open_count_++] = {*reach, neighbour};
            } else if (cross(b - a, to_ - a) < 0) {
                record_wall(polygon, edge, *reach, find_nearest_on_segment(to_, a, b));
            }
        }
    }

    // Of the walls that meet where the movement ends, the one nearest to the target lets it slide furthest.
    void record_wall(std::uint32_t polygon, std::uint32_t edge, float reach, Vec2 nearest) {
        const float gap = distance(nearest, to_);
        const bool is_tie = std::abs(reach - wall_reach_) <= 2 * half_width_;
        if (is_tie ? gap >= wall_gap_ : reach < wall_reach_) return;
        wall_polygon_ = polygon;
        wall_edge_ = edge;
        wall_reach_ = reach;
        wall_gap_ = gap;
    }

    [[nodiscard]] bool is_visited(std::uint32_t polygon) const {
        const auto* const end = visited_.begin() + std::min(visited_count_, visited_.size());
        return std::find(visited_.begin(), end, polygon) != end;
    }

    OpenPolygon pop_furthest() {
        const auto* const end = std::remove_if(open_.begin(), open_.begin() + open_count_,
                                               [&](OpenPolygon entry) { return is_visited(entry.polygon); });
        open_count_ = static_cast<std::size_t>(end - open_.begin());
        if (open_count_ == 0) return {0, no_index};
        return std::ranges::max(std::span(open_).first(open_count_), {}, &OpenPolygon::reach);
    }

    const NavMeshView& view_;
    Vec2 from_, to_;
    float length_;
    Vec2 direction_;
    /// Quantization bends a straight wall by a few millimetres, and an obstacle may cover a link's end by as much.
    float half_width_;
    std::array<OpenPolygon, 64> open_;
    /// A ring buffer of the most recently expanded polygons.
    std::array<std::uint32_t, 64> visited_;
    std::size_t open_count_ = 0, visited_count_ = 0;
    std::uint32_t best_polygon_ = 0, wall_polygon_ = 0, wall_edge_ = no_index;
    float min_gap_ = infinity, wall_reach_ = -infinity, wall_gap_ = infinity;
};

}  // namespace

bool are_connected_within(const NavMeshView& view, std::uint32_t from, std::uint32_t to,
                          const Rectangle& window) noexcept {
    if (from == no_index || to == no_index) return false;
    SmallPolygonSet<512> polygons(from);
    const auto may_cross = [&](Vec2 a, Vec2 b, std::uint32_t neighbour) {
        return neighbour != no_index && view.get_polygon_cost(neighbour) < infinity &&
               !clip_segment(a, b, window).empty();
    };
    return polygons.flood(*view.mesh, may_cross, [&](std::uint32_t polygon) { return polygon == to; }) == to;
}

SweepResult sweep_segment(const NavMeshView& view, const NavLocation& from, Vec2 to) noexcept {
    // The raycast is faster, and the polygon in which it ends is always reachable within the strip.
    return StripSearch(view, plan(from.position), to).run_from(raycast_view(view, from, to).polygon);
}

bool can_walk_straight(const NavMeshView& view, const NavLocation& from, const NavLocation& to) noexcept {
    if (to.polygon == no_index) return false;
    if (has_line_of_sight(view, from, to)) return true;
    const SweepResult result = sweep_segment(view, from, plan(to.position));
    return !result.is_blocked() &&
           std::abs(result.location.position.y - to.position.y) <= view.surface->world.agent.height / 2;
}

}  // namespace navgraph::detail
