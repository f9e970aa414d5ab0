// The input is a .gltf or .glb file. It must be imported and prepared, or rejected with a BakeError. A small scene is
// also baked.
#include <nlohmann/json.hpp>

#include <navgraph/baker/bake.hpp>
#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/container.hpp>

#include "fuzz/fuzzer.hpp"
#include "import/importers.hpp"
#include "support/random.hpp"

namespace navgraph::fuzz {
namespace {

using Json = nlohmann::json;

bool is_quick_to_bake(const baker::Scene& scene) {
    Bounds bounds = empty_bounds;
    for (const baker::Triangle& triangle : scene.triangles)
        bounds = including(including(including(bounds, triangle.a), triangle.b), triangle.c);
    return scene.triangles.size() < 50 && distance(plan(bounds.min), plan(bounds.max)) < 20;
}

void collect_values(Json& value, std::vector<Json*>& values) {
    values.push_back(&value);
    if (value.is_structured())
        for (Json& child : value) collect_values(child, values);
}

// Byte-level mutations would seldom get past the JSON parser.
void mutate_json(Json& root, support::Random& random) {
    static const Json boundary_values =
        Json::parse(R"([-1, 0, 1, 2, 3, 4, 5, 6, 12, 255, 65536, 2147483647, -2147483648, 4294967296,
        18446744073709551615, 0.5, 1e-30, 1e6, 1e38, 1e300, 5120, 5121, 5122, 5123, 5125, 5126, null, true, "", [], {}])");
    std::vector<Json*> values;
    collect_values(root, values);
    Json& value = *values[random.next_index(values.size())];
    const Json other = *values[random.next_index(values.size())];
    if (random.next_bool(0.15)) {
        value = random.next_bool(0.5) ? other : boundary_values[random.next_index(boundary_values.size())];
    } else if (value.is_string()) {
        mutate_bytes(value.get_ref<std::string&>());
    } else if (value.is_number() && random.next_bool(0.5)) {
        value = value.get<double>() + static_cast<double>(random.next_index(9)) - 4;
    } else if (value.is_primitive() || value.empty()) {
        value = boundary_values[random.next_index(boundary_values.size())];
    } else {
        const auto child = std::next(value.begin(), static_cast<std::ptrdiff_t>(random.next_index(value.size())));
        if (random.next_bool(0.5))
            value.erase(child);
        else if (value.is_array())
            value.push_back(Json(*child));
        else if (other.is_object())
            value.update(other);
    }
}

std::vector<std::byte> make_glb(std::string_view json, std::string_view binary) {
    formats::ByteWriter writer;
    writer.write_u32(formats::make_section_tag("glTF"));
    writer.write_u32(2);
    writer.write_u32(static_cast<std::uint32_t>(28 + json.size() + binary.size()));
    for (const auto& [tag, bytes] :
         {std::pair(formats::make_section_tag("JSON"), json), {formats::make_section_tag("BIN\0"), binary}}) {
        writer.write_u32(static_cast<std::uint32_t>(bytes.size()));
        writer.write_u32(tag);
        writer.write_bytes(std::as_bytes(std::span(bytes)));
    }
    return writer.release_bytes();
}

std::string read_glb_chunk(formats::ByteReader& reader) {
    const std::uint32_t size = reader.read_u32();
    reader.read_u32();
    const std::span<const std::byte> bytes = reader.read_bytes(size);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace
}  // namespace navgraph::fuzz

using namespace navgraph;

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
    support::Random random(seed);
    formats::ByteReader reader(std::as_bytes(std::span(data, size)));
    reader.read_bytes(12);
    std::string json = fuzz::read_glb_chunk(reader);
    std::string binary = fuzz::read_glb_chunk(reader);
    fuzz::Json root = fuzz::Json::parse(json, nullptr, false);
    if (root.is_discarded() || random.next_bool(0.05)) return LLVMFuzzerMutate(data, size, capacity);
    if (random.next_bool(0.05)) {
        fuzz::mutate_bytes(json);
    } else if (random.next_bool(0.3) && !binary.empty()) {
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(binary.data()), binary.size(), binary.size());
    } else {
        fuzz::mutate_json(root, random);
        json = root.dump(-1, ' ', false, fuzz::Json::error_handler_t::ignore);
    }
    return fuzz::replace_input(data, capacity, fuzz::make_glb(json, binary));
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        std::vector<baker::SourceFile> sources;
        const baker::Scene scene =
            baker::import_gltf({reinterpret_cast<const char*>(data), size}, "no such directory", {}, sources);
        if (fuzz::is_quick_to_bake(scene))
            std::ignore = baker::bake(scene, {}, {.threads = 1});
        else
            std::ignore = baker::geometry_hash(scene);
    } catch (const baker::BakeError&) {
        // Rejecting the input is a valid outcome.
    }
    return 0;
}
