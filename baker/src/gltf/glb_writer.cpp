#include "gltf/glb_writer.hpp"

#include <string>

#include <nlohmann/json.hpp>

#include <navgraph/baker/diagnostics.hpp>

namespace navgraph::baker {
namespace {

using Json = nlohmann::json;

constexpr int gl_unsigned_int = 5125, gl_float = 5126, gl_array_buffer = 34962, gl_element_array_buffer = 34963;

Json to_json_array(Vec3 point) { return std::array{point.x, point.y, point.z}; }

}  // namespace

// Members are assigned one by one because JSON initializer lists are slow to compile.
struct GlbWriter::Document {
    Json root = Json::object();
    std::vector<std::byte> buffer;

    std::size_t append_item(const char* list, Json item) {
        root[list].push_back(std::move(item));
        return root[list].size() - 1;
    }

    /// Appends `bytes` as a buffer view, and returns an accessor for it that is not yet in the document.
    Json make_accessor(std::span<const std::byte> bytes, int target, int component_type, const char* type,
                       std::size_t element_count) {
        Json view, accessor;
        view["buffer"] = 0;
        view["byteOffset"] = buffer.size();
        view["byteLength"] = bytes.size();
        view["target"] = target;
        buffer.append_range(bytes);
        accessor["bufferView"] = append_item("bufferViews", std::move(view));
        accessor["componentType"] = component_type;
        accessor["type"] = type;
        accessor["count"] = element_count;
        return accessor;
    }
};

GlbWriter::GlbWriter() : document_(std::make_unique<Document>()) {}
GlbWriter::~GlbWriter() = default;

std::size_t GlbWriter::add_material(std::string_view name, const Color& color) {
    Json material;
    material["name"] = name;
    material["doubleSided"] = true;
    material["pbrMetallicRoughness"]["baseColorFactor"] = color;
    material["pbrMetallicRoughness"]["metallicFactor"] = 0;
    return document_->append_item("materials", std::move(material));
}

std::size_t GlbWriter::add_positions(std::span<const Vec3> points) {
    Bounds bounds = empty_bounds;
    for (const Vec3 point : points) bounds = including(bounds, point);
    Json accessor = document_->make_accessor(std::as_bytes(points), gl_array_buffer, gl_float, "VEC3", points.size());
    accessor["min"] = to_json_array(bounds.min);
    accessor["max"] = to_json_array(bounds.max);
    return document_->append_item("accessors", std::move(accessor));
}

std::size_t GlbWriter::add_mesh(std::string_view name, std::span<const Primitive> primitives, float height_offset,
                                std::span<const Property> properties) {
    Json mesh, node;
    mesh["name"] = node["name"] = name;
    for (const auto& [mode, positions, material, indices] : primitives) {
        Json& primitive = mesh["primitives"].emplace_back();
        primitive["mode"] = static_cast<int>(mode);
        primitive["attributes"]["POSITION"] = positions;
        primitive["material"] = material;
        if (indices.empty()) continue;
        primitive["indices"] = document_->append_item(
            "accessors", document_->make_accessor(std::as_bytes(indices), gl_element_array_buffer, gl_unsigned_int,
                                                  "SCALAR", indices.size()));
    }
    node["mesh"] = document_->append_item("meshes", std::move(mesh));
    node["translation"] = Json::array({0, height_offset, 0});
    for (const Property& property : properties)
        node["extras"][property.key] = std::visit([](auto value) { return Json(value); }, property.value);
    return document_->append_item("nodes", std::move(node));
}

std::size_t GlbWriter::add_group(std::string_view name, std::span<const std::size_t> children) {
    Json node;
    node["name"] = name;
    for (const std::size_t child : children) node["children"].push_back(child);
    return document_->append_item("nodes", std::move(node));
}

std::vector<std::byte> GlbWriter::finish(std::size_t root) {
    Json& json = document_->root;
    const std::vector<std::byte>& buffer = document_->buffer;
    json["asset"]["version"] = "2.0";
    json["asset"]["generator"] = "navgraph export";
    json["scene"] = 0;
    json["scenes"][0]["nodes"].push_back(root);
    json["buffers"][0]["byteLength"] = buffer.size();
    std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 28 + text.size() + buffer.size();
    if (size > UINT32_MAX) throw BakeError("the graph is too large for a .glb file, which holds at most 4 GB");

    std::vector<std::byte> file;
    file.reserve(size);
    const auto append_words = [&](std::initializer_list<std::size_t> words) {
        for (const std::size_t word : words)
            for (const int shift : {0, 8, 16, 24}) file.push_back(static_cast<std::byte>(word >> shift));
    };
    constexpr std::size_t glb_magic = 0x46546C67, json_chunk = 0x4E4F534A, binary_chunk = 0x004E4942;
    append_words({glb_magic, 2, size, text.size(), json_chunk});
    file.append_range(std::as_bytes(std::span(text)));
    append_words({buffer.size(), binary_chunk});
    file.append_range(buffer);
    return file;
}

}  // namespace navgraph::baker
