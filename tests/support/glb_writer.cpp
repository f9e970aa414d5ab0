#include "support/glb_writer.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>

namespace navgraph::support {
namespace {

template <class T>
int append_item(std::vector<T>& items, T item) {
    items.push_back(std::move(item));
    return static_cast<int>(items.size() - 1);
}

std::vector<double> to_doubles(Vec3 v) { return {v.x, v.y, v.z}; }

/// Appends `values` to the model's buffer and adds `accessor` for them. Returns the accessor's index.
template <class T>
int add_accessor(tinygltf::Model& model, tinygltf::Accessor accessor, const std::vector<T>& values, int target) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = values.size() * sizeof(T);
    view.target = target;
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    data.insert(data.end(), bytes, bytes + view.byteLength);
    accessor.bufferView = append_item(model.bufferViews, view);
    accessor.count = values.size();
    return append_item(model.accessors, std::move(accessor));
}

int find_or_add_material(tinygltf::Model& model, const baker::ScenePart& part) {
    tinygltf::Material material;
    material.name = part.material;
    material.doubleSided = part.double_sided;
    material.pbrMetallicRoughness.metallicFactor = 0;
    const auto existing = std::find(model.materials.begin(), model.materials.end(), material);
    return existing == model.materials.end() ? append_item(model.materials, material)
                                             : static_cast<int>(existing - model.materials.begin());
}

int add_mesh(tinygltf::Model& model, const std::vector<Vec3>& corners, const baker::ScenePart& part) {
    std::map<std::tuple<float, float, float>, std::uint32_t> vertex_indices;
    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> indices;
    Bounds bounds = empty_bounds;
    for (const Vec3 corner : corners) {
        const auto [entry, inserted] = vertex_indices.try_emplace({corner.x, corner.y, corner.z}, vertices.size());
        if (inserted) vertices.push_back(corner);
        indices.push_back(entry->second);
        bounds = including(bounds, corner);
    }

    tinygltf::Accessor positions, triangles;
    positions.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    positions.type = TINYGLTF_TYPE_VEC3;
    positions.minValues = to_doubles(bounds.min);
    positions.maxValues = to_doubles(bounds.max);
    triangles.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    triangles.type = TINYGLTF_TYPE_SCALAR;

    tinygltf::Mesh mesh;
    tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = add_accessor(model, positions, vertices, TINYGLTF_TARGET_ARRAY_BUFFER);
    primitive.indices = add_accessor(model, triangles, indices, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.material = find_or_add_material(model, part);
    return append_item(model.meshes, std::move(mesh));
}

}  // namespace

void write_glb(const baker::Scene& scene, const std::filesystem::path& file, std::span<const Vec3> parent_scales) {
    const std::vector<baker::ScenePart> parts = scene.parts.empty() ? std::vector<baker::ScenePart>(1) : scene.parts;
    std::vector<std::vector<Vec3>> corners(parts.size());
    for (const baker::Triangle& triangle : scene.triangles) {
        std::vector<Vec3>& part_corners = corners[scene.parts.empty() ? 0 : triangle.part];
        part_corners.insert(part_corners.end(), {triangle.a, triangle.b, triangle.c});
    }

    tinygltf::Model model;
    model.asset.version = "2.0";
    model.buffers.emplace_back();
    std::vector<bool> has_mesh(scene.objects.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (corners[i].empty()) continue;
        tinygltf::Node node;
        node.mesh = add_mesh(model, corners[i], parts[i]);
        if (parts[i].object != no_index) {
            node.name = scene.objects[parts[i].object].name;
            has_mesh[parts[i].object] = true;
        }
        model.nodes.push_back(node);
    }
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        if (has_mesh[i]) continue;
        tinygltf::Node& node = model.nodes.emplace_back();
        node.name = scene.objects[i].name;
        node.translation = to_doubles(scene.objects[i].position);
    }

    std::vector<int> roots(model.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    for (const Vec3 scale : parent_scales) {
        tinygltf::Node parent;
        parent.scale = to_doubles(scale);
        parent.children = roots;
        roots = {append_item(model.nodes, parent)};
    }
    model.scenes.emplace_back().nodes = roots;
    model.defaultScene = 0;

    if (!tinygltf::TinyGLTF().WriteGltfSceneToFile(&model, file.string(), true, true, false, true))
        throw std::runtime_error("cannot write " + file.string());
}

}  // namespace navgraph::support
