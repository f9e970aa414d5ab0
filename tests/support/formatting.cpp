#include "support/formatting.hpp"

#include <fmt/format.h>

namespace navgraph::support {

std::string format_exact_point(Vec3 point) { return fmt::format("{},{},{}", point.x, point.y, point.z); }

std::string format_point(Vec3 point) { return fmt::format("({:.3f}, {:.3f}, {:.3f})", point.x, point.y, point.z); }

std::string format_waypoints(std::span<const Waypoint> waypoints) {
    std::string result;
    for (const Waypoint& waypoint : waypoints) result += (result.empty() ? "" : " ") + format_point(waypoint.position);
    return result;
}

}  // namespace navgraph::support
