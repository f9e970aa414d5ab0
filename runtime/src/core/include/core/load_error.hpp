#pragma once

#include <optional>

#include <navgraph/status.hpp>

namespace navgraph::detail {

/// The result of a loading stage: empty on success.
using LoadError = std::optional<Error>;

inline constexpr Error damaged_error{Error::Code::damaged};
inline constexpr Error out_of_memory_error{Error::Code::out_of_memory};

}  // namespace navgraph::detail
