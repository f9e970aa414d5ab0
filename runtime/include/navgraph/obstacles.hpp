#pragma once

#include <cstdint>
#include <span>

#include <navgraph/filter.hpp>
#include <navgraph/node_graph.hpp>

namespace navgraph {
namespace detail {
struct ObstacleData;
struct ObstacleOverlay;
}  // namespace detail

/// An upright box.
struct Box {
    Vec3 centre, half_size;
    /// The direction of the box's local x axis. It may have any non-zero length.
    Vec2 x_axis{1, 0};
};

/// An upright cylinder.
struct Cylinder {
    /// The centre of the bottom face.
    Vec3 base;
    float radius = 0, height = 0;
};

/// An upright prism over a convex outline.
struct Prism {
    static constexpr std::size_t max_vertex_count = 16;

    /// 1 to `max_vertex_count` vertices, in either winding. They are copied. A concave outline is `invalid_argument`.
    std::span<const Vec2> outline;
    float bottom = 0, top = 0;
};

/// An id is invalid after its obstacle has been removed.
enum class ObstacleId : std::uint64_t { none };

/// Temporary obstacles, stored as an overlay that leaves the graph unchanged. Pass each obstacle's real size: it is
/// inflated by the agent's radius, and affects the surface wherever the agent's body would intersect it. Threads may
/// query with it concurrently, but not while it is being modified. A call that fails changes nothing.
class Obstacles {
public:
    /// Obstacles created from a Graph apply to Query; those created from a NodeGraph also apply to NodeQuery. The
    /// argument must outlive the result.
    static Result<Obstacles> create(const Graph& graph) noexcept;
    static Result<Obstacles> create(const NodeGraph& nodes) noexcept;

    /// `cost` is added to the cost per metre inside the obstacle. The costs of overlapping obstacles are summed.
    [[nodiscard]] Status add(const Bounds& box, ObstacleId& id, float cost = banned) noexcept;
    [[nodiscard]] Status add(const Box& box, ObstacleId& id, float cost = banned) noexcept;
    [[nodiscard]] Status add(const Cylinder& cylinder, ObstacleId& id, float cost = banned) noexcept;
    [[nodiscard]] Status add(const Prism& prism, ObstacleId& id, float cost = banned) noexcept;
    /// These replace an obstacle's shape in one change. It keeps its id and its cost.
    [[nodiscard]] Status move(ObstacleId id, const Bounds& box) noexcept;
    [[nodiscard]] Status move(ObstacleId id, const Box& box) noexcept;
    [[nodiscard]] Status move(ObstacleId id, const Cylinder& cylinder) noexcept;
    [[nodiscard]] Status move(ObstacleId id, const Prism& prism) noexcept;
    /// After the last obstacle is removed, every query returns exactly the baked graph's result.
    [[nodiscard]] Status remove(ObstacleId id) noexcept;

    [[nodiscard]] std::uint32_t count() const noexcept;

    /// For internal use.
    [[nodiscard]] const detail::ObstacleOverlay& overlay() const noexcept;

private:
    explicit Obstacles(detail::UniquePtr<detail::ObstacleData> data) noexcept : data_(std::move(data)) {}
    static Result<Obstacles> create(const detail::GraphData& graph, const detail::NodeData* nodes) noexcept;

    detail::UniquePtr<detail::ObstacleData> data_;
};

}  // namespace navgraph
