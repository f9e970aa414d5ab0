#include "obstacles/cell_editor.hpp"

namespace navgraph::detail {
namespace {

constexpr std::uint32_t max_crossing_count = 2;
// In metres. Smaller cells would rarely separate obstacles.
constexpr float min_split_size = 2;
// Slightly off the middle, where walls, nodes and obstacles often lie.
constexpr float split_fraction = 0.4871F;

}  // namespace

bool CellEditor::copy_baked_mesh() noexcept {
    const std::size_t count = overlay_.surface->mesh.polygons.size();
    if (!overlay_.cells.resize(count) || !overlay_.fragment_polygons.resize(count) || !states_.resize(count))
        return false;
    for (std::uint32_t polygon = 0; polygon < count; ++polygon) {
        overlay_.cells[polygon].fragments = {polygon, 1};
        overlay_.fragment_polygons[polygon] = polygon;
    }
    return mesh_editor_.copy_baked_mesh() && cell_pool_.pin_existing() && fragment_list_pool_.pin_existing() &&
           reserve_spare_capacity(states_);
}

CellEditor::Overlap CellEditor::classify_overlap(std::uint32_t part, const Rectangle& rectangle) const noexcept {
    if (!store_.parts[part].bounds.intersects(rectangle)) return Overlap::none;
    const auto [low, high] = rectangle.inflate(fragment_tolerance);
    Overlap overlap = Overlap::containing;
    for (const auto sides : {store_.get_footprint(part).get_sides(), store_.parts[part].get_cuts()}) {
        for (const Footprint::Side& side : sides) {
            if (side.compute_signed_distance({side.x > 0 ? low.x : high.x, side.z > 0 ? low.z : high.z}) > 0)
                return Overlap::none;
            if (side.compute_signed_distance({side.x > 0 ? high.x : low.x, side.z > 0 ? high.z : low.z}) > 0)
                overlap = Overlap::crossing;
        }
    }
    return overlap;
}

bool CellEditor::should_split(const CellShape& shape, std::uint32_t crossing_count) noexcept {
    const Vec2 size = shape.rectangle.high - shape.rectangle.low;
    return crossing_count > max_crossing_count && std::max(size.x, size.z) > min_split_size && shape.outline.count > 0;
}

template <class Visitor>
bool CellEditor::for_each_child(std::uint32_t cell, const CellShape& shape, Visitor visit) noexcept {
    const OverlayCell node = overlay_.cells[cell];
    CellShape below = shape, above = shape;
    (node.splits_x ? below.rectangle.high.x : below.rectangle.high.z) = node.split;
    (node.splits_x ? above.rectangle.low.x : above.rectangle.low.z) = node.split;
    // A cell's outline must not depend on what was clipped before.
    clipper_.forget_intersections();
    if (!clipper_.split_outline(below.outline, Footprint::Side::make_axis_aligned(node.splits_x, node.split),
                                above.outline))
        return false;
    return visit(node.first_child, below) && visit(node.first_child + 1, above);
}

bool CellEditor::replace_parts(IndexRange removed, IndexRange added) noexcept {
    const auto get_first_polygon = [&](IndexRange parts) {
        return parts.count > 0 ? store_.parts[parts.first].polygon : no_index;
    };
    const auto take_parts = [&](IndexRange& parts) {
        IndexRange taken{parts.first, 0};
        for (; get_first_polygon(parts) == polygon_; ++taken.count) parts = {parts.first + 1, parts.count - 1};
        return taken;
    };
    while (removed.count + added.count > 0) {
        polygon_ = std::min(get_first_polygon(removed), get_first_polygon(added));
        removed_ = take_parts(removed);
        added_ = take_parts(added);
        const Bounds bounds = overlay_.surface->mesh.compute_xz_bounds(polygon_);
        CellShape shape{{plan(bounds.min), plan(bounds.max)}};
        if (!clipper_.load_polygon(polygon_, shape.outline) || !update_cell(polygon_, shape)) return false;
    }
    return mesh_editor_.connect_fragments();
}

bool CellEditor::update_cell(std::uint32_t cell, const CellShape& shape) noexcept {
    std::uint32_t crossing_count = states_[cell].crossing_count;
    bool is_affected = false;
    for (const bool is_added : {true, false}) {
        const IndexRange parts = is_added ? added_ : removed_;
        for (std::uint32_t part = parts.first; part < parts.end(); ++part) {
            const Overlap overlap = classify_overlap(part, shape.rectangle);
            is_affected = is_affected || overlap != Overlap::none;
            if (overlap == Overlap::crossing) crossing_count = is_added ? crossing_count + 1 : crossing_count - 1;
        }
    }
    if (!is_affected) return true;
    if (!overlay_.cells[cell].is_leaf() && should_split(shape, crossing_count)) {
        if (!saved_cells_.push({cell, overlay_.cells[cell], states_[cell], false})) return false;
        states_[cell].crossing_count = crossing_count;
        return for_each_child(cell, shape, [&](std::uint32_t child, const CellShape& child_shape) {
            return update_cell(child, child_shape);
        });
    }

    part_stack_.clear();
    old_fragments_.clear();
    if (!discard_subtree(cell)) return false;
    for (std::uint32_t part = added_.first; part < added_.end(); ++part)
        if (!part_stack_.push(part)) return false;
    store_.sort_parts(part_stack_);
    return build_cell(cell, shape, {0, static_cast<std::uint32_t>(part_stack_.size())}) &&
           std::ranges::all_of(old_fragments_,
                               [&](std::uint32_t polygon) { return mesh_editor_.remove_fragment(polygon); });
}

bool CellEditor::discard_subtree(std::uint32_t cell) noexcept {
    const OverlayCell node = overlay_.cells[cell];
    if (!saved_cells_.push({cell, node, states_[cell], true})) return false;
    if (!node.is_leaf()) return discard_subtree(node.first_child) && discard_subtree(node.first_child + 1);
    for (const std::uint32_t part :
         std::span(part_lists_).subspan(states_[cell].parts.first, states_[cell].parts.count))
        if (part - removed_.first >= removed_.count && !part_stack_.push(part)) return false;
    return old_fragments_.append(overlay_.get_fragments(node));
}

bool CellEditor::build_cell(std::uint32_t cell, const CellShape& shape, IndexRange candidates) noexcept {
    IndexRange parts{static_cast<std::uint32_t>(part_stack_.size()), 0};
    std::uint32_t crossing_count = 0;
    for (std::uint32_t index = candidates.first; index < candidates.end(); ++index) {
        const Overlap overlap = classify_overlap(part_stack_[index], shape.rectangle);
        if (overlap == Overlap::none) continue;
        if (!part_stack_.push(part_stack_[index])) return false;
        ++parts.count;
        crossing_count += static_cast<std::uint32_t>(overlap == Overlap::crossing);
    }
    states_[cell] = {.crossing_count = crossing_count};
    if (!should_split(shape, crossing_count))
        return build_leaf(cell, shape.outline, std::span(part_stack_).subspan(parts.first));

    IndexRange children;
    if (!states_.resize(overlay_.cells.size() + 2) || !cell_pool_.allocate(2, children)) return false;
    const Vec2 size = shape.rectangle.high - shape.rectangle.low;
    const Vec2 split = shape.rectangle.low + size * split_fraction;
    overlay_.cells[cell] = {children.first, size.x > size.z ? split.x : split.z, size.x > size.z};
    return for_each_child(cell, shape, [&](std::uint32_t child, const CellShape& child_shape) {
        return build_cell(child, child_shape, parts);
    });
}

bool CellEditor::build_leaf(std::uint32_t cell, IndexRange outline, std::span<const std::uint32_t> parts) noexcept {
    if (!clipper_.begin_clipping(outline)) return false;
    for (const std::uint32_t part : parts)
        if (!clipper_.clip(store_.get_footprint(part), store_.parts[part])) return false;
    new_fragments_.clear();
    for (const PolygonFragment& fragment : clipper_.get_fragments()) {
        // An unchanged fragment keeps its polygon, so its neighbours need no new edges.
        const std::span<const FragmentVertex> vertices = clipper_.get_vertices(fragment.vertices);
        std::uint32_t* const old = std::ranges::find_if(
            old_fragments_, [&](std::uint32_t polygon) { return mesh_editor_.is_equal(polygon, fragment, vertices); });
        std::uint32_t polygon = 0;
        if (old != old_fragments_.end()) {
            polygon = std::exchange(*old, old_fragments_.back());
            old_fragments_.pop();
        } else if (!mesh_editor_.add_fragment(polygon_, fragment, vertices, polygon)) {
            return false;
        }
        if (!new_fragments_.push(polygon)) return false;
    }
    overlay_.cells[cell] = {.fragments = {polygon_, 1}};
    const bool is_unclipped = cell == polygon_ && new_fragments_.size() == 1 && new_fragments_[0] == polygon_;
    return part_list_pool_.allocate_copy(parts, states_[cell].parts) &&
           (is_unclipped || fragment_list_pool_.allocate_copy(new_fragments_, overlay_.cells[cell].fragments));
}

bool CellEditor::collect_parts(std::uint32_t cell, const Rectangle& rectangle,
                               Array<std::uint32_t>& parts) const noexcept {
    const auto append_parts = [&](std::uint32_t leaf) {
        return parts.append(std::span(part_lists_).subspan(states_[leaf].parts.first, states_[leaf].parts.count));
    };
    return overlay_.for_each_leaf(cell, rectangle, append_parts);
}

void CellEditor::commit() noexcept {
    for (const SavedCell& saved : saved_cells_) {
        if (!saved.is_rebuilt) continue;
        if (!saved.cell.is_leaf()) cell_pool_.release({saved.cell.first_child, 2});
        fragment_list_pool_.release(saved.cell.fragments);
        part_list_pool_.release(saved.state.parts);
    }
    saved_cells_.clear();
    mesh_editor_.commit();
}

void CellEditor::roll_back() noexcept {
    for (const SavedCell& saved : saved_cells_) {
        overlay_.cells[saved.index] = saved.cell;
        states_[saved.index] = saved.state;
    }
    saved_cells_.clear();
    mesh_editor_.roll_back();
}

}  // namespace navgraph::detail
