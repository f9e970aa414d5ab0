#pragma once

#include <cstdint>
#include <string_view>

#include <navgraph/formats/vec.hpp>

namespace navgraph {

/// The value of an index field that refers to nothing.
inline constexpr std::uint32_t no_index = UINT32_MAX;

/// The upright cylinder that a graph was baked for. Its limits are inclusive.
struct Agent {
    float radius = 0.4F;
    float height = 1.8F;
    float max_step = 0.4F;
    float max_slope = 45;     ///< Degrees.
    float jump_distance = 0;  ///< The widest gap that the agent jumps; 0 disables jumps.
    float drop_height = 0;    ///< The deepest drop that the agent takes; 0 disables drops.
    friend bool operator==(const Agent&, const Agent&) = default;
};

/// The grid whose cells hold the nodes. The minimum corner of cell (0, 0) is `origin`.
struct Lattice {
    Vec2 origin;
    float tile_size = 4;
    std::uint32_t nodes_per_tile = 5;
    [[nodiscard]] double spacing() const { return double{tile_size} / nodes_per_tile; }
};

/// How an agent leaves a waypoint or traverses a link.
enum class Travel : std::uint8_t { walk, stairs, jump, drop, link };

/// A surface type with its own cost. Area 0 is ordinary walkable surface, named "default".
struct Area {
    std::string_view name;
    float cost = 1;  ///< The cost per metre walked.
};

/// A storey. Storeys are numbered upwards from 0.
struct Floor {
    std::string_view name;  ///< Empty unless the settings give one.
    float height = 0;
    float area = 0;  ///< Square metres that the agent's centre can reach.
};

/// A flight of steps or a ramp from one storey to another, including its landings.
struct Stairs {
    std::uint32_t lower_floor = 0, upper_floor = 0;
    Vec3 foot, head;
    Vec2 direction;  ///< The unit direction of ascent at the foot.
    float width = 0;
    bool ramp = false;  ///< True if there are no steps.
    [[nodiscard]] float rise() const { return head.y - foot.y; }
};

/// A connection between two points that is not walked: a jump, a drop, a ladder, a lift or a teleporter.
struct OffMeshLink {
    std::string_view name;
    Vec3 from, to;
    float cost = 0;
    Travel kind = Travel::link;
    bool two_way = true;
};

}  // namespace navgraph
