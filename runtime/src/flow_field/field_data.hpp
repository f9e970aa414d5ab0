#pragma once

#include <navgraph/flow_field.hpp>

#include "node_graph/delta_stepping.hpp"

namespace navgraph::detail {

struct FieldData {
    explicit FieldData(const NodeData& source) noexcept : nodes(&source), checksum(source.graph->checksum) {}

    struct Goal {
        NodeId node;
        std::uint32_t index;
        /// `polygon` is a baked polygon index.
        NavLocation location;
    };
    enum class State : std::uint8_t { unset, needs_build, building, built };

    /// In metres. A unit this near to a visible goal heads straight for it.
    static constexpr float approach_radius = 10;
    /// Orders points by strips of that width along z, and then by x.
    [[nodiscard]] static std::pair<std::int32_t, float> make_position_key(Vec2 point) {
        return {floor_to_int(point.z / approach_radius), point.x};
    }

    /// Also compares the checksum, because a new graph may have the address of a destroyed one.
    [[nodiscard]] bool belongs_to(const NodeData& data) const {
        return nodes == &data && checksum == data.graph->checksum;
    }

    const NodeData* nodes;
    std::uint64_t checksum;
    State state = State::unset;

    /// The arguments of `build_field`.
    Array<Vec3> requested_goals{nodes->surface->allocator};
    NodeOptions options;
    float max_cost = infinity;

    /// Sorted by node.
    Array<Goal> goals{nodes->surface->allocator}, new_goals{nodes->surface->allocator};
    /// Indices of the `goals` whose node is in a different grid cell from their position.
    Array<std::uint32_t> displaced_goals{nodes->surface->allocator};
    /// Indices of all `goals`, sorted by `make_position_key`.
    Array<std::uint32_t> goals_by_position{nodes->surface->allocator};
    DeltaSteppingSearch search{*nodes};
    Revision revision;
};

}  // namespace navgraph::detail
