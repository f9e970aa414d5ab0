#pragma once

#include <string>

#include "builder/common/simd_aabb.hpp"
#include "builder/input/bake_context.hpp"

namespace navgraph::baker {

/// Queries the level's source triangles, where the navmesh is not exact enough or an object's name is needed.
class SourceFloorQuery {
public:
    explicit SourceFloorQuery(const BakeContext& context) : context_(context) {}

    struct Hit {
        const Triangle* triangle = nullptr;
        float height = 0;
    };

    /// Returns the highest floor directly below or above `point`, within a step of it.
    [[nodiscard]] Hit find_floor(Vec3 point);

    /// Returns the name of the object that has the floor at `point`, or an empty string.
    [[nodiscard]] std::string find_object_name(Vec3 point);

    /// Returns a message suffix such as " ("Stairs_B")", or an empty string if the floor at `point` has no name.
    [[nodiscard]] std::string format_object_name(Vec3 point);

private:
    static constexpr std::size_t batch_size = 16;

    void cache_floors(std::span<const std::uint32_t> triangles);

    const BakeContext& context_;
    /// The floor triangles of the most recently queried chunk.
    const std::uint32_t* cached_chunk_ = nullptr;
    std::vector<std::pair<SimdAabb, const Triangle*>> floors_;
    /// The bounds of each `batch_size` consecutive triangles, which meshes tend to store close together.
    std::vector<SimdAabb> batch_bounds_;
};

}  // namespace navgraph::baker
