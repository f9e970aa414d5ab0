#pragma once

#include "navmesh/nav_mesh_view.hpp"
#include "obstacles/polygon_clipper.hpp"

namespace navgraph::detail {

/// Finds the parts of the baked surface that a footprint reaches. On a slope, that is less than its outline.
class PartBuilder {
public:
    explicit PartBuilder(const NavSurface& surface) noexcept : view_(surface), clipper_(surface) {}

    /// Replaces the parts with those of `footprint`, sorted by polygon. Returns false if allocation fails.
    [[nodiscard]] bool build_parts(const Footprint& footprint, std::uint32_t obstacle) noexcept;
    [[nodiscard]] std::span<const ObstaclePart> get_parts() const noexcept { return parts_; }

private:
    [[nodiscard]] bool add_polygon_parts(const Footprint& footprint) noexcept;
    /// `cell` is the rectangle to which earlier bisections have limited `outline`.
    [[nodiscard]] bool add_sloped_parts(IndexRange outline, const Rectangle& cell) noexcept;
    [[nodiscard]] bool sample_heights(IndexRange outline, const Rectangle& bounds) noexcept;
    [[nodiscard]] Rectangle compute_bounds(IndexRange outline) const noexcept;

    NavMeshView view_;
    PolygonClipper clipper_;
    /// The surface heights that the footprint reaches, and the fields that the current polygon's parts share.
    HeightRange reach_;
    ObstaclePart prototype_;
    Array<ObstaclePart> parts_{view_.surface->allocator};
    Array<std::uint32_t> polygons_{view_.surface->allocator};
    Array<Vec3> samples_{view_.surface->allocator};
};

}  // namespace navgraph::detail
