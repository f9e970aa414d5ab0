#include "navmesh/sweep.hpp"
#include "queries/query_state.hpp"

namespace navgraph {
namespace {

using namespace detail;

NavLocation slide_along_walls(const NavMeshView& view, NavLocation location, Vec2 movement) {
    const Vec2 requested = plan(location.position) + movement;
    Vec2 target = requested;
    constexpr int max_slide_count = 8;
    for (int slide = 0; slide < max_slide_count; ++slide) {
        const SweepResult sweep = sweep_segment(view, location, target);
        // Each slide must end nearer to `requested`, so that the movement stops in a corner.
        if (slide > 0 &&
            distance(plan(sweep.location.position), requested) > distance(plan(location.position), requested))
            break;
        location = sweep.location;
        if (!sweep.is_blocked()) break;
        target = plan(location.position) +
                 sweep.wall_direction * dot(requested - plan(location.position), sweep.wall_direction);
    }
    return location;
}

}  // namespace

Status Query::raycast(Vec3 start, Vec3 target, RayHit& hit, const SnapOptions& options) noexcept {
    if (!std::isfinite(distance(start, target))) return Status::invalid_argument;
    NavLocation from;
    if (const Status status = snap_location(start, make_start_snap_options(options), from); status != Status::found)
        return status;
    const QueryView view(context_);
    const auto [location, wall_direction] = sweep_segment(view, from, plan(target));
    hit = {.point = to_surface_point(context_, location)};
    if (wall_direction != Vec2{}) {
        hit.end = RayHit::End::wall;
        hit.normal = {-wall_direction.z, wall_direction.x};
        const float total_distance = distance(plan(from.position), plan(target));
        hit.fraction = total_distance > 0
                           ? std::min(1.0F, distance(plan(from.position), plan(location.position)) / total_distance)
                           : 0;
        return Status::found;
    }
    // Compares with the surface that `target` snaps to. Two surfaces are at least the agent's height apart.
    NavLocation snapped_target;
    const bool is_target_on_mesh =
        snap_location(target, make_start_snap_options(options), snapped_target) == Status::found;
    if (!is_target_on_mesh ||
        std::abs(snapped_target.position.y - location.position.y) > view.surface->world.agent.height / 2)
        hit.end = RayHit::End::other_storey;
    return Status::found;
}

Status Query::move_along(Vec3 start, Vec2 movement, SurfacePoint& result, const SnapOptions& options) noexcept {
    if (!std::isfinite(length(movement))) return Status::invalid_argument;
    NavLocation location;
    if (const Status status = snap_location(start, make_start_snap_options(options), location); status != Status::found)
        return status;
    result = to_surface_point(context_, slide_along_walls(QueryView(context_), location, movement));
    return Status::found;
}

Status Query::move_point(SurfacePoint& point, Vec2 movement) noexcept {
    const QueryView view(context_);
    const NavMesh& baked_mesh = view.surface->mesh;
    const std::uint64_t polygon = static_cast<std::uint64_t>(point.polygon) - get_polygon_id_base(*context_.graph);
    if (polygon >= baked_mesh.polygons.size() || !std::isfinite(length(plan(point.position)) + length(movement)))
        return Status::invalid_argument;
    if (get_or_create_state() == nullptr) return Status::out_of_memory;
    NavLocation location{point.position, static_cast<std::uint32_t>(polygon)};
    // The caller may have modified the position.
    location.position =
        at_height(baked_mesh.find_nearest_point(location.polygon, plan(point.position)), point.position.y);
    const Status status =
        state_->locator.find_passable_location(view, NavLocation(location), SnapOptions{}.sideways, location);
    if (status == Status::found) point = to_surface_point(context_, slide_along_walls(view, location, movement));
    return status;
}

}  // namespace navgraph
