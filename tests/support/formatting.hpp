#pragma once

#include <span>
#include <string>

#include <navgraph/path.hpp>

namespace navgraph::support {

/// Formats `point` as "x,y,z" for the command line, with enough digits to repeat a query exactly.
[[nodiscard]] std::string format_exact_point(Vec3 point);
/// Formats `point` as "(x, y, z)", rounded to millimetres.
[[nodiscard]] std::string format_point(Vec3 point);
[[nodiscard]] std::string format_waypoints(std::span<const Waypoint> waypoints);

}  // namespace navgraph::support
