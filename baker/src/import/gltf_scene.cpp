#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "import/gltf_geometry.hpp"
#include "import/importers.hpp"

namespace navgraph::baker {
namespace {

/// Existing entries of `properties` are not overwritten.
void add_extras(const tinygltf::Value& extras, Properties& properties) {
    if (!extras.IsObject()) return;
    for (const auto& [key, value] : extras.Get<tinygltf::Value::Object>()) {
        if (value.IsString()) properties.emplace(key, value.Get<std::string>());
        if (value.IsBool()) properties.emplace(key, value.Get<bool>() ? "true" : "false");
        if (value.IsNumber()) properties.emplace(key, fmt::format("{}", value.GetNumberAsDouble()));
    }
}

/// Each span is either empty or has all of its components.
template <class Number>
glm::dmat4 compose_trs(std::span<const Number> translation, std::span<const Number> rotation,
                       std::span<const Number> scale) {
    glm::dmat4 matrix(1);
    if (!rotation.empty()) {
        // Dividing by the squared norm handles quantized rotations and keeps multiples of 90 degrees exact.
        const glm::dquat quaternion(rotation[3], rotation[0], rotation[1], rotation[2]);
        const double squared_norm = glm::dot(quaternion, quaternion);
        if (squared_norm > 0) matrix += (glm::mat4_cast(quaternion) - matrix) / squared_norm;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!scale.empty()) matrix[static_cast<int>(axis)] *= double{scale[axis]};
        if (!translation.empty()) matrix[3][static_cast<int>(axis)] = translation[axis];
    }
    return matrix;
}

glm::dmat4 compute_local_transform(const tinygltf::Node& node) {
    const auto is_empty_or_sized = [](const std::vector<double>& numbers, std::size_t size) {
        return numbers.empty() || numbers.size() == size;
    };
    if (!is_empty_or_sized(node.matrix, 16) || !is_empty_or_sized(node.translation, 3) ||
        !is_empty_or_sized(node.rotation, 4) || !is_empty_or_sized(node.scale, 3))
        throw_malformed_gltf(fmt::format("the transform of '{}' has the wrong number of components", node.name));
    return node.matrix.empty() ? compose_trs<double>(node.translation, node.rotation, node.scale)
                               : glm::make_mat4(node.matrix.data());
}

/// A file without scenes is a node library, so all of its root nodes are imported.
std::vector<int> find_root_nodes(const tinygltf::Model& model) {
    if (!model.scenes.empty()) return get_gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::vector<char> is_child(model.nodes.size());
    for (const tinygltf::Node& node : model.nodes)
        for (const int child : node.children) get_gltf_item(is_child, child, "node") = 1;
    std::vector<int> roots;
    for (std::size_t i = 0; i < is_child.size(); ++i)
        if (is_child[i] == 0) roots.push_back(static_cast<int>(i));
    return roots;
}

class GltfImporter {
public:
    explicit GltfImporter(const GltfDocument& document) : model_(document.model), geometry_(document) {}

    Scene import_scene(const glm::dmat4& to_world) {
        add_objects(to_world);
        reserve_triangles();
        // Sorting by mesh lets each mesh be decoded once and released before the next.
        std::ranges::stable_sort(uses_, {}, [](const MeshUse& use) { return use.node->mesh; });
        std::vector<IndexedMesh> decoded;
        int decoded_mesh = -1;
        for (const MeshUse& use : uses_) {
            const tinygltf::Mesh& mesh = get_gltf_item(model_.meshes, use.node->mesh, "mesh");
            if (use.node->skin >= 0) {
                add_skinned_mesh(use, mesh);
                continue;
            }
            if (std::exchange(decoded_mesh, use.node->mesh) != use.node->mesh) {
                decoded.clear();
                for (const tinygltf::Primitive& primitive : mesh.primitives)
                    decoded.push_back(geometry_.read_triangles(primitive));
            }
            add_mesh_instances(use, mesh, decoded, compute_instance_transforms(use));
        }
        return builder_.finish();
    }

private:
    struct MeshUse {
        const tinygltf::Node* node = nullptr;
        std::uint32_t object = no_index;
        glm::dmat4 world{1};
    };

    void add_objects(const glm::dmat4& to_world) {
        struct PendingNode {
            int node = 0;
            std::uint32_t parent = no_index;
            glm::dmat4 parent_world{1};
        };
        std::vector<PendingNode> stack;
        const auto push_nodes = [&](const std::vector<int>& nodes, std::uint32_t parent, const glm::dmat4& world) {
            for (std::size_t i = nodes.size(); i-- > 0;) stack.push_back({nodes[i], parent, world});
        };
        std::vector<char> visited(model_.nodes.size());
        if (!model_.skins.empty()) node_transforms_.assign(model_.nodes.size(), to_world);
        push_nodes(find_root_nodes(model_), no_index, to_world);
        while (!stack.empty()) {
            const PendingNode next = stack.back();
            stack.pop_back();
            const tinygltf::Node& node = get_gltf_item(model_.nodes, next.node, "node");
            if (std::exchange(get_gltf_item(visited, next.node, "node"), 1) != 0)
                throw_malformed_gltf(fmt::format("node {} has two parents, or is its own ancestor", next.node));

            const glm::dmat4 world = next.parent_world * compute_local_transform(node);
            if (!node_transforms_.empty()) node_transforms_[static_cast<std::size_t>(next.node)] = world;
            Properties properties;
            add_extras(node.extras, properties);
            const bool named_by_mesh = node.name.empty() && node.mesh >= 0;
            const std::string& name = named_by_mesh ? get_gltf_item(model_.meshes, node.mesh, "mesh").name : node.name;
            const std::uint32_t object = builder_.add_object(name, next.parent, world, std::move(properties));
            if (node.mesh != -1) uses_.push_back({&node, object, world});
            push_nodes(node.children, object, world);
        }
    }

    static const tinygltf::Value& get_instancing_attributes(const tinygltf::Node& node) {
        return get_gltf_member(get_gltf_extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    }

    [[nodiscard]] std::uint64_t count_instances(const tinygltf::Node& node) const {
        for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"})
            if (get_instancing_attributes(node).Has(name))
                return get_gltf_item(model_.accessors, to_gltf_index(get_instancing_attributes(node).Get(name)),
                                     "accessor")
                    .count;
        return 1;
    }

    void reserve_triangles() {
        std::uint64_t triangle_count = 0, placement_count = 0;
        for (const MeshUse& use : uses_) {
            const std::uint64_t instance_count = count_instances(*use.node);
            check_scene_size(0, instance_count);
            for (const tinygltf::Primitive& primitive :
                 get_gltf_item(model_.meshes, use.node->mesh, "mesh").primitives) {
                triangle_count += instance_count * geometry_.count_triangles(primitive);
                placement_count += instance_count;
                check_scene_size(triangle_count, placement_count);
            }
        }
        builder_.reserve_triangles(triangle_count);
    }

    std::vector<glm::dmat4> compute_instance_transforms(const MeshUse& use) {
        const tinygltf::Value& attributes = get_instancing_attributes(*use.node);
        if (!attributes.IsObject()) return {use.world};
        const std::size_t count = count_instances(*use.node);
        const auto read_attribute = [&](const char* name, std::size_t component_count) {
            if (!attributes.Has(name)) return std::vector<float>();
            std::vector<float> numbers = geometry_.read_floats(to_gltf_index(attributes.Get(name)), component_count);
            if (numbers.size() != count * component_count)
                throw_malformed_gltf("the instance attributes of a node differ in length");
            return numbers;
        };
        const auto get_element = [](std::span<const float> numbers, std::size_t i, std::size_t component_count) {
            return numbers.empty() ? numbers : numbers.subspan(i * component_count, component_count);
        };
        const std::vector<float> translations = read_attribute("TRANSLATION", 3),
                                 rotations = read_attribute("ROTATION", 4), scales = read_attribute("SCALE", 3);
        std::vector<glm::dmat4> transforms(count);
        for (std::size_t i = 0; i < count; ++i)
            transforms[i] = use.world * compose_trs(get_element(translations, i, 3), get_element(rotations, i, 4),
                                                    get_element(scales, i, 3));
        return transforms;
    }

    /// In glTF the joints alone position a skinned mesh. The transform of its own node is ignored.
    void add_skinned_mesh(const MeshUse& use, const tinygltf::Mesh& mesh) {
        const tinygltf::Skin& skin = get_gltf_item(model_.skins, use.node->skin, "skin");
        std::vector<float> inverse_binds;
        if (skin.inverseBindMatrices >= 0) {
            inverse_binds = geometry_.read_floats(skin.inverseBindMatrices, 16);
            if (inverse_binds.size() < 16 * skin.joints.size())
                throw_malformed_gltf("a skin has fewer inverse bind matrices than joints");
        }
        std::vector<glm::dmat4> joint_transforms;
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            glm::dmat4& transform =
                joint_transforms.emplace_back(get_gltf_item(node_transforms_, skin.joints[i], "node"));
            if (!inverse_binds.empty()) transform *= glm::dmat4(glm::make_mat4(&inverse_binds[16 * i]));
        }
        std::vector<IndexedMesh> decoded;
        decoded.reserve(mesh.primitives.size());
        for (const tinygltf::Primitive& primitive : mesh.primitives)
            decoded.push_back(geometry_.read_skinned_triangles(primitive, joint_transforms));
        add_mesh_instances(use, mesh, decoded, {glm::dmat4(1)});
    }

    void add_mesh_instances(const MeshUse& use, const tinygltf::Mesh& mesh, const std::vector<IndexedMesh>& decoded,
                            const std::vector<glm::dmat4>& transforms) {
        const std::vector<double>& weights = use.node->weights.empty() ? mesh.weights : use.node->weights;
        if (use.node->skin >= 0 || std::ranges::any_of(weights, [](double weight) { return weight != 0; }))
            builder_.record_deformed_mesh(use.object);

        for (std::size_t i = 0; i < decoded.size(); ++i) {
            if (decoded[i].indices.empty()) continue;
            ScenePart part{.object = use.object};
            add_extras(mesh.primitives[i].extras, part.properties);
            add_extras(mesh.extras, part.properties);
            if (mesh.primitives[i].material != -1) {
                const tinygltf::Material& material =
                    get_gltf_item(model_.materials, mesh.primitives[i].material, "material");
                part.material = material.name;
                part.double_sided = material.doubleSided;
                add_extras(material.extras, part.properties);
            }
            const std::uint32_t index = builder_.add_part(std::move(part));
            for (const glm::dmat4& transform : transforms) builder_.add_triangles(decoded[i], transform, index);
        }
    }

    const tinygltf::Model& model_;
    GltfGeometry geometry_;
    SceneBuilder builder_;
    std::vector<MeshUse> uses_;
    /// The world transform of each node. It is empty unless the file has skins.
    std::vector<glm::dmat4> node_transforms_;
};

}  // namespace

Scene import_gltf(std::string_view bytes, const std::filesystem::path& directory, const ImportSettings& settings,
                  std::vector<SourceFile>& sources) {
    GltfDocument document;
    parse_gltf(bytes, directory, sources, document);
    return GltfImporter(document).import_scene(compute_import_transform(settings));
}

}  // namespace navgraph::baker
