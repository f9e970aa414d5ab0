#pragma once

#include <cstdint>
#include <span>

#include <navgraph/formats/world.hpp>
#include <navgraph/memory.hpp>

namespace navgraph {

/// Returns whether `kind` is a jump, a drop or a link.
constexpr bool is_off_mesh(Travel kind) { return kind != Travel::walk && kind != Travel::stairs; }

struct Waypoint {
    Vec3 position;
    /// How the agent leaves this waypoint.
    Travel kind = Travel::walk;
    std::uint32_t floor = 0;
    /// For `stairs`, an index into Graph::stairs(); for a jump, drop or link, into Graph::off_mesh_links().
    std::uint32_t connection = no_index;
};

namespace detail {
/// Clears `array`, and makes it use `allocator` for later allocations.
template <class T>
void reset_array(Array<T>& array, const Allocator& allocator) noexcept {
    const Allocator& current = array.allocator();
    if (current.allocate != allocator.allocate || current.user != allocator.user) array = Array<T>(allocator);
    array.clear();
}

struct PathData {
    Array<Waypoint> waypoints{Allocator{}};
    float length = 0;
    float cost = 0;

    /// Clears the path, and makes it use `allocator` for later allocations.
    void reset(const Allocator& allocator) noexcept;
};
}  // namespace detail

/// The result of a path query. Reusing it avoids allocation. Its memory comes from the allocator of the graph that last
/// filled it.
class Path {
public:
    /// Returns the waypoints, including the start and the goal. They are empty unless the query returned `found` or
    /// `partial`.
    [[nodiscard]] std::span<const Waypoint> waypoints() const noexcept { return data_.waypoints; }
    /// Returns the length of the polyline in metres.
    [[nodiscard]] float length() const noexcept { return data_.length; }
    /// Returns the distance walked over the surface, hills included, times the area costs, plus the costs of the
    /// off-mesh links used.
    [[nodiscard]] float cost() const noexcept { return data_.cost; }

    /// For internal use.
    [[nodiscard]] detail::PathData& data() noexcept { return data_; }
    [[nodiscard]] const detail::PathData& data() const noexcept { return data_; }

private:
    detail::PathData data_;
};

}  // namespace navgraph
