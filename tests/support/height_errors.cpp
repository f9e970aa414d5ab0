#include "support/height_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "support/formatting.hpp"
#include "support/level_builder.hpp"
#include "support/random.hpp"

namespace navgraph::support {
namespace {

constexpr float height_tolerance = 0.02F;

/// Returns the height of `position` above the top surface at `offset` from it, or infinity if there is none nearby.
float measure_height(const TriangleChecker& checker, Vec3 position, Vec2 offset) {
    const float ray_height = 0.6F * checker.get_agent().height;
    return checker.cast_ray(position + at_height(offset, ray_height), {0, -1, 0}, 2 * ray_height).value_or(HUGE_VALF) -
           ray_height;
}

/// Returns whether `position` is level with one side of a gap that counts as floor, such as that between two planks.
bool is_over_closed_gap(const TriangleChecker& checker, Vec3 position) {
    constexpr float max_gap_width = 0.035F;
    const float gap_depth = measure_height(checker, position, {});
    for (int i = 0; i < 16; ++i) {
        const Vec2 offset = make_direction(22.5 * i) * max_gap_width;
        if (std::abs(measure_height(checker, position, offset)) <= height_tolerance &&
            measure_height(checker, position, offset * -1.0F) < gap_depth - height_tolerance)
            return true;
    }
    return false;
}

/// Returns the height of `position` above the top surface, at the point within 1 cm where it is smallest in magnitude.
float measure_height_error(const TriangleChecker& checker, Vec3 position) {
    float error = measure_height(checker, position, {});
    for (const float radius : {0.005F, 0.01F})
        for (int i = 0; i < 16 && std::abs(error) > height_tolerance; ++i)
            if (const float height = measure_height(checker, position, make_direction(22.5 * i) * radius);
                std::abs(height) < std::abs(error))
                error = height;
    return error > height_tolerance && is_over_closed_gap(checker, position) ? 0 : error;
}

}  // namespace

std::vector<std::string> find_height_errors(BakedLevel& baked, const TriangleChecker& checker,
                                            std::size_t sample_count) {
    std::vector<const baker::Triangle*> floors;
    for (const baker::Triangle& triangle : checker.get_triangles())
        if (const Vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
            normal.y > 0.5F * length(normal))
            floors.push_back(&triangle);
    Random random(1);
    std::vector<std::string> errors;
    std::size_t snapped_count = 0;
    for (std::size_t i = 0; i < sample_count; ++i) {
        const baker::Triangle& triangle = *floors[random.next_index(floors.size())];
        const std::array vertices{triangle.a, triangle.b, triangle.c};
        const Vec3 from = vertices[i % 3], to = vertices[(i + 1) % 3];
        const Vec3 on_edge = from + (to - from) * random.next_float(0, 1);
        const Vec3 offset{random.next_float(-0.2F, 0.2F), 0, random.next_float(-0.2F, 0.2F)};
        SurfacePoint snapped;
        if (baked.query.snap(on_edge + offset, snapped) != Status::found) continue;
        ++snapped_count;
        if (const float error = measure_height_error(checker, snapped.position); std::abs(error) > height_tolerance)
            errors.push_back(fmt::format("{} is {:.3f} m above the floor", format_point(snapped.position), error));
    }
    if (snapped_count < sample_count / 10) throw std::runtime_error("fewer than 10% of the samples are on the graph");
    return errors;
}

}  // namespace navgraph::support
