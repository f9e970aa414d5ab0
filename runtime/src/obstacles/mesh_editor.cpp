#include "obstacles/mesh_editor.hpp"

namespace navgraph::detail {

bool MeshEditor::copy_baked_mesh() noexcept {
    const NavMesh& baked_mesh = surface_.mesh;
    const std::size_t count = baked_mesh.polygons.size();
    if (!mesh_.polygons.assign(baked_mesh.polygons) || !mesh_.edges.assign(baked_mesh.edges) ||
        !overlay_.baked_polygons.resize(count) || !overlay_.extra_costs.resize(count) ||
        !overlay_.blocker_counts.resize(count) || !fragments_.resize(count) || !edit_states_.resize(count) ||
        !vertices_.resize(baked_mesh.edges.size()))
        return false;
    for (std::uint32_t polygon = 0; polygon < count; ++polygon) {
        const IndexRange edges{baked_mesh.polygons[polygon].first_edge, baked_mesh.polygons[polygon].edge_count};
        for (std::uint32_t edge = edges.first; edge < edges.end(); ++edge)
            vertices_[edge] = make_baked_vertex(baked_mesh, polygon, edge);
        fragments_[polygon] = make_fragment(vertices_, edges);
        overlay_.baked_polygons[polygon] = polygon;
    }
    return polygon_pool_.pin_existing() && edge_pool_.pin_existing() && vertex_pool_.pin_existing() &&
           reserve_spare_capacity(fragments_) && reserve_spare_capacity(edit_states_) &&
           reserve_spare_capacity(overlay_.baked_polygons) && reserve_spare_capacity(overlay_.extra_costs) &&
           reserve_spare_capacity(overlay_.blocker_counts);
}

bool MeshEditor::add_fragment(std::uint32_t baked_polygon, PolygonFragment fragment,
                              std::span<const FragmentVertex> vertices, std::uint32_t& polygon) noexcept {
    polygon = baked_polygon;
    if (is_equal(baked_polygon, fragment, vertices)) return queue_for_connection(polygon, true);
    const std::size_t max_polygon_count = mesh_.polygons.size() + 1;
    IndexRange slot;
    if (!fragments_.resize(max_polygon_count) || !edit_states_.resize(max_polygon_count) ||
        !overlay_.baked_polygons.resize(max_polygon_count) || !overlay_.extra_costs.resize(max_polygon_count) ||
        !overlay_.blocker_counts.resize(max_polygon_count) ||
        !vertex_pool_.allocate_copy(vertices, fragment.vertices) || !polygon_pool_.allocate(1, slot))
        return false;
    polygon = slot.first;
    fragments_[polygon] = fragment;
    overlay_.baked_polygons[polygon] = baked_polygon;
    overlay_.extra_costs[polygon] = fragment.extra_cost;
    overlay_.blocker_counts[polygon] = static_cast<std::uint16_t>(std::min(fragment.blocker_count, 60'000U));
    return queue_for_connection(polygon, true);
}

bool MeshEditor::remove_fragment(std::uint32_t polygon) noexcept {
    if (!removed_polygons_.push(polygon)) return false;
    edit_states_[polygon] = EditState::removed;
    return true;
}

bool MeshEditor::queue_for_connection(std::uint32_t polygon, bool is_new) noexcept {
    if (polygon == no_index || edit_states_[polygon] != EditState::none) return true;
    if (is_new)
        mesh_.polygons[polygon] = {.attribute_index =
                                       surface_.mesh.polygons[overlay_.baked_polygons[polygon]].attribute_index};
    if (!queued_polygons_.push({polygon, mesh_.polygons[polygon], is_new})) return false;
    edit_states_[polygon] = EditState::needs_connection;
    return true;
}

bool MeshEditor::connect_fragments() noexcept {
    for (const std::uint32_t polygon : removed_polygons_)
        for (const Edge& edge : mesh_.get_edges(polygon))
            if (!queue_for_connection(edge.neighbour)) return false;
    for (std::size_t processed_count = 0; processed_count < queued_polygons_.size();) {
        const SavedPolygon next = queued_polygons_[processed_count++];
        if (!write_edges(next.polygon, next.is_new)) return false;
    }
    return true;
}

void MeshEditor::commit() noexcept {
    for (const std::uint32_t polygon : removed_polygons_) {
        edge_pool_.release({mesh_.polygons[polygon].first_edge, mesh_.polygons[polygon].edge_count});
        vertex_pool_.release(fragments_[polygon].vertices);
        polygon_pool_.release({polygon, 1});
    }
    for (const SavedPolygon& old : queued_polygons_) edge_pool_.release({old.record.first_edge, old.record.edge_count});
    clear_edit();
}

void MeshEditor::roll_back() noexcept {
    for (const SavedPolygon& old : queued_polygons_) mesh_.polygons[old.polygon] = old.record;
    clear_edit();
}

void MeshEditor::clear_edit() noexcept {
    for (const std::uint32_t polygon : removed_polygons_) edit_states_[polygon] = EditState::none;
    for (const SavedPolygon& old : queued_polygons_) edit_states_[old.polygon] = EditState::none;
    queued_polygons_.clear();
    removed_polygons_.clear();
}

}  // namespace navgraph::detail
