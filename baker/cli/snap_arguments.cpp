#include "snap_arguments.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <navgraph/baker/diagnostics.hpp>

#include "text/numbers.hpp"

namespace navgraph::cli {
namespace {

/// In the order of SnapMode.
constexpr std::array<std::string_view, 4> mode_names{"nearest", "below", "same_storey", "reachable"};

void parse_reach(const std::string& text, std::string_view option, float& reach) {
    if (text.empty()) return;
    reach = parse_numbers(text, 1, option)[0];
    if (reach < 0) throw baker::BakeError(fmt::format("{}: a reach cannot be negative", option));
}

}  // namespace

void SnapArguments::add_options(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {
            {"--snap", "MODE", fmt::format("Which floor a point means: {}", fmt::join(mode_names, ", ")), &mode_},
            {"--reach", "METRES", "How far sideways a point may snap (default: 1)", &sideways_},
            {"--reach-down", "METRES", "How far down (default: the agent's height)", &down_},
            {"--reach-up", "METRES", "How far up (default: half the agent's height)", &up_},
        });
}

SnapOptions SnapArguments::make_snap_options() const {
    std::string name = mode_;
    std::ranges::replace(name, '-', '_');
    const auto mode = static_cast<std::size_t>(std::ranges::find(mode_names, name) - mode_names.begin());
    if (mode == mode_names.size())
        throw baker::BakeError(fmt::format("--snap: \"{}\" is not one of {}", mode_, fmt::join(mode_names, ", ")));
    SnapOptions options{.mode = static_cast<SnapMode>(mode)};
    parse_reach(sideways_, "--reach", options.sideways);
    parse_reach(down_, "--reach-down", options.down);
    parse_reach(up_, "--reach-up", options.up);
    return options;
}

}  // namespace navgraph::cli
