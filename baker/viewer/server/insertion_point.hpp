#pragma once

#include <navgraph/baker/bake_level.hpp>

#include "packet.hpp"

namespace navgraph::viewer {

/// Returns where a new item of the settings list `key` belongs, as an InsertionPoint of page/protocol.ts. That is the
/// file that defines the list, since a list in a file of higher precedence would replace it.
[[nodiscard]] Json find_insertion_point(const baker::BakeJob& job, const char* key);

}  // namespace navgraph::viewer
