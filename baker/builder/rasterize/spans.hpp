#pragma once

#include "builder/rasterize/faces.hpp"
#include "builder/rasterize/scanline_aabb_index.hpp"

namespace navgraph::baker {

/// The intersection of a face with a scanline. One span may represent many faces of the same flat plane.
struct Span {
    Interval x;
    LinearFunction y;
    /// The Face::plane_id of its face.
    std::uint32_t face = 0;
    FaceKind kind = FaceKind::floor;
    std::uint8_t area = 0;
    /// A copy of Face::flat, which avoids a cache miss.
    bool flat = false;
    /// A volume changed its area from that of its face.
    bool area_overridden : 1 = false;
    /// Set by ClearanceFilter: a ceiling, not the face's own edge, ends the span on that side.
    bool ceiling_at_left : 1 = false, ceiling_at_right : 1 = false;

    /// Returns whether it represents one unmodified face. All such spans of a face belong to one patch.
    [[nodiscard]] bool is_single_face() const { return !flat && !area_overridden; }
};

/// Returns the spans of each scanline, sorted by x.
[[nodiscard]] CsrVector<Span> rasterize_faces(std::span<const Face> faces, const BakeConfig& config);

/// Adds the parts of steep faces that have headroom and lie between two floors within a step of each other.
void add_bevels(CsrVector<Span>& spans, const ClassifiedFaces& faces, const BakeConfig& config);

/// Changes the area of, or removes, the floor inside `volumes`.
void apply_volumes(CsrVector<Span>& spans, std::span<const Face> faces, const Level& level,
                   std::span<const std::uint32_t> volumes, const BakeConfig& config, ChunkPosition chunk);

/// In quanta. Shorter spans are rounding artefacts.
inline constexpr float min_span_length = 1.5F;

inline constexpr auto get_span_box = [](const Span& span) {
    return ScanlineAabbIndex::Box{span.x, span.y.compute_image(span.x)};
};
inline constexpr auto get_span_start = [](const Span& span) { return span.x.low; };

}  // namespace navgraph::baker
