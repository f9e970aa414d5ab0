#include <algorithm>

#include "import/importers.hpp"
#include "import/scene_builder.hpp"
#include "markup/paint.hpp"

namespace navgraph::baker {
namespace {

/// Returns one label for each grid cell: the most frequent walkable label among its pixels.
LabelGrid downsample_to_cells(const LabelGrid& pixels, const ImageSettings& settings) {
    const std::uint32_t cell_size = settings.pixels_per_node;
    LabelGrid cells{
        (pixels.width + cell_size - 1) / cell_size, (pixels.height + cell_size - 1) / cell_size, {}, pixels.areas};
    std::vector<std::uint8_t> walkable_labels;
    for (std::size_t i = 0; i < pixels.areas.size(); ++i)
        if (pixels.areas[i] != blocked_area) walkable_labels.push_back(static_cast<std::uint8_t>(i + 1));

    std::vector<std::size_t> counts(pixels.areas.size() + 1);
    for (std::uint32_t top = 0; top < pixels.height; top += cell_size)
        for (std::uint32_t left = 0; left < pixels.width; left += cell_size) {
            std::ranges::fill(counts, 0);
            const std::uint32_t right = std::min(left + cell_size, pixels.width),
                                bottom = std::min(top + cell_size, pixels.height);
            for (std::size_t y = top; y < bottom; ++y)
                for (std::size_t x = left; x < right; ++x) ++counts[pixels.labels[y * pixels.width + x]];

            std::uint8_t dominant_label = 0;
            std::size_t painted_count = 0;
            for (const std::uint8_t label : walkable_labels) {
                painted_count += counts[label];
                if (counts[label] > (dominant_label == 0 ? 0 : counts[dominant_label])) dominant_label = label;
            }
            const bool is_fully_painted = painted_count == std::size_t{right - left} * (bottom - top);
            cells.labels.push_back(is_fully_painted || settings.coverage == Coverage::any ? dominant_label : 0);
        }
    return cells;
}

}  // namespace

Scene convert_image_to_scene(const Image& image, const Settings& settings) {
    const LabelGrid cells = downsample_to_cells(classify_pixels(image, settings.image.paint), settings.image);
    const double spacing = Lattice{settings.grid_origin, settings.tile_size, settings.nodes_per_tile}.spacing();
    const auto get_corner_position = [&](std::uint32_t column, std::uint32_t row) {
        return Vec3{static_cast<float>(settings.grid_origin.x + column * spacing), 0,
                    static_cast<float>(settings.grid_origin.z + row * spacing)};
    };

    Scene scene;
    scene.objects.push_back({.name = "image"});
    for (const std::string& area : cells.areas) {
        scene.parts.push_back({.object = 0});
        if (area != walkable_area) scene.parts.back().properties["nav_area"] = area;
    }
    for (const auto& [left, top, right, bottom, label] : merge_rectangles(cells)) {
        if (label == 0) continue;
        check_scene_size(scene.triangles.size() + 2, 0);
        scene.triangles.push_back({get_corner_position(left, top), get_corner_position(left, bottom),
                                   get_corner_position(right, bottom), label - 1U});
        scene.triangles.push_back({get_corner_position(left, top), get_corner_position(right, bottom),
                                   get_corner_position(right, top), label - 1U});
    }
    if (scene.triangles.empty())
        throw BakeError(
            "no cell of the image is painted walkable; paint the floor blue, or check image.colors and image.coverage");
    return scene;
}

}  // namespace navgraph::baker
