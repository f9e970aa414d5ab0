#pragma once

#include <array>
#include <string_view>

// The names of the settings' enumerators, indexed by value.
namespace navgraph::baker {

inline constexpr std::array<std::string_view, 3> up_axis_names{"auto", "y", "z"};
inline constexpr std::array<std::string_view, 2> coverage_names{"any", "full"};
inline constexpr std::array<std::string_view, 6> role_names{"solid",  "obstacle",  "stairs",
                                                            "ignore", "collision", "volume"};

}  // namespace navgraph::baker
