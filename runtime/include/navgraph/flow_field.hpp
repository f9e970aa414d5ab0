#pragma once

#include <span>

#include <navgraph/node_graph.hpp>

namespace navgraph {
namespace detail {
struct FieldData;
}

/// The result of sampling a flow field at a unit's position.
struct FlowSample {
    /// The unit vector towards `target`, or zero at the target.
    Vec2 direction;
    /// A position that the unit can walk to in a straight line. Do not move past it. For a jump, drop or link, the unit
    /// is at the link's start and this is its end.
    Vec3 target;
    /// The remaining cost to the goal.
    float cost = 0;
    /// `kind` and `connection` have the same meaning as in Waypoint.
    Travel kind = Travel::walk;
    std::uint32_t connection = no_index;
    /// If `target` is a goal, this is its index in the goals passed to `build_field`; otherwise it is `no_index`.
    std::uint32_t goal = no_index;
};

/// The cheapest path from every node to its nearest goal. NodeQuery builds, updates and samples it. Threads may sample
/// it concurrently, each with its own NodeQuery, while none builds or updates it. It refers to the NodeGraph that it
/// was built from.
class FlowField {
public:
    /// Returns the cost to the goal by NodeId. A cost is infinite if there is no path or it exceeds the field's
    /// `max_cost`. The span is empty until a build has returned `found`.
    [[nodiscard]] std::span<const float> costs() const noexcept;
    /// Returns the next node by NodeId. It is `no_index` at a goal and where there is no path.
    [[nodiscard]] std::span<const NodeId> next() const noexcept;

private:
    friend class NodeQuery;
    detail::UniquePtr<detail::FieldData> data_;
};

}  // namespace navgraph
