#include "builder/storeys/stairs.hpp"

#include <set>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"

namespace navgraph::baker {
namespace {

/// An edge between a flight and an adjacent polygon outside it.
struct FlightBoundaryEdge {
    /// The flight is on the left.
    Vec2 from, to;
    float y = 0;
    std::uint16_t floor = 0;
    /// The adjacent polygon belongs to a storey, not to another flight.
    bool is_storey = false;
    Vec2 neighbour_centre;
};

/// Connected polygons between storeys.
struct Flight {
    std::vector<FlightBoundaryEdge> boundary_edges;
    /// The storeys of `boundary_edges`.
    std::set<std::uint16_t> floors;
    /// The height range of its flat platforms.
    Interval platform_heights;
    /// The height range of its steps.
    Interval step_heights;
    /// The centre of its highest polygon.
    Vec3 top{0, -infinity, 0};
    bool sloped = false;
    std::uint32_t stairs = no_index;
};

struct FlightEnd {
    Vec3 position;
    Vec2 inward;
    float width = 0;
};

// The end consists of the boundary edges at the lowest or highest level, except those along the sides of the first
// step.
FlightEnd find_flight_end(std::span<const FlightBoundaryEdge> boundary_edges, std::uint16_t floor, float sign,
                          const Agent& agent) {
    const FlightBoundaryEdge* main_edge = nullptr;
    const auto get_score = [&](const FlightBoundaryEdge& edge) {
        return distance(edge.from, edge.to) / agent.height + 2 * sign * edge.y;
    };
    for (const FlightBoundaryEdge& edge : boundary_edges)
        if (edge.floor == floor && (main_edge == nullptr || get_score(edge) > get_score(*main_edge))) main_edge = &edge;
    std::vector<FlightBoundaryEdge> nearby_edges;
    std::ranges::copy_if(boundary_edges, std::back_inserter(nearby_edges), [&](const FlightBoundaryEdge& edge) {
        return edge.floor == floor && std::abs(edge.y - main_edge->y) < agent.height / 16 &&
               distance(detail::find_nearest_on_segment(edge.from, main_edge->from, main_edge->to), edge.from) <
                   2 * agent.height;
    });
    Vec2 direction;
    for (const FlightBoundaryEdge& edge : nearby_edges) {
        const Vec2 part = edge.to - edge.from;
        const Vec2 main_direction = main_edge->to - main_edge->from;
        if (dot(part, main_direction) > 2 * std::abs(cross(part, main_direction))) direction = direction + part;
    }
    direction = direction * (1 / std::max(length(direction), 1e-6F));
    Interval extent;
    for (const FlightBoundaryEdge& edge : nearby_edges)
        for (const Vec2 vertex : {edge.from, edge.to}) extent.include(dot(vertex - main_edge->from, direction));
    const Vec2 middle = (main_edge->from + main_edge->to) * 0.5F;
    const Vec2 centre = middle + direction * (extent.get_midpoint() - dot(middle - main_edge->from, direction));
    // The end is moved onto the boundary and just across it, so that it snaps to the storey and not to the flight.
    const auto get_nearest_point = [&](const FlightBoundaryEdge& edge) {
        return detail::find_nearest_on_segment(centre, edge.from, edge.to);
    };
    const FlightBoundaryEdge& nearest = *std::ranges::min_element(
        nearby_edges, {}, [&](const FlightBoundaryEdge& edge) { return distance(get_nearest_point(edge), centre); });
    const Vec2 point = get_nearest_point(nearest), inward = nearest.neighbour_centre - point;
    const Vec2 position = point + inward * std::min(1.0F, agent.height / 30 / std::max(length(inward), 1e-6F));
    return {at_height(position, nearest.y), {-direction.z, direction.x}, extent.length() + 2 * agent.radius};
}

class StairsFinder {
public:
    StairsFinder(const BakeContext& context, const detail::NavMeshView& view, const SurfaceSegmentation& segmentation,
                 const Storeys& storeys, StoreyLayout& layout, std::vector<Warning>& warnings)
        : context_(context),
          view_(view),
          segmentation_(segmentation),
          storeys_(storeys),
          layout_(layout),
          warnings_(warnings) {}

    void detect() {
        group_flights([](std::uint32_t, std::uint32_t) { return true; });
        report_dead_ends();
        // A stairwell becomes one flight for each pair of consecutive storeys that it touches.
        const std::vector<std::uint32_t> stairwell_labels = flight_partition_.labels;
        const std::vector<Flight> stairwells = std::move(flights_);
        for (std::uint32_t polygon = 0; polygon < segmentation_.polygons.size(); ++polygon) {
            if (!is_between_storeys(polygon)) continue;
            const std::set<std::uint16_t>& floors = stairwells[stairwell_labels[polygon]].floors;
            const float elevation = segmentation_.polygons[polygon].get_elevation();
            if (floors.empty()) continue;
            // The far end of a long dead-end flight keeps the storey at its own elevation.
            if (floors.size() == 1 &&
                std::abs(elevation - storeys_.elevations[*floors.begin()]) > context_.config.agent.height)
                continue;
            auto above = floors.upper_bound(storeys_.find_storey_below(elevation));
            if (above == floors.end()) --above;
            layout_.polygon_attributes[polygon].floor = above == floors.begin() ? *above : *std::prev(above);
        }
        group_flights([&](std::uint32_t a, std::uint32_t b) {
            return layout_.polygon_attributes[a].floor == layout_.polygon_attributes[b].floor;
        });
        for (std::uint32_t polygon = 0; polygon < segmentation_.polygons.size(); ++polygon) {
            if (!is_between_storeys(polygon)) continue;
            Flight& flight = flights_[flight_partition_.labels[polygon]];
            if (!flight.boundary_edges.empty())
                add_stairs(stairwells[stairwell_labels[polygon]], layout_.polygon_attributes[polygon].floor, flight);
            flight.boundary_edges.clear();
            layout_.polygon_attributes[polygon].stairs = flight.stairs;
        }
    }

private:
    [[nodiscard]] bool is_between_storeys(std::uint32_t polygon) const {
        return !storeys_.is_storey[segmentation_.partition.labels[polygon]];
    }

    template <class Predicate>
    void group_flights(Predicate are_connected) {
        const detail::NavMesh& mesh = *view_.mesh;
        std::vector<std::uint32_t> stair_polygons;
        flight_partition_.labels.assign(mesh.polygons.size(), no_index);
        for (std::uint32_t polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
            if (!is_between_storeys(polygon)) continue;
            flight_partition_.labels[polygon] = static_cast<std::uint32_t>(stair_polygons.size());
            stair_polygons.push_back(polygon);
        }
        DisjointSets sets(stair_polygons.size());
        for (const std::uint32_t polygon : stair_polygons)
            for (const detail::Edge& edge : mesh.get_edges(polygon))
                if (edge.neighbour < polygon && is_between_storeys(edge.neighbour) &&
                    are_connected(polygon, edge.neighbour))
                    sets.unite(flight_partition_.labels[polygon], flight_partition_.labels[edge.neighbour]);
        const Partition groups = sets.make_partition();
        for (const std::uint32_t polygon : stair_polygons)
            flight_partition_.labels[polygon] = groups.labels[flight_partition_.labels[polygon]];
        flights_.assign(groups.count, {});
        for (const std::uint32_t polygon : stair_polygons) add_to_flight(polygon);
    }

    void add_to_flight(std::uint32_t polygon) {
        const detail::NavMesh& mesh = *view_.mesh;
        Flight& flight = flights_[flight_partition_.labels[polygon]];
        const Vec3 middle = segmentation_.polygons[polygon].centre;
        if (middle.y > flight.top.y) flight.top = middle;
        if (const Segment& segment = segmentation_.get_segment(polygon);
            segment.surface_type == SurfaceType::flat &&
            segment.area >= min_room_area * context_.config.agent.height * context_.config.agent.height)
            flight.platform_heights.include(middle.y);
        flight.sloped |= segmentation_.get_segment(polygon).surface_type == SurfaceType::slope;
        if (segmentation_.get_segment(polygon).surface_type == SurfaceType::steps)
            for (const detail::Edge& edge : mesh.get_edges(polygon))
                flight.step_heights.include(view_.project_to_surface(polygon, edge.from).y);
        const detail::Polygon& record = mesh.polygons[polygon];
        for (std::uint32_t edge = record.first_edge; edge < record.first_edge + record.edge_count; ++edge) {
            const std::uint32_t other = mesh.edges[edge].neighbour;
            if (other == no_index || flight_partition_.labels[other] == flight_partition_.labels[polygon]) continue;
            const Vec2 from = mesh.edges[edge].from;
            const Vec2 to = mesh.get_edge_end(polygon, edge);
            // Use a flat neighbour's own height, not that of a sliver of the first step that it includes.
            const bool is_flat = segmentation_.get_segment(other).surface_type == SurfaceType::flat;
            const float y = is_flat ? segmentation_.polygons[other].centre.y
                                    : view_.project_to_surface(other, (from + to) * 0.5F).y;
            flight.boundary_edges.push_back({from, to, y, layout_.polygon_attributes[other].floor,
                                             !is_between_storeys(other), plan(segmentation_.polygons[other].centre)});
            flight.floors.insert(layout_.polygon_attributes[other].floor);
        }
    }

    /// Adds `flight`, which is the part of `stairwell` that rises from `floor`, if it leads both down and up.
    void add_stairs(const Flight& stairwell, std::uint16_t floor, Flight& flight) {
        // The far end of a dead-end flight may have the number of a storey that its stairwell does not touch.
        if (!stairwell.floors.contains(floor)) return;
        const auto upper_floor = stairwell.floors.upper_bound(floor);
        if (upper_floor == stairwell.floors.end() || *flight.floors.begin() > floor || *flight.floors.rbegin() <= floor)
            return;
        // An end is always on a storey's own surface, even if the flight only meets the next flight there.
        const auto find_end = [&](std::uint16_t end_floor, float sign) {
            std::vector<FlightBoundaryEdge> edges;
            std::ranges::copy_if(flight.boundary_edges, std::back_inserter(edges), [&](const FlightBoundaryEdge& edge) {
                return edge.is_storey && edge.floor == end_floor;
            });
            return find_flight_end(edges.empty() ? stairwell.boundary_edges : edges, end_floor, sign,
                                   context_.config.agent);
        };
        const FlightEnd bottom = find_end(floor, -1), top = find_end(*upper_floor, 1);
        if (top.position.y - bottom.position.y <= context_.config.max_step) return;
        // Treads deep enough to be segments are still steps.
        const bool ramp = flight.sloped && flight.step_heights.empty();
        flight.stairs = static_cast<std::uint32_t>(layout_.stairs.size());
        layout_.stairs.push_back({floor, *upper_floor, bottom.position, top.position, bottom.inward,
                                  std::min(bottom.width, top.width), ramp});
    }

    void report_dead_ends() {
        SourceFloorQuery source(context_);
        for (const Flight& flight : flights_) {
            Interval reached;
            for (const FlightBoundaryEdge& edge : flight.boundary_edges) reached.include(edge.y);
            if (reached.empty() || flight.step_heights.empty()) continue;
            if (reached.length() > context_.config.max_step) continue;
            reached.include(flight.platform_heights);
            const float overshoot =
                std::max(flight.step_heights.high - reached.high, reached.low - flight.step_heights.low);
            if (overshoot < 0.7F * context_.config.agent.height) continue;
            warnings_.push_back(
                {"stairs_lead_nowhere",
                 fmt::format("the steps at {}{} climb {:.1f} m and reach no other floor; check their last step against "
                             "agent.max_step and their headroom against agent.height, or mark them as stairs",
                             format_position(flight.top), source.format_object_name(flight.top), overshoot),
                 flight.top, source.find_object_name(flight.top)});
        }
    }

    const BakeContext& context_;
    const detail::NavMeshView& view_;
    const SurfaceSegmentation& segmentation_;
    const Storeys& storeys_;
    StoreyLayout& layout_;
    std::vector<Warning>& warnings_;
    /// The flight of each polygon that is between storeys.
    Partition flight_partition_;
    std::vector<Flight> flights_;
};

}  // namespace

StoreyLayout detect_stairs(const BakeContext& context, const detail::NavMeshView& view,
                           const SurfaceSegmentation& segmentation, const Storeys& storeys, StoreyLayout layout,
                           std::vector<Warning>& warnings) {
    StairsFinder(context, view, segmentation, storeys, layout, warnings).detect();
    return layout;
}

}  // namespace navgraph::baker
