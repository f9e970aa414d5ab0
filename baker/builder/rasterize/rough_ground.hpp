#pragma once

#include <span>
#include <vector>

#include "builder/input/walkability.hpp"

namespace navgraph::baker {

/// A triangle whose walkability was decided by the ground around it.
struct GroundTriangle {
    Triangle triangle;
    /// Not derived from the vertices, which may be nearly collinear. Not normalized.
    Vec3 normal;
    bool walkable = false;
    /// It is part of the mean surface that replaces rough facets.
    bool smoothed = false;
};

/// The changes that judging slope at the scale of the agent's foot makes to a chunk's triangles.
struct RoughGround {
    /// For each of the chunk's triangles, whether `triangles` replace it. Empty if they replace none.
    std::vector<bool> is_replaced;
    std::vector<GroundTriangle> triangles;
};

/// What happens to the facets under a plane that is too steep.
enum class SteepGround : std::uint8_t {
    keep_facets,  ///< They remain, but none is walkable.
    smooth,       ///< The plane replaces them, so that its slope can be measured.
};

/// Fits planes to foot-sized windows of the facets (see `is_facet`) among `triangles`. Where the plane is walkable, it
/// replaces the facets, however steep they are.
[[nodiscard]] RoughGround resolve_rough_ground(const Level& level, std::span<const std::uint32_t> triangles,
                                               const BakeConfig& config, ChunkPosition chunk, SteepGround steep_ground);

}  // namespace navgraph::baker
