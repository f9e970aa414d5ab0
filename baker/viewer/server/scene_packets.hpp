#pragma once

#include <string>

#include "session.hpp"

// The packets that describe the scene to the page.
namespace navgraph::viewer {

/// The versions of the other packets, and whether the graph is stale.
[[nodiscard]] std::string make_status_packet(const Snapshot& snapshot);
[[nodiscard]] std::string make_graph_packet(const Snapshot& snapshot);
/// The triangles that the rules do not ignore.
[[nodiscard]] std::string make_level_packet(const Snapshot& snapshot);

struct NodeWindow {
    Vec2 centre;
    /// `no_index` selects all storeys.
    std::uint32_t floor = no_index;
    std::size_t max_node_count = 0;
};

/// All nodes and node links or, in a larger graph, those around the window's centre.
[[nodiscard]] std::string make_nodes_packet(const LoadedGraph& loaded, const NodeWindow& window);

}  // namespace navgraph::viewer
