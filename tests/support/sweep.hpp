#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace navgraph::support {

/// Returns whether NAVGRAPH_SWEEP is "reduced". Every test then runs with fewer level variants, seeds and samples.
/// Do not use this in INSTANTIATE_TEST_SUITE_P: CTest caches the list of tests between runs.
[[nodiscard]] inline bool is_sweep_reduced() noexcept {
    const char* const sweep = std::getenv("NAVGRAPH_SWEEP");
    return sweep != nullptr && std::string_view(sweep) == "reduced";
}

/// Returns `reduced_count` in a reduced sweep, and otherwise `full_count`.
template <class Count>
[[nodiscard]] Count select_sweep_count(Count full_count, Count reduced_count) noexcept {
    return is_sweep_reduced() ? reduced_count : full_count;
}

/// Returns `seed` plus the value of NAVGRAPH_SEED_OFFSET, so that a property test can run on other random inputs.
[[nodiscard]] inline std::uint32_t offset_seed(std::uint32_t seed) noexcept {
    const char* const offset = std::getenv("NAVGRAPH_SEED_OFFSET");
    return offset == nullptr ? seed : seed + static_cast<std::uint32_t>(std::strtoul(offset, nullptr, 10));
}

}  // namespace navgraph::support
