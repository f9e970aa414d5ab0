#pragma once

#include <cstdint>

namespace navgraph::baker {

/// A hash of the source code that builds chunks. cmake/NavgraphSourceHash.cmake generates the definition.
extern const std::uint64_t chunk_source_hash;

}  // namespace navgraph::baker
