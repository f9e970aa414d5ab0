#pragma once

#include "pathfinding/search_view.hpp"

namespace navgraph::detail {

/// Fills the sites and landmark distances of `data`, from its slopes. Returns false if allocation fails.
[[nodiscard]] bool build_landmarks(const NavSurface& surface, SearchData& data) noexcept;

}  // namespace navgraph::detail
