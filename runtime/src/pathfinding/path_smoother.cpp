#include "pathfinding/path_smoother.hpp"

#include "pathfinding/boundary_vertices.hpp"

namespace navgraph::detail {
namespace {

// In metres. Waypoints closer than this are merged.
constexpr float waypoint_merge_distance = 2e-3F;

Waypoint make_waypoint(const SearchView& view, std::uint32_t polygon, Vec3 position) {
    const PolygonAttributes& attributes = view.get_attributes(polygon);
    return {position, attributes.stairs == no_index ? Travel::walk : Travel::stairs, attributes.floor,
            attributes.stairs};
}

}  // namespace

bool PathSmoother::smooth_path(const SearchView& view, NavLocation start, std::span<const CorridorStep> corridor,
                               const NavLocation& goal, const PathOutput& output) noexcept {
    from_ = start;
    std::size_t first = 0;
    for (std::size_t i = 0; i < corridor.size(); ++i) {
        if (!corridor[i].is_link()) continue;
        const std::uint32_t link_end = corridor[i].get_link_end();
        to_ = {view.surface->get_link_end_location(link_end).position, corridor[i].polygon};
        leg_ = corridor.subspan(first, i - first);
        if (!find_corners(view) || !write_waypoints(view, output)) return false;
        output.path.waypoints.back().kind = view.surface->world.links[link_end / 2].kind;
        output.path.waypoints.back().connection = link_end / 2;
        output.path.cost += view.link_costs[link_end / 2];
        first = i + 1;
        from_ = {view.surface->get_link_end_location(link_end ^ 1).position,
                 first < corridor.size() ? corridor[first].polygon : goal.polygon};
    }
    to_ = goal;
    leg_ = corridor.subspan(first);
    return find_corners(view) && write_waypoints(view, output);
}

bool PathSmoother::write_straight_path(const SearchView& view, const NavLocation& start,
                                       std::span<const CorridorStep> corridor, const NavLocation& goal,
                                       const PathOutput& output) noexcept {
    from_ = start;
    to_ = goal;
    leg_ = corridor;
    corners_.clear();
    return corners_.push({plan(goal.position), static_cast<std::uint32_t>(leg_.size())}) &&
           write_waypoints(view, output);
}

bool PathSmoother::find_corners(const SearchView& view) noexcept {
    const auto portal_count = static_cast<std::uint32_t>(leg_.size());
    if (!portals_.reserve(portal_count)) return false;
    portals_.resize_uninitialized(portal_count);
    for (std::uint32_t portal = 0; portal < portal_count; ++portal) portals_[portal] = get_portal(*view.mesh, portal);
    corners_.clear();
    return view.has_uniform_cost
               ? run_funnel(portals_, 0, portal_count, plan(from_.position), plan(to_.position), corners_)
               : refine_cost_boundaries(view);
}

float PathSmoother::get_corner_height(const SearchView& view, const Corner& corner) const noexcept {
    const auto [polygon, edge, crossing] = leg_[corner.portal];
    const std::uint32_t outgoing_edge =
        corner.end == Corner::End::left ? view.mesh->get_next_edge(polygon, edge) : edge;
    const Array<float>& heights = view.data->boundary_vertex_heights;
    if (corner.end != Corner::End::neither && outgoing_edge < heights.size() && !std::isinf(heights[outgoing_edge]))
        return heights[outgoing_edge];
    const Portal& portal = portals_[corner.portal];
    const Vec2 other_point = portal.left == corner.point ? portal.right : portal.left;
    return view.surface->detail_meshes.get_height(
        find_detail_mesh_at_crossing(view, polygon, get_polygon_before(corner.portal + 1), corner.point, other_point),
        corner.point);
}

bool PathSmoother::collect_spans(const SearchView& view, Vec2 from, Vec2 to, std::uint32_t end_portal) noexcept {
    spans_.clear();
    const Vec2 direction = to - from;
    const float scale = 1 / std::max(dot(direction, direction), 1e-12F);
    float t = 0;
    for (std::uint32_t portal = next_portal_; portal < end_portal; ++portal) {
        const auto [left, right] = get_portal(*view.mesh, portal);
        const Vec2 crossing = left + (right - left) * compute_crossing_fraction(from, to, left, right);
        t = std::clamp(dot(crossing - from, direction) * scale, t, 1.0F);
        if (!spans_.push({view.get_baked_polygon(leg_[portal].polygon), t})) return false;
    }
    return spans_.push({view.get_baked_polygon(get_polygon_before(end_portal)), 1});
}

bool PathSmoother::append_surface_details(SurfaceProfile& profile, const PathOutput& output) noexcept {
    if (output.spans != nullptr) return output.spans->spans.append(profile.get_spans());
    if (output.height_tolerance == 0) return true;
    const Waypoint start = output.path.waypoints.back();
    return profile.find_creases(output.height_tolerance, creases_) && std::ranges::all_of(creases_, [&](Vec3 point) {
               return output.append_waypoint({point, start.kind, start.floor, start.connection});
           });
}

bool PathSmoother::append_hill_detour(const SearchView& view, SurfaceProfile& profile, const PathOutput& output,
                                      float& walked_length) noexcept {
    if (!detour_finder_.find_detour(view, profile)) return false;
    const std::span<const NavLocation> corners = detour_finder_.get_corners();
    const auto for_each_piece = [&](auto visit) {
        for (std::size_t i = 1; i < corners.size(); ++i) {
            bool is_visible = false;
            detour_spans_.clear();
            if (!trace_spans(view, corners[i - 1], corners[i], detour_spans_, is_visible)) return false;
            SurfaceProfile piece(*view.surface, i == 1 ? profile.get_location(0).position : corners[i - 1].position,
                                 i + 1 == corners.size() ? profile.get_location(1).position : corners[i].position,
                                 detour_spans_);
            if (!visit(piece, i)) return false;
        }
        return true;
    };
    // The lattice does not see bumps between its points, so the detour is measured like any other segment.
    float detour_length = corners.empty() ? infinity : 0;
    const auto measure_piece = [&](SurfaceProfile& piece, std::size_t /*corner*/) {
        detour_length += piece.compute_walked_length(view.data->profile_steps);
        return true;
    };
    if (!for_each_piece(measure_piece)) return false;
    if (detour_length > 0.99F * walked_length) return true;
    walked_length = detour_length;
    return for_each_piece([&](SurfaceProfile& piece, std::size_t corner) {
        return append_surface_details(piece, output) &&
               (corner + 1 == corners.size() ||
                output.append_waypoint(make_waypoint(view, corners[corner].polygon, corners[corner].position)));
    });
}

bool PathSmoother::append_segment(const SearchView& view, Vec3 position, std::uint32_t portal,
                                  const PathOutput& output) noexcept {
    Array<Waypoint>& waypoints = output.path.waypoints;
    const Waypoint last = waypoints.back();
    const bool is_leg_end = portal == leg_.size();
    const std::uint32_t next_polygon = get_polygon_before(portal + 1);
    const bool is_short =
        squared_distance(plan(last.position), plan(position)) < waypoint_merge_distance * waypoint_merge_distance;
    // The start and the goal are always separate waypoints, exactly at their snapped positions.
    if (is_short && !(is_leg_end && waypoints.size() == 1)) {
        const bool moves = is_leg_end && waypoints.size() > leg_offset_ + 1;
        waypoints.back() = make_waypoint(view, next_polygon, moves ? position : last.position);
        next_portal_ = portal + 1;
        return true;
    }

    HeightRange heights = view.get_height_range(get_polygon_before(portal));
    for (std::uint32_t index = next_portal_; index < portal; ++index) {
        const HeightRange range = view.get_height_range(leg_[index].polygon);
        heights = {std::min(heights.low, range.low), std::max(heights.high, range.high)};
    }
    float walked_length = distance(last.position, position);
    if (!is_level(heights) || output.spans != nullptr || output.height_tolerance > 0) {
        if (!collect_spans(view, plan(last.position), plan(position), portal)) return false;
        SurfaceProfile profile(*view.surface, last.position, position, spans_);
        const float chord_length = walked_length;
        if (!is_level(heights)) walked_length = profile.compute_walked_length(view.data->profile_steps);
        const float straight_length = walked_length;
        if (!view.data->slopes.empty() && HillDetourFinder::is_worthwhile(walked_length, chord_length) &&
            !append_hill_detour(view, profile, output, walked_length))
            return false;
        if (walked_length == straight_length && !append_surface_details(profile, output)) return false;
    }
    output.path.cost += walked_length * view.get_polygon_cost(get_polygon_before(portal));
    next_portal_ = portal + 1;
    return output.append_waypoint(make_waypoint(view, next_polygon, position));
}

bool PathSmoother::write_waypoints(const SearchView& view, const PathOutput& output) noexcept {
    leg_offset_ = output.path.waypoints.size();
    next_portal_ = 0;
    if (!output.append_waypoint(make_waypoint(view, from_.polygon, from_.position))) return false;
    Vec2 from = plan(from_.position);
    std::uint32_t stairs = view.get_attributes(from_.polygon).stairs;
    const Corner* corner = corners_.begin();
    for (std::uint32_t portal = 0; portal < leg_.size(); ++portal) {
        const std::uint32_t next = get_polygon_before(portal + 1);
        const std::uint32_t previous_stairs = std::exchange(stairs, view.get_attributes(next).stairs);
        if (corner->portal == portal) {
            from = corner->point;
            if (!append_segment(view, at_height(from, get_corner_height(view, *corner++)), portal, output))
                return false;
        } else if (stairs != previous_stairs) {
            const auto [left, right] = get_portal(*view.mesh, portal);
            const Vec2 point = left + (right - left) * compute_crossing_fraction(from, corner->point, left, right);
            // The foot and the head of stairs use the height of the adjacent polygon that is not stairs.
            const std::uint32_t height_polygon = stairs == no_index ? next : leg_[portal].polygon;
            if (!append_segment(view, view.project_to_surface(height_polygon, point), portal, output)) return false;
        }
    }
    return append_segment(view, to_.position, static_cast<std::uint32_t>(leg_.size()), output);
}

}  // namespace navgraph::detail
