#pragma once

#include <string>
#include <vector>

#include <navgraph/obstacles.hpp>

#include "command.hpp"

namespace navgraph::cli {

/// The --block option, which adds run-time obstacles.
class BlockArguments {
public:
    [[nodiscard]] Option make_option();
    /// Returns null when the option was not given. The obstacles live as long as this object, and also apply to `nodes`
    /// unless it is null. Throws baker::BakeError for an invalid value.
    [[nodiscard]] const Obstacles* create_obstacles(const Graph& graph, const NodeGraph* nodes);

private:
    std::vector<std::string> boxes_;
    std::optional<Obstacles> obstacles_;
};

}  // namespace navgraph::cli
