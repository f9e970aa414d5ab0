#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gltf/gltf_document.hpp"
#include "import/scene_builder.hpp"

namespace draco {
class Mesh;
}

namespace navgraph::baker {

/// Decodes the accessors of a document, including compressed ones, and validates every index and offset that it
/// follows.
class GltfGeometry {
public:
    explicit GltfGeometry(const GltfDocument& document) : document_(document), model_(document.model) {}

    /// Returns an upper bound that needs no decoding, or 0 for points and lines.
    [[nodiscard]] std::uint64_t count_triangles(const tinygltf::Primitive& primitive) const;
    [[nodiscard]] IndexedMesh read_triangles(const tinygltf::Primitive& primitive);
    /// Applies linear blend skinning. `joint_transforms` map the bind pose to the space of the result.
    [[nodiscard]] IndexedMesh read_skinned_triangles(const tinygltf::Primitive& primitive,
                                                     std::span<const glm::dmat4> joint_transforms);
    /// Reads an accessor whose elements have `component_count` components.
    [[nodiscard]] std::vector<float> read_floats(long long accessor, std::size_t component_count);

private:
    template <class Number>
    std::vector<Number> read_numbers(long long index, std::size_t component_count);
    std::string_view get_view_bytes(long long index);
    [[nodiscard]] std::string_view get_buffer_range(long long buffer, std::uint64_t offset, std::uint64_t size) const;
    [[nodiscard]] std::string decode_meshopt(const tinygltf::Value& extension) const;
    std::unique_ptr<draco::Mesh> decode_draco(const tinygltf::Primitive& primitive);
    [[nodiscard]] std::vector<float> read_draco_attribute(const draco::Mesh& mesh, const tinygltf::Primitive& primitive,
                                                          const std::string& name, std::size_t component_count) const;
    /// If `draco_mesh` is null, reads the primitive's index accessor.
    std::vector<std::uint32_t> read_indices(const tinygltf::Primitive& primitive, const draco::Mesh* draco_mesh,
                                            std::size_t vertex_count);

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    std::map<long long, std::string> decoded_views_;
    struct {
        std::optional<int> accessor;
        std::vector<float> coordinates;
    } cached_positions_;
};

}  // namespace navgraph::baker
