#pragma once

#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/record.hpp>
#include <navgraph/formats/world.hpp>

namespace navgraph::baker {

/// Returns a line such as "agent.radius 0.3 -> 0.4" for each difference between two results of
/// `get_non_default_settings`.
[[nodiscard]] std::vector<std::string> describe_settings_changes(const SettingValues& before,
                                                                 const SettingValues& after);

/// Returns a line such as "geometry changed near (12, 3.5, 40) on floor 1" for each box from `locate_changes`. The
/// result is never empty.
[[nodiscard]] std::vector<std::string> describe_geometry_changes(std::span<const Bounds> changes,
                                                                 std::span<const Floor> floors);

}  // namespace navgraph::baker
