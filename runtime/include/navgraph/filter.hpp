#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include <navgraph/graph.hpp>

namespace navgraph {
namespace detail {
struct FilterData;
}

/// A cost or factor with this value makes an area, stairs or a link impassable.
inline constexpr float banned = std::numeric_limits<float>::infinity();

/// The costs of areas, stairs and off-mesh links for one kind of unit, initially the baked costs. Threads may share a
/// filter while none modifies it. A modification takes time proportional to the level's size. A cost or factor must be
/// from 0 to a million, or `banned`. Any other value, or an unknown index or name, returns `invalid_argument` and
/// changes nothing.
class Filter {
public:
    /// `graph` must outlive the result. Only this call allocates.
    static Result<Filter> create(const Graph& graph) noexcept;

    /// Sets an area's cost per metre walked.
    Status set_area_cost(std::uint32_t area, float cost) noexcept;
    Status set_area_cost(std::string_view name, float cost) noexcept;

    /// Multiplies the cost of all jumps, all drops, all other links, or all stairs that have steps.
    Status set_travel_factor(Travel kind, float factor) noexcept;
    /// Multiplies the cost of one element of Graph::stairs(), which may be steps or a ramp.
    Status set_stairs_factor(std::uint32_t stairs, float factor) noexcept;

    /// Sets the cost of traversing one element of Graph::off_mesh_links(), or every link called `name`.
    Status set_link_cost(std::uint32_t link, float cost) noexcept;
    Status set_link_cost(std::string_view name, float cost) noexcept;

    /// Closes or opens the area and the off-mesh links called `name`, such as a door or a lift. Their costs are
    /// preserved.
    Status set_open(std::string_view name, bool open) noexcept;

    /// For internal use.
    [[nodiscard]] const detail::FilterData& data() const noexcept { return *data_; }

private:
    explicit Filter(detail::UniquePtr<detail::FilterData> data) noexcept : data_(std::move(data)) {}

    detail::UniquePtr<detail::FilterData> data_;
};

}  // namespace navgraph
