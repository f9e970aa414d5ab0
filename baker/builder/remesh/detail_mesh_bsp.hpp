#pragma once

#include <unordered_map>

#include <boost/container_hash/hash.hpp>

#include <navgraph/formats/seams_section.hpp>

#include "builder/triangulate/triangulation.hpp"

namespace navgraph::baker {

/// A part of an edge between two detail meshes.
struct BorderPart {
    Point from, to;
    std::uint32_t left = 0, right = 0;
    /// The parameter range along the edge.
    double t_min = 0, t_max = 1;

    /// Removes the part on the right of a line, given `orient2d` of the edge's ends against that line.
    void clip_to_left(std::int64_t from_side, std::int64_t to_side) {
        if (from_side >= 0 && to_side >= 0) return;
        if (from_side < 0 && to_side < 0) {
            t_max = -1;
            return;
        }
        const double crossing = static_cast<double>(from_side) / static_cast<double>(from_side - to_side);
        if (from_side < 0) t_min = std::max(t_min, crossing);
        if (to_side < 0) t_max = std::min(t_max, crossing);
    }
    /// The parameters of coincident crossings differ by at most this rounding error.
    static constexpr double epsilon = 1e-9;
    [[nodiscard]] bool empty() const { return t_max < t_min - epsilon; }
    [[nodiscard]] bool has_length() const { return t_max > t_min + epsilon; }
};

/// Builds the 2D BSP trees that select the detail mesh for a point of a polygon. Polygons share identical nodes.
class DetailMeshBspBuilder {
public:
    explicit DetailMeshBspBuilder(std::uint32_t detail_mesh_count) : detail_mesh_count_(detail_mesh_count) {}

    /// Returns the root node for a convex polygon that contains `borders`, which must not be empty.
    [[nodiscard]] std::uint32_t build_tree(std::span<const BorderPart> borders);

    /// Returns the node that splits at `line`, and has its `left` and `right` as children.
    [[nodiscard]] std::uint32_t get_or_add_node(const BorderPart& line);
    /// Returns null if `index` refers to a detail mesh.
    [[nodiscard]] const formats::DetailMeshBspRecord* find_node(std::uint32_t index) const {
        return index < detail_mesh_count_ ? nullptr : &nodes_[index - detail_mesh_count_];
    }

    /// Returns the nodes that `roots` lead to, and updates `roots` to their new indices.
    [[nodiscard]] std::vector<formats::DetailMeshBspRecord> take_nodes(std::span<std::uint32_t> roots);

private:
    /// A line in canonical form, and its two children.
    using Key = std::tuple<std::int32_t, std::int32_t, std::int64_t, std::uint32_t, std::uint32_t>;

    std::uint32_t detail_mesh_count_;
    std::vector<formats::DetailMeshBspRecord> nodes_;
    std::unordered_map<Key, std::uint32_t, boost::hash<Key>> node_indices_;
};

}  // namespace navgraph::baker
