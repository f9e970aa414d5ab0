#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <navgraph/baker/files.hpp>

#include "support/glb_writer.hpp"
#include "support/level_builder.hpp"

namespace navgraph::support {

/// Builds two storeys of 40 x 12 m connected by stairs, with a crate at `crate_position`.
inline baker::Scene make_hall(Vec3 crate_position = {30, 3.06F, 6}) {
    LevelBuilder level;
    level.begin_object("Ground");
    level.add_slab({0, 40}, {0, 12}, 0);
    level.begin_object("Stairs");
    const Flight flight{.foot = {3, 0, 2}};
    level.add_stairs(flight);
    level.begin_object("Gallery");
    level.add_slab({flight.get_head().x, 40}, {0, 12}, flight.get_head().y);
    level.begin_object("Crate");
    level.add_box({crate_position.x - 0.3F, crate_position.x + 0.3F}, {crate_position.y, crate_position.y + 1.5F},
                  {crate_position.z - 0.3F, crate_position.z + 0.3F});
    return std::move(level).get_scene();
}

/// A game's directory, which exists for one test. Its name contains a space and non-ASCII letters, so every test covers
/// them.
class TemporaryProject {
public:
    TemporaryProject() { std::filesystem::create_directories(root_); }
    TemporaryProject(const TemporaryProject&) = delete;
    TemporaryProject& operator=(const TemporaryProject&) = delete;
    ~TemporaryProject() {
        std::error_code ignored;
        std::filesystem::remove_all(scratch_directory_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& get_root() const { return root_; }
    /// Returns a directory for files that do not belong in the project.
    [[nodiscard]] const std::filesystem::path& get_scratch_directory() const { return scratch_directory_; }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
        return root_ / baker::text_path(name);
    }

    void write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories((*this / name).parent_path());
        std::ofstream(*this / name, std::ios::binary) << text;
    }
    void write(const std::string& name, const baker::Scene& scene) const {
        std::filesystem::create_directories((*this / name).parent_path());
        write_glb(scene, *this / name);
    }
    [[nodiscard]] std::string read(const std::string& name) const {
        const std::vector<std::byte> bytes = baker::read_whole_file(*this / name);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    /// Writes a square floor as STEM.gltf, which never changes, and STEM.bin, which depends on `size`.
    void write_square(const std::string& stem, float size) const {
        if (!std::filesystem::exists(*this / (stem + ".gltf")))
            write(stem + ".gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
                "bufferViews": [{"buffer": 0, "byteLength": 48}],
                "buffers": [{"byteLength": 48, "uri": ")" +
                                      stem + R"(.bin"}]})");
        const std::array<Vec3, 4> strip{{{0, 0, 0}, {0, 0, size}, {size, 0, 0}, {size, 0, size}}};
        write(stem + ".bin", {reinterpret_cast<const char*>(strip.data()), sizeof strip});
    }

    /// Writes a PNG of one pixel, black or white.
    void write_mask(const std::string& name, bool is_black) const {
        using namespace std::string_view_literals;
        constexpr auto png_header =
            "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01\x08\x00\x00\x00\x00\x3a\x7e\x9b\x55"sv;
        constexpr auto png_trailer = "\0\0\0\0IEND\xae\x42\x60\x82"sv;
        const auto pixels =
            is_black ? "\x00\x00\x00\x0a\x49\x44\x41\x54\x78\x9c\x63\x60\x00\x00\x00\x02\x00\x01\x48\xaf\xa4\x71"sv
                     : "\x00\x00\x00\x0a\x49\x44\x41\x54\x78\x9c\x63\xf8\x0f\x00\x01\x01\x01\x00\xb1\x38\xf6\x14"sv;
        write(name, std::string(png_header).append(pixels).append(png_trailer));
    }
    /// Settings under which a black mask.png blocks a corner of the square.
    static constexpr const char* mask_settings =
        "masks:\n  - {file: mask.png, min: [0, 0], max: [4, 4], colors: {blocked: '#000000'}}\n";

    /// Returns the relative path of every file, sorted.
    [[nodiscard]] std::vector<std::string> list_files() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(root_))
            if (!entry.is_directory()) names.push_back(baker::path_text(entry.path().lexically_relative(root_)));
        std::ranges::sort(names);
        return names;
    }

private:
    std::filesystem::path scratch_directory_ =
        std::filesystem::temp_directory_path() / ("navgraph-test-" + std::to_string(std::random_device()()));
    std::filesystem::path root_ = scratch_directory_ / u8"mein Spiel ü 城";
};

}  // namespace navgraph::support
