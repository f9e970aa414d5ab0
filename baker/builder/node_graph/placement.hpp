#pragma once

#include "builder/common/uninitialized_vector.hpp"
#include "builder/input/bake_context.hpp"
#include "builder/mesh/build_mesh.hpp"
#include "builder/remesh/remesh.hpp"
#include "node_graph/grid.hpp"
#include "pathfinding/search_view.hpp"

namespace navgraph::baker {

/// For each node, the candidate neighbours in one adjacent grid cell. There is nearly always at most one.
class NeighbourLists {
public:
    explicit NeighbourLists(std::size_t node_count = 0) : lists_(node_count, no_index) {}

    void add(std::uint32_t node, std::uint32_t other) {
        std::uint32_t& list = lists_[node];
        if (list == no_index) {
            list = other;
        } else if (!contains(node, other)) {
            overflow_.push_back({other, list});
            list = overflow_flag | static_cast<std::uint32_t>(overflow_.size() - 1);
        }
    }

    template <class Visitor>
    void for_each(std::uint32_t node, Visitor visit) const {
        std::uint32_t list = lists_[node];
        if (list == no_index) return;
        for (; (list & overflow_flag) != 0; list = overflow_[list - overflow_flag].next)
            visit(overflow_[list - overflow_flag].node);
        visit(list);
    }

    [[nodiscard]] bool contains(std::uint32_t node, std::uint32_t other) const {
        bool found = false;
        for_each(node, [&](std::uint32_t neighbour) { found |= neighbour == other; });
        return found;
    }

private:
    /// A list is `no_index`, one node index, or this flag plus an index into `overflow_`.
    static constexpr std::uint32_t overflow_flag = 1U << 31;
    struct Entry {
        std::uint32_t node, next;
    };
    std::vector<std::uint32_t> lists_;
    std::vector<Entry> overflow_;
};

struct PlacedNodes {
    UninitializedVector<formats::NodeRecord> nodes;
    /// The plan position of each node.
    UninitializedVector<Vec2> positions;
    /// 1 if the node's grid cell is entirely floor of one kind, so that links across it need no raycast.
    std::vector<std::uint8_t> is_interior;
    /// The neighbours where the surface continues into the adjacent grid cell.
    NeighbourLists east, north, west;
    detail::GridCellIndex index{Allocator{}};
};

/// Places one node for each connected piece of surface in each grid cell, so that the density cannot change
/// connectivity. Reads only the polygons' edges and attributes. Throws BakeError if there would be too many nodes.
[[nodiscard]] PlacedNodes place_nodes(const detail::NavSurface& surface);

/// Sets the nodes' implicit links, and returns the explicit ones.
[[nodiscard]] std::vector<formats::LinkRecord> link_nodes(const Level& level, const FinalMesh& final_mesh,
                                                          const detail::SearchView& view, PlacedNodes& placed);

}  // namespace navgraph::baker
