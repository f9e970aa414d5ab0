#pragma once

#include <cstddef>
#include <vector>

#include <navgraph/baker/bake.hpp>

namespace navgraph::support {

/// Bakes on `thread_count` threads even if the machine has fewer cores, to which `BakeOptions::threads` is limited.
/// Returns the graph's bytes. Throws if the threads do not start or the bake does not use their task arena.
[[nodiscard]] std::vector<std::byte> bake_on_threads(const baker::Scene& scene, const baker::Settings& settings,
                                                     int thread_count);

}  // namespace navgraph::support
