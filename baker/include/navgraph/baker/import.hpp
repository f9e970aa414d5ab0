#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// A file that an import read.
struct SourceFile {
    /// The path as it was opened: absolute, or relative to the working directory.
    std::filesystem::path path;
    /// The result of formats::hash_bytes for exactly the bytes that were parsed.
    std::uint64_t fingerprint = 0;
    std::uint64_t size = 0;
};

struct ImportedLevel {
    Scene scene;
    /// Each distinct file in the order read: the level first, then buffers, placed files and masks.
    std::vector<SourceFile> sources;
};

/// Reads one glTF, GLB, FBX or OBJ file. Throws BakeError if it is missing, is malformed or exceeds a limit. It is
/// thread-safe. Assimp (FBX) and Draco run in this process, and a corrupt file can crash them or exhaust memory,
/// so import untrusted files in a separate process.
[[nodiscard]] ImportedLevel import_file(const std::filesystem::path& file, const ImportSettings& settings = {});

/// Reads every input of a bake: `level`, the files placed in it and the masks. Throws as `import_file` does. `level` is
/// a model, a PNG or a NAME.nav.yaml. In the last case the level consists of `settings.files`, and the YAML file is not
/// read here. The result does not depend on the agent, so all agents of a settings file can share one import.
[[nodiscard]] ImportedLevel import_level(const std::filesystem::path& level, const Settings& settings);

enum class LevelFormat : std::uint8_t { unknown, gltf, fbx, obj, png, assembly };

/// Determines the format from the file extension alone, ignoring case. An assembly is a NAME.nav.yaml or NAME.nav.yml.
[[nodiscard]] LevelFormat level_format(const std::filesystem::path& level);

/// Returns `level` without its extension: "maps/tower" for both "maps/tower.glb" and "maps/tower.nav.yaml".
[[nodiscard]] std::filesystem::path level_stem(const std::filesystem::path& level);

/// Returns whether `file` is a GLB whose asset.generator begins with "navgraph". It reads only the JSON, and returns
/// false if that fails.
[[nodiscard]] bool is_own_export(const std::filesystem::path& file);

/// Returns whether the glTF `file` names the Draco extension. It reads only the JSON, and returns false if that fails.
[[nodiscard]] bool uses_draco(const std::filesystem::path& file);

}  // namespace navgraph::baker
