#pragma once

#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::detail {

/// In metres. Walked distances are measured between heights this far apart, so that steps count as a slope.
inline constexpr float profile_stride = 0.5F;

/// Returns whether heights in `range` lengthen a walk by at most 2%.
inline bool is_level(HeightRange range) { return range.high - range.low <= 0.1F; }

/// Finds, for each detail mesh, how many strides may lie between its height samples before a walked distance would be
/// about 1.5% too short. Returns false if allocation fails.
[[nodiscard]] bool compute_profile_steps(const DetailMeshSet& detail_meshes, Array<std::uint8_t>& steps) noexcept;

/// The part of a path's segment that is in one polygon. It starts where the segment's previous span ends.
struct PolygonSpan {
    /// A baked polygon, which stays valid when obstacles change.
    std::uint32_t polygon = 0;
    /// The fraction of the segment at which the span ends.
    float end = 1;
};

/// Appends the spans of the straight line from `from` to `to`, and sets `is_visible` to whether it reaches `to`.
/// Returns false if allocation fails.
[[nodiscard]] bool trace_spans(const NavMeshView& view, const NavLocation& from, const NavLocation& to,
                               Array<PolygonSpan>& spans, bool& is_visible) noexcept;

/// The heights of the surface along one straight segment of a path.
class SurfaceProfile {
public:
    /// `spans` must not be empty, and the last must end at 1.
    SurfaceProfile(const NavSurface& surface, Vec3 from, Vec3 to, std::span<const PolygonSpan> spans) noexcept
        : view_(surface), from_(from), to_(to), spans_(spans), length_(distance(plan(from), plan(to))) {}

    /// Returns the length in plan view.
    [[nodiscard]] float get_length() const noexcept { return length_; }
    [[nodiscard]] std::span<const PolygonSpan> get_spans() const noexcept { return spans_; }
    /// Returns the number of equal intervals, each at most `stride` long.
    [[nodiscard]] int count_intervals(float stride = profile_stride) const noexcept {
        return 1 + floor_to_int(std::min(length_ / stride, 1e8F));
    }
    /// Returns the surface point at fraction `t`, and its baked polygon. It is fastest if `t` changes little.
    [[nodiscard]] NavLocation get_location(float t) noexcept;
    /// `steps` is the result of `compute_profile_steps`, or empty.
    [[nodiscard]] float compute_walked_length(std::span<const std::uint8_t> steps) noexcept;

    /// Replaces `points` with those between the ends that keep the polyline within `tolerance` of the surface's height.
    /// Returns false if allocation fails.
    [[nodiscard]] bool find_creases(float tolerance, Array<Vec3>& points) noexcept;

private:
    NavMeshView view_;
    Vec3 from_, to_;
    std::span<const PolygonSpan> spans_;
    float length_;
    /// The span of the last location.
    std::size_t span_index_ = 0;
};

}  // namespace navgraph::detail
