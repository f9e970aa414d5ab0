#pragma once

#include "navmesh/nav_surface.hpp"

namespace navgraph::detail {

/// The set of components reachable from one component through baked off-mesh links. The last result is cached.
class ReachableComponents {
public:
    explicit ReachableComponents(const Allocator& allocator) noexcept : reached_(allocator), components_(allocator) {}

    /// Returns false if allocation fails.
    [[nodiscard]] bool compute_from(const NavSurface& surface, std::uint32_t component) noexcept;
    [[nodiscard]] bool contains(std::uint32_t component) const noexcept { return reached_[component] != 0; }

private:
    Array<std::uint8_t> reached_;
    Array<std::uint32_t> components_;
};

}  // namespace navgraph::detail
