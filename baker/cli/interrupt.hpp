#pragma once

namespace navgraph::cli {

/// Makes the first Ctrl+C only set `is_interrupted`, so that the current bake finishes. A second one exits at once.
void install_interrupt_handler();
[[nodiscard]] bool is_interrupted();

}  // namespace navgraph::cli
