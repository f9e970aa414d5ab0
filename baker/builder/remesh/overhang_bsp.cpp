#include "builder/remesh/overhang_bsp.hpp"

namespace navgraph::baker {
namespace {

// In quanta. The file rounds a node's point to a quantum, so a thinner part of a cell cannot be split off.
constexpr float min_split_depth = 1;
// In quanta. Parts extend this far past their cell, so that a part that covers a sliver is not dropped as degenerate.
constexpr float cell_margin = 0.75F;
// In quanta: the rounding error of a vertex that lies on a node's line.
constexpr float side_epsilon = 0.02F;
// The length of a stored direction. Its components fit two varint bytes each.
constexpr float stored_direction_length = 8000;

Point round_to_point(Vec2 vector) { return {floor_to_int(vector.x + 0.5), floor_to_int(vector.z + 0.5)}; }

}  // namespace

std::span<const Overhang> OverhangBspBuilder::get_overhangs(std::uint32_t old_polygon) const {
    return std::ranges::equal_range(surface_.overhangs, old_polygon, {}, &Overhang::polygon);
}

std::uint32_t OverhangBspBuilder::extend_tree(std::uint32_t root, std::span<const formats::EdgeRecord> outline,
                                              std::span<const std::uint32_t> old_polygons) {
    origin_ = outline[0];
    std::vector<OverhangPart> parts;
    for (const std::uint32_t index : old_polygons) {
        const SurfacePolygon& polygon = surface_.polygons[index];
        const formats::EdgeRecord& first = surface_.edges[polygon.first_edge];
        const Vec2 offset{static_cast<float>(first.x - origin_.x), static_cast<float>(first.z - origin_.z)};
        for (const Overhang& overhang : get_overhangs(index)) {
            parts.push_back({overhang.outline, overhang.detail_mesh, polygon.detail_mesh});
            for (Vec2& vertex : parts.back().outline.vertices) vertex = vertex + offset;
        }
    }
    if (parts.empty()) return root;
    const auto cell = ConvexPolygon::from_edges(outline, origin_);
    cell.for_each_edge([&](PlanLine edge, float) {
        std::erase_if(parts, [&](const OverhangPart& part) { return part.outline.compute_range(edge).high <= 0; });
        for (OverhangPart& part : parts)
            if (part.outline.compute_range(edge).low < -cell_margin)
                part.outline = part.outline.clip([&](Vec2 point) { return edge(point) + cell_margin; });
    });
    std::erase_if(parts, [](const OverhangPart& part) { return part.outline.is_degenerate(); });
    return copy_subtree(cell, std::move(parts), root);
}

std::vector<OverhangBspBuilder::OverhangPart> OverhangBspBuilder::clip_parts(std::span<const OverhangPart> parts,
                                                                             PlanLine line, float margin) {
    const auto get_depth = [&](Vec2 point) { return line(point) + margin; };
    std::vector<OverhangPart> result;
    for (const OverhangPart& part : parts) {
        const Interval depths = part.outline.compute_range(line);
        if (depths.high <= 0) continue;
        result.reserve(parts.size());
        if (depths.low >= -margin) {
            result.push_back(part);
        } else if (ConvexPolygon outline = part.outline.clip(get_depth); !outline.is_degenerate()) {
            result.push_back({std::move(outline), part.detail_mesh, part.old_detail_mesh});
        }
    }
    return result;
}

PlanLine OverhangBspBuilder::get_line(const formats::DetailMeshBspRecord& node) const {
    const Vec2 direction{static_cast<float>(node.direction_x), static_cast<float>(node.direction_z)};
    return {{static_cast<float>(node.x - origin_.x), static_cast<float>(node.z - origin_.z)},
            direction * (1 / length(direction))};
}

std::uint32_t OverhangBspBuilder::find_subtree(const ConvexPolygon& cell, std::uint32_t root) const {
    while (const formats::DetailMeshBspRecord* node = bsp_builder_.find_node(root)) {
        const Interval depths = cell.compute_range(get_line(*node));
        if (std::min(-depths.low, depths.high) > side_epsilon) break;
        root = depths.get_midpoint() > 0 ? node->left : node->right;
    }
    return root;
}

std::uint32_t OverhangBspBuilder::copy_subtree(const ConvexPolygon& cell, std::vector<OverhangPart> parts,
                                               std::uint32_t root) {
    if (parts.empty() || cell.vertices.size() < 3) return root;
    if (bsp_builder_.find_node(root) == nullptr) {
        std::erase_if(parts, [&](const OverhangPart& part) { return part.old_detail_mesh != root; });
        return subdivide_leaf(cell, parts, root);
    }
    const formats::DetailMeshBspRecord node = *bsp_builder_.find_node(root);
    const PlanLine line = get_line(node);
    const ConvexPolygon left_cell = cell.clip(line), right_cell = cell.clip(line.get_reversed());
    const std::uint32_t left = copy_subtree(left_cell, clip_parts(parts, line, cell_margin), node.left);
    const std::uint32_t right =
        copy_subtree(right_cell, clip_parts(parts, line.get_reversed(), cell_margin), node.right);
    // The true edge of a step often makes the node for the approximate border redundant.
    if (left == right || find_subtree(right_cell, left) == right) return left;
    if (find_subtree(left_cell, right) == left) return right;
    return bsp_builder_.get_or_add_node(
        {{node.x, node.z}, {node.x + node.direction_x, node.z + node.direction_z}, left, right});
}

std::uint32_t OverhangBspBuilder::subdivide_leaf(const ConvexPolygon& cell, std::span<const OverhangPart> parts,
                                                 std::uint32_t detail_mesh) {
    // The longest edge is usually that of a step. After a split there, the other splits tend to have the same detail
    // mesh on both sides, and need no node.
    PlanLine splitter;
    float max_length = 0;
    for (const OverhangPart& part : parts) {
        bool covers_cell = true;
        part.outline.for_each_edge([&](PlanLine edge, float edge_length) {
            if (cell.compute_range(edge).low > -min_split_depth) return;
            covers_cell = false;
            if (edge_length <= max_length) return;
            max_length = edge_length;
            splitter = edge;
        });
        if (covers_cell) return part.detail_mesh;
    }
    if (parts.empty()) return detail_mesh;
    const auto build_side = [&](PlanLine line) {
        const std::vector<OverhangPart> side_parts = clip_parts(parts, line, 0);
        if (side_parts.empty()) return detail_mesh;
        const ConvexPolygon side = cell.clip(line);
        return side.vertices.size() < 3 ? detail_mesh : subdivide_leaf(side, side_parts, detail_mesh);
    };
    const std::uint32_t left = build_side(splitter), right = build_side(splitter.get_reversed());
    if (left == right) return left;
    const Point offset = round_to_point(splitter.point);
    const Point direction = round_to_point(splitter.direction * stored_direction_length);
    const Point from{origin_.x + offset.x, origin_.z + offset.z};
    return bsp_builder_.get_or_add_node({from, {from.x + direction.x, from.z + direction.z}, left, right});
}

}  // namespace navgraph::baker
