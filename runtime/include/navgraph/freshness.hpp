#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <navgraph/graph.hpp>

namespace navgraph {

/// Reports whether a graph matches the level that the game has loaded. No function in this header allocates.
struct Freshness {
    enum class State : std::uint8_t {
        fresh,
        stale,
        /// The graph does not record the data that the comparison needs.
        unknown,
    };
    State state = State::unknown;
    /// The text is null-terminated.
    std::array<char, 320> text{};

    [[nodiscard]] bool fresh() const noexcept { return state == State::fresh; }
    /// Returns a message for the log, which is empty when the graph is fresh. It is valid for this object's lifetime.
    [[nodiscard]] const char* warning() const noexcept { return text.data(); }
};

/// Fresh when `file` is, byte for byte, one of the files that the graph was baked from.
/// For a level in several files, such as a .gltf and its .bin, call it for each.
[[nodiscard]] Freshness check_source(const Graph& graph, std::span<const std::byte> file) noexcept;

/// For games that ship cooked levels. The result is fresh if `expected` equals the graph's geometry hash. The cook step
/// gets that value from baker::geometry_hash or from `navgraph bake --json`.
[[nodiscard]] Freshness check_geometry_hash(const Graph& graph, std::uint64_t expected) noexcept;

/// Returns the hash of everything that affects navigation in the level that the graph was baked from.
[[nodiscard]] std::optional<std::uint64_t> geometry_hash(const Graph& graph) noexcept;

}  // namespace navgraph
