#include "support/level_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace navgraph::support {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

Quad make_rectangle(Range x, Range z, float y) {
    return {{{x.min, y, z.min}, {x.min, y, z.max}, {x.max, y, z.max}, {x.max, y, z.min}}};
}

Quad lower_quad(Quad quad, float depth) {
    for (Vec3& corner : quad) corner.y -= depth;
    return quad;
}

}  // namespace

Vec2 make_direction(double degrees) {
    const double angle = std::fmod(degrees, 360) * radians_per_degree;
    return {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
}

Vec3 LevelTransform::apply(Vec3 point) const {
    const double cos = std::cos(degrees * radians_per_degree), sin = std::sin(degrees * radians_per_degree);
    const double x = double{point.x} * scale.x, z = double{point.z} * scale.z;
    return {static_cast<float>(x * cos - z * sin + offset.x), point.y * scale.y + offset.y,
            static_cast<float>(x * sin + z * cos + offset.z)};
}

Vec3 LevelTransform::apply_inverse(Vec3 point) const {
    const Vec3 rotated = LevelTransform{.degrees = -degrees}.apply(point - offset);
    return {rotated.x / scale.x, rotated.y / scale.y, rotated.z / scale.z};
}

baker::Triangle LevelTransform::apply(const baker::Triangle& triangle) const {
    baker::Triangle result{apply(triangle.a), apply(triangle.b), apply(triangle.c), triangle.part};
    if (scale.x * scale.y * scale.z < 0) std::swap(result.b, result.c);
    return result;
}

baker::Scene LevelTransform::apply(baker::Scene scene) const {
    for (baker::Triangle& triangle : scene.triangles) triangle = apply(triangle);
    for (baker::SceneObject& object : scene.objects) object.position = apply(object.position);
    return scene;
}

Bounds compute_scene_bounds(const baker::Scene& scene) {
    Bounds bounds = empty_bounds;
    for (const baker::Triangle& triangle : scene.triangles)
        for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) bounds = including(bounds, corner);
    return bounds;
}

void LevelBuilder::begin_object(const std::string& name, baker::ScenePart part) {
    part.object = static_cast<std::uint32_t>(scene_.objects.size());
    add_marker(name, {});
    scene_.parts.push_back(std::move(part));
}

void LevelBuilder::add_marker(const std::string& name, Vec3 position) {
    for (std::size_t i = transforms_.size(); i-- > 0;) position = transforms_[i].apply(position);
    scene_.objects.push_back({.name = name, .position = position});
}

void LevelBuilder::with_transform(const LevelTransform& transform, const std::function<void()>& build) {
    transforms_.push_back(transform);
    build();
    transforms_.pop_back();
}

void LevelBuilder::with_flipped_faces(const std::function<void()>& build) {
    const std::size_t first = scene_.triangles.size();
    build();
    for (std::size_t i = first; i < scene_.triangles.size(); ++i)
        std::swap(scene_.triangles[i].b, scene_.triangles[i].c);
}

void LevelBuilder::add_triangle(Vec3 a, Vec3 b, Vec3 c) {
    if (a == b || b == c || c == a) return;
    if (scene_.parts.empty()) begin_object("level");
    baker::Triangle transformed{a, b, c, static_cast<std::uint32_t>(scene_.parts.size() - 1)};
    for (std::size_t i = transforms_.size(); i-- > 0;) transformed = transforms_[i].apply(transformed);
    scene_.triangles.push_back(transformed);
}

void LevelBuilder::add_quad(const Quad& corners) {
    add_triangle(corners[0], corners[1], corners[2]);
    add_triangle(corners[0], corners[2], corners[3]);
}

void LevelBuilder::add_floor_quad(Range x, Range z, float y) { add_quad(make_rectangle(x, z, y)); }

void LevelBuilder::add_sides_and_top(const Quad& bottom, const Quad& top) {
    add_quad(top);
    for (std::size_t i = 0; i < 4; ++i) add_quad({bottom[i], bottom[(i + 1) % 4], top[(i + 1) % 4], top[i]});
}

void LevelBuilder::add_solid(const Quad& bottom, const Quad& top) {
    add_sides_and_top(bottom, top);
    with_flipped_faces([&] { add_quad(bottom); });
}

void LevelBuilder::add_box(Range x, Range y, Range z) {
    if (x.min < x.max && y.min < y.max && z.min < z.max)
        add_solid(make_rectangle(x, z, y.min), make_rectangle(x, z, y.max));
}

void LevelBuilder::add_bottomless_box(Range x, Range y, Range z) {
    add_sides_and_top(make_rectangle(x, z, y.min), make_rectangle(x, z, y.max));
}

void LevelBuilder::add_slab(Range x, Range z, float y) { add_box(x, {y - slab_thickness, y}, z); }

void LevelBuilder::add_slab_with_hole(Range x, Range z, float y, Range hole_x, Range hole_z) {
    add_slab({x.min, hole_x.min}, z, y);
    add_slab({hole_x.max, x.max}, z, y);
    add_slab(hole_x, {z.min, hole_z.min}, y);
    add_slab(hole_x, {hole_z.max, z.max}, y);
}

void LevelBuilder::add_wall_with_door(Range x, Range y, Range z, Range door_z, float lintel_height) {
    add_box(x, y, {z.min, door_z.min});
    add_box(x, y, {door_z.max, z.max});
    add_box(x, {lintel_height, y.max}, door_z);
}

void LevelBuilder::add_ramp(Range x, Range y, Range z) {
    Quad top = make_rectangle(x, z, y.min);
    top[2].y = top[3].y = y.max;
    add_solid(lower_quad(top, slab_thickness), top);
}

void LevelBuilder::add_column(Vec2 centre, Range y, float bottom_radius, float top_radius, int side_count) {
    for (int side = 0; side < side_count; ++side) {
        const Vec2 from = make_direction(360.0 * (side + 1) / side_count),
                   to = make_direction(360.0 * side / side_count);
        const Quad face{at_height(centre + from * bottom_radius, y.min), at_height(centre + to * bottom_radius, y.min),
                        at_height(centre + to * top_radius, y.max), at_height(centre + from * top_radius, y.max)};
        add_quad(face);
        add_triangle(at_height(centre, y.max), face[3], face[2]);
        add_triangle(at_height(centre, y.min), face[1], face[0]);
    }
}

void LevelBuilder::add_stairs(const Flight& flight) {
    const Range z{flight.foot.z - flight.width / 2, flight.foot.z + flight.width / 2};
    for (int step = 0; step < flight.step_count; ++step) {
        const Range x{flight.foot.x + flight.run * step, flight.foot.x + flight.run * (step + 1)};
        const float top = flight.foot.y + flight.rise * (step + 1);
        switch (flight.tread_style) {
            case TreadStyle::solid:
                add_box(x, {flight.foot.y, top}, z);
                break;
            case TreadStyle::open:
                add_box(x, {top - std::max(flight.rise, slab_thickness), top}, z);
                break;
            case TreadStyle::floating:
                add_box({x.min + 0.03F, x.max}, {top - 0.04F, top}, z);
                break;
            case TreadStyle::bevelled:
                add_box(x, {flight.foot.y, top - 0.06F}, z);
                add_solid(make_rectangle(x, z, top - 0.06F), make_rectangle({x.min + 0.04F, x.max}, z, top));
                break;
        }
    }
}

Vec3 LevelBuilder::add_switchback(const Flight& first) {
    add_stairs(first);
    const Vec3 landing = first.get_head();
    add_slab({landing.x, landing.x + first.width}, {landing.z - first.width / 2, landing.z + first.width * 1.5F},
             landing.y);

    Flight second = first;
    second.foot = {};
    const LevelTransform reversed{.degrees = 180, .offset = landing + Vec3{0, 0, first.width}};
    with_transform(reversed, [&] { add_stairs(second); });
    return reversed.apply(second.get_head());
}

void LevelBuilder::add_spiral(const SpiralStairs& add_spiral) {
    const Vec2 centre = plan(add_spiral.centre);
    for (int step = 0; step < add_spiral.step_count; ++step) {
        const Vec2 from = make_direction(360.0 * step / add_spiral.treads_per_turn);
        const Vec2 to = make_direction(360.0 * (step + 1) / add_spiral.treads_per_turn);
        const float y = add_spiral.centre.y + add_spiral.rise * (step + 1);
        const Quad top{
            at_height(centre + from * add_spiral.inner_radius, y), at_height(centre + to * add_spiral.inner_radius, y),
            at_height(centre + to * add_spiral.outer_radius, y), at_height(centre + from * add_spiral.outer_radius, y)};
        add_solid(lower_quad(top, add_spiral.rise), top);
    }
    add_column(centre, {add_spiral.centre.y, add_spiral.centre.y + add_spiral.rise * add_spiral.step_count + 1},
               add_spiral.inner_radius, add_spiral.inner_radius, add_spiral.treads_per_turn);
}

void LevelBuilder::add_terrain(Range x, Range z, float cell_size, const std::function<float(Vec2)>& get_height) {
    const long column_count = std::lround((x.max - x.min) / cell_size),
               row_count = std::lround((z.max - z.min) / cell_size);
    const auto get_corner = [&](long column, long row) {
        const Vec2 position{x.min + cell_size * column, z.min + cell_size * row};
        return at_height(position, get_height(position));
    };
    for (long row = 0; row < row_count; ++row)
        for (long column = 0; column < column_count; ++column)
            add_quad({get_corner(column, row), get_corner(column, row + 1), get_corner(column + 1, row + 1),
                      get_corner(column + 1, row)});
}

}  // namespace navgraph::support
