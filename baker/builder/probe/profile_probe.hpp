#pragma once

#include <functional>
#include <optional>

#include "builder/probe/level_index.hpp"

namespace navgraph::baker {

enum class SupportType : std::uint8_t {
    floor,
    steep,
    forbidden,  ///< The slope is walkable, but the surface is an obstacle or is in a blocked volume.
    crack,      ///< A gap in the surface that is too short to matter.
    none,
};

/// A short section of a probe's path with constant support, obstacles and ceiling.
struct ProbeSegment {
    Vec3 from, to;
    /// The length of the probe's path up to `from`.
    float path_distance = 0;
    SupportType support = SupportType::none;
    /// The supporting triangle. Without support, it is a triangle that would be walkable if it were not ignored or
    /// inverted, or null.
    const Triangle* floor_triangle = nullptr;
    /// The highest triangle that the probe passed over without being supported by it.
    const Triangle* step_triangle = nullptr;
    float step_top = -infinity;
    /// A triangle that was too high to climb. The probe passes through it.
    const Triangle* wall = nullptr;
    /// Null unless the clearance is less than the agent's height.
    const Triangle* ceiling = nullptr;
    float clearance = infinity;

    [[nodiscard]] Vec3 get_midpoint() const { return (from + to) * 0.5F; }
    [[nodiscard]] float get_length() const { return distance(plan(from), plan(to)); }
};

/// The behaviour of a probe where the surface drops by more than the step height.
enum class LedgePolicy : std::uint8_t {
    descend,
    step_down,  ///< Descends at most twice the step height.
    keep_height,
};

/// The point at which the agent's limits stop a straight probe.
struct ProbeHit {
    /// The last supported position.
    Vec3 position;
    /// True if the surface ends at a drop, and false if an obstacle blocks the probe.
    bool is_ledge = false;
    /// The blocking triangle, or the supporting triangle at a ledge. It may be null.
    const Triangle* hit_triangle = nullptr;
    /// True if `hit_triangle` is a low ceiling.
    bool is_ceiling = false;
};

/// Sweeps a zero-radius agent along a line through the level's source triangles. It climbs, crouches and descends
/// regardless of the agent's limits, and records the height profile. Each thread needs its own instance.
class ProfileProbe {
public:
    /// Called after each segment. Returning false stops the probe.
    using ContinuePredicate = std::function<bool(const ProbeSegment&)>;

    ProfileProbe(const LevelIndex& index, const BakeConfig& config);

    void reset(Vec3 position, LedgePolicy ledge_policy);
    /// Extends the path to `target`. Returns false if `should_continue` stopped the probe.
    bool advance_to(Vec2 target, const ContinuePredicate& should_continue = {});
    [[nodiscard]] std::span<const ProbeSegment> get_segments() const { return segments_; }

    /// Starts a new probe along the unit vector `direction`. Returns nullopt if the agent can travel `max_distance`.
    [[nodiscard]] std::optional<ProbeHit> find_first_hit(Vec3 from, Vec2 direction, float max_distance);

    /// A fast test of whether a probe from the navmesh boundary immediately meets a wall or a cliff.
    [[nodiscard]] bool is_trivially_blocked(Vec3 from, Vec2 direction) const;

    [[nodiscard]] const LevelIndex& get_index() const { return index_; }
    [[nodiscard]] const BakeConfig& get_config() const { return config_; }

    /// Surfaces are extended by this length so that rounding never opens a crack between them.
    static constexpr float surface_extension = 0.005F;

private:
    /// The intersection of a triangle with the vertical plane of the probe.
    struct TriangleSlice {
        Interval range;
        float first_y = 0, last_y = 0;
        const Triangle* triangle = nullptr;
        /// `none` for a face that gives no support from above.
        SupportType support = SupportType::none;
        bool solid = true, is_vertical = false;

        [[nodiscard]] float get_height(float position) const;
    };
    struct BlockedRange {
        Interval range, y;
    };
    /// A slice and its height range within one segment.
    struct ActiveSlice {
        const TriangleSlice* slice;
        Interval y;
    };

    void slice_triangles(Vec2 origin, Vec2 direction, float leg_length);
    void slice_volumes(Vec2 origin, Vec2 direction, float leg_length);
    [[nodiscard]] bool advance_leg(Vec2 origin, Vec2 direction, float leg_length,
                                   const ContinuePredicate& should_continue);
    void climb_obstacles(ProbeSegment& segment);
    void find_support(ProbeSegment& segment, Interval range);
    void find_ceiling(ProbeSegment& segment) const;

    const LevelIndex& index_;
    BakeConfig config_;
    /// The probe passes under geometry above `min_clearance_`, and over geometry below `max_climb_`.
    float min_clearance_, max_climb_;

    LedgePolicy ledge_policy_ = LedgePolicy::descend;
    Vec3 position_;
    float path_length_ = 0, unsupported_length_ = 0;
    std::vector<ProbeSegment> segments_;

    std::vector<std::uint32_t> query_results_;
    std::vector<TriangleSlice> slices_;
    std::vector<BlockedRange> blocked_ranges_;
    std::vector<ActiveSlice> active_slices_;
    std::vector<float> breakpoints_;
};

}  // namespace navgraph::baker
