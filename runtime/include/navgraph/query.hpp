#pragma once

#include <cstdint>
#include <span>

#include <navgraph/conditions.hpp>
#include <navgraph/graph.hpp>
#include <navgraph/path.hpp>

namespace navgraph {
namespace detail {
struct NavLocation;
struct QueryState;
}  // namespace detail

enum class SnapMode : std::uint8_t {
    /// The nearest surface in range, preferring one below the point.
    nearest,
    /// The first surface below the point, at any depth.
    below,
    /// The nearest surface within half the agent's height of the point. Over a hole, that is its edge rather than its
    /// bottom.
    same_storey,
    /// The nearest surface that is reachable from `SnapOptions::from`. For a path's goal, `from` is the path's start.
    reachable,
};

struct SnapOptions {
    SnapMode mode = SnapMode::nearest;
    /// The maximum horizontal distance. A point under an obstacle moves as far as necessary, unless this is less
    /// than 1.
    float sideways = 1;
    /// The maximum distance of the surface below the point. A negative value means the agent's height.
    float down = -1;
    /// The maximum distance of the surface above the point. A negative value means half the agent's height.
    float up = -1;
    Vec3 from;
};

/// Identifies a baked polygon of one graph. It stays valid when obstacles or filters change.
enum class PolygonId : std::uint64_t { none };

/// A position on the walkable surface, with its attributes.
struct SurfacePoint {
    Vec3 position;
    std::uint32_t floor = 0;
    std::uint32_t area = 0;
    std::uint32_t stairs = no_index;
    std::uint32_t component = 0;
    PolygonId polygon = PolygonId::none;
};

struct PathOptions {
    SnapOptions snap;
    /// If the goal is unreachable, the path leads to the nearest reachable point and the status is Status::partial.
    bool allow_partial = false;
    /// The search pauses with Status::out_of_budget after this many steps; 0 means no limit.
    std::uint32_t max_steps = 0;
    /// If positive, waypoints are added until the path is within this many metres of the surface's height.
    float height_tolerance = 0;
};

struct RayHit {
    enum class End : std::uint8_t {
        target,
        /// The ray hit a wall, a ledge, an obstacle or a banned area.
        wall,
        /// The ray reached the target in the XZ plane, but on another storey.
        other_storey,
    };
    End end = End::target;
    /// The surface point at which the ray ended.
    SurfacePoint point;
    /// The fraction of the XZ distance to the target that the ray covered.
    float fraction = 1;
    /// For `wall`, the unit normal that points away from the wall.
    Vec2 normal;
};

/// Runs queries on the walkable surface and owns their scratch memory. Each thread needs its own. Calls allocate only
/// when the scratch memory or the path must grow.
class Query {
public:
    explicit Query(const Graph& graph) noexcept : context_{&graph.data()} {}

    /// These set the filter or obstacles for all later calls, which also see later modifications; null clears them. The
    /// object must exist while it is set. An object created for another graph returns `invalid_argument`.
    Status set_filter(const Filter* filter) noexcept { return context_.set_filter(filter); }
    Status set_obstacles(const Obstacles* obstacles) noexcept { return context_.set_obstacles(obstacles); }

    /// Finds the point of the walkable surface that `point` snaps to.
    [[nodiscard]] Status snap(Vec3 point, SurfacePoint& result, const SnapOptions& options = {}) noexcept;

    /// Finds the height of the surface directly below or just above `point`. Returns `off_graph` where the agent cannot
    /// stand.
    [[nodiscard]] Status height_at(Vec3 point, float& height) noexcept;

    /// Replaces `path` with an any-angle path, each segment of which is walkable. It costs at most 1.05 times the
    /// optimum, or 1.10 times with area costs or hills, plus 0.25. A goal in another component is `unreachable` without
    /// a search.
    [[nodiscard]] Status find_path(Vec3 start, Vec3 goal, Path& path, const PathOptions& options = {}) noexcept;

    /// Continues the search that last returned `out_of_budget`, for at most `max_steps` more steps; 0 means no limit.
    /// It restarts if the filter or the obstacles have changed. Any other search on this Query cancels the paused one,
    /// after which this returns `invalid_argument`.
    [[nodiscard]] Status resume_path(Path& path, std::uint32_t max_steps) noexcept;

    /// Replaces `path` with the cheapest path to any of `goals`, and sets `goal` to that goal's index. Goals that are
    /// off the graph are ignored; `off_graph` means that the start or every goal is off the graph.
    [[nodiscard]] Status find_nearest(Vec3 start, std::span<const Vec3> goals, Path& path, std::uint32_t& goal,
                                      const SnapOptions& options = {}) noexcept;

    /// Returns `found` if a path exists, and otherwise `unreachable`. It searches only if a filter or obstacles are
    /// set.
    [[nodiscard]] Status is_reachable(Vec3 start, Vec3 goal, const SnapOptions& options = {}) noexcept;

    /// Casts a ray along the surface from `start` towards `target`. The ray follows slopes and stairs.
    [[nodiscard]] Status raycast(Vec3 start, Vec3 target, RayHit& hit, const SnapOptions& options = {}) noexcept;

    /// Moves from `start` by `movement`, sliding along walls. The result is always on the surface.
    [[nodiscard]] Status move_along(Vec3 start, Vec2 movement, SurfacePoint& result,
                                    const SnapOptions& options = {}) noexcept;

    /// Like `move_along`, for a `point` that an earlier query returned. It starts in `point.polygon` instead of
    /// snapping, so it cannot change storey or cross a wall. A polygon of another graph returns `invalid_argument`.
    [[nodiscard]] Status move_point(SurfacePoint& point, Vec2 movement) noexcept;

    /// These sample a point uniformly by area, from the whole surface or from the part reachable from `start`. They
    /// advance `seed`, and equal seeds give equal points. The first call for a region computes the area of all its
    /// polygons.
    [[nodiscard]] Status random_point(std::uint64_t& seed, SurfacePoint& result) noexcept;
    [[nodiscard]] Status random_reachable_point(Vec3 start, std::uint64_t& seed, SurfacePoint& result,
                                                const SnapOptions& options = {}) noexcept;

    /// Returns the number of search steps in the last path query.
    [[nodiscard]] std::uint32_t steps_taken() const noexcept;

    /// For internal use. `get_or_create_state` returns null if allocation fails.
    [[nodiscard]] const detail::QueryContext& conditions() const noexcept { return context_; }
    detail::QueryState* get_or_create_state() noexcept;

private:
    /// Snaps `point`. If the result is `found`, `state_` is not null.
    Status snap_location(Vec3 point, const SnapOptions& options, detail::NavLocation& location) noexcept;

    detail::QueryContext context_;
    detail::UniquePtr<detail::QueryState> state_;
};

}  // namespace navgraph
