#pragma once

#include "flow_field/field_view.hpp"

namespace navgraph::detail {

/// The node that a unit heads for, and the first corner of the shortest walk to it.
struct SteeringTarget {
    NodeTarget target;
    /// The unit keeps this target, or gets a better one, while it stays in `window`.
    Rectangle window;
    /// The walk enters no polygon that costs more than this and more than the one before it.
    float max_cost = infinity;
    Vec3 corner;
    float walk_length = 0;
    /// True if `corner` is the target itself.
    bool is_visible = false;
};

/// Returns `unreachable` if the unit is outside the field. `own_node` is the node of the region that contains the unit.
[[nodiscard]] Status find_steering_target(NodeQueryState& state, const FieldView& field_view, NodeId own_node,
                                          SteeringTarget& steering) noexcept;

}  // namespace navgraph::detail
