#include "queries/flood_fill.hpp"

namespace navgraph::detail {
namespace {

/// Calls `visit(link_end, other_polygon)` for the off-mesh link ends in `polygon`, whether or not they are passable.
template <class Visitor>
void for_each_link_end(const NavMeshView& view, std::uint32_t polygon, Visitor visit) {
    const auto find_polygon = [&](std::uint32_t link_end) {
        const auto [position, baked_polygon] = view.surface->get_link_end_location(link_end);
        return view.overlay != nullptr ? view.overlay->find_fragment(baked_polygon, plan(position)) : baked_polygon;
    };
    for (const std::uint32_t link_end : view.surface->link_ends[view.get_baked_polygon(polygon)])
        if (find_polygon(link_end) == polygon) visit(link_end, find_polygon(link_end ^ 1));
}

}  // namespace

bool FloodFill::is_cached(const QueryContext& context, std::uint32_t polygon) const noexcept {
    if (revision_ != Revision(context)) return false;
    return polygon == origin_ || (is_strongly_connected_ && polygon != no_index && contains(polygon));
}

bool FloodFill::compute_from(const QueryContext& context, std::uint32_t polygon) noexcept {
    if (is_cached(context, polygon)) return true;
    const QueryView view(context);
    const NavMesh& mesh = *view.mesh;
    revision_.reset();
    polygons_.clear();
    beyond_polygons_.clear();
    marks_.clear();
    cumulative_areas_.clear();
    if (!marks_.resize(mesh.polygons.size()) || !polygons_.reserve(mesh.polygons.size())) return false;
    const auto visit_polygon = [&](std::uint32_t next) {
        if (!contains(next) && view.get_polygon_cost(next) < infinity && polygons_.push(next))
            marks_[next] = Mark::reached;
        return true;
    };
    is_strongly_connected_ = polygon != no_index;
    if (polygon == no_index) {
        view.for_each_polygon(visit_polygon);
    } else {
        visit_polygon(polygon);
        for (std::size_t processed_count = 0; processed_count < polygons_.size();) {
            const std::uint32_t current = polygons_[processed_count++];
            for (const Edge& edge : mesh.get_edges(current))
                if (edge.neighbour != no_index) visit_polygon(edge.neighbour);
            for_each_link_end(view, current, [&](std::uint32_t link_end, std::uint32_t other) {
                if (view.get_link_cost(link_end) == infinity) return;
                is_strongly_connected_ = is_strongly_connected_ && view.surface->world.links[link_end / 2].two_way;
                visit_polygon(other);
            });
        }
    }
    origin_ = polygon;
    revision_ = Revision(context);
    return true;
}

// Floods from `goal` over everything outside the set, passable or not. Any path to the goal enters that region.
bool FloodFill::compute_barrier(const NavMeshView& view, std::uint32_t goal) noexcept {
    if (marks_[goal] == Mark::beyond) return true;
    const auto clear_region = [&] {
        for (const std::uint32_t polygon : beyond_polygons_) marks_[polygon] = Mark::none;
        beyond_polygons_.clear();
        barrier_.clear();
    };
    clear_region();
    bool ok = beyond_polygons_.reserve(marks_.size());
    const auto visit_polygon = [&](std::uint32_t next) {
        if (ok && marks_[next] == Mark::none && beyond_polygons_.push(next)) marks_[next] = Mark::beyond;
        return contains(next);
    };
    visit_polygon(goal);
    for (std::size_t processed_count = 0; processed_count < beyond_polygons_.size();) {
        const std::uint32_t current = beyond_polygons_[processed_count++];
        bool touches_set = false;
        for (const Edge& edge : view.mesh->get_edges(current))
            if (edge.neighbour != no_index && visit_polygon(edge.neighbour)) touches_set = true;
        if (touches_set) ok = ok && barrier_.push(view.compute_bounds(current));
        for_each_link_end(view, current, [&](std::uint32_t link_end, std::uint32_t other) {
            const Vec3 position = view.surface->get_link_end_location(link_end).position;
            if (visit_polygon(other)) ok = ok && barrier_.push({position, position});
        });
    }
    if (!ok) clear_region();
    return ok;
}

}  // namespace navgraph::detail
