#pragma once

#include <span>

#include "builder/input/level.hpp"
#include "markup/tags.hpp"

namespace navgraph::baker {

/// Fills the level's off-mesh links and seeds, first from `settings` and then from the tags of the scene's objects.
void add_links_and_seeds(const Scene& scene, std::span<const Tags> object_tags, const Settings& settings, Level& level);

}  // namespace navgraph::baker
