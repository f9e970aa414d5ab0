#pragma once

#include <optional>
#include <vector>

#include "builder/common/float4.hpp"
#include "markup/triangle_batches.hpp"

namespace navgraph::baker {

/// Tests whether downward faces are the undersides of solids, by vertical rays through the level's triangles.
class UndersideQuery {
public:
    UndersideQuery(std::span<const TriangleBatch> batches, std::span<const PartTags> parts, const Agent& agent);

    /// Returns the distance from a point on a downward face to the upward face below it, or infinity if there is none.
    /// Returns nullopt if the face is the underside of something.
    [[nodiscard]] std::optional<float> measure_gap(Vec3 point);

private:
    struct PlanTriangle {
        /// The minimum x and z, and the negated maximum x and z.
        Float4 box;
        const Triangle* triangle = nullptr;
    };

    /// Returns the triangles of a batch that are not vertical. They are cached, because rays tend to hit the same
    /// batches.
    [[nodiscard]] std::span<const PlanTriangle> get_plan_triangles(std::size_t batch);

    std::span<const TriangleBatch> batches_;
    std::span<const PartTags> parts_;
    float agent_height_;
    std::vector<std::optional<std::vector<PlanTriangle>>> plan_triangles_;
    std::vector<std::size_t> distant_batches_;
};

}  // namespace navgraph::baker
