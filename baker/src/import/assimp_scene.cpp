#include <algorithm>
#include <array>
#include <optional>

#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <glm/matrix.hpp>

#include "import/ear_clipping.hpp"
#include "import/importers.hpp"
#include "io/source_reader.hpp"
#include "io/text.hpp"

namespace navgraph::baker {
namespace {

constexpr std::string_view binary_fbx_magic = "Kaydara FBX Binary";

/// Prevents Assimp from opening any other file.
class NullIoSystem final : public Assimp::IOSystem {
public:
    bool Exists(const char* /*file*/) const override { return false; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
    void Close(Assimp::IOStream* /*stream*/) override {}
};

template <class Value>
Value get_metadata_or(const aiMetadata* metadata, const char* key, Value fallback) {
    if (metadata != nullptr) metadata->Get(key, fallback);
    return fallback;
}

// Assimp applies no unit scale, and only some versions put the axis conversion in the root transform, so the root
// transform is ignored.
glm::dmat4 compute_fbx_to_world(const aiMetadata* metadata, const ImportSettings& settings) {
    constexpr std::array names{"CoordAxis", "UpAxis", "FrontAxis"};
    glm::dmat4 axes(0);
    axes[3][3] = 1;
    for (int row = 0; row < 3; ++row) {
        const std::string name = names.at(static_cast<std::size_t>(row));
        const std::int32_t axis = get_metadata_or<std::int32_t>(metadata, name.c_str(), row);
        if (axis >= 0 && axis < 3)
            axes[axis][row] = get_metadata_or<std::int32_t>(metadata, (name + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    if (glm::determinant(axes) == 0 && settings.up == UpAxis::automatic)
        throw BakeError("its axis metadata is invalid; set import.up to y or z");
    const double centimetres_per_unit =
        get_metadata_or(metadata, "UnitScaleFactor", double{get_metadata_or(metadata, "UnitScaleFactor", 1.0F)});
    if (!(centimetres_per_unit > 0)) throw BakeError("its UnitScaleFactor is not positive; export it again");
    return compute_import_transform(settings, centimetres_per_unit / 100, axes);
}

glm::dmat4 to_matrix(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// 3ds Max stores user properties in one string, with one "key = value" per line.
void add_property_lines(std::string text, Properties& properties) {
    for (const std::string_view escape : {"&cr;", "&lf;"})
        for (std::size_t offset = 0; (offset = text.find(escape, offset)) != std::string::npos;)
            std::fill_n(&text[offset], escape.size(), '\n');
    for (std::string_view remaining = text; !remaining.empty();) {
        const std::string_view line = remaining.substr(0, remaining.find_first_of("\r\n"));
        remaining.remove_prefix(std::min(line.size() + 1, remaining.size()));
        const std::size_t equals_offset = line.find('=');
        const std::string_view key = trim_whitespace(line.substr(0, equals_offset));
        std::string_view value =
            equals_offset == std::string_view::npos ? "true" : trim_whitespace(line.substr(equals_offset + 1));
        if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
            value = value.substr(1, value.size() - 2);
        if (!key.empty()) properties.emplace(key, value);
    }
}

Properties read_user_properties(const aiMetadata* metadata) {
    constexpr std::array<std::string_view, 5> built_in_keys{"IsNull", "InheritType", "DefaultAttributeIndex",
                                                            "RotationActive", "currentUVSet"};
    Properties properties;
    for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; ++i) {
        const std::string_view key = metadata->mKeys[i].C_Str();
        if (std::ranges::contains(built_in_keys, key)) continue;
        if (aiString text; metadata->Get(i, text)) {
            if (key == "UserProperties")
                add_property_lines(text.C_Str(), properties);
            else
                properties.emplace(key, text.C_Str());
        }
        if (bool flag = false; metadata->Get(i, flag)) properties.emplace(key, flag ? "true" : "false");
        if (std::int32_t integer = 0; metadata->Get(i, integer)) properties.emplace(key, fmt::format("{}", integer));
        if (float number = 0; metadata->Get(i, number)) properties.emplace(key, fmt::format("{}", number));
    }
    return properties;
}

IndexedMesh triangulate_assimp_mesh(const aiMesh& source) {
    IndexedMesh mesh;
    mesh.positions.reserve(source.mNumVertices);
    for (const aiVector3D& point : std::span(source.mVertices, source.mNumVertices))
        mesh.positions.push_back({point.x, point.y, point.z});
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        const std::span<const std::uint32_t> polygon(face.mIndices, face.mNumIndices);
        if (std::ranges::any_of(polygon,
                                [&](std::uint32_t vertex_index) { return vertex_index >= source.mNumVertices; }))
            throw BakeError("a face has a vertex index that is out of range; export it again");
        triangulate_face(polygon, mesh);
    }
    return mesh;
}

struct AssimpNodeVisit {
    const aiNode* node = nullptr;
    /// The parent's object index until the node is visited, then the node's own.
    std::uint32_t object = no_index;
    glm::dmat4 world{1};
    bool ignores_parent_scale = false;
};

/// Adds an object for each node and returns the nodes that have meshes.
std::vector<AssimpNodeVisit> add_objects(const aiNode& root, const glm::dmat4& to_world, SceneBuilder& builder) {
    std::vector<AssimpNodeVisit> stack{{&root, no_index, to_world}}, mesh_nodes;
    while (!stack.empty()) {
        AssimpNodeVisit visit = stack.back();
        stack.pop_back();
        const aiNode& node = *visit.node;
        const std::string_view name = node.mName.C_Str();
        if (&node != &root) visit.world *= to_matrix(node.mTransformation);
        visit.ignores_parent_scale |=
            get_metadata_or<std::int32_t>(node.mMetaData, "InheritType", 0) == 2 && visit.object != no_index;
        // Assimp represents FBX pivots as synthetic nodes.
        const bool is_source_node = &node != &root && !name.contains("_$AssimpFbx$_");
        if (is_source_node || node.mNumMeshes > 0)
            visit.object = builder.add_object(is_source_node ? std::string(name) : "", visit.object, visit.world,
                                              read_user_properties(node.mMetaData));
        if (node.mNumMeshes > 0) mesh_nodes.push_back(visit);
        for (unsigned i = node.mNumChildren; i-- > 0;)
            stack.push_back({node.mChildren[i], visit.object, visit.world, visit.ignores_parent_scale});
    }
    return mesh_nodes;
}

// Assimp's parser is recursive, so deep nesting would overflow the stack.
void check_fbx_nesting(std::string_view ascii_fbx) {
    int depth = 0;
    for (const char c : ascii_fbx) {
        depth = std::max(depth + (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0), 0);
        if (depth > limits::max_nesting_depth)
            throw BakeError(fmt::format("its nesting depth exceeds the limit of {}, so it is corrupt; export it again",
                                        limits::max_nesting_depth));
    }
}

Scene convert_assimp_scene(const aiScene& source, const glm::dmat4& to_world) {
    SceneBuilder builder;
    const std::vector<AssimpNodeVisit> visits = add_objects(*source.mRootNode, to_world, builder);
    std::vector<IndexedMesh> meshes;
    for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes))
        meshes.push_back(triangulate_assimp_mesh(*mesh));

    std::uint64_t triangle_count = 0;
    for (const AssimpNodeVisit& visit : visits)
        for (const unsigned mesh : std::span(visit.node->mMeshes, visit.node->mNumMeshes))
            triangle_count += meshes.at(mesh).indices.size() / 3;
    builder.reserve_triangles(triangle_count);

    for (const AssimpNodeVisit& visit : visits)
        for (const unsigned index : std::span(visit.node->mMeshes, visit.node->mNumMeshes)) {
            const aiMesh& mesh = *source.mMeshes[index];
            if (mesh.HasBones() || mesh.mNumAnimMeshes > 0) builder.record_deformed_mesh(visit.object);
            if (visit.ignores_parent_scale) builder.record_unscaled_child(visit.object);
            ScenePart part{.object = visit.object};
            if (mesh.mMaterialIndex < source.mNumMaterials)
                part.material = source.mMaterials[mesh.mMaterialIndex]->GetName().C_Str();
            if (part.material == AI_DEFAULT_MATERIAL_NAME) part.material.clear();
            builder.add_triangles(meshes[index], visit.world, builder.add_part(std::move(part)));
        }
    return builder.finish();
}

std::string describe_fbx_error(std::string_view bytes, std::string_view assimp_error) {
    // The binary header is the magic, padded to 22 bytes, then a big-endian flag and the version.
    const bool is_binary = bytes.starts_with(binary_fbx_magic) && bytes.size() > 27;
    if (is_binary && bytes[22] != 0) return "big-endian FBX is not supported; export it again";
    const auto get_byte = [&](std::size_t offset) { return static_cast<std::uint8_t>(bytes[offset]); };
    if (is_binary ? get_byte(23) + 256 * get_byte(24) < 7100 : assimp_error.contains("old format"))
        return "this version of FBX is not supported; export it as FBX 2011 or later";
    if (assimp_error.ends_with("type code: Z"))
        return "it has a byte property, which FBX 2019 added for content such as audio clips and which Assimp cannot "
               "read; remove the audio, or export it as FBX 2018";
    return fmt::format("not valid FBX: {}; export it again", trim_whitespace(assimp_error.substr(0, 200)));
}

/// Assimp silently omits parametric surfaces, so they are found by the class that follows each model's name in `bytes`.
void report_parametric_surfaces(std::string_view bytes, Scene& scene) {
    using namespace std::string_literals;
    for (const std::string type : {"NurbsSurface", "TrimNurbsSurface", "Nurbs", "Nurb", "Patch"}) {
        const bool is_binary = bytes.starts_with(binary_fbx_magic);
        const std::string suffix =
            is_binary ? "\0\1ModelS"s + static_cast<char>(type.size()) + "\0\0\0"s + type : "\", \"" + type + '"';
        // A binary name is preceded by its length, whose last byte is 0.
        const std::string prefix = is_binary ? "\0"s : "\"Model::"s;
        for (std::size_t end = 0; (end = bytes.find(suffix, end + 1)) != std::string_view::npos;) {
            const std::size_t start = bytes.rfind(prefix[0], end - 1);
            if (start == std::string_view::npos || !bytes.substr(start).starts_with(prefix)) continue;
            const std::string name(bytes.substr(start + prefix.size(), end - start - prefix.size()));
            const auto object = std::ranges::find(scene.objects, name, &SceneObject::name);
            if (object == scene.objects.end()) continue;
            scene.warnings.push_back(
                {"unsupported_geometry",
                 fmt::format(
                     "'{}' is a NURBS or patch surface, which is not imported; convert it to polygons before exporting",
                     name),
                 is_finite(object->position) ? std::optional(object->position) : std::nullopt, name});
        }
    }
}

}  // namespace

Scene import_fbx(std::string_view bytes, const ImportSettings& settings) {
    bytes = strip_bom(bytes);
    if (!bytes.starts_with(binary_fbx_magic)) check_fbx_nesting(bytes);

    Assimp::Importer importer;
    importer.SetIOHandler(new NullIoSystem);  // The importer takes ownership.
    for (const char* unused_feature : {AI_CONFIG_IMPORT_FBX_READ_TEXTURES, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS,
                                       AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS})
        importer.SetPropertyBool(unused_feature, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* const source = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
    if (source == nullptr || source->mRootNode == nullptr)
        throw BakeError(describe_fbx_error(bytes, importer.GetErrorString()));
    Scene scene = convert_assimp_scene(*source, compute_fbx_to_world(source->mMetaData, settings));
    report_parametric_surfaces(bytes, scene);
    return scene;
}

}  // namespace navgraph::baker
