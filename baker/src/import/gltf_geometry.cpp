#include "import/gltf_geometry.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "io/limits.hpp"

#include <fmt/format.h>

namespace navgraph::baker {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF buffers are read in place");

/// An accessor without a buffer view is zero-initialized, so the file size does not bound its element count.
constexpr std::size_t max_implicit_element_count = std::size_t{1} << 22;

struct AccessorLayout {
    std::string_view bytes;
    std::size_t offset = 0, count = 0, component_count = 1;
    /// 0 if the elements are tightly packed.
    std::size_t stride = 0;
    int component_type = 0;
    bool normalized = false;
};

template <class Stored, class Number>
std::vector<Number> read_as(const AccessorLayout& layout) {
    const std::size_t element_size = sizeof(Stored) * layout.component_count;
    const std::size_t stride = layout.stride == 0 ? element_size : layout.stride;
    if (stride < element_size) throw_malformed_gltf("a buffer view's stride is less than its elements' size");
    if (layout.count == 0) return {};
    if (layout.offset > layout.bytes.size() || element_size > layout.bytes.size() - layout.offset ||
        layout.count - 1 > (layout.bytes.size() - layout.offset - element_size) / stride)
        throw_malformed_gltf("an accessor extends past the end of its buffer view");

    std::vector<Number> numbers(layout.count * layout.component_count);
    // Tightly packed elements are copied as a single row so that the loop vectorizes.
    const std::size_t row_length = stride == element_size ? numbers.size() : layout.component_count;
    for (std::size_t i = 0; i * row_length < numbers.size(); ++i) {
        const char* const row = layout.bytes.data() + layout.offset + i * stride;
        for (std::size_t k = 0; k < row_length; ++k) {
            Stored stored{};
            std::memcpy(&stored, row + k * sizeof stored, sizeof stored);
            numbers[i * row_length + k] = static_cast<Number>(+stored);
        }
    }
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>)
        if (layout.normalized)
            for (Number& number : numbers)
                number = std::max(number / static_cast<Number>(std::numeric_limits<Stored>::max()), Number{-1});
    return numbers;
}

template <class Number>
std::vector<Number> read_elements(const AccessorLayout& layout) {
    const int type = layout.component_type;
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return read_as<std::uint8_t, Number>(layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return read_as<std::uint16_t, Number>(layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return read_as<std::uint32_t, Number>(layout);
    if constexpr (std::is_floating_point_v<Number>) {
        if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return read_as<std::int8_t, Number>(layout);
        if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return read_as<std::int16_t, Number>(layout);
        if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return read_as<float, Number>(layout);
    }
    throw_malformed_gltf("an accessor has the wrong component type");
}

std::vector<std::uint32_t> to_triangle_list(const std::vector<std::uint32_t>& indices, int mode) {
    std::vector<std::uint32_t> triangle_list;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        const bool is_strip = mode == TINYGLTF_MODE_TRIANGLE_STRIP;
        const std::uint32_t a = indices[is_strip ? i : i + 1];
        const std::uint32_t b = indices[is_strip ? i + 1 + i % 2 : i + 2];
        const std::uint32_t c = indices[is_strip ? i + 2 - i % 2 : 0];
        // Strips use degenerate triangles to restart.
        if (a != b && b != c && c != a) triangle_list.insert(triangle_list.end(), {a, b, c});
    }
    return triangle_list;
}

void check_vertex_indices(const std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
    if (!indices.empty() && std::ranges::max(indices) >= vertex_count)
        throw_malformed_gltf("a triangle has a vertex index that is out of range");
}

std::string get_string_member(const tinygltf::Value& object, const char* name) {
    const tinygltf::Value& member = get_gltf_member(object, name);
    return member.IsString() ? member.Get<std::string>() : "";
}

std::size_t get_size_member(const tinygltf::Value& object, const char* name) {
    return static_cast<std::size_t>(std::max(to_gltf_index(get_gltf_member(object, name)), 0LL));
}

const tinygltf::Value& get_draco_extension(const tinygltf::Primitive& primitive) {
    return get_gltf_extension(primitive.extensions, "KHR_draco_mesh_compression");
}

/// Returns the stored integer that represents 1 in a normalized accessor.
float get_normalization_divisor(int component_type) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return INT8_MAX;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return UINT8_MAX;
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return INT16_MAX;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return UINT16_MAX;
        default:
            return 1;
    }
}

}  // namespace

std::string_view GltfGeometry::get_buffer_range(long long buffer, std::uint64_t offset, std::uint64_t size) const {
    const std::string_view bytes = get_gltf_item(document_.buffers, buffer, "buffer");
    if (offset > bytes.size() || size > bytes.size() - offset)
        throw_malformed_gltf("a buffer view extends past the end of its buffer");
    return bytes.substr(offset, size);
}

std::string GltfGeometry::decode_meshopt(const tinygltf::Value& extension) const {
    const std::string_view compressed =
        get_buffer_range(to_gltf_index(get_gltf_member(extension, "buffer")), get_size_member(extension, "byteOffset"),
                         get_size_member(extension, "byteLength"));
    const std::size_t count = get_size_member(extension, "count"), stride = get_size_member(extension, "byteStride");
    const std::string mode = get_string_member(extension, "mode"), filter = get_string_member(extension, "filter");

    // meshoptimizer asserts these conditions. No codec compresses by more than 1024:1.
    const bool is_vertex_data = mode == "ATTRIBUTES", is_triangle_data = mode == "TRIANGLES";
    const bool valid = is_vertex_data ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
    if (!valid || (is_triangle_data && count % 3 != 0) || count * stride / 1024 > compressed.size() ||
        count * stride > limits::max_level_bytes || (filter == "OCTAHEDRAL" && stride != 4 && stride != 8) ||
        (filter == "QUATERNION" && stride != 8) || (filter == "EXPONENTIAL" && stride % 4 != 0))
        throw_malformed_gltf("a meshopt buffer view has an invalid size or stride");

    std::string bytes(count * stride, '\0');
    const auto decode = is_vertex_data ? meshopt_decodeVertexBuffer
                        : is_triangle_data
                            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
               compressed.size()) != 0)
        throw BakeError("its meshopt data is corrupt or uses a newer codec; repack it with `gltfpack -cc`");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

std::string_view GltfGeometry::get_view_bytes(long long index) {
    const tinygltf::BufferView& view = get_gltf_item(model_.bufferViews, index, "buffer view");
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        const tinygltf::Value& extension = get_gltf_extension(view.extensions, name);
        if (!extension.IsObject()) continue;
        // An optional extension has an uncompressed fallback, which does not depend on the decoder's version.
        if (!std::ranges::contains(model_.extensionsRequired, std::string_view(name)) &&
            view.buffer != to_gltf_index(get_gltf_member(extension, "buffer")) &&
            !get_gltf_item(document_.buffers, view.buffer, "buffer").empty())
            break;
        if (!decoded_views_.contains(index)) decoded_views_[index] = decode_meshopt(extension);
        return decoded_views_[index];
    }
    return get_buffer_range(view.buffer, view.byteOffset, view.byteLength);
}

template <class Number>
std::vector<Number> GltfGeometry::read_numbers(long long index, std::size_t component_count) {
    const tinygltf::Accessor& accessor = get_gltf_item(model_.accessors, index, "accessor");
    if (accessor.type != (component_count == 1   ? TINYGLTF_TYPE_SCALAR
                          : component_count == 3 ? TINYGLTF_TYPE_VEC3
                          : component_count == 4 ? TINYGLTF_TYPE_VEC4
                                                 : TINYGLTF_TYPE_MAT4))
        throw_malformed_gltf("an accessor has the wrong number of components");

    std::vector<Number> result;
    if (accessor.bufferView >= 0) {
        const std::string_view bytes = get_view_bytes(accessor.bufferView);
        result =
            read_elements<Number>({bytes, accessor.byteOffset, accessor.count, component_count,
                                   get_gltf_item(model_.bufferViews, accessor.bufferView, "buffer view").byteStride,
                                   accessor.componentType, accessor.normalized});
    } else {
        if (accessor.count > max_implicit_element_count) throw_malformed_gltf("a very large accessor has no data");
        result.resize(accessor.count * component_count);
    }
    if (!accessor.sparse.isSparse) return result;

    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    const auto targets = read_elements<std::uint32_t>({get_view_bytes(sparse.indices.bufferView),
                                                       static_cast<std::size_t>(sparse.indices.byteOffset), count, 1, 0,
                                                       sparse.indices.componentType});
    const auto values = read_elements<Number>({get_view_bytes(sparse.values.bufferView),
                                               static_cast<std::size_t>(sparse.values.byteOffset), count,
                                               component_count, 0, accessor.componentType, accessor.normalized});
    for (std::size_t i = 0; i < count; ++i) {
        if (targets[i] >= accessor.count) throw_malformed_gltf("a sparse index is past the end of its accessor");
        std::copy_n(&values[i * component_count], component_count, &result[targets[i] * component_count]);
    }
    return result;
}

std::vector<float> GltfGeometry::read_floats(long long accessor, std::size_t component_count) {
    return read_numbers<float>(accessor, component_count);
}

/// Returns null if `primitive` is not compressed with Draco.
std::unique_ptr<draco::Mesh> GltfGeometry::decode_draco(const tinygltf::Primitive& primitive) {
    const tinygltf::Value& extension = get_draco_extension(primitive);
    if (!extension.IsObject()) return nullptr;
    const std::string_view compressed = get_view_bytes(to_gltf_index(get_gltf_member(extension, "bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(compressed.data(), compressed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) throw_malformed_gltf("its Draco data is corrupt");
    if (decoded.value()->num_faces() > count_triangles(primitive))
        throw_malformed_gltf("a Draco mesh has more triangles than its accessors declare");
    return std::move(decoded).value();
}

std::vector<float> GltfGeometry::read_draco_attribute(const draco::Mesh& mesh, const tinygltf::Primitive& primitive,
                                                      const std::string& name, std::size_t component_count) const {
    const tinygltf::Value& ids = get_gltf_member(get_draco_extension(primitive), "attributes");
    const draco::PointAttribute* const attribute =
        mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(to_gltf_index(get_gltf_member(ids, name.c_str()))));
    if (attribute == nullptr) throw_malformed_gltf(fmt::format("a Draco mesh has no {} attribute", name));

    std::vector<float> numbers(mesh.num_points() * component_count);
    for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
        const draco::AttributeValueIndex stored = attribute->mapped_index(i);
        if (stored.value() >= attribute->size() ||
            !attribute->ConvertValue<float>(stored, static_cast<std::int8_t>(component_count),
                                            &numbers[i.value() * component_count]))
            throw_malformed_gltf("its Draco data is corrupt");
    }
    // Encoders may set `normalized` on the accessor alone, and Draco then returns the stored integers.
    const tinygltf::Accessor& accessor = get_gltf_item(model_.accessors, primitive.attributes.at(name), "accessor");
    if (accessor.normalized && !attribute->normalized() && attribute->data_type() != draco::DT_FLOAT32)
        for (float& number : numbers)
            number = std::max(number / get_normalization_divisor(accessor.componentType), -1.0F);
    return numbers;
}

std::vector<std::uint32_t> GltfGeometry::read_indices(const tinygltf::Primitive& primitive,
                                                      const draco::Mesh* draco_mesh, std::size_t vertex_count) {
    std::vector<std::uint32_t> indices;
    if (draco_mesh != nullptr) {
        for (draco::FaceIndex i(0); i < draco_mesh->num_faces(); ++i)
            for (const draco::PointIndex& vertex_index : draco_mesh->face(i)) indices.push_back(vertex_index.value());
    } else {
        if (primitive.indices >= 0) {
            indices = read_numbers<std::uint32_t>(primitive.indices, 1);
        } else {
            indices.resize(vertex_count);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        if (primitive.mode != TINYGLTF_MODE_TRIANGLES) indices = to_triangle_list(indices, primitive.mode);
    }
    check_vertex_indices(indices, vertex_count);
    return indices;
}

std::uint64_t GltfGeometry::count_triangles(const tinygltf::Primitive& primitive) const {
    const auto positions = primitive.attributes.find("POSITION");
    if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) throw_malformed_gltf("a primitive has an unknown mode");
    if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return 0;
    const std::uint64_t index_count =
        get_gltf_item(model_.accessors, primitive.indices >= 0 ? primitive.indices : positions->second, "accessor")
            .count;
    const std::uint64_t count =
        primitive.mode == TINYGLTF_MODE_TRIANGLES ? index_count / 3 : std::max<std::uint64_t>(index_count, 2) - 2;
    check_scene_size(count, 0);
    return count;
}

IndexedMesh GltfGeometry::read_triangles(const tinygltf::Primitive& primitive) {
    IndexedMesh mesh;
    if (count_triangles(primitive) == 0) return mesh;

    const std::unique_ptr<draco::Mesh> draco_mesh = decode_draco(primitive);
    if (draco_mesh)
        cached_positions_ = {std::nullopt, read_draco_attribute(*draco_mesh, primitive, "POSITION", 3)};
    else if (const int accessor = primitive.attributes.at("POSITION"); cached_positions_.accessor != accessor)
        cached_positions_ = {accessor, read_floats(accessor, 3)};
    const std::vector<float>& coordinates = cached_positions_.coordinates;
    const std::size_t vertex_count = coordinates.size() / 3;
    mesh.indices = read_indices(primitive, draco_mesh.get(), vertex_count);

    // Many primitives may share one large vertex array. Each copies only the vertices that it uses, so the cost is
    // linear in the triangle count.
    const bool uses_vertex_subset = mesh.indices.size() < vertex_count;
    mesh.positions.resize(uses_vertex_subset ? mesh.indices.size() : vertex_count);
    for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
        const std::size_t vertex = uses_vertex_subset ? std::exchange(mesh.indices[i], i) : i;
        mesh.positions[i] = {coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]};
    }
    // Decoding the positions again costs no more than this primitive did, so their memory is released for the scene.
    if (!uses_vertex_subset) cached_positions_ = {};
    return mesh;
}

IndexedMesh GltfGeometry::read_skinned_triangles(const tinygltf::Primitive& primitive,
                                                 std::span<const glm::dmat4> joint_transforms) {
    if (count_triangles(primitive) == 0) return {};
    const std::unique_ptr<draco::Mesh> draco_mesh = decode_draco(primitive);
    const auto read_attribute = [&](const std::string& name, std::size_t component_count) {
        if (!primitive.attributes.contains(name))
            throw_malformed_gltf(fmt::format("a skinned mesh has no {} attribute", name));
        return draco_mesh ? read_draco_attribute(*draco_mesh, primitive, name, component_count)
                          : read_floats(primitive.attributes.at(name), component_count);
    };
    const std::vector<float> coordinates = read_attribute("POSITION", 3);
    const std::size_t vertex_count = coordinates.size() / 3;

    // The w component of each sum is the total weight of its vertex.
    std::vector<glm::dvec4> sums(vertex_count, glm::dvec4(0));
    double mirrored_weight = 0;
    for (int set = 0; set == 0 || primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
        const std::vector<float> joints = read_attribute(fmt::format("JOINTS_{}", set), 4);
        const std::vector<float> weights = read_attribute(fmt::format("WEIGHTS_{}", set), 4);
        if (joints.size() != 4 * vertex_count || weights.size() != joints.size())
            throw_malformed_gltf("the attributes of a skinned mesh differ in length");
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (weights[i] == 0) continue;
            if (!(joints[i] >= 0 && joints[i] < static_cast<float>(joint_transforms.size())))
                throw_malformed_gltf("a vertex has a joint index that is out of range");
            const glm::dmat4& transform = joint_transforms[static_cast<std::size_t>(joints[i])];
            const float* const position = &coordinates[i / 4 * 3];
            sums[i / 4] += transform * glm::dvec4(position[0], position[1], position[2], 1) * double{weights[i]};
            mirrored_weight += is_mirroring(transform) ? weights[i] : -weights[i];
        }
    }

    IndexedMesh mesh{.indices = read_indices(primitive, draco_mesh.get(), vertex_count)};
    for (const glm::dvec4& sum : sums)
        mesh.positions.push_back(
            {static_cast<float>(sum.x / sum.w), static_cast<float>(sum.y / sum.w), static_cast<float>(sum.z / sum.w)});
    if (mirrored_weight > 0)
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
            std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    return mesh;
}

}  // namespace navgraph::baker
