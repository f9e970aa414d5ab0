#pragma once

#include <navgraph/baker/bake_level.hpp>

namespace navgraph::cli {

/// Prints a summary of each graph, or a JSON line for each; and the warnings or the error on standard error.
void print_report(const baker::LevelReport& report, bool json);

}  // namespace navgraph::cli
