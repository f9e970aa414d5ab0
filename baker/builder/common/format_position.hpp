#pragma once

#include <string>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// Returns a string such as "(1.0, 2.5, 3.0)".
[[nodiscard]] std::string format_position(Vec3 position);

}  // namespace navgraph::baker
