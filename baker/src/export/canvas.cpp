#include "export/canvas.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <stb_easy_font.h>
#include <zlib.h>

#include <navgraph/baker/export.hpp>
#include <navgraph/formats/hash.hpp>

namespace navgraph::baker {
namespace {

constexpr std::size_t end_chunk_size = 12;

void append_u32_be(std::string& bytes, std::size_t value) {
    for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<char>(value >> shift));
}

/// `contents` begins with the four-letter chunk type.
std::string make_png_chunk(const std::string& contents) {
    std::string chunk;
    append_u32_be(chunk, contents.size() - 4);
    chunk += contents;
    append_u32_be(chunk, crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size()));
    return chunk;
}

/// Returns a fixed-size text chunk with the hash of `preceding_bytes`.
std::string make_signature_chunk(std::span<const std::byte> preceding_bytes) {
    return make_png_chunk(fmt::format("tEXtSoftware{}navgraph {:016x}", '\0', formats::hash_bytes(preceding_bytes)));
}

/// Returns the first pixel whose centre is at or after `coordinate`.
std::size_t to_first_pixel(float coordinate, std::uint32_t pixel_count) {
    return static_cast<std::size_t>(std::clamp(std::ceil(coordinate - 0.5F), 0.0F, static_cast<float>(pixel_count)));
}

}  // namespace

Canvas::Canvas(std::uint32_t width, std::uint32_t height, Rgb background)
    : width_(width), height_(height), pixels_(std::size_t{width} * height, background) {}

void Canvas::fill_polygon(std::span<const Vec2> polygon, Rgb color) {
    const auto [top, bottom] = std::ranges::minmax(polygon, {}, &Vec2::z);
    for (std::size_t row = to_first_pixel(top.z, height_); row < to_first_pixel(bottom.z, height_); ++row) {
        const float z = static_cast<float>(row) + 0.5F;
        float left = HUGE_VALF, right = -HUGE_VALF;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            Vec2 a = polygon[i], b = polygon[(i + 1) % polygon.size()];
            // A consistent edge direction makes adjacent polygons round their shared edge identically, which avoids
            // cracks.
            if (a.z > b.z) std::swap(a, b);
            if (z < a.z || z >= b.z) continue;
            const float x = a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z);
            left = std::min(left, x);
            right = std::max(right, x);
        }
        for (std::size_t x = to_first_pixel(left, width_), end = to_first_pixel(right, width_); x < end; ++x)
            pixels_[row * width_ + x] = color;
    }
}

void Canvas::draw_line(Vec2 from, Vec2 to, float width, Rgb color) {
    if (distance(from, to) == 0) return;
    const Vec2 along = (to - from) * (width / 2 / distance(from, to)), across{-along.z, along.x};
    fill_polygon(std::array{from - along - across, to + along - across, to + along + across, from - along + across},
                 color);
}

void Canvas::draw_arrow(Vec2 from, Vec2 to, float width, Rgb color) {
    if (distance(from, to) == 0) return;
    const Vec2 along = (to - from) * (3 * width / distance(from, to)), across{-along.z, along.x};
    draw_line(from, to - along, width, color);
    fill_polygon(std::array{to, to - along * 2 + across, to - along * 2 - across}, color);
}

Vec2 Canvas::measure_text(std::string label, float size) {
    return Vec2{static_cast<float>(stb_easy_font_width(label.data())), 7} * size + Vec2{size, size};
}

void Canvas::draw_text(Vec2 centre, std::string label, float size, Rgb color) {
    std::erase_if(label, [](char character) { return (character & 0xC0) == 0x80; });
    std::ranges::replace_if(label, [](char character) { return character < ' ' || character > '~'; }, '?');
    struct GlyphVertex {
        float x, y, unused_depth, unused_color;
    };
    constexpr std::size_t max_quads_per_glyph = 16;
    std::vector<std::array<GlyphVertex, 4>> quads(max_quads_per_glyph * label.size());
    quads.resize(stb_easy_font_print(0, 0, label.data(), nullptr, quads.data(),
                                     static_cast<int>(std::span(quads).size_bytes())));
    const Vec2 start = centre - Vec2{static_cast<float>(stb_easy_font_width(label.data())), 7} * (size / 2);
    for (const auto& quad : quads) {
        std::array<Vec2, 4> corners;
        for (std::size_t i = 0; i < 4; ++i) corners[i] = start + Vec2{quad[i].x, quad[i].y} * size;
        fill_polygon(corners, color);
    }
}

// Uses zlib because stb's writer takes five times as long as the rest of an export.
std::vector<std::byte> Canvas::encode_png() const {
    std::string rows;
    rows.reserve(pixels_.size() * sizeof(Rgb) + height_);
    for (std::size_t row = 0; row < height_; ++row)
        rows.append(1, '\0').append(reinterpret_cast<const char*>(&pixels_[row * width_]), width_ * sizeof(Rgb));
    uLongf size = compressBound(static_cast<uLong>(rows.size()));
    std::string data = "IDAT" + std::string(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(&data[4]), &size, reinterpret_cast<const Bytef*>(rows.data()),
                  static_cast<uLong>(rows.size()), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    data.resize(4 + size);

    std::string header = "IHDR";
    append_u32_be(header, width_);
    append_u32_be(header, height_);
    // 8-bit RGB.
    header += {8, 2, 0, 0, 0};
    std::string file = "\x89PNG\r\n\x1A\n" + make_png_chunk(header) + make_png_chunk(data);
    file += make_signature_chunk(std::as_bytes(std::span(file))) + make_png_chunk("IEND");
    const std::span<const std::byte> bytes = std::as_bytes(std::span(file));
    return {bytes.begin(), bytes.end()};
}

bool is_untouched_plan(std::span<const std::byte> png) {
    const std::size_t size = make_signature_chunk({}).size();
    if (png.size() < size + end_chunk_size) return false;
    const std::size_t start = png.size() - end_chunk_size - size;
    const std::string signature = make_signature_chunk(png.first(start));
    return std::ranges::equal(png.subspan(start, size), std::as_bytes(std::span(signature)));
}

}  // namespace navgraph::baker
