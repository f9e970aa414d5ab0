#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

using Rgb = std::array<std::uint8_t, 3>;

/// A raster image with drawing operations and no anti-aliasing. Coordinates are in pixels, and z increases downward.
class Canvas {
public:
    Canvas(std::uint32_t width, std::uint32_t height, Rgb background);

    /// Fills the pixels whose centres lie in a convex polygon.
    void fill_polygon(std::span<const Vec2> polygon, Rgb color);
    void draw_line(Vec2 from, Vec2 to, float width, Rgb color);
    void draw_arrow(Vec2 from, Vec2 to, float width, Rgb color);
    /// Capital letters are 7 * `size` pixels high. Non-ASCII characters are drawn as question marks.
    void draw_text(Vec2 centre, std::string label, float size, Rgb color);
    /// Returns the size in pixels of the ASCII `label`, with a margin between lines.
    [[nodiscard]] static Vec2 measure_text(std::string label, float size);

    /// The file includes a hash of its contents, which `is_untouched_plan` verifies.
    [[nodiscard]] std::vector<std::byte> encode_png() const;

private:
    std::uint32_t width_, height_;
    std::vector<Rgb> pixels_;
};

}  // namespace navgraph::baker
