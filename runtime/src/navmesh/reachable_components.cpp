#include "navmesh/reachable_components.hpp"

namespace navgraph::detail {

bool ReachableComponents::compute_from(const NavSurface& surface, std::uint32_t component) noexcept {
    if (!components_.empty() && components_[0] == component) return true;
    if (!reached_.resize(surface.world.component_count) || !components_.reserve(reached_.size())) return false;
    for (const std::uint32_t previous : components_) reached_[previous] = 0;
    components_.clear();
    const auto visit_component = [&](std::uint32_t next) {
        if (reached_[next] == 0 && components_.push(next)) reached_[next] = 1;
    };
    visit_component(component);
    for (std::size_t processed_count = 0; processed_count < components_.size();)
        for (const std::uint32_t next : surface.component_successors[components_[processed_count++]])
            visit_component(next);
    return true;
}

}  // namespace navgraph::detail
