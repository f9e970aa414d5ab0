#pragma once

#include "builder/input/chunk_bins.hpp"
#include "builder/input/sky_box.hpp"

namespace navgraph::baker {

/// The immutable input of the builder's stages. `level` and `settings` must outlive it.
struct BakeContext {
    /// Throws BakeError if the level is too large or too far from the origin.
    BakeContext(const Level& source_level, const Settings& source_settings)
        : level(source_level), settings(source_settings) {}
    BakeContext(const BakeContext&) = delete;
    BakeContext& operator=(const BakeContext&) = delete;

    const Level& level;
    const Settings& settings;
    const BakeConfig config{settings};
    const OuterShell shell = find_outer_shell(level, config);
    const ChunkTriangleBins bins{level, config, settings.import, shell.get_sky_box_triangles()};
};

}  // namespace navgraph::baker
