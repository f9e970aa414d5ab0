#pragma once

#include <string>

#include <navgraph/graph.hpp>
#include <navgraph/path.hpp>

namespace navgraph::cli {

/// Prints a heading with the optional `explanation` and a line for each waypoint, or one line of JSON.
void print_path(const Graph& graph, Status status, const Path& path, const std::string& explanation, bool json);

}  // namespace navgraph::cli
