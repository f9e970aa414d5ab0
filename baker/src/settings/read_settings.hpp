#pragma once

#include <string_view>

#include <navgraph/baker/settings.hpp>

#include "settings/setting_node.hpp"

namespace navgraph::baker {

/// Returns the validated settings for `agent` from the merged tree `root`. The agent's own keys must already be merged
/// into the `agent` map.
[[nodiscard]] Settings read_settings(const SettingNode& root, std::string_view agent);

}  // namespace navgraph::baker
