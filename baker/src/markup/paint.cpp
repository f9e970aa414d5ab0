#include "markup/paint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace navgraph::baker {
namespace {

using Pixel = std::array<std::uint8_t, 4>;
using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb black{0, 0, 0}, white{255, 255, 255}, blue{0, 0, 255};

bool is_opaque(Pixel pixel) { return pixel[3] >= 128; }

int compute_squared_distance(Pixel pixel, Rgb color) {
    int sum = 0;
    for (std::size_t i = 0; i < 3; ++i) sum += (pixel[i] - color[i]) * (pixel[i] - color[i]);
    return sum;
}

/// Black and white are candidates too, as background colours with label 0.
std::uint8_t find_nearest_color_label(Pixel pixel, const Paint& paint) {
    if (!is_opaque(pixel)) return 0;
    int min_distance = std::min({compute_squared_distance(pixel, black), compute_squared_distance(pixel, white),
                                 static_cast<int>(paint.tolerance * paint.tolerance)});
    std::uint8_t label = 0;
    for (std::size_t i = 0; i < paint.colors.size(); ++i)
        if (const int distance = compute_squared_distance(pixel, paint.colors[i].rgb); distance <= min_distance) {
            min_distance = distance;
            label = static_cast<std::uint8_t>(i + 1);
        }
    return label;
}

template <class GetLabel>
std::vector<std::uint8_t> label_pixels(const Image& image, GetLabel get_label) {
    std::vector<std::uint8_t> labels(image.rgba.size() / 4);
    std::uint32_t last_pixel = 0;
    std::uint8_t label = get_label(Pixel{});
    for (std::size_t i = 0; i < labels.size(); ++i) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, &image.rgba[4 * i], 4);
        if (pixel != last_pixel) label = get_label(std::bit_cast<Pixel>(pixel));
        last_pixel = pixel;
        labels[i] = label;
    }
    return labels;
}

bool contains_label(const std::vector<std::uint8_t>& labels, std::uint8_t label) {
    return std::ranges::contains(labels, label);
}

int compute_chroma(Pixel pixel) {
    return std::max({pixel[0], pixel[1], pixel[2]}) - std::min({pixel[0], pixel[1], pixel[2]});
}

std::vector<std::uint8_t> infer_walkable_labels(const Image& image, float tolerance) {
    const Paint blue_paint{{{blue, walkable_area}}, tolerance};
    auto labels = label_pixels(image, [&](Pixel pixel) { return find_nearest_color_label(pixel, blue_paint); });
    if (contains_label(labels, 1)) return labels;
    labels = label_pixels(image, is_opaque);
    if (contains_label(labels, 0)) return labels;
    if (contains_label(label_pixels(image, [](Pixel pixel) { return compute_chroma(pixel) > 32; }), 1))
        throw BakeError(
            "the image has colours, but no blue; specify the walkable colour, as in colors: {walkable: '#00ff00'}");
    return label_pixels(image, [](Pixel pixel) { return pixel[1] >= 128; });
}

}  // namespace

LabelGrid classify_pixels(const Image& image, const Paint& paint) {
    if (image.rgba.size() != std::size_t{4} * image.width * image.height)
        throw BakeError("the image does not have four bytes for each pixel");
    if (paint.colors.empty())
        return {image.width, image.height, infer_walkable_labels(image, paint.tolerance), {walkable_area}};
    LabelGrid grid{image.width, image.height,
                   label_pixels(image, [&](Pixel pixel) { return find_nearest_color_label(pixel, paint); })};
    for (const PaintColor& color : paint.colors) grid.areas.push_back(color.area);
    return grid;
}

std::vector<LabelRectangle> merge_rectangles(const LabelGrid& grid) {
    std::vector<LabelRectangle> rectangles;
    // For each column, the index of the last rectangle whose left edge is there.
    std::vector<std::size_t> last_rectangle_by_column(grid.width, SIZE_MAX);
    for (std::uint32_t y = 0; y < grid.height; ++y) {
        const std::uint8_t* const row = grid.labels.data() + std::size_t{y} * grid.width;
        for (std::uint32_t left = 0, right = 0; left < grid.width; left = right) {
            while (right < grid.width && row[right] == row[left]) ++right;
            LabelRectangle* const above =
                last_rectangle_by_column[left] == SIZE_MAX ? nullptr : &rectangles[last_rectangle_by_column[left]];
            if (above != nullptr && above->bottom == y && above->right == right && above->label == row[left]) {
                ++above->bottom;
            } else {
                last_rectangle_by_column[left] = rectangles.size();
                rectangles.push_back({left, y, right, y + 1, row[left]});
            }
        }
    }
    return rectangles;
}

}  // namespace navgraph::baker
