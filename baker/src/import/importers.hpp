#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <navgraph/baker/import.hpp>

// Each function throws BakeError with only the cause. The caller adds the file name.
namespace navgraph::baker {

/// External buffers are read from `directory` and appended to `sources`.
[[nodiscard]] Scene import_gltf(std::string_view bytes, const std::filesystem::path& directory,
                                const ImportSettings& settings, std::vector<SourceFile>& sources);

[[nodiscard]] Scene import_fbx(std::string_view bytes, const ImportSettings& settings);
[[nodiscard]] Scene import_obj(std::string_view bytes, const ImportSettings& settings);

[[nodiscard]] Image decode_png(std::string_view bytes);

/// Creates a flat surface wherever `image` is painted, with one grid cell for each `pixels_per_node` pixels.
[[nodiscard]] Scene convert_image_to_scene(const Image& image, const Settings& settings);

}  // namespace navgraph::baker
