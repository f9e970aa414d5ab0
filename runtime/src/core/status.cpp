#include <navgraph/status.hpp>

#include <array>
#include <utility>

namespace navgraph {

const char* to_string(Status status) noexcept {
    constexpr std::array names{"found",         "partial",       "unreachable",     "off_graph",
                               "out_of_budget", "out_of_memory", "invalid_argument"};
    return names[std::to_underlying(status)];
}

const char* to_string(Travel kind) noexcept {
    constexpr std::array names{"walk", "stairs", "jump", "drop", "link"};
    return names[std::to_underlying(kind)];
}

const char* Error::message() const noexcept {
    constexpr std::array messages{
        "this is not a navgraph file; bake the level with `navgraph bake`",
        "the graph was baked by a newer navgraph; update the runtime, or bake it again with this version",
        "the graph file is truncated; copy or bake it again",
        "the graph file is damaged; copy or bake it again",
        "there is not enough memory for the graph",
        "`forget_nodes` has freed the graph's nodes; load them before that call, or load the graph again",
    };
    return messages[std::to_underlying(code)];
}

}  // namespace navgraph
