#pragma once

#include <memory>
#include <optional>

#include "builder/input/level.hpp"
#include "navmesh/nav_surface.hpp"

namespace navgraph::baker {

/// Runs the first stages of `build_graph`: the result has the navmesh with its off-mesh links and components, but no
/// storeys, landmarks or nodes. With `bounds`, it builds only the chunks that intersect them. Returns null if there is
/// no floor.
[[nodiscard]] std::unique_ptr<detail::NavSurface> build_navmesh(const Level& level, const Settings& settings,
                                                                const std::optional<Bounds>& bounds = {});

}  // namespace navgraph::baker
