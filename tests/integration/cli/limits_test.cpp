#include <sys/stat.h>

#include <stb_image_write.h>
#include <nlohmann/json.hpp>

#include "integration/cli/cli_test.hpp"
#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

using nlohmann::json;
using testing::AllOf;

/// AddressSanitizer reserves terabytes of address space, so it must enforce the memory limit itself.
constexpr const char* resource_limit_script =
    SANITIZED ? R"(ulimit -t 60; ASAN_OPTIONS=hard_rss_limit_mb=1024 exec "$0" "$@")"
              : R"(ulimit -t 10; ulimit -v 1048576; exec "$0" "$@")";

/// Bakes with at most 1 GB of memory and ten seconds of processor time.
class Limits : public CliTest {
protected:
    ProcessResult run_limited_bake(const std::string& level) {
        return Process(project,
                       {"sh", "-c", resource_limit_script, NAVGRAPH_PROGRAM, "bake", level, "-j", "1", "--force"})
            .wait();
    }
    std::string bake_expecting_error(const std::string& level) {
        const ProcessResult result = run_limited_bake(level);
        EXPECT_EQ(result.status, 2) << level << result.err;
        return result.err;
    }

    json make_square_gltf(float size = 10) {
        project.write_square("square", size);
        return json::parse(project.read("square.gltf"));
    }
    std::string bake_gltf_expecting_error(const json& file) {
        project.write("edited.gltf", file.dump());
        return bake_expecting_error("edited.gltf");
    }
    /// Adds an accessor with no buffer view, which reads as zeros, and returns its index.
    static std::size_t add_point_accessor(json& file, int count) {
        file["accessors"].push_back({{"componentType", 5126}, {"count", count}, {"type", "VEC3"}});
        return file["accessors"].size() - 1;
    }

    /// Writes a black and white checkerboard image.
    void write_chessboard(const std::string& name, int side, int square_side) {
        std::vector<std::uint8_t> pixels;
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x) pixels.push_back((x / square_side + y / square_side) % 2 == 0 ? 0 : 255);
        ASSERT_TRUE(stbi_write_png((project / name).c_str(), side, side, 1, pixels.data(), side));
    }
};

TEST_F(Limits, OnTheSizeOfFiles) {
    fs::resize_file(project / "hall.glb", std::uint64_t{3} << 30);
    EXPECT_THAT(bake_expecting_error("hall.glb"), AllOf(HasSubstr("limit of 2048 MB"), HasSubstr("textures")));
    project.write("hall.nav.yaml", std::string(5 << 20, '#'));
    EXPECT_THAT(bake_expecting_error("hall.glb"), HasSubstr("limit of 4 MB"));
}

TEST_F(Limits, OnTrianglesAndInstances) {
    json file = make_square_gltf();
    const std::size_t translation_accessor = add_point_accessor(file, 4'000'000);
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = translation_accessor;
    file["accessors"][0]["count"] = 100;
    EXPECT_THAT(bake_gltf_expecting_error(file), AllOf(HasSubstr("limit of 50000000"), HasSubstr("foliage")));
    file["accessors"][translation_accessor]["count"] = 6'000'000;
    EXPECT_THAT(bake_gltf_expecting_error(file), HasSubstr("instances exceeds the limit of 5000000"));
}

TEST_F(Limits, PrimitivesThatShareALongListOfVerticesCostOnlyTheirTriangles) {
    json file = make_square_gltf();
    const std::size_t point_accessor = add_point_accessor(file, 4'000'000);
    file["accessors"].push_back({{"componentType", 5125}, {"count", 3}, {"type", "SCALAR"}});
    for (int i = 0; i < 2000; ++i)
        file["meshes"][0]["primitives"].push_back(
            {{"attributes", {{"POSITION", point_accessor}}}, {"indices", point_accessor + 1}});
    project.write("shared.gltf", file.dump());
    EXPECT_EQ(run_limited_bake("shared.gltf").status, 0);
}

TEST_F(Limits, OnTheVerticesOfAFace) {
    std::string obj = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf";
    for (int i = 0; i < 4000; ++i) obj += " 1 2 3";
    project.write("face.obj", obj + "\n");
    EXPECT_THAT(bake_expecting_error("face.obj"), HasSubstr("12000 vertices exceeds the limit of 10000"));
}

TEST_F(Limits, OnNesting) {
    project.write("deep.gltf", std::string(1'000'000, '['));
    project.write("deep.fbx", std::string(1'000'000, '{'));
    for (const char* level : {"deep.gltf", "deep.fbx"})
        EXPECT_THAT(bake_expecting_error(level), HasSubstr("limit of 200"));
    project.write("hall.nav.yaml", "seeds: " + std::string(1'000'000, '['));
    EXPECT_THAT(bake_expecting_error("hall.glb"), HasSubstr("nested too deeply"));
}

TEST_F(Limits, OnExtentFloorAndNodes) {
    EXPECT_THAT(bake_gltf_expecting_error(make_square_gltf(2e6F)),
                AllOf(HasSubstr("limit of 1000 km"), HasSubstr("import.scale")));
    EXPECT_THAT(bake_gltf_expecting_error(make_square_gltf(1e5F)),
                AllOf(HasSubstr("square km"), HasSubstr("import.scale")));
    project.write("edited.nav.yaml", "nodes_per_tile: 256");
    EXPECT_THAT(bake_gltf_expecting_error(make_square_gltf(1000)),
                AllOf(HasSubstr("limit of 134217728 nodes"), HasSubstr("nodes_per_tile")));
}

TEST_F(Limits, OnImages) {
    project.write("huge.png", {"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x60\0\0\0\x60\0\x08\0\0\0\0CRC!\0\0\0\0IDAT", 41});
    EXPECT_THAT(bake_expecting_error("huge.png"),
                AllOf(HasSubstr("limit of 67108864 pixels"), HasSubstr("scale the image down")));
    write_chessboard("mask.png", 1100, 1);
    project.write("hall.nav.yaml", TemporaryProject::mask_settings);
    EXPECT_THAT(bake_expecting_error("hall.glb"), HasSubstr("limit of 500000"));
}

TEST_F(Limits, BuffersAndMasksComeOnlyFromRegularLocalFiles) {
    // Opening a FIFO would block indefinitely, as reading a device might.
    ASSERT_EQ(mkfifo((project / "pipe").c_str(), 0600), 0);
    json file = make_square_gltf();
    for (const auto& [source, cause] : {std::pair("pipe", "not a regular file"), {"file:///square.bin", "is a URL"}}) {
        file["buffers"][0]["uri"] = source;
        EXPECT_THAT(bake_gltf_expecting_error(file), HasSubstr(cause));
        project.write("hall.nav.yaml", json{{"masks", {{{"file", source}, {"min", {0, 0}}, {"max", {4, 4}}}}}}.dump());
        EXPECT_THAT(bake_expecting_error("hall.glb"), HasSubstr(cause));
    }
}

class DamagedLevel : public Limits, public testing::WithParamInterface<std::string> {};

TEST_P(DamagedLevel, GivesABakeOrAnErrorAndNeverASignalOrAHang) {
    const std::string& name = GetParam();
    if (name.ends_with(".png"))
        write_chessboard(name, 96, 32);
    else
        fs::copy(NAVGRAPH_SOURCE_DIR "/tests/fixtures/exports/" + name, project / name);
    const std::string valid_bytes = project.read(name);
    ASSERT_EQ(run_limited_bake(name).status, 0);
    Random random(1);
    for (int round = 0; round < select_sweep_count(24, 4); ++round) {
        std::string damaged = valid_bytes;
        if (round % 4 == 0) damaged.resize(random.next_index(valid_bytes.size()));
        for (int i = 0; i < round % 4; ++i) {
            const std::size_t offset = random.next_index(valid_bytes.size());
            damaged[offset] = static_cast<char>(random.next_index(256));
        }
        project.write(name, damaged);
        EXPECT_THAT(run_limited_bake(name).status, testing::AnyOf(0, 2)) << "round " << round;
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, DamagedLevel,
                         testing::Values("level.glb", "level_draco.glb", "level_gltfpack_cc.glb", "level_default.fbx",
                                         "level_ascii.fbx", "level.obj", "room.png"));

}  // namespace
}  // namespace navgraph::support
