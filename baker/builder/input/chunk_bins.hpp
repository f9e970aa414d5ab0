#pragma once

#include "builder/input/bake_config.hpp"
#include "builder/input/level.hpp"

namespace navgraph::baker {

/// The triangles and volumes that can affect one chunk, as indices into the level.
struct ChunkInput {
    ChunkPosition position;
    std::span<const std::uint32_t> triangles, volumes;
};

struct ChunkRange {
    ChunkPosition first, last;

    [[nodiscard]] double get_chunk_count() const { return (last.x + 1.0 - first.x) * (last.z + 1.0 - first.z); }
    [[nodiscard]] bool contains(ChunkPosition chunk) const {
        return chunk.x >= first.x && chunk.x <= last.x && chunk.z >= first.z && chunk.z <= last.z;
    }
    template <class Visitor>
    void for_each(Visitor visit) const {
        for (std::int32_t z = first.z; z <= last.z; ++z)
            for (std::int32_t x = first.x; x <= last.x; ++x) visit(ChunkPosition{z, x});
    }
};

/// The chunks that contain floor, each with the triangles and volumes that can affect it. Empty space has no chunks.
class ChunkTriangleBins {
public:
    /// Omits `sky_triangles`, which must be sorted. Throws BakeError when the level is too large or too far from the
    /// origin.
    ChunkTriangleBins(const Level& level, const BakeConfig& config, const ImportSettings& import = {},
                      std::span<const std::uint32_t> sky_triangles = {});

    /// Chunks are sorted by position.
    [[nodiscard]] std::size_t size() const { return bins_.size(); }
    ChunkInput operator[](std::size_t chunk) const {
        return {bins_[chunk].position, bins_[chunk].triangles, bins_[chunk].volumes};
    }

    [[nodiscard]] ChunkPosition get_chunk_position(Vec2 point) const;

    /// Returns the triangles in the chunk that contains `point` and in its margin. Empty if there is no such chunk.
    [[nodiscard]] std::span<const std::uint32_t> get_triangles_near(Vec2 point) const;

    /// Returns the floor area, in square metres, of triangles that span many chunks. It detects an oversized level
    /// early.
    [[nodiscard]] double get_large_triangle_floor_area() const { return large_triangle_floor_area_; }

    struct Bin {
        ChunkPosition position;
        std::vector<std::uint32_t> triangles, volumes;
        bool has_floor = false;
    };

private:
    const BakeConfig& config_;
    std::vector<Bin> bins_;
    double large_triangle_floor_area_ = 0;
};

}  // namespace navgraph::baker
