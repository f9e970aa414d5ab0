#pragma once

namespace navgraph::cli {

/// Tunes the allocator to avoid page faults, which otherwise take a third of a re-bake's time. Call it first in `main`.
void prepare_heap();

}  // namespace navgraph::cli
