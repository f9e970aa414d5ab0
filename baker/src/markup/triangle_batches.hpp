#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Consecutive triangles of one part with their bounds. Queries test the bounds first to skip most triangles.
struct TriangleBatch {
    std::span<const Triangle> triangles;
    /// A valid index into Level::parts.
    std::uint32_t part = 0;
    Bounds bounds;
};

/// This is the only pass over all triangles. Returns nullopt if a vertex is NaN or infinite.
[[nodiscard]] std::optional<std::vector<TriangleBatch>> make_triangle_batches(std::span<const Triangle> triangles,
                                                                              std::size_t part_count);

/// Returns the height of the highest solid, potentially walkable surface at `point` within [`min_height`,
/// `max_height`].
[[nodiscard]] std::optional<float> find_floor_height(std::span<const TriangleBatch> batches,
                                                     std::span<const PartTags> parts, Vec2 point, float min_height,
                                                     float max_height);

}  // namespace navgraph::baker
