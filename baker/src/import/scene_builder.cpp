#include "import/scene_builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "io/limits.hpp"

namespace navgraph::baker {

glm::dmat4 compute_import_transform(const ImportSettings& settings, double file_unit, const glm::dmat4& file_axes) {
    glm::dmat3 axes(file_axes);
    if (settings.up == UpAxis::y) axes = glm::dmat3(1);
    if (settings.up == UpAxis::z) axes = glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0);
    glm::dmat4 transform(axes * (file_unit * settings.scale));
    transform[3] = {settings.offset[0], settings.offset[1], settings.offset[2], 1};
    return transform;
}

Vec3 transform_point(const glm::dmat4& transform, Vec3 point) {
    const auto compute_coordinate = [&](int axis) {
        // Adding 0 converts -0 to 0, so that equal positions have equal bytes.
        return static_cast<float>(transform[0][axis] * point.x + transform[1][axis] * point.y +
                                  transform[2][axis] * point.z + transform[3][axis]) +
               0.0F;
    };
    return {compute_coordinate(0), compute_coordinate(1), compute_coordinate(2)};
}

bool is_mirroring(const glm::dmat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

void check_scene_size(std::uint64_t triangle_count, std::uint64_t object_count) {
    if (triangle_count > limits::max_triangle_count)
        throw BakeError(fmt::format(
            "{} triangles after instancing exceed the limit of {}; exclude foliage and other detail from the export",
            triangle_count, limits::max_triangle_count));
    if (object_count > limits::max_object_count)
        throw BakeError(fmt::format(
            "the number of objects or instances exceeds the limit of {}; exclude scattered detail from the export",
            limits::max_object_count));
}

void SceneBuilder::reserve_triangles(std::uint64_t count) {
    check_scene_size(count, 0);
    scene_.triangles.reserve(count);
}

std::uint32_t SceneBuilder::add_object(std::string name, std::uint32_t parent, const glm::dmat4& world,
                                       Properties properties) {
    check_scene_size(0, scene_.objects.size() + 1);
    scene_.objects.push_back({std::move(name), parent, transform_point(world, {}), std::move(properties)});
    return static_cast<std::uint32_t>(scene_.objects.size() - 1);
}

std::uint32_t SceneBuilder::add_part(ScenePart part) {
    scene_.parts.push_back(std::move(part));
    return static_cast<std::uint32_t>(scene_.parts.size() - 1);
}

void SceneBuilder::add_triangles(const IndexedMesh& mesh, const glm::dmat4& world, std::uint32_t part) {
    world_positions_.resize(mesh.positions.size());
    std::ranges::transform(mesh.positions, world_positions_.begin(),
                           [&](Vec3 point) { return transform_point(world, point); });
    const bool all_finite = std::ranges::all_of(world_positions_, is_finite);
    const std::size_t second_offset = is_mirroring(world) ? 2 : 1;

    std::size_t non_finite_count = 0, degenerate_count = 0;
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        const Vec3 a = world_positions_[mesh.indices[i]];
        const Vec3 b = world_positions_[mesh.indices[i + second_offset]];
        const Vec3 c = world_positions_[mesh.indices[i + 3 - second_offset]];
        if (!all_finite && !(is_finite(a) && is_finite(b) && is_finite(c)))
            ++non_finite_count;
        else if (a == b || b == c || c == a)  // Collinear triangles are kept because they keep a mesh watertight.
            ++degenerate_count;
        else
            scene_.triangles.push_back({a, b, c, part});
    }

    const std::uint32_t object = scene_.parts[part].object;
    if (non_finite_count > 0) non_finite_[object] += non_finite_count;
    if (degenerate_count > 0)
        (glm::determinant(glm::dmat3(world)) == 0 ? zero_scale_ : degenerate_)[object] += degenerate_count;
}

void SceneBuilder::add_warnings(const WarningCounter& counter, const char* code, const char* description,
                                const char* advice) {
    for (const auto& [index, count] : counter) {
        const SceneObject& object = scene_.objects[index];
        scene_.warnings.push_back({code, fmt::format("{}: {} in '{}'; {}", description, count, object.name, advice),
                                   is_finite(object.position) ? std::optional(object.position) : std::nullopt,
                                   object.name});
    }
}

Scene SceneBuilder::finish() {
    add_warnings(non_finite_, "invalid_vertices", "triangles discarded for a NaN or infinite vertex",
                 "repair the mesh or its transform");
    add_warnings(zero_scale_, "zero_scale", "triangles discarded for a scale of zero",
                 "give the object a nonzero scale or delete it");
    // Most levels have some, so one warning covers all objects.
    if (!degenerate_.empty()) {
        std::size_t total_count = 0;
        for (const auto& [object, count] : degenerate_) total_count += count;
        const SceneObject& first = scene_.objects[degenerate_.begin()->first];
        scene_.warnings.push_back(
            {"degenerate_triangles",
             fmt::format(
                 "degenerate triangles discarded: {}, the first in '{}'; they have no area and do not affect the graph",
                 total_count, first.name),
             is_finite(first.position) ? std::optional(first.position) : std::nullopt, first.name});
    }
    add_warnings(deformed_, "deformed_mesh", "skinned or morphed meshes baked without animation or morph targets",
                 "apply the deformation before exporting if it matters");
    add_warnings(unscaled_, "scale_not_inherited", "meshes scaled by a parent whose scale they are set not to inherit",
                 "freeze the parent's scale before exporting");
    return std::move(scene_);
}

}  // namespace navgraph::baker
