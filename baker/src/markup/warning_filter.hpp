#pragma once

#include <span>
#include <vector>

#include <navgraph/baker/diagnostics.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// Removes the accepted warnings. Then limits the rest per code, so that one mistake in many instances does not hide
/// the other warnings.
void filter_warnings(std::vector<Warning>& warnings, std::span<const AcceptedWarning> accepted_warnings);

}  // namespace navgraph::baker
