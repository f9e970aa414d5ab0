#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <navgraph/formats/vec.hpp>

namespace navgraph::cli {

// Object names may contain any bytes, so these functions replace terminal control characters.

/// Prints a line of results on standard output.
void print(std::string_view line);
/// Warnings and errors go to standard error.
void print_warning(std::string_view message);
void print_error(std::string_view message);

/// Returns a callback that draws a bar on standard error, which the next printed line replaces. The callback is empty
/// unless standard error is a terminal.
[[nodiscard]] std::function<void(std::size_t, std::size_t)> make_progress_bar();

/// Rounds to centimetres and omits trailing zeros: "3.2".
[[nodiscard]] std::string format_number(float value);
/// "(12, 3.2, 40)"
[[nodiscard]] std::string format_point(Vec3 point);
/// "1 floor", "3 floors"
[[nodiscard]] std::string format_count(std::size_t count, std::string_view noun);

}  // namespace navgraph::cli
