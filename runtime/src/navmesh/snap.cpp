#include "navmesh/snap.hpp"

namespace navgraph::detail {
namespace {

// In metres. Heights are stored in millimetres, so a point placed on the surface may be slightly below it.
constexpr float height_tolerance = 0.02F;

/// The search volume around the query point, and the weights that rank candidates.
struct SnapVolume {
    float horizontal_radius, max_drop, max_rise;
    /// Weights of vertical distance relative to horizontal distance.
    float down_weight = 0.25F, up_weight = 1.5F;
    /// A surface directly below the point and within this distance ends the search immediately.
    float early_accept_drop = 0;
    const ReachableComponents* allowed_components = nullptr;
};

class NearestPointSearch {
public:
    NearestPointSearch(const NavMeshView& view, Vec3 point, const SnapVolume& volume)
        : view_(view), point_(point), volume_(volume) {}

    Status find_location(NavLocation& location) {
        // Rejects distant points early, because at large coordinates rounding could classify them as inside a polygon.
        const Bounds& bounds = view_.surface->bounds;
        const float distance_outside = std::max(
            {bounds.min.x - point_.x, point_.x - bounds.max.x, bounds.min.z - point_.z, point_.z - bounds.max.z});
        if (distance_outside > volume_.horizontal_radius) return Status::off_graph;
        const HeightRange heights{point_.y - volume_.max_drop - detail_height_tolerance,
                                  point_.y + volume_.max_rise + detail_height_tolerance};
        view_.for_each_polygon_at(plan(point_), heights, [&](std::uint32_t polygon) {
            if (view_.mesh->contains(polygon, plan(point_))) test_candidate(polygon, plan(point_));
            return !can_accept_early();
        });
        if (!can_accept_early() && volume_.horizontal_radius > 0) {
            const float radius = std::min(volume_.horizontal_radius, std::sqrt(best_score_));
            const Bounds box{{point_.x - radius, heights.low, point_.z - radius},
                             {point_.x + radius, heights.high, point_.z + radius}};
            view_.for_each_polygon_in(box, [&](std::uint32_t polygon) {
                test_candidate(polygon, view_.mesh->find_nearest_point(polygon, plan(point_)));
                return true;
            });
        }
        if (best_score_ == infinity) return Status::off_graph;
        location = is_step_up(nearest_above_) ? nearest_above_ : best_;
        return Status::found;
    }

private:
    void test_candidate(std::uint32_t polygon, Vec2 candidate) {
        const float squared_offset = squared_distance(candidate, plan(point_));
        if (squared_offset >= best_score_ || squared_offset > volume_.horizontal_radius * volume_.horizontal_radius ||
            view_.get_polygon_cost(polygon) == infinity)
            return;
        if (volume_.allowed_components != nullptr &&
            !volume_.allowed_components->contains(view_.get_attributes(polygon).component))
            return;
        const Vec3 position = view_.project_to_surface(polygon, candidate);
        const float rise = position.y - point_.y;
        if (rise > volume_.max_rise + height_tolerance || -rise > volume_.max_drop + height_tolerance) return;
        const float weighted_rise = rise * (rise > 0 ? volume_.up_weight : volume_.down_weight);
        const float score = squared_offset + weighted_rise * weighted_rise;
        if (score < best_score_) {
            best_score_ = score;
            best_ = {position, polygon};
        }
        if (rise > 0 && position.y < nearest_above_.position.y && is_vertically_aligned({position, polygon}))
            nearest_above_ = {position, polygon};
    }

    /// A point at a riser may have either tread's height, and must not snap sideways to the lower tread.
    [[nodiscard]] bool is_step_up(const NavLocation& location) const {
        const float max_step = view_.surface->world.agent.max_step + height_tolerance;
        return location.position.y - std::min(point_.y, best_.position.y) <= max_step && !is_vertically_aligned(best_);
    }
    [[nodiscard]] bool is_vertically_aligned(const NavLocation& location) const {
        return distance(plan(location.position), plan(point_)) <= compute_epsilon(plan(point_));
    }

    [[nodiscard]] bool can_accept_early() const {
        const float drop = point_.y - best_.position.y;
        return best_score_ < infinity && drop >= -height_tolerance && drop <= volume_.early_accept_drop;
    }

    const NavMeshView& view_;
    Vec3 point_;
    const SnapVolume& volume_;
    NavLocation best_;
    /// The nearest surface point directly above the query point.
    NavLocation nearest_above_{{0, infinity, 0}};
    float best_score_ = infinity;
};

SnapVolume make_snap_volume(const Agent& agent, const SnapOptions& options) {
    const auto get_or_default = [](float value, float default_value) { return value >= 0 ? value : default_value; };
    SnapVolume volume{options.sideways, get_or_default(options.down, agent.height),
                      get_or_default(options.up, agent.height / 2)};
    volume.early_accept_drop = agent.height / 2;
    if (options.mode == SnapMode::same_storey) {
        volume.max_drop = get_or_default(options.down, agent.height / 2);
    } else if (options.mode == SnapMode::below) {
        volume.max_drop = get_or_default(options.down, infinity);
        volume.max_rise = get_or_default(options.up, height_tolerance);
        // Any surface directly below is preferred to one to the side, unless that one is much nearer.
        volume.down_weight = 0.05F;
    }
    return volume;
}

}  // namespace

Status snap_to_mesh(const NavMeshView& view, Vec3 point, const SnapOptions& options, ReachableComponents& reachable,
                    NavLocation& location) noexcept {
    if (!is_finite(point) || options.mode > SnapMode::reachable || !(options.sideways >= 0) ||
        std::isnan(options.down) || std::isnan(options.up))
        return Status::invalid_argument;
    SnapVolume volume = make_snap_volume(view.surface->world.agent, options);
    if (options.mode == SnapMode::reachable) {
        NavLocation from;
        const Status status = is_finite(options.from)
                                  ? NearestPointSearch(view, options.from, volume).find_location(from)
                                  : Status::invalid_argument;
        if (status != Status::found) return status;
        if (!reachable.compute_from(*view.surface, view.get_attributes(from.polygon).component))
            return Status::out_of_memory;
        volume.allowed_components = &reachable;
        // An unreachable surface is often furniture, and the navmesh around it starts one agent radius away.
        volume.horizontal_radius += view.surface->world.agent.radius;
    }
    return NearestPointSearch(view, point, volume).find_location(location);
}

}  // namespace navgraph::detail
