#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <navgraph/baker/import.hpp>

#include "support/level_builder.hpp"

namespace navgraph::import_tests {

namespace fs = std::filesystem;
using support::compute_scene_bounds;

inline fs::path get_export_path(const std::string& name) {
    return fs::path(NAVGRAPH_SOURCE_DIR) / "tests/fixtures/exports" / name;
}

inline std::vector<std::string> get_export_names() {
    return {"level.glb",
            "level.gltf",
            "level_embedded.gltf",
            "level_missing_texture.gltf",
            "level_draco.glb",
            "level_gltfpack.glb",
            "level_gltfpack_cc.glb",
            "level_gltfpack_cc_keep.glb",
            "level_gltfpack_instanced.glb",
            "level_default.fbx",
            "level_props.fbx",
            "level_zup.fbx",
            "level_cm.fbx",
            "level_metres.fbx",
            "level_ascii.fbx",
            "level.obj"};
}

inline std::string read_file_contents(const fs::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

/// A directory that exists for the duration of one test.
class TemporaryDirectory {
public:
    TemporaryDirectory()
        : path_(fs::temp_directory_path() / ("navgraph test " + std::to_string(std::random_device()()))) {
        fs::create_directories(path_);
    }
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory() { fs::remove_all(path_); }

    fs::path operator/(const std::string& name) const { return path_ / name; }
    fs::path write(const std::string& name, std::string_view bytes) const {
        fs::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    fs::path path_;
};

/// Succeeds if `action` throws a BakeError whose message contains all of `substrings`.
template <class Action>
testing::AssertionResult throws_bake_error(const Action& action, std::initializer_list<std::string_view> substrings) {
    try {
        std::ignore = action();
    } catch (const baker::BakeError& error) {
        for (const std::string_view substring : substrings)
            if (std::string_view(error.what()).find(substring) == std::string_view::npos)
                return testing::AssertionFailure() << "no '" << substring << "' in: " << error.what();
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

inline std::string join_warning_codes(const std::vector<baker::Warning>& warnings) {
    std::string text;
    for (const baker::Warning& warning : warnings) text += (text.empty() ? "" : " ") + warning.code;
    return text;
}

/// Returns the plan-view area of the triangles that face up.
inline double compute_upward_area(const std::vector<baker::Triangle>& triangles) {
    double area = 0;
    for (const baker::Triangle& t : triangles) area += std::max(cross(t.b - t.a, t.c - t.a).y / 2, 0.0F);
    return area;
}

}  // namespace navgraph::import_tests
