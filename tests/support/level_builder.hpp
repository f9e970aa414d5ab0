#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <navgraph/baker/scene.hpp>

namespace navgraph::support {

struct Range {
    float min = 0, max = 0;
};

/// Scales, then rotates about Y, then translates.
struct LevelTransform {
    /// The rotation, from +x towards +z.
    double degrees = 0;
    Vec3 offset;
    Vec3 scale{1, 1, 1};

    [[nodiscard]] Vec3 apply(Vec3 point) const;
    [[nodiscard]] Vec3 apply_inverse(Vec3 point) const;
    /// Reverses the winding if the transform mirrors, so that the front face is preserved.
    [[nodiscard]] baker::Triangle apply(const baker::Triangle& triangle) const;
    [[nodiscard]] baker::Scene apply(baker::Scene scene) const;
};

enum class TreadStyle : std::uint8_t {
    solid,     ///< Each step is a block down to the height of the foot.
    open,      ///< Each step is a slab, so that flights can be stacked.
    floating,  ///< Thin boards with no risers, 3 cm apart in plan view.
    bevelled,  ///< Solid, with a steep chamfer on each nosing.
};

/// Straight stairs that climb towards +x. The last tread is level with the head.
struct Flight {
    /// The midpoint of the first riser's lower edge.
    Vec3 foot;
    float width = 1.5F, rise = 0.18F, run = 0.28F;
    int step_count = 17;
    TreadStyle tread_style = TreadStyle::solid;

    /// Returns the midpoint of the last tread's far edge.
    [[nodiscard]] Vec3 get_head() const { return foot + Vec3{run * step_count, rise * step_count, 0}; }
};

/// Stairs around a column. They start on its +x side, heading towards +z.
struct SpiralStairs {
    Vec3 centre;
    float inner_radius = 0.4F, outer_radius = 2, rise = 0.2F;
    int treads_per_turn = 16, step_count = 16;
};

/// Four corners, counter-clockwise seen from the front.
using Quad = std::array<Vec3, 4>;

/// Builds levels from primitive shapes. Every solid is closed and faces outwards.
class LevelBuilder {
public:
    static constexpr float slab_thickness = 0.2F;

    /// Starts a new object, to which subsequent triangles belong.
    void begin_object(const std::string& name, baker::ScenePart part = {});
    /// Adds an object with no triangles.
    void add_marker(const std::string& name, Vec3 position);
    /// Applies `transform` to everything that `build` adds. Calls may be nested.
    void with_transform(const LevelTransform& transform, const std::function<void()>& build);
    /// Reverses the winding of the triangles that `build` adds.
    void with_flipped_faces(const std::function<void()>& build);

    void add_triangle(Vec3 a, Vec3 b, Vec3 c);
    void add_quad(const Quad& corners);
    /// Adds one horizontal quad that faces up.
    void add_floor_quad(Range x, Range z, float y);
    /// Adds the solid between two quads that both face up.
    void add_solid(const Quad& bottom, const Quad& top);
    void add_box(Range x, Range y, Range z);
    void add_bottomless_box(Range x, Range y, Range z);
    /// Adds a floor slab with its top at `y`.
    void add_slab(Range x, Range z, float y);
    /// Adds four slabs around a rectangular hole.
    void add_slab_with_hole(Range x, Range z, float y, Range hole_x, Range hole_z);
    /// Adds a wall along z, with a doorway from its bottom up to `lintel_height`.
    void add_wall_with_door(Range x, Range y, Range z, Range door_z, float lintel_height);
    /// Adds a slab whose top goes from `y.min` at `x.min` to `y.max` at `x.max`. `y.max` may be less than `y.min`.
    void add_ramp(Range x, Range y, Range z);
    /// Adds a vertical prism or cone frustum.
    void add_column(Vec2 centre, Range y, float bottom_radius, float top_radius, int side_count = 12);
    void add_stairs(const Flight& flight);
    /// Adds two flights and a half landing. The second flight climbs back towards -x, on the +z side of the first.
    /// Returns the head of the second flight.
    Vec3 add_switchback(const Flight& first);
    void add_spiral(const SpiralStairs& add_spiral);
    /// Adds a heightfield as a grid of quads that face up.
    void add_terrain(Range x, Range z, float cell_size, const std::function<float(Vec2)>& get_height);

    [[nodiscard]] const baker::Scene& get_scene() const& { return scene_; }
    [[nodiscard]] baker::Scene get_scene() && { return std::move(scene_); }

private:
    void add_sides_and_top(const Quad& bottom, const Quad& top);

    baker::Scene scene_;
    std::vector<LevelTransform> transforms_;
};

[[nodiscard]] Bounds compute_scene_bounds(const baker::Scene& scene);
/// Returns the unit vector at `degrees` from +x towards +z.
[[nodiscard]] Vec2 make_direction(double degrees);

}  // namespace navgraph::support
