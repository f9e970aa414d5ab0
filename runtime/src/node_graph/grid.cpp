#include "node_graph/grid.hpp"

namespace navgraph::detail {

Vec2 GridTransform::find_nearest_to_centre(const NavMesh& mesh, const formats::NodeRecord& node) const noexcept {
    const Vec2 cell_centre = get_cell_centre(node.column, node.row);
    const Vec2 unclipped = mesh.find_nearest_point(node.polygon, cell_centre);
    const float half_size = get_cell_size() / 2 + unit_;
    if (std::max(std::abs(unclipped.x - cell_centre.x), std::abs(unclipped.z - cell_centre.z)) <= half_size)
        return unclipped;

    Vec2 nearest = unclipped - cell_centre;
    float min_squared_distance = infinity;
    Vec2 from = mesh.get_edges(node.polygon).back().from - cell_centre;
    for (const Edge& edge : mesh.get_edges(node.polygon)) {
        const Vec2 start = std::exchange(from, edge.from - cell_centre);
        if (cross(start, from) >= 0) continue;
        const Vec2 direction = from - start;
        const SegmentClip<float> clip = clip_segment_to_square(start, direction, half_size);
        if (clip.empty()) continue;
        const Vec2 candidate =
            find_nearest_on_segment({}, start + direction * clip.t_enter, start + direction * clip.t_exit);
        if (dot(candidate, candidate) >= min_squared_distance) continue;
        min_squared_distance = dot(candidate, candidate);
        nearest = candidate;
    }
    return cell_centre + nearest;
}

Vec2 GridTransform::compute_node_position(const NavMesh& mesh, const formats::NodeRecord& node,
                                          Vec2 nearest) const noexcept {
    const Vec2 cell_centre = get_cell_centre(node.column, node.row);
    if (squared_distance(nearest, cell_centre) < unit_ * unit_) return cell_centre;
    // Moves off the polygon's boundary, so that links along a wall are unambiguously straight.
    const Vec2 inward = mesh.compute_centroid(node.polygon) - nearest;
    return nearest + inward * std::min(0.5F, 3 * unit_ / std::max(length(inward), unit_));
}

bool GridCellIndex::grow_table() noexcept {
    const Array<Block> old = std::move(blocks_);
    blocks_ = Array<Block>(old.allocator());
    if (!blocks_.resize(std::max<std::size_t>(old.size() * 2, 64))) return false;
    for (const Block& block : old)
        if (block.index != no_index) blocks_[find_slot(block.key)] = block;
    return true;
}

bool GridCellIndex::build(std::span<const formats::NodeRecord> nodes) noexcept {
    if (!grow_table()) return false;
    std::uint32_t block_count = 0;
    // Most nodes are in the same block as the previous node.
    Block previous_block;
    for (const formats::NodeRecord& node : nodes) {
        const std::uint64_t key = make_key(node.column, node.row);
        if (key == previous_block.key && previous_block.index != no_index) continue;
        Block& block = blocks_[find_slot(key)];
        if (block.index == no_index) block = {key, block_count++};
        previous_block = block;
        if (block_count > blocks_.size() / 4 && !grow_table()) return false;
    }
    return nodes_.build(get_row_index(block_count, 0, 0), [&](auto add) {
        for (std::uint32_t id = 0; id < nodes.size(); ++id) {
            const formats::NodeRecord& node = nodes[id];
            if (const std::uint64_t key = make_key(node.column, node.row); key != previous_block.key)
                previous_block = blocks_[find_slot(key)];
            add(get_row_index(previous_block.index, node.column, node.row), id);
        }
    });
}

std::uint32_t find_implicit_neighbour(const NavSurface& surface, std::span<const formats::NodeRecord> nodes,
                                      const GridCellIndex& index, std::uint32_t from, std::size_t direction) noexcept {
    const formats::NodeRecord& node = nodes[from];
    const auto [column_offset, row_offset] = formats::forward_offsets[direction];
    const std::span<const std::uint32_t> candidates =
        index.get_nodes(node.column + column_offset, node.row + row_offset);
    if (candidates.size() <= 1) return candidates.empty() ? no_index : candidates[0];

    // Candidates are sorted by polygon, so in a tall building the one on the same detail mesh is found in a few steps.
    const NavMeshView view(surface);
    const auto get_polygon = [&](std::uint32_t candidate) { return nodes[candidate].polygon; };
    auto later = std::ranges::lower_bound(candidates, from);
    while (later != candidates.begin() && get_polygon(later[-1]) == node.polygon) --later;
    for (auto earlier = later; earlier != candidates.begin() || later != candidates.end();) {
        const bool take_earlier = later == candidates.end() ||
                                  (earlier != candidates.begin() &&
                                   node.polygon - get_polygon(earlier[-1]) <= get_polygon(*later) - node.polygon);
        const std::uint32_t candidate = take_earlier ? *--earlier : *later++;
        if (view.get_attributes(get_polygon(candidate)).detail_mesh == view.get_attributes(node.polygon).detail_mesh)
            return candidate;
    }

    const HeightRange own_range = view.get_height_range(node.polygon);
    const auto get_sort_key = [&](std::uint32_t candidate) {
        const std::uint32_t polygon = nodes[candidate].polygon;
        const HeightRange other_range = view.get_height_range(polygon);
        return std::pair(std::max({0.0F, other_range.low - own_range.high, own_range.low - other_range.high}),
                         std::abs(std::int64_t{polygon} - node.polygon));
    };
    return std::ranges::min(candidates, {}, get_sort_key);
}

}  // namespace navgraph::detail
