#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// A triangle mesh in its local space.
struct IndexedMesh {
    std::vector<Vec3> positions;
    /// Three indices into `positions` for each triangle.
    std::vector<std::uint32_t> indices;
};

/// Returns the transform from file space to metres with Y up. `file_axes` is the axis convention that the file
/// declares, and `settings.up` overrides it.
[[nodiscard]] glm::dmat4 compute_import_transform(const ImportSettings& settings, double file_unit = 1,
                                                  const glm::dmat4& file_axes = glm::dmat4(1));

[[nodiscard]] Vec3 transform_point(const glm::dmat4& transform, Vec3 point);
[[nodiscard]] bool is_mirroring(const glm::dmat4& transform);

/// Throws BakeError if `triangle_count` or `object_count` exceeds its limit.
void check_scene_size(std::uint64_t triangle_count, std::uint64_t object_count);

/// Shared by all importers. Transforms meshes to world space, and discards and reports invalid triangles.
class SceneBuilder {
public:
    /// Call once, before adding any triangle, so that an oversized level is rejected before it is decoded.
    void reserve_triangles(std::uint64_t count);
    std::uint32_t add_object(std::string name, std::uint32_t parent, const glm::dmat4& world, Properties properties);
    std::uint32_t add_part(ScenePart part);
    void add_triangles(const IndexedMesh& mesh, const glm::dmat4& world, std::uint32_t part);
    /// Records that `object` is skinned or has active blend shapes.
    void record_deformed_mesh(std::uint32_t object) { ++deformed_[object]; }
    void record_unscaled_child(std::uint32_t object) { ++unscaled_[object]; }
    [[nodiscard]] Scene finish();

private:
    /// The number of occurrences of one problem in each object.
    using WarningCounter = std::map<std::uint32_t, std::size_t>;
    void add_warnings(const WarningCounter& counter, const char* code, const char* description, const char* advice);

    Scene scene_;
    std::vector<Vec3> world_positions_;
    WarningCounter non_finite_, degenerate_, zero_scale_, deformed_, unscaled_;
};

}  // namespace navgraph::baker
