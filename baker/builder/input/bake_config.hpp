#pragma once

#include <cstdint>

#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// The baker intersects the level with scanlines parallel to x, and is exact along each. Plan coordinates are measured
/// in quanta, the fixed-point step.
inline constexpr int quanta_per_scanline = 32;
inline constexpr int scanlines_per_chunk = 256;
inline constexpr int quanta_per_chunk = quanta_per_scanline * scanlines_per_chunk;
/// In quanta. Moves the chunks' x borders off round coordinates, where walls are common.
inline constexpr int chunk_x_offset = 13;

struct ChunkPosition {
    std::int32_t z = 0, x = 0;
    friend auto operator<=>(const ChunkPosition&, const ChunkPosition&) = default;

    [[nodiscard]] std::int32_t get_min_x() const { return x * quanta_per_chunk + chunk_x_offset; }
    [[nodiscard]] std::int32_t get_min_z() const { return z * quanta_per_chunk; }
};

/// The bake parameters derived from one agent: scanline spacing, and limits with their tolerances. They do not depend
/// on the node density.
struct BakeConfig {
    explicit BakeConfig(const Settings& settings);

    Agent agent;
    Vec2 origin;
    /// Metres per quantum.
    double quantum = 0;

    /// In quanta: the erosion distances from walls and from ledges.
    float wall_radius = 0, ledge_radius = 0;
    /// In quanta: floors are dilated by this distance, which closes the gaps between planks.
    float dilation = 0;
    /// In quanta: the maximum width of a steep face that counts as a bevel between two floors.
    float max_bevel_width = 0;
    /// The width of the margin around a chunk within which geometry can affect it.
    int margin_scanline_count = 0;

    /// In metres.
    float max_step = 0, min_headroom = 0;
    /// The minimum y component of a walkable face's unit normal.
    float min_normal_y = 0;

    /// In metres: floor whose height range is at most this counts as flat. Stairs have higher risers.
    [[nodiscard]] float get_max_bump_height() const { return 0.06F * agent.height; }
    [[nodiscard]] float get_margin_quanta() const {
        return static_cast<float>(margin_scanline_count * quanta_per_scanline);
    }
    /// In metres.
    [[nodiscard]] float get_scanline_spacing() const { return static_cast<float>(quantum * quanta_per_scanline); }
    [[nodiscard]] int get_scanline_count() const { return scanlines_per_chunk + 1 + 2 * margin_scanline_count; }
    /// The chunk's own scanlines start at index `margin_scanline_count`, where z is 0.
    [[nodiscard]] int get_scanline_z(int scanline) const {
        return (scanline - margin_scanline_count) * quanta_per_scanline;
    }
    [[nodiscard]] float to_quanta(float distance) const { return static_cast<float>(distance / quantum); }
};

/// In quanta: near a corner, the floor's edge is treated as straight between two scanlines if it moves at most this far
/// along x.
inline constexpr float max_ledge_chord = 5 * quanta_per_scanline;

}  // namespace navgraph::baker
