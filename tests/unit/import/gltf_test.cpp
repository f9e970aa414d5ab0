#include <nlohmann/json.hpp>

#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;
using nlohmann::json;

/// A glTF file with a 1 m square of floor, which each test edits.
class Gltf : public testing::Test {
protected:
    json file = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Floor", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
        "buffers": [{"uri": "data.bin", "byteLength": 54}]})");
    std::vector<float> positions{0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1};
    std::string indices{0, 1, 2, 2, 1, 3};
    TemporaryDirectory directory;

    json& get_primitive() { return file["meshes"][0]["primitives"][0]; }
    Scene load_scene(const std::string& buffer_name = "data.bin") {
        directory.write(buffer_name, std::string(reinterpret_cast<const char*>(positions.data()), 48) + indices);
        return import_file(directory.write("Level.GLTF", "\xEF\xBB\xBF" + file.dump())).scene;
    }
    testing::AssertionResult is_rejected_with(const char* pointer, const json& value, std::string_view substring) {
        const json original = file;
        file[json::json_pointer(pointer)] = value;
        testing::AssertionResult result = throws_bake_error([&] { return load_scene(); }, {"Level.GLTF", substring});
        file = original;
        return result;
    }
};

TEST_F(Gltf, ReadsStripsAndFans) {
    get_primitive()["mode"] = 6;
    indices = {0, 1, 3, 2, 2, 2};
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 1);
    get_primitive().erase("indices");
    get_primitive()["mode"] = 5;
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 1);
    get_primitive()["mode"] = 1;
    EXPECT_TRUE(load_scene().triangles.empty());
}

TEST_F(Gltf, ReadsSparseAccessors) {
    file["accessors"][0].erase("bufferView");
    file["accessors"][0]["sparse"] = json::parse(R"({"count": 3, "indices": {"bufferView": 1, "componentType": 5121},
                                                     "values": {"bufferView": 0}})");
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 0.5);
}

TEST_F(Gltf, AcceptsIntegersWrittenAsReals) {
    file["nodes"][0]["mesh"] = 0.0;
    get_primitive()["indices"] = 1.0;
    EXPECT_EQ(load_scene().triangles.size(), 2U);
}

TEST_F(Gltf, FindsBuffersHoweverTheirNamesAreWritten) {
    file["buffers"][0]["uri"] = "my%20data\\a+b.bin";
    EXPECT_EQ(load_scene("my data/a+b.bin").triangles.size(), 2U);
}

TEST_F(Gltf, MirroredFloorsFaceUp) {
    file["nodes"][0]["scale"] = {-2, 1, 1};
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 2);
    file["nodes"][1] = {{"children", {0}}, {"scale", {1, 1, -1}}};
    file.erase("scenes");
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 2);
}

TEST_F(Gltf, ReportsSkippedGeometry) {
    file["nodes"][0]["scale"] = {0, 0, 0};
    EXPECT_EQ(join_warning_codes(load_scene().warnings), "zero_scale");
    file["nodes"][0].erase("scale");
    positions[0] = NAN;
    EXPECT_EQ(join_warning_codes(load_scene().warnings), "invalid_vertices");
    EXPECT_EQ(load_scene().triangles.size(), 1U);
    positions[0] = 1;
    EXPECT_EQ(join_warning_codes(load_scene().warnings), "degenerate_triangles");
}

TEST_F(Gltf, RejectsInvalidIndicesAndSizes) {
    EXPECT_TRUE(is_rejected_with("/accessors/0/count", 5, "past the end"));
    EXPECT_TRUE(is_rejected_with("/accessors/0/count", 3, "vertex"));
    EXPECT_TRUE(is_rejected_with("/accessors/0/type", "VEC2", "components"));
    EXPECT_TRUE(is_rejected_with("/accessors/0/bufferView", 2, "buffer view 2"));
    EXPECT_TRUE(is_rejected_with("/accessors/1/componentType", 5126, "component type"));
    EXPECT_TRUE(is_rejected_with("/bufferViews/0/byteStride", 8, "stride"));
    EXPECT_TRUE(is_rejected_with("/bufferViews/1/byteLength", 60, "past the end"));
    EXPECT_TRUE(is_rejected_with("/buffers/0/byteLength", 60, "truncated"));
    EXPECT_TRUE(is_rejected_with("/nodes/0/children", {0}, "ancestor"));
    EXPECT_TRUE(is_rejected_with("/nodes/0/mesh", 7, "mesh 7"));
    EXPECT_TRUE(is_rejected_with("/nodes/0/scale", {1, 1}, "transform"));
    EXPECT_TRUE(is_rejected_with("/meshes/0/primitives/0/material", 0, "material 0"));
    EXPECT_TRUE(is_rejected_with("/scene", 1, "scene 1"));
    EXPECT_TRUE(is_rejected_with("/asset/version", "1.0", "2.0"));
    EXPECT_TRUE(is_rejected_with("/extensionsRequired", {"ACME_holes"}, "ACME_holes"));
}

TEST_F(Gltf, ReadsBuffersOnlyFromRegularLocalFiles) {
    fs::create_directory(directory / "subdirectory");
    EXPECT_TRUE(is_rejected_with("/buffers/0/uri", "subdirectory", "regular file"));
    EXPECT_TRUE(is_rejected_with("/buffers/0/uri", "file:///data.bin", "URL"));
    EXPECT_TRUE(is_rejected_with("/buffers/0/uri", "absent.bin", "absent.bin: no such file"));
}

TEST_F(Gltf, RejectsFilesThatExceedALimit) {
    EXPECT_TRUE(
        is_rejected_with("/extras", json::parse(std::string(300, '[') + std::string(300, ']')), "limit of 200"));
    file["accessors"][2] = {{"componentType", 5126}, {"count", 1'000'000}, {"type", "VEC3"}};
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 2;
    EXPECT_TRUE(is_rejected_with("/accessors/1/count", 3000, "triangles after instancing"));
}

TEST_F(Gltf, DetectsOwnExports) {
    const auto write_as_glb = [&](const char* generator) {
        file["asset"]["generator"] = generator;
        return directory.write("a.glb", std::string("glTF\2\0\0\0\0\0\0\0\0\0\0\0JSON", 20) + file.dump());
    };
    EXPECT_TRUE(is_own_export(write_as_glb("navgraph 1.0")));
    EXPECT_FALSE(is_own_export(write_as_glb("Blender, for navgraph")));
    EXPECT_FALSE(is_own_export(get_export_path("level.glb")));
    EXPECT_FALSE(is_own_export(directory / "absent.glb"));
}

TEST_F(Gltf, ImportsHiddenNodes) {
    file["extensionsRequired"] = {"KHR_node_visibility"};
    file["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
    EXPECT_EQ(load_scene().triangles.size(), 2U);
}

TEST_F(Gltf, PrefersTheFallbackOfOptionalCompression) {
    file["buffers"].push_back(file["buffers"][0]);
    file["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] =
        json::parse(R"({"buffer": 1, "byteLength": 48, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"})");
    EXPECT_EQ(compute_upward_area(load_scene().triangles), 1);
    EXPECT_TRUE(is_rejected_with("/extensionsRequired", {"KHR_meshopt_compression"}, "meshopt"));
}

TEST_F(Gltf, RejectsInvalidBase64) {
    EXPECT_TRUE(is_rejected_with("/buffers/0/uri", "data:application/octet-stream;base64,AA!A", "base64"));
    EXPECT_TRUE(is_rejected_with("/buffers/0/uri", "data:application/octet-stream;base64,AAAAA", "truncated"));
}

}  // namespace
}  // namespace navgraph::import_tests
