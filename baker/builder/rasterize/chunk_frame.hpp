#pragma once

#include "builder/common/simd_aabb.hpp"
#include "builder/rasterize/scanlines.hpp"

namespace navgraph::baker {

/// Converts world x and z to quanta from a chunk's origin. Heights stay in metres.
class ChunkFrame {
public:
    ChunkFrame(const BakeConfig& config, ChunkPosition chunk)
        : origin_x(config.origin.x + chunk.get_min_x() * config.quantum),
          origin_z(config.origin.z + chunk.get_min_z() * config.quantum),
          quanta_per_metre_(1 / config.quantum) {}

    double origin_x, origin_z;

    [[nodiscard]] float to_local_x(float x) const { return static_cast<float>((x - origin_x) * quanta_per_metre_); }
    [[nodiscard]] float to_local_z(float z) const { return static_cast<float>((z - origin_z) * quanta_per_metre_); }
    [[nodiscard]] Float4 to_local_x(Float4 x) const { return x.rescale(origin_x, quanta_per_metre_); }
    [[nodiscard]] Float4 to_local_z(Float4 z) const { return z.rescale(origin_z, quanta_per_metre_); }
    /// Converts in single precision, which is sufficient for culling.
    [[nodiscard]] SimdAabb to_local_approximate(const SimdAabb& box) const {
        return {(box.low - rounded_origin_) * scale_ + rounding_error_,
                (box.high - rounded_origin_) * scale_ + rounding_error_};
    }
    [[nodiscard]] Vec3 to_world(Vec3 point) const {
        return {static_cast<float>(origin_x + point.x / quanta_per_metre_), point.y,
                static_cast<float>(origin_z + point.z / quanta_per_metre_)};
    }

private:
    double quanta_per_metre_;
    Float4 rounded_origin_{static_cast<float>(origin_x), 0, static_cast<float>(origin_z), 0};
    Float4 rounding_error_{to_local_x(static_cast<float>(origin_x)), 0, to_local_z(static_cast<float>(origin_z)), 0};
    Float4 scale_{static_cast<float>(quanta_per_metre_), 1, static_cast<float>(quanta_per_metre_), 0};
};

}  // namespace navgraph::baker
