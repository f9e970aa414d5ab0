#include <memory>

#include <fmt/format.h>
#include <stb_image.h>

#include "import/importers.hpp"
#include "io/limits.hpp"

namespace navgraph::baker {

Image decode_png(std::string_view bytes) {
    // stb also decodes lossy formats, whose colours are too inexact for a mask.
    if (!bytes.starts_with("\x89PNG")) throw BakeError("not a PNG image; save it as PNG");
    const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX));
    int width = 0, height = 0, channels = 0;
    if (stbi_info_from_memory(data, size, &width, &height, &channels) != 0 &&
        static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height) > limits::max_image_pixel_count)
        throw BakeError(fmt::format("{} x {} exceeds the limit of {} pixels; scale the image down", width, height,
                                    limits::max_image_pixel_count));

    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels)
        throw BakeError(fmt::format("the PNG is corrupt, is truncated or exceeds the limit of {} pixels; save it again",
                                    limits::max_image_pixel_count));
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.rgba.assign(pixels.get(), pixels.get() + std::size_t{4} * image.width * image.height);
    return image;
}

}  // namespace navgraph::baker
