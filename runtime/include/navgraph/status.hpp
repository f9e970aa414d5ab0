#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <navgraph/formats/world.hpp>

namespace navgraph {

enum class Status : std::uint8_t {
    found,             ///< The call succeeded.
    partial,           ///< The goal is unreachable, and the path ends as near to it as possible. Only on request.
    unreachable,       ///< No path exists.
    off_graph,         ///< A point has no walkable surface within snapping range.
    out_of_budget,     ///< The search reached the caller's step limit before it finished.
    out_of_memory,     ///< Allocation failed. The object remains usable.
    invalid_argument,  ///< A NaN, a negative cost, a stale handle or an index out of range.
};

/// Returns the enumerator's name.
[[nodiscard]] const char* to_string(Status status) noexcept;
[[nodiscard]] const char* to_string(Travel kind) noexcept;

/// The reason that loading or creating an object failed.
struct Error {
    enum class Code : std::uint8_t { not_a_graph, newer_version, truncated, damaged, out_of_memory, nodes_forgotten };
    Code code = Code::damaged;
    /// Returns a message for the log, in static storage.
    [[nodiscard]] const char* message() const noexcept;
};

/// A value, or the error that prevented it. Test it before using `*` or `->`.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T&& value) noexcept : value_(std::move(value)) {}
    Result(Error error) noexcept : error_(error) {}

    explicit operator bool() const noexcept { return value_.has_value(); }
    T& operator*() & noexcept { return *value_; }
    const T& operator*() const& noexcept { return *value_; }
    T&& operator*() && noexcept { return std::move(*value_); }
    T* operator->() noexcept { return &*value_; }
    const T* operator->() const noexcept { return &*value_; }
    [[nodiscard]] Error error() const noexcept { return error_; }

private:
    std::optional<T> value_;
    Error error_;
};

}  // namespace navgraph
