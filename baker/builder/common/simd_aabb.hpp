#pragma once

#include <cstddef>

#include <navgraph/baker/scene.hpp>

#include "builder/common/float4.hpp"

namespace navgraph::baker {

/// Loads x, y and z. The fourth lane is unspecified.
[[nodiscard]] inline Float4 load_vertex(const Triangle& triangle, std::size_t vertex_index) {
    static_assert(sizeof(Triangle) >= 10 * sizeof(float) && offsetof(Triangle, c) == 2 * sizeof(Vec3));
    return Float4::load(reinterpret_cast<const std::byte*>(&triangle) + vertex_index * sizeof(Vec3));
}

/// An axis-aligned bounding box in SIMD registers, for loops over many triangles. The fourth lanes are unspecified.
struct SimdAabb {
    Float4 low = HUGE_VALF, high = -HUGE_VALF;

    SimdAabb() = default;
    SimdAabb(Float4 min_corner, Float4 max_corner) : low(min_corner), high(max_corner) {}
    explicit SimdAabb(const Bounds& box)
        : low(box.min.x, box.min.y, box.min.z, 0), high(box.max.x, box.max.y, box.max.z, 0) {}
    explicit SimdAabb(const Triangle& triangle) {
        // The fourth lane of the last vertex holds `part`, which would be a slow denormal float.
        const Float4 a = load_vertex(triangle, 0), b = load_vertex(triangle, 1),
                     c = load_vertex(triangle, 2).swizzle<0, 1, 2, 2>();
        low = min(min(a, b), c);
        high = max(max(a, b), c);
    }

    [[nodiscard]] Bounds to_bounds() const {
        const Float4::Floats min_corner = low.to_floats(), max_corner = high.to_floats();
        return {{min_corner[0], min_corner[1], min_corner[2]}, {max_corner[0], max_corner[1], max_corner[2]}};
    }
    [[nodiscard]] SimdAabb merged_with(const SimdAabb& other) const {
        return {min(low, other.low), max(high, other.high)};
    }

    [[nodiscard]] bool intersects(const SimdAabb& other) const {
        return are_xyz_set((low <= other.high) & (other.low <= high));
    }
    [[nodiscard]] bool contains(const SimdAabb& other) const {
        return are_xyz_set((low <= other.low) & (other.high <= high));
    }
    /// Returns the size along the longest axis.
    [[nodiscard]] float get_max_extent() const { return (high - low).swizzle<0, 1, 2, 2>().reduce_max(); }

private:
    static bool are_xyz_set(Float4::Mask mask) { return (mask.get_bits() & 7) == 7; }
};

}  // namespace navgraph::baker
