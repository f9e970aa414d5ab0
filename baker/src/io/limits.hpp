#pragma once

#include <cstddef>
#include <cstdint>

// These limits are documented in docs/preparing-levels.md.
namespace navgraph::baker::limits {

inline constexpr std::uint64_t max_level_bytes = std::uint64_t{2} << 30;
inline constexpr std::uint64_t max_settings_bytes = std::uint64_t{4} << 20;
/// Counted after instancing.
inline constexpr std::uint64_t max_triangle_count = 50'000'000;
inline constexpr std::size_t max_object_count = 5'000'000;
inline constexpr std::size_t max_face_vertex_count = 10'000;
/// The depth of brackets in a text file.
inline constexpr int max_nesting_depth = 200;
/// The distance from the origin along each axis, in metres.
inline constexpr float max_coordinate = 1'000'000;
inline constexpr std::size_t max_mask_rectangle_count = 500'000;
inline constexpr std::uint64_t max_image_pixel_count = std::uint64_t{8192} * 8192;

}  // namespace navgraph::baker::limits
