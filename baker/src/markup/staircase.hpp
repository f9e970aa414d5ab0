#pragma once

#include <span>
#include <vector>

#include "builder/common/plan_geometry.hpp"

namespace navgraph::baker {

/// Adjacent horizontal triangles at one height.
struct Tread {
    std::vector<Triangle> triangles;
    /// The convex hull in plan view.
    std::vector<Vec2> outline;
    Bounds bounds = empty_bounds;
    /// The front edge, above the previous tread. Its outward normal points downhill.
    OutlineSegment nose;

    [[nodiscard]] float get_height() const { return bounds.max.y; }
};

/// Two or more consecutive ascending treads. The staircase may be straight, turning or spiral.
struct Staircase {
    std::vector<Tread> treads;
    /// The rear edge of the last tread. Its outward normal points in the direction of ascent.
    OutlineSegment exit;
    /// The median height difference between consecutive treads.
    float rise = 0;
};

/// Returns whether `normal` is within 18 degrees of +Y.
[[nodiscard]] inline bool is_horizontal(Vec3 normal) {
    return normal.y > 0 && normal.y * normal.y > 0.9F * dot(normal, normal);
}

/// Detects staircases in the geometry of a prefab. The result does not depend on the order of `triangles`.
[[nodiscard]] std::vector<Staircase> find_staircases(std::span<const Triangle> triangles);

/// Returns the lower median.
[[nodiscard]] float compute_median(std::vector<float> values);

}  // namespace navgraph::baker
