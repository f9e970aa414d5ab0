#include "markup/areas.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "io/text.hpp"
#include "settings/validate.hpp"

namespace navgraph::baker {

AreaTable::AreaTable(const Settings& settings, Level& level) : level_(level) {
    level.areas = {{"default", 1}};
    for (const AreaSetting& area : settings.areas)
        if (equals_ignore_case(area.name, "default"))
            level.areas[0].cost = area.cost;
        else
            level.areas.push_back(area);
    declared_count_ = level.areas.size();
}

std::uint8_t AreaTable::find_or_add(std::string_view name, std::string_view referrer) {
    if (name.empty() || equals_ignore_case(name, walkable_area)) return 0;
    std::vector<AreaSetting>& areas = level_.areas;
    for (std::size_t i = 0; i < areas.size(); ++i)
        if (equals_ignore_case(areas[i].name, name)) return static_cast<std::uint8_t>(i);

    if (areas.size() == max_area_count)
        throw BakeError(
            fmt::format("the area '{}' of '{}' exceeds the limit of {} areas; reuse area names across objects", name,
                        referrer, max_area_count - 1));
    const std::vector<std::string_view> names(
        std::from_range, std::span(areas).first(declared_count_) | std::views::transform(&AreaSetting::name));
    level_.warnings.push_back({"undeclared_area",
                               fmt::format("the area '{0}' of '{1}' costs 1 until the settings declare it, as in "
                                           "areas: {{{0}: 3}}{2}",
                                           name, referrer, format_suggestion(name, names)),
                               std::nullopt, std::string(referrer)});
    areas.push_back({to_lower(name), 1});
    return static_cast<std::uint8_t>(areas.size() - 1);
}

void AreaTable::sort_undeclared() {
    if (level_.areas.size() < declared_count_ + 2) return;
    const std::vector<AreaSetting> unsorted = level_.areas;
    std::ranges::sort(std::span(level_.areas).subspan(declared_count_), {}, &AreaSetting::name);
    std::vector<std::uint8_t> remap(unsorted.size());
    std::ranges::transform(unsorted, remap.begin(),
                           [&](const AreaSetting& area) { return find_or_add(area.name, ""); });
    for (PartTags& part : level_.parts) part.area = remap[part.area];
    for (Volume& volume : level_.volumes) volume.area = remap[volume.area];
}

}  // namespace navgraph::baker
