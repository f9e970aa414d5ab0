#include "builder/storeys/storeys.hpp"

#include <map>
#include <numeric>

namespace navgraph::baker {
namespace {

// Areas are in units of the agent's height squared, which is 3.2 m² for a person.
constexpr float min_storey_area = 1.2F;
constexpr float max_landing_area = 10;
// In agent heights.
/// Floor up to this far below a storey is a sunken part of it.
constexpr float max_sunken_depth = 0.6F;
/// Segments within this of each other are at one height.
constexpr float height_group_tolerance = 0.1F;

constexpr std::size_t max_storey_count = 4096;

/// Rooms at one elevation, connected or not. None lies above another.
struct HeightGroup {
    /// Largest first.
    std::vector<std::uint32_t> segments;
    float elevation = 0, area = 0;
    /// The area that has another room above it, and below it.
    float covered_area = 0, covering_area = 0;
    /// Stairs, a ramp or an off-mesh link lead to one of its larger rooms from another height.
    bool has_access = false;
    /// Nothing leads to it or covers it, and it is not the ground: a roof, or the top of a wall.
    bool is_roof = false;
    /// The group that defines its storey, which may be itself.
    std::uint32_t storey_group = no_index;
};

/// Returns, for each component, the range of elevations that it reaches by walking or by one off-mesh link.
std::vector<Interval> find_elevation_ranges(const BuildMesh& build_mesh, const SurfaceSegmentation& segmentation) {
    const std::vector<std::uint32_t>& components = build_mesh.components.labels;
    std::vector<Interval> ranges(build_mesh.components.count);
    for (const Segment& segment : segmentation.segments)
        ranges[components[segment.centre.polygon]].include(segment.elevation);
    for (const formats::LinkPolygons& link : build_mesh.off_mesh.polygons) {
        ranges[components[link.from]].include(segmentation.get_segment(link.to).elevation);
        ranges[components[link.to]].include(segmentation.get_segment(link.from).elevation);
    }
    return ranges;
}

/// Flags the landings. A landing is a small flat segment that leads both up and down, and whose component has much
/// larger segments both below and above it.
std::vector<bool> find_landings(const BuildMesh& build_mesh, const detail::NavMeshView& view,
                                const SurfaceSegmentation& segmentation, float agent_height) {
    const std::vector<Segment>& segments = segmentation.segments;
    std::vector<Interval> neighbour_offsets(segments.size());
    for_each_shared_edge(*view.mesh, [&](std::uint32_t polygon, std::uint32_t, std::uint32_t other) {
        const Segment& segment = segmentation.get_segment(polygon);
        if (&segment != &segmentation.get_segment(other))
            neighbour_offsets[segmentation.partition.labels[polygon]].include(
                segmentation.get_segment(other).elevation - segment.elevation);
    });
    std::vector<bool> is_landing(segments.size());
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < segments.size(); ++i) {
        const bool is_flat = segments[i].surface_type == SurfaceType::flat;
        if (is_flat || segments[i].is_terrain) order.push_back(i);
        is_landing[i] = is_flat && neighbour_offsets[i].low < 0 && neighbour_offsets[i].high > 0;
    }
    const auto get_component = [&](const Segment& segment) {
        return build_mesh.components.labels[segment.centre.polygon];
    };
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return segments[i].elevation; });
    for (const bool upward : {true, false}) {
        std::vector<float> max_areas(build_mesh.components.count);
        auto passed = order.begin();
        for (const std::uint32_t index : order) {
            const Segment& segment = segments[index];
            for (; std::abs(segments[*passed].elevation - segment.elevation) > agent_height / 16; ++passed) {
                float& area = max_areas[get_component(segments[*passed])];
                area = std::max(area, segments[*passed].area);
            }
            if (segment.area >=
                std::min(max_landing_area * agent_height * agent_height, max_areas[get_component(segment)] / 3))
                is_landing[index] = false;
        }
        if (upward) std::ranges::reverse(order);
    }
    return is_landing;
}

/// Clusters rooms into storeys by elevation, with the constraint that rooms that lie one above the other never share a
/// storey. A room is any segment that is not a landing, a ramp, steps or a small fragment.
class StoreyClusterer {
public:
    StoreyClusterer(const BuildMesh& build_mesh, const SurfaceSegmentation& segmentation,
                    const std::vector<bool>& is_landing, float agent_height)
        : segments_(segmentation.segments),
          agent_height_(agent_height),
          area_unit_(agent_height * agent_height),
          segment_groups_(segments_.size(), no_index) {
        group_rooms_by_height(is_landing);
        measure_groups(build_mesh, find_elevation_ranges(build_mesh, segmentation));
        // Roofs come last, so that they never displace another storey.
        std::vector<std::uint32_t> order(groups_.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t i) {
            return std::tuple(get_largest_room(i).is_terrain, !groups_[i].is_roof,
                              get_largest_room(i).surface_type == SurfaceType::flat, groups_[i].area);
        });
        for (const std::uint32_t group : order)
            if (storey_groups_.empty() || (could_be_storey(group) && !is_near_storey(group))) add_storey(group);
        for (const std::uint32_t group : order)
            if (groups_[group].storey_group == no_index) assign_to_storey(group);
    }

    /// Returns the storeys, with a storey index for each room.
    [[nodiscard]] Storeys make_storeys() const {
        Storeys storeys{.segment_storeys = std::vector<std::uint32_t>(segments_.size(), no_index)};
        std::vector<std::uint32_t> storey_indices(groups_.size());
        for (const auto& [elevation, group] : storey_groups_) {
            storey_indices[group] = static_cast<std::uint32_t>(storeys.elevations.size());
            storeys.elevations.push_back(elevation);
            storeys.main_segments.push_back(groups_[group].segments[0]);
            storeys.is_roof.push_back(groups_[group].is_roof);
        }
        storeys.is_storey.resize(segments_.size());
        for (std::uint32_t index = 0; index < groups_.size(); ++index) {
            const HeightGroup& group = groups_[index];
            for (const std::uint32_t segment : group.segments) {
                storeys.segment_storeys[segment] = storey_indices[group.storey_group];
                storeys.is_storey[segment] = group.storey_group == index || is_stacked(group);
            }
        }
        return storeys;
    }

private:
    [[nodiscard]] const Segment& get_largest_room(std::uint32_t group) const {
        return segments_[groups_[group].segments[0]];
    }
    [[nodiscard]] bool is_stacked(const HeightGroup& group) const {
        return std::max(group.covered_area, group.covering_area) >= min_stacked_area * area_unit_;
    }

    /// Returns the area of `segment` that lies above or below the groups that satisfy `predicate`.
    template <class Predicate>
    [[nodiscard]] float sum_overlaps(std::uint32_t segment, Predicate predicate) const {
        float area = 0;
        for (const SegmentOverlap& overlap : segments_[segment].overlaps)
            if (segment_groups_[overlap.segment] != no_index && overlap.segment != segment &&
                predicate(segment_groups_[overlap.segment], overlap.is_above))
                area += overlap.area;
        return area;
    }

    void group_rooms_by_height(const std::vector<bool>& is_landing) {
        std::vector<std::uint32_t> rooms;
        for (std::uint32_t i = 0; i < segments_.size(); ++i)
            if (segments_[i].surface_type != SurfaceType::steps && !segments_[i].is_ramp && !is_landing[i] &&
                segments_[i].area >= min_room_area * area_unit_)
                rooms.push_back(i);
        if (rooms.empty())
            rooms.push_back(static_cast<std::uint32_t>(std::ranges::max_element(segments_, {}, &Segment::area) -
                                                       segments_.begin()));
        std::ranges::stable_sort(rooms, std::greater{}, [&](std::uint32_t i) {
            return std::tuple(segments_[i].is_terrain, segments_[i].surface_type == SurfaceType::flat,
                              segments_[i].area);
        });
        std::multimap<float, std::uint32_t> groups_by_elevation;
        for (const std::uint32_t room : rooms) {
            const float elevation = segments_[room].elevation, tolerance = height_group_tolerance * agent_height_;
            const auto last = groups_by_elevation.upper_bound(elevation + tolerance);
            auto entry = std::find_if(groups_by_elevation.lower_bound(elevation - tolerance), last, [&](auto other) {
                return sum_overlaps(room, [&](std::uint32_t group, bool) { return group == other.second; }) == 0;
            });
            if (entry == last) {
                entry = groups_by_elevation.emplace(elevation, static_cast<std::uint32_t>(groups_.size()));
                groups_.push_back({.elevation = elevation});
            }
            segment_groups_[room] = entry->second;
            groups_[entry->second].segments.push_back(room);
            groups_[entry->second].area += segments_[room].area;
        }
    }

    void measure_groups(const BuildMesh& build_mesh, const std::vector<Interval>& elevation_ranges) {
        max_group_area_ = std::ranges::max_element(groups_, {}, &HeightGroup::area)->area;
        float ground_elevation = infinity;
        for (const HeightGroup& group : groups_)
            if (group.area >= max_group_area_ / 4) ground_elevation = std::min(ground_elevation, group.elevation);
        for (HeightGroup& group : groups_) {
            for (const std::uint32_t room : group.segments) {
                group.covered_area += sum_overlaps(room, [](std::uint32_t, bool is_above) { return is_above; });
                group.covering_area += sum_overlaps(room, [](std::uint32_t, bool is_above) { return !is_above; });
                const Segment& segment = segments_[room];
                const Interval reached = elevation_ranges[build_mesh.components.labels[segment.centre.polygon]];
                group.has_access |= segment.surface_type == SurfaceType::flat &&
                                    segment.area >= min_storey_area * area_unit_ &&
                                    reached.length() >= agent_height_ / 2;
            }
            group.is_roof =
                !group.has_access && group.covered_area < group.area / 2 && group.elevation > ground_elevation;
        }
    }

    [[nodiscard]] bool could_be_storey(std::uint32_t group) const {
        const Segment& room = get_largest_room(group);
        return groups_[group].has_access || is_stacked(groups_[group]) ||
               (room.surface_type == SurfaceType::flat &&
                room.area >= std::max(min_storey_area * area_unit_, max_group_area_ / 4));
    }

    /// Returns whether `group` lies above or below the rooms that are in the storey of `storey_group` so far.
    [[nodiscard]] bool overlaps_storey(std::uint32_t group, std::uint32_t storey_group) const {
        float area = 0;
        for (const std::uint32_t room : groups_[group].segments)
            area += sum_overlaps(
                room, [&](std::uint32_t other, bool) { return groups_[other].storey_group == storey_group; });
        return area >= min_stacked_area * area_unit_;
    }

    /// Returns whether `group` is close enough to a storey to be a raised or sunken part of it.
    [[nodiscard]] bool is_part_of(std::uint32_t group, std::uint32_t storey_group) const {
        const HeightGroup &part = groups_[group], &storey = groups_[storey_group];
        // A split level is a separate storey if it has at least a quarter of the other's area.
        const float min_separation = part.area >= storey.area / 4 ? 0.7F : 0.99F;
        return std::abs(part.elevation - storey.elevation) < min_separation * agent_height_;
    }

    [[nodiscard]] bool is_near_storey(std::uint32_t group) const {
        const float elevation = groups_[group].elevation;
        return std::any_of(storey_groups_.lower_bound(elevation - agent_height_),
                           storey_groups_.upper_bound(elevation + agent_height_),
                           [&](auto storey) { return is_part_of(group, storey.second); });
    }

    void add_storey(std::uint32_t group) {
        if (storey_groups_.size() == max_storey_count) return;
        groups_[group].storey_group = group;
        storey_groups_.emplace(groups_[group].elevation, group);
    }

    /// Joins the storey below `group`, or else the one just above it, or becomes a storey if it overlaps both.
    void assign_to_storey(std::uint32_t index) {
        HeightGroup& group = groups_[index];
        const auto above = storey_groups_.upper_bound(group.elevation + max_sunken_depth * agent_height_);
        auto below = above == storey_groups_.begin() ? above : std::prev(above);
        while (below != storey_groups_.begin() && groups_[below->second].is_roof && !group.is_roof) --below;
        const auto try_join = [&](std::uint32_t storey_group) {
            if (!overlaps_storey(index, storey_group)) group.storey_group = storey_group;
            return group.storey_group != no_index;
        };
        if (try_join(below->second) ||
            (above != storey_groups_.end() && is_part_of(index, above->second) && try_join(above->second)))
            return;
        group.storey_group = below->second;
        add_storey(index);
    }

    const std::vector<Segment>& segments_;
    float agent_height_, area_unit_, max_group_area_ = 0;
    std::vector<HeightGroup> groups_;
    /// The group of each segment, or `no_index` if it is not a room.
    std::vector<std::uint32_t> segment_groups_;
    /// The group that defines each storey, by elevation.
    std::multimap<float, std::uint32_t> storey_groups_;
};

/// Returns a height that each storey's own surface has.
std::vector<float> compute_storey_heights(const SurfaceSegmentation& segmentation, const Storeys& storeys,
                                          float agent_height) {
    std::vector<float> heights;
    heights.reserve(storeys.main_segments.size());
    for (const std::uint32_t index : storeys.main_segments) {
        const Segment& segment = segmentation.segments[index];
        heights.push_back(segment.is_terrain ? segmentation.terrain_height : segment.centre.position.y);
    }
    // Terrain has a range of heights. It takes one that keeps the list in ascending order, if it has one.
    for (std::size_t storey = 0; storey < heights.size(); ++storey) {
        const Segment& segment = segmentation.segments[storeys.main_segments[storey]];
        if (!segment.is_terrain) continue;
        float& height = heights[storey];
        if (storey > 0) height = std::max(height, heights[storey - 1] + agent_height);
        if (storey + 1 < heights.size()) height = std::min(height, heights[storey + 1] - agent_height);
        height = segment.heights.clamp(height);
    }
    return heights;
}

/// Flags the further segments that are part of a storey's surface because they are large or near its elevation.
void flag_storey_segments(const SurfaceSegmentation& segmentation, const std::vector<bool>& is_landing,
                          float agent_height, Storeys& storeys) {
    const float area_unit = agent_height * agent_height;
    for (std::size_t index = 0; index < segmentation.segments.size(); ++index) {
        const Segment& segment = segmentation.segments[index];
        const std::uint32_t storey =
            storeys.segment_storeys[index] != no_index
                ? storeys.segment_storeys[index]
                : storeys.find_storey_below(segment.elevation + max_sunken_depth * agent_height);
        const float offset = std::abs(segment.elevation - storeys.elevations[storey]) / agent_height;
        const bool is_raised_or_sunken =
            !is_landing[index] && segment.area >= min_storey_area * area_unit && offset <= max_sunken_depth;
        if (segment.is_terrain ||
            (segment.surface_type == SurfaceType::flat &&
             (is_raised_or_sunken || offset <= 0.03F || segment.area >= max_landing_area * area_unit)))
            storeys.is_storey[index] = true;
    }
}

}  // namespace

StoreyAnalysis detect_storeys_and_stairs(const BakeContext& context, const BuildMesh& build_mesh,
                                         const detail::NavMeshView& view, std::vector<Warning>& warnings) {
    const float agent_height = context.config.agent.height;
    const std::vector<FloorSetting>& floor_settings = context.settings.floors;
    const bool heights_given =
        !floor_settings.empty() &&
        std::ranges::all_of(floor_settings, [](const FloorSetting& floor) { return floor.height.has_value(); });
    SurfaceSegmentation segmentation = segment_surface(context.config, build_mesh.surface, view, heights_given);
    const std::vector<bool> is_landing = find_landings(build_mesh, view, segmentation, agent_height);

    std::vector<const FloorSetting*> sorted_settings;
    sorted_settings.reserve(floor_settings.size());
    for (const FloorSetting& floor : floor_settings) sorted_settings.push_back(&floor);
    Storeys storeys;
    std::vector<float> heights;
    if (heights_given) {
        std::ranges::stable_sort(sorted_settings, {}, &FloorSetting::height);
        for (const FloorSetting* floor : sorted_settings) heights.push_back(floor->height.value_or(0));
        storeys.elevations = heights;
        storeys.is_roof.resize(heights.size());
        storeys.segment_storeys.resize(segmentation.segments.size(), no_index);
        storeys.is_storey.resize(segmentation.segments.size());
    } else {
        storeys = StoreyClusterer(build_mesh, segmentation, is_landing, agent_height).make_storeys();
        heights = compute_storey_heights(segmentation, storeys, agent_height);
    }
    flag_storey_segments(segmentation, is_landing, agent_height, storeys);

    StoreyLayout layout = make_single_storey_layout(build_mesh);
    layout.floors.clear();
    for (std::size_t floor = 0; floor < heights.size(); ++floor)
        layout.floors.push_back(
            {floor < sorted_settings.size() ? std::string_view(sorted_settings[floor]->name) : "", heights[floor]});
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon) {
        const Segment& segment = segmentation.get_segment(polygon);
        const float elevation = segment.surface_type == SurfaceType::flat
                                    ? segment.elevation
                                    : segmentation.polygons[polygon].get_elevation();
        const std::uint32_t storey = storeys.segment_storeys[segmentation.partition.labels[polygon]];
        layout.polygon_attributes[polygon].floor =
            storey != no_index
                ? static_cast<std::uint16_t>(storey)
                : storeys.find_storey_below(elevation + (heights_given ? 0.2F : max_sunken_depth) * agent_height);
    }
    layout = detect_stairs(context, view, segmentation, storeys, std::move(layout), warnings);
    for (std::uint32_t polygon = 0; polygon < segmentation.polygons.size(); ++polygon)
        layout.floors[layout.polygon_attributes[polygon].floor].area += segmentation.polygons[polygon].area;
    return {std::move(layout), std::move(segmentation), std::move(storeys)};
}

}  // namespace navgraph::baker
