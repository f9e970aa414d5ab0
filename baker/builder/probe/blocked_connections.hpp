#pragma once

#include <string>

#include <navgraph/baker/why.hpp>

#include "builder/probe/boundary_samples.hpp"
#include "builder/probe/profile_probe.hpp"

namespace navgraph::baker {

enum class ViolationCause : std::uint8_t {
    narrow,
    low,
    step,
    slope,
    gap,
    wall,
    obstacle,    ///< The surface has the role `obstacle`.
    blocked,     ///< A volume or a mask removes the surface.
    ignored,     ///< The surface is excluded from the bake.
    faces_down,  ///< The surface has inverted normals.
    uneven,      ///< No single limit is exceeded, but the bake produced no connection.
};

/// One exceeded agent limit or applied rule that blocks a connection.
struct Violation {
    ViolationCause cause = ViolationCause::uneven;
    Vec3 position;
    /// In metres, or in degrees for a slope.
    float measured = 0;
    /// Either pointer may be null.
    std::array<const Triangle*, 2> hit_triangles{};
    /// For a step: -1 is down, 1 is up, and 0 is up and down again.
    int direction = 0;
    /// The distance from the start of the connection.
    float path_distance = 0;
};

/// Returns whether `violation` is caused by the agent's size or climb limits on an existing surface.
[[nodiscard]] inline bool is_agent_limit_violation(const Violation& violation) {
    return violation.cause == ViolationCause::narrow || violation.cause == ViolationCause::low ||
           violation.cause == ViolationCause::step || violation.cause == ViolationCause::slope ||
           violation.cause == ViolationCause::uneven;
}

/// Returns whether `violation` is a step so high that a drop link suits it better than a larger `max_step`.
[[nodiscard]] inline bool is_cliff(const Violation& violation, const Agent& agent) {
    return violation.cause == ViolationCause::step && violation.measured > 0.45F * agent.height;
}

/// A path between two connected components of the navmesh that the agent cannot traverse.
struct BlockedConnection {
    detail::NavLocation from, to;
    /// The intermediate points between `from` and `to`.
    std::vector<Vec2> waypoints;
    LedgePolicy ledge_policy = LedgePolicy::descend;
    /// The worst violation of each kind, in path order.
    std::vector<Violation> violations;
    /// Higher values mean that the designer is less likely to have intended a connection. Measuring the width never
    /// lowers it.
    float severity = 0;
    bool width_measured = false;
};

/// The lower bound of `severity`. A connection with one marginal violation has about this value.
inline constexpr float min_severity = 1;

/// Returns the severity of a measurement that is `ratio` times its limit.
[[nodiscard]] inline float compute_ratio_severity(float ratio) {
    return min_severity + 4 * (std::sqrt(std::clamp(ratio, 1.0F, 16.0F)) - 1);
}

[[nodiscard]] inline float get_probe_length(const Agent& agent) { return 4 * (agent.height + agent.radius); }

/// Probes straight outward from `sample` and appends the connections to other components that it finds.
void probe_from_boundary(const BoundarySample& sample, const detail::NavMeshView& view, ProfileProbe& probe,
                         std::vector<BlockedConnection>& connections);

/// A much faster variant of `probe_from_boundary` that stops at a wall, a hole or a cliff.
void probe_walkable_from_boundary(const BoundarySample& sample, const detail::NavMeshView& view, ProfileProbe& probe,
                                  std::vector<BlockedConnection>& connections);

/// Computes the violations and severity of a connection whose path is set. Returns false if the probe does not reach
/// its end.
[[nodiscard]] bool trace_connection(BlockedConnection& connection, ProfileProbe& probe);

/// Adds the width violation, if any. This costs as much as many probes.
void measure_width(BlockedConnection& connection, ProfileProbe& probe);

/// Recomputes `severity` from `violations`.
void update_severity(BlockedConnection& connection, const Agent& agent);

/// Returns `connection` in the opposite direction.
[[nodiscard]] BlockedConnection reverse_connection(BlockedConnection connection);

[[nodiscard]] Barrier to_barrier(ViolationCause cause);

/// Returns the distinct object names of the violation's `hit_triangles`.
[[nodiscard]] std::vector<std::string> get_object_names(const Violation& violation, const Level& level);

/// Returns a message such as: step of 0.42 m at (6.0, 0.0, 3.0) on "Stairs_B"; agent.max_step is 0.35
[[nodiscard]] std::string format_violation(const Violation& violation, const Level& level, const Agent& agent);

}  // namespace navgraph::baker
