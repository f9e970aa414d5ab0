#include "gltf/gltf_document.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <fstream>

#include <fmt/format.h>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "io/source_reader.hpp"

// tinygltf rejects valid files (Draco, meshopt, unknown image formats) and loads textures, so it receives only the JSON
// that describes geometry, and the buffers are loaded here.
namespace navgraph::baker {
namespace {

using Json = nlohmann::json;

constexpr std::size_t glb_json_start = 20;

struct GlbChunks {
    std::string_view json, binary;
};

std::uint32_t read_u32_le(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < 4; ++i) word |= std::uint32_t{static_cast<std::uint8_t>(bytes[offset + i])} << (8 * i);
    return word;
}

GlbChunks split_glb_chunks(std::string_view bytes) {
    if (!bytes.starts_with("glTF")) return {bytes, {}};
    if (bytes.size() < glb_json_start || read_u32_le(bytes, 8) > bytes.size())
        throw_malformed_gltf("the file is truncated");
    if (read_u32_le(bytes, 4) != 2)
        throw_malformed_gltf(fmt::format("it is GLB version {}, not 2", read_u32_le(bytes, 4)));
    bytes = bytes.substr(0, read_u32_le(bytes, 8));

    GlbChunks chunks;
    for (std::size_t offset = 12; offset + 8 <= bytes.size();) {
        const std::size_t size = read_u32_le(bytes, offset);
        if (size > bytes.size() - offset - 8) throw_malformed_gltf("a chunk extends past the end of the file");
        const std::string_view type = bytes.substr(offset + 4, 4);
        if (type == "JSON" && chunks.json.empty()) chunks.json = bytes.substr(offset + 8, size);
        if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = bytes.substr(offset + 8, size);
        offset += 8 + size;
    }
    return chunks;
}

// Both JSON libraries are recursive, so deeply nested `extras` would overflow the stack.
void check_json_nesting(std::string_view text) {
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') {
            for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
        } else if (text[i] == '[' || text[i] == '{') {
            if (++depth > limits::max_nesting_depth)
                throw BakeError(fmt::format(
                    "its JSON nesting depth exceeds the limit of {}; check for deeply nested custom properties",
                    limits::max_nesting_depth));
        } else if (text[i] == ']' || text[i] == '}') {
            --depth;
        }
    }
}

// tinygltf treats `"mesh": 0.0` as an absent mesh.
void convert_integral_floats(Json& value) {
    if (value.is_number_float()) {
        const double number = value.get<double>();
        if (std::abs(number) <= INT_MAX && number == std::floor(number)) value = static_cast<int>(number);
    } else if (value.is_structured()) {
        for (Json& child : value) convert_integral_floats(child);
    }
}

void check_version_and_extensions(const Json& root) {
    const auto version = root.at("asset").at("version").get<std::string>();
    if (!version.starts_with("2.")) throw BakeError(fmt::format("this is glTF {}; export it as glTF 2.0", version));

    // Substrings of the extensions that are implemented or do not affect geometry. Hidden nodes are baked.
    constexpr std::array supported_extensions{"draco_mesh_compression",
                                              "meshopt_compression",
                                              "mesh_quantization",
                                              "mesh_gpu_instancing",
                                              "texture",
                                              "material",
                                              "lights",
                                              "node_visibility",
                                              "node_selectability",
                                              "node_hoverability",
                                              "animation_pointer",
                                              "audio",
                                              "GODOT_single_root"};
    for (const Json& entry : root.value("extensionsRequired", Json::array())) {
        const auto name = entry.get<std::string>();
        if (std::ranges::none_of(supported_extensions, [&](const char* substring) { return name.contains(substring); }))
            throw BakeError(
                fmt::format("it requires the glTF extension {}, which is not supported; export without it", name));
    }
}

std::string decode_percent_escapes(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t code = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr == &uri[i + 2] + 1;
        text += is_escape ? static_cast<char>(code) : uri[i];
        if (is_escape) i += 2;
    }
    return text;
}

std::string decode_data_uri(std::string_view uri) {
    namespace iterators = boost::archive::iterators;
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) throw_malformed_gltf("an embedded buffer is not base64");
    uri.remove_prefix(start + marker.size());
    uri = uri.substr(0, uri.find('='));
    std::string bytes(uri.size() * 3 / 4, '\0');
    try {
        Decoder decoder(uri.data());
        for (char& byte : bytes) {
            byte = *decoder;
            ++decoder;
        }
    } catch (const iterators::dataflow_exception&) {
        throw_malformed_gltf("an embedded buffer is not base64");
    }
    return bytes;
}

void load_buffers(const Json& buffers, std::string_view binary_chunk, const std::filesystem::path& directory,
                  std::vector<SourceFile>& sources, GltfDocument& document) {
    for (const Json& buffer : buffers) {
        std::string_view bytes;
        if (buffer.contains("uri")) {
            const auto& uri = buffer.at("uri").get_ref<const std::string&>();
            bytes = document.storage.emplace_back(
                uri.starts_with("data:")
                    ? decode_data_uri(uri)
                    : read_source(resolve_file_reference(directory, decode_percent_escapes(uri)), sources));
            if (static_cast<double>(bytes.size()) < buffer.at("byteLength").get<double>())
                throw_malformed_gltf(fmt::format("the buffer '{}' is truncated", uri.substr(0, uri.find(','))));
        } else if (document.buffers.empty()) {
            bytes = binary_chunk;
        }
        document.buffers.push_back(bytes);
    }
}

void parse_model(Json& root, tinygltf::Model& model) {
    for (const char* unused_key : {"buffers", "images", "textures", "samplers", "animations", "cameras", "extensions"})
        root.erase(unused_key);
    convert_integral_floats(root);

    // A Draco-compressed accessor has no buffer view, which tinygltf rejects.
    Json& views = root["bufferViews"];
    const auto placeholder_view = static_cast<int>(views.size());
    views.push_back({{"buffer", 0U}, {"byteLength", 1U}});
    for (Json& accessor : root["accessors"]) {
        if (accessor.emplace("bufferView", placeholder_view).second) continue;
        if (const auto view = accessor["bufferView"].get<double>(); view < 0 || view >= placeholder_view)
            throw_malformed_gltf(fmt::format("it refers to buffer view {}, which does not exist", view));
    }

    const std::string text = root.dump();
    std::string error, warning;
    const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                                 static_cast<unsigned>(text.size()), "");
    if (!loaded) throw_malformed_gltf(error.substr(0, error.find('\n')));
    // tinygltf skips such a primitive and still reports success.
    if (error.contains("'attributes'")) throw_malformed_gltf("a primitive has no valid attributes");

    for (tinygltf::Accessor& accessor : model.accessors)
        if (accessor.bufferView == placeholder_view) accessor.bufferView = -1;
}

}  // namespace

void parse_gltf(std::string_view bytes, const std::filesystem::path& directory, std::vector<SourceFile>& sources,
                GltfDocument& document) {
    const GlbChunks chunks = split_glb_chunks(bytes);
    check_json_nesting(chunks.json);
    try {
        Json root = Json::parse(chunks.json);
        check_version_and_extensions(root);
        load_buffers(root["buffers"], chunks.binary, directory, sources, document);
        parse_model(root, document.model);
    } catch (const Json::exception& error) {
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        throw_malformed_gltf(cause.substr(0, cause.find("; last read")));
    }
}

bool is_own_export(const std::filesystem::path& file) {
    std::error_code error;
    if (!is_regular_file(file, error)) return false;
    std::ifstream stream(file, std::ios::binary);
    std::string header(glb_json_start, '\0');
    if (!stream.read(header.data(), glb_json_start) || !header.starts_with("glTF")) return false;

    // Parsing stops at `asset.generator`, which most exporters write first.
    struct GeneratorResult {
        bool is_navgraph;
    };
    bool at_generator = false;
    std::string section;
    const auto on_parse_event = [&](int depth, Json::parse_event_t event, const Json& value) {
        if (depth > limits::max_nesting_depth) throw GeneratorResult{false};
        if (event == Json::parse_event_t::key && depth == 1) section = value.get<std::string>();
        if (at_generator) throw GeneratorResult{value.is_string() && value.get<std::string>().starts_with("navgraph")};
        at_generator = event == Json::parse_event_t::key && depth == 2 && section == "asset" && value == "generator";
        return true;
    };
    try {
        std::ignore = Json::parse(stream, on_parse_event, false);
    } catch (const GeneratorResult& result) {
        return result.is_navgraph;
    }
    return false;
}

bool uses_draco(const std::filesystem::path& file) {
    std::error_code error;
    std::uint64_t size = file_size(file, error);
    if (error || size > limits::max_level_bytes) return false;
    std::ifstream stream(file, std::ios::binary);
    std::string text(glb_json_start, '\0');
    stream.read(text.data(), glb_json_start);
    if (text.starts_with("glTF")) size = std::min<std::uint64_t>(size, read_u32_le(text, 12));
    text.resize(size);
    stream.read(text.data(), static_cast<std::streamsize>(size));
    return text.contains("KHR_draco_mesh_compression");
}

void throw_malformed_gltf(std::string_view cause) {
    throw BakeError(fmt::format("not valid glTF: {}; export it again", cause));
}

void throw_missing_gltf_item(std::string_view kind, long long index) {
    throw_malformed_gltf(fmt::format("it refers to {} {}, which does not exist", kind, index));
}

const tinygltf::Value& get_gltf_member(const tinygltf::Value& object, const char* name) {
    static const tinygltf::Value null_value;
    return object.Has(name) ? object.Get(name) : null_value;
}

const tinygltf::Value& get_gltf_extension(const tinygltf::ExtensionMap& extensions, const char* name) {
    static const tinygltf::Value null_value;
    const auto found = extensions.find(name);
    return found == extensions.end() ? null_value : found->second;
}

long long to_gltf_index(const tinygltf::Value& value) {
    return value.IsInt() ? std::max(value.GetNumberAsInt(), -1) : -1;
}

}  // namespace navgraph::baker
