#pragma once

#include "builder/rasterize/span_chains.hpp"

namespace navgraph::baker {

/// The side of the face that ends a free interval. Floor bounded mostly by back faces is inside a solid.
enum class FaceSide : std::uint8_t { unknown, front, back };

/// An interval of a span chain where the agent's centre can be.
struct FreeInterval {
    Interval x;
    /// The next free interval of the same chain, to the right.
    std::uint32_t next = no_index;
    FaceSide left = FaceSide::unknown, right = FaceSide::unknown;
};

/// A segment that the agent's centre must stay `radius` away from, on floors at about the segment's height.
struct ErosionCapsule {
    Vec3 from, to;
    float radius = 0;
    FaceSide face_side = FaceSide::unknown;
    /// For a wall, points to its front. Seen from behind, the face side is FaceSide::back.
    Vec2 normal;
};

/// Erodes the span chains by subtracting capsules from them.
class Erosion {
public:
    Erosion(const SpanChains& chains, const BakeConfig& config);

    void subtract(const ErosionCapsule& capsule);

    /// Returns the range of floor heights that a capsule affects, relative to its own height.
    [[nodiscard]] Interval get_height_range() const { return height_range_; }
    [[nodiscard]] std::span<const Vec3> get_capsule_ends() const { return capsule_ends_; }

    template <class Visitor>
    void for_each_free_interval(std::uint32_t chain, Visitor visit) const {
        for (std::uint32_t i = free_intervals_[chain].next; i != no_index; i = free_intervals_[i].next)
            visit(free_intervals_[i]);
    }

private:
    void subtract_horizontal(const ErosionCapsule& capsule);
    void rasterize_capsule(Vec2 a, Vec2 b, float radius, ScanlineRange scanlines);
    void subtract_interval(std::uint32_t chain, int scanline, Interval x, const ErosionCapsule& capsule);

    const SpanChains& chains_;
    const BakeConfig& config_;
    Interval height_range_;
    /// For each chain, the bounds of its remaining free intervals. They reject most redundant capsules early.
    std::vector<Interval> extents_;
    /// The x range of the current capsule in each scanline.
    std::vector<float> min_xs_, max_xs_;
    std::vector<Vec3> capsule_ends_;
    /// Linked lists. The first entries, one for each chain, are the list heads.
    std::vector<FreeInterval> free_intervals_;
};

/// Erodes from where the floor ends: at drops, at steps that are too high, and under low ceilings.
void subtract_ledges(SpanChains& chains, const BakeConfig& config, Erosion& erosion);

/// Erodes from the parts of walls between step height and head height above the adjacent floor.
void subtract_walls(std::span<const Wall> walls, std::span<const Face> faces, const SpanChains& chains,
                    const BakeConfig& config, Erosion& erosion);

}  // namespace navgraph::baker
