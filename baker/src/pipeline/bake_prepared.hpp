#pragma once

#include <navgraph/baker/bake.hpp>
#include <navgraph/baker/record.hpp>

#include "builder/build_graph.hpp"
#include "markup/prepare_level.hpp"
#include "pipeline/level_digest.hpp"

namespace navgraph::baker {

/// A scene with its rules applied, and its digest. The scene must outlive it.
struct PreparedLevel {
    PreparedLevel(const Scene& scene, const Settings& settings)
        : level(prepare_level(scene, settings)), digest(compute_level_digest(level)) {}

    Level level;
    LevelDigest digest;
};

/// Returns the settings that a graph records, which are those that differ from their defaults.
[[nodiscard]] SettingValues get_non_default_settings(const Settings& settings);

/// Builds the graph and its record in the caller's TBB arena. `cache` may be null.
[[nodiscard]] BakeResult bake_prepared(const PreparedLevel& prepared, const Settings& settings,
                                       const BakeOptions& options, const BakeOrigin& origin, ChunkCache* cache);

}  // namespace navgraph::baker
