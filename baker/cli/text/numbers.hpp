#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::cli {

// These functions throw baker::BakeError with a message that starts with `context`: an option, or a file and line.

/// Parses exactly `count` finite numbers, delimited by commas, semicolons, spaces, brackets or quotes.
[[nodiscard]] std::vector<float> parse_numbers(std::string_view text, std::size_t count, std::string_view context);
[[nodiscard]] Vec3 parse_point(std::string_view text, std::string_view context);

struct PathRequest {
    Vec3 from, to;
};

/// Parses six numbers per line. Skips blank lines, comments, and headers above the first query.
[[nodiscard]] std::vector<PathRequest> parse_queries(std::string_view text, std::string_view context);

}  // namespace navgraph::cli
