#include "pipeline/stale_reasons.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <navgraph/baker/settings_file.hpp>

namespace navgraph::baker {
namespace {

/// Replaces the tail of a long list with a count.
std::vector<std::string> truncate_reasons(std::vector<std::string> reasons, std::string_view plural_noun) {
    constexpr std::size_t max_reason_count = 8;
    if (reasons.size() <= max_reason_count) return reasons;
    const std::size_t omitted_count = reasons.size() - max_reason_count + 1;
    reasons.resize(max_reason_count);
    reasons.back() = fmt::format("and {} more {}", omitted_count, plural_noun);
    return reasons;
}

std::string format_point(Vec3 point) { return fmt::format("({}, {}, {})", point.x, point.y, point.z); }

/// Returns a string such as " on floor 1 (Lobby)".
std::string format_floor_range(const Bounds& box, std::span<const Floor> floors) {
    if (floors.empty()) return {};
    const auto find_floor_below = [&](float height) {
        const auto below_count =
            std::ranges::count_if(floors, [&](const Floor& floor) { return floor.height < height; });
        return static_cast<std::size_t>(std::max<std::ptrdiff_t>(below_count - 1, 0));
    };
    // Boxes have whole-metre bounds. The 1.25 m margin assigns a slab's underside to its own storey and the top of a
    // wall to the storey below.
    const std::size_t lowest = find_floor_below(box.min.y + 1.25F), highest = find_floor_below(box.max.y - 1.25F);
    if (highest > lowest) return fmt::format(" on floors {} to {}", lowest, highest);
    const std::string_view name = floors[lowest].name;
    return fmt::format(" on floor {}{}", lowest, name.empty() ? "" : fmt::format(" ({})", name));
}

}  // namespace

std::vector<std::string> describe_settings_changes(const SettingValues& before, const SettingValues& after) {
    if (before == after) return {};
    std::map<std::string, std::array<std::string, 2>> values;
    for (const auto& [key, value] : describe(Settings{})) values[key] = {value, value};
    const std::array<std::string, 2> unset{"(not set)", "(not set)"};
    for (const auto& [key, value] : before) values.try_emplace(key, unset).first->second[0] = value;
    for (const auto& [key, value] : after) values.try_emplace(key, unset).first->second[1] = value;
    std::vector<std::string> reasons;
    for (const auto& [key, pair] : values)
        if (pair[0] != pair[1]) reasons.push_back(fmt::format("{} {} -> {}", key, pair[0], pair[1]));
    if (reasons.empty()) reasons.emplace_back("the order of the settings changed");
    return truncate_reasons(std::move(reasons), "settings");
}

std::vector<std::string> describe_geometry_changes(std::span<const Bounds> changes, std::span<const Floor> floors) {
    // Above this size in metres, the centre of a box does not locate its changes, so both corners are reported.
    constexpr float max_point_change_size = 32;
    std::vector<std::string> reasons;
    for (const Bounds& box : changes) {
        const Vec3 size = box.max - box.min;
        const std::string location =
            std::max({size.x, size.y, size.z}) <= max_point_change_size
                ? fmt::format("near {}", format_point(box.min + size * 0.5F))
                : fmt::format("between {} and {}", format_point(box.min), format_point(box.max));
        reasons.push_back(fmt::format("geometry changed {}{}", location, format_floor_range(box, floors)));
    }
    if (reasons.empty()) reasons.emplace_back("geometry changed");
    return truncate_reasons(std::move(reasons), "locations");
}

}  // namespace navgraph::baker
