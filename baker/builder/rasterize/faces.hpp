#pragma once

#include <array>
#include <tuple>

#include "builder/input/walkability.hpp"
#include "builder/rasterize/scanlines.hpp"

namespace navgraph::baker {

/// A triangle, or two that form a planar convex quad. x and z are in chunk-local quanta, and y is in metres.
struct FaceOutline {
    /// The vertices. A triangle repeats its first vertex as the fourth, so that loops need no branch.
    Float4::Floats xs{}, ys{}, zs{};
    std::uint32_t vertex_count = 3;
    Interval x, y, z;

    [[nodiscard]] Vec3 get_vertex(std::size_t i) const { return {xs[i], ys[i], zs[i]}; }
};

/// In quanta: the minimum dilation of a face (conservative rasterization), so that faces that share an edge leave no
/// gap.
inline constexpr float raster_epsilon = 0.25F;

struct Plane {
    float intercept = 0, slope_x = 0, slope_z = 0;
    [[nodiscard]] LinearFunction get_scanline_line(float z) const { return {intercept + slope_z * z, slope_x}; }
    [[nodiscard]] float get_height(Vec2 point) const { return get_scanline_line(point.z)(point.x); }
};

enum class FaceKind : std::uint8_t {
    floor,
    steep,    ///< Faces up, and is floor only where it is a bevel.
    ceiling,  ///< Never floor; it limits the headroom of the floor below.
};

/// A face with non-zero area in plan view. Its outline is counter-clockwise, like a navmesh polygon's.
struct Face {
    FaceOutline outline;
    Plane plane;
    /// The clearance that the agent needs above it. It is larger on a slope, where the body also extends over lower
    /// floor.
    float headroom = 0;
    /// The index of the first face with the same flat plane and tags. Such faces are consecutive.
    std::uint32_t plane_id = 0;
    FaceKind kind = FaceKind::floor;
    std::uint8_t area = 0;
    /// `flat`: it has a single height. `nearly_flat` is weaker: it slopes no more than an imprecisely modelled floor.
    bool flat = false, nearly_flat = false;
    bool faces_up = true, marked_as_stairs = false;

    /// Of two coincident faces, the one with the higher priority is the floor.
    [[nodiscard]] auto get_priority() const { return std::tuple(kind == FaceKind::floor, area, plane_id); }
};

/// A face that is too thin in plan view to be certain of intersecting a scanline.
struct Wall {
    FaceOutline outline;
    /// The ends of its footprint, the lower z first.
    Vec2 from, to;
    /// Points to its front. Not normalized.
    Vec2 normal;
    /// Its footprint is a line segment.
    bool vertical = true;
};

struct ClassifiedFaces {
    /// The floors, and then the steep faces.
    std::vector<Face> faces;
    std::size_t floor_count = 0;
    std::vector<Face> ceilings;
    std::vector<Wall> walls;
    /// The height range of the floors, and the largest headroom that any of them needs.
    Interval heights;
    float max_headroom = 0;

    [[nodiscard]] std::span<const Face> get_floors() const { return std::span(faces).first(floor_count); }
    [[nodiscard]] std::span<const Face> get_steep_faces() const { return std::span(faces).subspan(floor_count); }
};

/// Classifies `triangles` as floors, steep faces, ceilings and walls. Omits those that cannot affect any floor.
[[nodiscard]] ClassifiedFaces classify_faces(const Level& level, std::span<const std::uint32_t> triangles,
                                             const BakeConfig& config, ChunkPosition chunk);

/// Returns the floors, steep faces and ceilings of `triangles`, without culling.
[[nodiscard]] std::vector<Face> make_all_faces(const Level& level, std::span<const std::uint32_t> triangles,
                                               const BakeConfig& config, ChunkPosition chunk);

}  // namespace navgraph::baker
