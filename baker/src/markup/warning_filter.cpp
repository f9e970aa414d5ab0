#include "markup/warning_filter.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "markup/tags.hpp"

namespace navgraph::baker {

void filter_warnings(std::vector<Warning>& warnings, std::span<const AcceptedWarning> accepted_warnings) {
    std::erase_if(warnings, [&](const Warning& warning) {
        return std::ranges::any_of(accepted_warnings, [&](const AcceptedWarning& accepted) {
            return accepted.code == warning.code &&
                   (accepted.object.empty() || matches_name(accepted.object, warning.object));
        });
    });

    constexpr std::size_t max_count_per_code = 10;
    std::map<std::string, std::size_t> counts;
    std::vector<Warning> retained;
    for (Warning& warning : warnings)
        if (++counts[warning.code] <= max_count_per_code) retained.push_back(std::move(warning));
    for (const auto& [code, count] : counts)
        if (count > max_count_per_code)
            retained.push_back({code, fmt::format("and {} more with this code", count - max_count_per_code)});
    warnings = std::move(retained);
}

}  // namespace navgraph::baker
