#pragma once

#include <bit>
#include <cstdint>

namespace navgraph::detail {

/// Calls `visit(index)` for each set bit, least significant first.
template <class Visitor>
void for_each_bit(std::uint64_t bits, Visitor visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

}  // namespace navgraph::detail
