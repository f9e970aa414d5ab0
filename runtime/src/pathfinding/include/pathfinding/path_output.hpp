#pragma once

#include <navgraph/path.hpp>

#include "pathfinding/surface_profile.hpp"

namespace navgraph::detail {

/// The polygons under each segment of a path.
struct PathSpans {
    explicit PathSpans(const Allocator& allocator) noexcept : spans(allocator), segment_ends(allocator) {}

    Array<PolygonSpan> spans;
    /// For each waypoint, the end in `spans` of the segment that leads to it. An off-mesh link has no spans.
    Array<std::uint32_t> segment_ends;

    /// Returns the spans between `waypoint` and its predecessor.
    [[nodiscard]] std::span<const PolygonSpan> get_spans(std::size_t waypoint) const {
        return {spans.data() + segment_ends[waypoint - 1], spans.data() + segment_ends[waypoint]};
    }
    void clear() {
        spans.clear();
        segment_ends.clear();
    }
};

/// Where a path is written.
struct PathOutput {
    PathData& path;
    /// As PathOptions::height_tolerance. It must be 0 if `spans` is not null.
    float height_tolerance = 0;
    PathSpans* spans = nullptr;

    void clear() const {
        path.reset(path.waypoints.allocator());
        if (spans != nullptr) spans->clear();
    }
    /// Ends a segment, whose spans have already been appended. Returns false if allocation fails.
    [[nodiscard]] bool append_waypoint(const Waypoint& waypoint) const {
        if (!path.waypoints.empty()) path.length += distance(path.waypoints.back().position, waypoint.position);
        return path.waypoints.push(waypoint) &&
               (spans == nullptr || spans->segment_ends.push(static_cast<std::uint32_t>(spans->spans.size())));
    }
};

/// A path with its polygons.
struct Route {
    explicit Route(const Allocator& allocator) noexcept : path{Array<Waypoint>(allocator)}, spans(allocator) {}

    PathData path;
    PathSpans spans;

    [[nodiscard]] PathOutput get_output() { return {path, 0, &spans}; }

    /// Appends `other` from waypoint `first`, which replaces the last waypoint if there is one. Returns false if
    /// allocation fails.
    [[nodiscard]] bool append_route(const Route& other, std::size_t first = 0) {
        const PathOutput output = get_output();
        if (!path.waypoints.empty()) {
            path.waypoints.back() = other.path.waypoints[first];
        } else if (!output.append_waypoint(other.path.waypoints[first])) {
            return false;
        }
        for (std::size_t index = first + 1; index < other.path.waypoints.size(); ++index)
            if (!spans.spans.append(other.spans.get_spans(index)) ||
                !output.append_waypoint(other.path.waypoints[index]))
                return false;
        return true;
    }
};

}  // namespace navgraph::detail
