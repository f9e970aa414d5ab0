#pragma once

#include <string_view>

namespace navgraph::viewer {

/// The whole page, with its script and styles. build.mjs writes the definition.
[[nodiscard]] std::string_view get_page_html();

}  // namespace navgraph::viewer
