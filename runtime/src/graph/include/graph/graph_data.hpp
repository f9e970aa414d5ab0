#pragma once

#include <navgraph/formats/nodes_section.hpp>

#include "pathfinding/search_view.hpp"

namespace navgraph::detail {

/// The contents of a loaded graph file.
struct GraphData {
    Allocator allocator;
    NavSurface surface;
    SearchData search_data;
    /// The file's checksum.
    std::uint64_t checksum = 0;
    formats::NodeCounts node_counts;
    /// The two sections that stay serialized.
    Array<std::byte> node_bytes{allocator}, provenance{allocator};
};

}  // namespace navgraph::detail
