#pragma once

#include <cstdint>
#include <string_view>

#include "builder/input/level.hpp"

namespace navgraph::baker {

/// Fills Level::areas with "default", the declared areas, and then any undeclared areas that the level uses.
class AreaTable {
public:
    AreaTable(const Settings& settings, Level& level);

    /// `referrer` names the object or setting in the warning about an undeclared area.
    [[nodiscard]] std::uint8_t find_or_add(std::string_view name, std::string_view referrer);
    /// Sorts the undeclared areas by name and remaps the level's parts and volumes, so that area indices do not depend
    /// on object order.
    void sort_undeclared();

private:
    Level& level_;
    std::size_t declared_count_ = 0;
};

}  // namespace navgraph::baker
