#pragma once

#include <string>

#include <navgraph/baker/check.hpp>

#include "command.hpp"

namespace navgraph::cli {

inline Option make_graph_option(std::string& file) { return {"graph", "GRAPH", "A .navgraph file", &file, true}; }

struct OpenedGraph {
    Graph graph;
    baker::CheckReport check;
};

/// Loads a graph, and prints a warning if its level exists and has changed since the bake.
[[nodiscard]] OpenedGraph open_graph(const std::string& file);

/// "floor 1", or "floor 1 (Lobby)".
[[nodiscard]] std::string format_floor(const Graph& graph, std::uint32_t floor);

/// "3 floors, 2 stairs, 1204 nodes, 1 component"
[[nodiscard]] std::string format_contents(const baker::Contents& contents);

/// Prints the total and up to `max_listed_count` of the largest regions. Prints nothing if no region was pruned.
void print_pruned(const baker::Pruned& pruned, std::string_view indent, std::size_t max_listed_count);

/// Prints up to `max_listed_count` items. Prints nothing if nothing was dropped.
void print_dropped(const baker::Dropped& dropped, std::string_view indent, std::size_t max_listed_count);

/// "20 x 9.6 x 20 m, from (0, 0, 0) to (20, 9.6, 20)"
[[nodiscard]] std::string format_bounds(const Bounds& bounds);

}  // namespace navgraph::cli
