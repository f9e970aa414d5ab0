#pragma once

#include <cstdint>

namespace navgraph::detail {

/// The indices [first, first + count).
struct IndexRange {
    std::uint32_t first = 0, count = 0;
    [[nodiscard]] std::uint32_t end() const { return first + count; }
};

}  // namespace navgraph::detail
