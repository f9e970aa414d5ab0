#pragma once

#include <cstdint>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/query.hpp>

#include "packet.hpp"

namespace navgraph::viewer {

/// Finds the storey of points and level triangles on the navmesh. Height alone cannot, since storeys overlap in height.
class FloorLocator {
public:
    explicit FloorLocator(const Graph& graph) : graph_(graph), query_(graph) {}

    /// Returns the storey of the walkable surface nearest to `position`, at any distance.
    [[nodiscard]] std::uint32_t find_floor(Vec3 position);
    /// Returns the JSON for a FloorPoint of page/protocol.ts.
    [[nodiscard]] Json make_floor_point(Vec3 position);
    /// Replaces `floors` with the storeys whose walkable surface lies on `triangle`.
    void find_supported_floors(const baker::Triangle& triangle, std::vector<std::uint32_t>& floors);

private:
    const Graph& graph_;
    Query query_;
};

}  // namespace navgraph::viewer
