#include "builder/remesh/detail_mesh_bsp.hpp"

#include <numeric>

#include <boost/container/small_vector.hpp>

#include <navgraph/assert.hpp>

namespace navgraph::baker {
namespace {

/// Calls `visit(part, is_left)` for the part of each border on either side of `line`.
template <class Visitor>
void split_borders(std::span<const BorderPart> borders, const BorderPart& line, Visitor visit) {
    for (const BorderPart& border : borders) {
        const std::int64_t from_side = orient2d(line.from, line.to, border.from);
        const std::int64_t to_side = orient2d(line.from, line.to, border.to);
        if (from_side == 0 && to_side == 0) continue;
        for (const int sign : {1, -1}) {
            BorderPart part = border;
            part.clip_to_left(sign * from_side, sign * to_side);
            if (part.has_length()) visit(part, sign > 0);
        }
    }
}

// Returns, from a sample of `borders`, the splitter that leaves the smallest and most balanced sides.
const BorderPart& choose_splitter(std::span<const BorderPart> borders) {
    constexpr std::size_t sample_count = 8;
    const BorderPart* best = borders.data();
    std::size_t min_cost = SIZE_MAX;
    for (std::size_t i = 0; i < borders.size() && min_cost > 0; i += borders.size() / sample_count + 1) {
        std::size_t on_left = 0;
        std::size_t on_right = 0;
        split_borders(borders, borders[i], [&](const BorderPart&, bool left) { ++(left ? on_left : on_right); });
        if (const std::size_t cost = on_left + on_right + std::max(on_left, on_right); cost < min_cost) {
            min_cost = cost;
            best = &borders[i];
        }
    }
    return *best;
}

}  // namespace

std::uint32_t DetailMeshBspBuilder::build_tree(std::span<const BorderPart> borders) {
    NAVGRAPH_ASSERT(!borders.empty());
    BorderPart line = choose_splitter(borders);
    boost::container::small_vector<BorderPart, 4> on_left;
    boost::container::small_vector<BorderPart, 4> on_right;
    split_borders(borders, line,
                  [&](const BorderPart& part, bool left) { (left ? on_left : on_right).push_back(part); });
    // A side without borders lies entirely on the splitter's detail mesh for that side.
    if (!on_left.empty()) line.left = build_tree({on_left.data(), on_left.size()});
    if (!on_right.empty()) line.right = build_tree({on_right.data(), on_right.size()});
    return line.left == line.right ? line.left : get_or_add_node(line);
}

std::uint32_t DetailMeshBspBuilder::get_or_add_node(const BorderPart& line) {
    const Point direction{line.to.x - line.from.x, line.to.z - line.from.z};
    const bool reversed = direction.x < 0 || (direction.x == 0 && direction.z < 0);
    const std::int32_t divisor = std::gcd(direction.x, direction.z) * (reversed ? -1 : 1);
    formats::DetailMeshBspRecord node{line.from.x,           line.from.z, direction.x / divisor,
                                      direction.z / divisor, line.left,   line.right};
    if (reversed) std::swap(node.left, node.right);
    const Key key{node.direction_x, node.direction_z, orient2d({}, {node.direction_x, node.direction_z}, line.from),
                  node.left, node.right};
    const auto [entry, added] =
        node_indices_.try_emplace(key, detail_mesh_count_ + static_cast<std::uint32_t>(nodes_.size()));
    if (added) nodes_.push_back(node);
    return entry->second;
}

std::vector<formats::DetailMeshBspRecord> DetailMeshBspBuilder::take_nodes(std::span<std::uint32_t> roots) {
    std::vector<bool> used(detail_mesh_count_ + nodes_.size());
    for (const std::uint32_t root : roots) used[root] = true;
    // Children precede their parents.
    for (std::size_t i = nodes_.size(); i-- > 0;)
        if (used[detail_mesh_count_ + i]) used[nodes_[i].left] = used[nodes_[i].right] = true;
    std::vector<std::uint32_t> new_indices(used.size());
    std::iota(new_indices.begin(), new_indices.end(), 0U);
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!used[detail_mesh_count_ + i]) continue;
        new_indices[detail_mesh_count_ + i] = detail_mesh_count_ + count;
        formats::DetailMeshBspRecord& node = nodes_[count++] = nodes_[i];
        node.left = new_indices[node.left];
        node.right = new_indices[node.right];
    }
    nodes_.resize(count);
    for (std::uint32_t& root : roots) root = new_indices[root];
    return std::move(nodes_);
}

}  // namespace navgraph::baker
