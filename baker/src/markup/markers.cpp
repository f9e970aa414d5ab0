#include "markup/markers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "markup/rules.hpp"

namespace navgraph::baker {
namespace {

auto to_xyz_tuple(Vec3 point) { return std::tuple(point.x, point.y, point.z); }

Vec3 get_marker_position(const SceneObject& object) {
    const Vec3 position = object.position;
    if (!(std::abs(position.x) <= limits::max_coordinate && std::abs(position.y) <= limits::max_coordinate &&
          std::abs(position.z) <= limits::max_coordinate))
        throw BakeError(fmt::format("'{}' marks a link or a seed, but is at {}; repair its transform", object.name,
                                    format_position(position)));
    return position;
}

/// Adds a warning and returns an empty list if no object matches.
std::vector<Seed> resolve_locations(const Place& location, const Scene& scene, std::string_view referrer,
                                    Level& level) {
    if (location.object.empty()) return {{format_position(location.position), location.position}};
    std::vector<Seed> found;
    for (const SceneObject& object : scene.objects)
        if (matches_pattern(location.object, object.name)) found.push_back({object.name, get_marker_position(object)});
    if (!found.empty()) return found;

    std::vector<std::string_view> names(std::from_range, scene.objects | std::views::transform(&SceneObject::name));
    std::ranges::sort(names);
    const std::string hint = format_suggestion(location.object, names);
    level.warnings.push_back({"object_not_found",
                              fmt::format("{} is omitted: no object is named '{}'{}", referrer, location.object,
                                          hint.empty() ? "; was the level exported with its empties?" : hint),
                              std::nullopt, location.object});
    return found;
}

void add_declared_link(const LinkSetting& link, const Scene& scene, Level& level) {
    const std::string referrer = link.name.empty() ? "a link" : fmt::format("the link '{}'", link.name);
    std::array<Vec3, 2> ends;
    for (std::size_t i = 0; i < 2; ++i) {
        const Place& location = i == 0 ? link.from : link.to;
        const std::vector<Seed> found = resolve_locations(location, scene, referrer, level);
        if (found.size() > 1)
            level.warnings.push_back({"object_ambiguous",
                                      fmt::format("{} is omitted: {} objects are named '{}'; rename all but one",
                                                  referrer, found.size(), location.object),
                                      std::nullopt, location.object});
        if (found.size() != 1) return;
        ends.at(i) = found[0].position;
    }
    level.links.push_back({link.name, ends[0], ends[1], link.cost, link.two_way});
}

struct LinkMarker {
    std::string_view name;
    std::uint32_t object = 0;
    bool is_start = false;
    bool paired = false;
};

enum class PairingScope : std::uint8_t { parent, root, level };

std::uint32_t get_scope_object(const Scene& scene, std::uint32_t object, PairingScope scope) {
    if (scope != PairingScope::root) return scope == PairingScope::parent ? get_parent(scene, object) : no_index;
    while (get_parent(scene, object) != no_index) object = get_parent(scene, object);
    return object;
}

void pair_link_markers(std::vector<LinkMarker>& markers, PairingScope scope, bool by_suffix, const Scene& scene,
                       std::span<const Tags> tags, Level& level) {
    std::map<std::tuple<std::string, std::uint32_t, std::string_view>, std::vector<LinkMarker*>> groups;
    for (LinkMarker& marker : markers)
        if (!marker.paired)
            groups[{to_lower(marker.name), get_scope_object(scene, marker.object, scope),
                    by_suffix ? get_duplicate_suffix(scene.objects[marker.object].name) : ""}]
                .push_back(&marker);
    for (auto& [key, group] : groups) {
        if (group.size() != 2 || group[0]->is_start == group[1]->is_start) continue;
        if (!group[0]->is_start) std::swap(group[0], group[1]);
        const std::uint32_t from = group[0]->object, to = group[1]->object;
        level.links.push_back({std::string(group[0]->name), get_marker_position(scene.objects[from]),
                               get_marker_position(scene.objects[to]),
                               tags[from].cost ? tags[from].cost : tags[to].cost,
                               !tags[from].one_way && !tags[to].one_way});
        group[0]->paired = group[1]->paired = true;
    }
}

void add_tagged_links(const Scene& scene, std::span<const Tags> tags, Level& level) {
    std::vector<LinkMarker> markers;
    for (std::uint32_t i = 0; i < tags.size(); ++i) {
        if (!tags[i].from.empty()) markers.push_back({tags[i].from, i, true});
        if (!tags[i].to.empty()) markers.push_back({tags[i].to, i, false});
    }
    // Copies of a prefab share the link name, so markers are paired from the most specific match to the least specific.
    const auto declared_count = std::ssize(level.links);
    for (const bool by_suffix : {true, false})
        for (const PairingScope scope : {PairingScope::parent, PairingScope::root, PairingScope::level})
            pair_link_markers(markers, scope, by_suffix, scene, tags, level);
    std::ranges::stable_sort(level.links.begin() + declared_count, level.links.end(), {}, [](const LinkRequest& link) {
        return std::tuple(std::string_view(link.name), to_xyz_tuple(link.from), to_xyz_tuple(link.to), link.cost,
                          link.two_way);
    });

    for (const LinkMarker& marker : markers) {
        if (marker.paired) continue;
        const SceneObject& object = scene.objects[marker.object];
        level.warnings.push_back(
            {"link_unpaired",
             fmt::format("the link '{}' is omitted: '{}' at {} needs exactly one partner with nav_{}={}", marker.name,
                         object.name, format_position(object.position), marker.is_start ? "to" : "from", marker.name),
             get_marker_position(object), object.name});
    }
}

}  // namespace

void add_links_and_seeds(const Scene& scene, std::span<const Tags> object_tags, const Settings& settings,
                         Level& level) {
    for (const LinkSetting& link : settings.links) add_declared_link(link, scene, level);
    add_tagged_links(scene, object_tags, level);

    for (const Place& location : settings.seeds)
        std::ranges::move(resolve_locations(location, scene, "a seed", level), std::back_inserter(level.seeds));
    for (std::size_t i = 0; i < object_tags.size(); ++i)
        if (object_tags[i].seed) level.seeds.push_back({scene.objects[i].name, get_marker_position(scene.objects[i])});
    std::ranges::stable_sort(level.seeds, {}, [](const Seed& seed) {
        return std::tuple(to_xyz_tuple(seed.position), std::string_view(seed.name));
    });
}

}  // namespace navgraph::baker
