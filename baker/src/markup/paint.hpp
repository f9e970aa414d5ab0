#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// The area label of each pixel of an image.
struct LabelGrid {
    std::uint32_t width = 0, height = 0;
    /// In row-major order from the top. 0 means unpainted, and any other value is 1 + an index into `areas`.
    std::vector<std::uint8_t> labels;
    /// Area names, as in PaintColor::area.
    std::vector<std::string> areas;
};

/// A pixel takes a colour that covers at least half of it, so anti-aliasing does not move edges. Throws BakeError if
/// `paint` has no colours and the walkable pixels cannot be inferred from the image.
[[nodiscard]] LabelGrid classify_pixels(const Image& image, const Paint& paint);

/// A half-open rectangle: `right` and `bottom` are exclusive.
struct LabelRectangle {
    std::uint32_t left = 0, top = 0, right = 0, bottom = 0;
    std::uint8_t label = 0;
};

/// Greedily partitions the grid, including its unpainted pixels, into rectangles of one label each.
[[nodiscard]] std::vector<LabelRectangle> merge_rectangles(const LabelGrid& grid);

}  // namespace navgraph::baker
