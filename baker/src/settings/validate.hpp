#pragma once

#include <optional>
#include <string>

#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// Includes the "default" area.
inline constexpr std::size_t max_area_count = 256;

struct InvalidSetting {
    /// For example "agent.radius".
    std::string key;
    /// For example "must be from 0 to 1000, not -1".
    std::string problem;
};

/// Returns the first setting that is out of range.
[[nodiscard]] std::optional<InvalidSetting> find_invalid_setting(const Settings& settings);

}  // namespace navgraph::baker
