#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <navgraph/baker/settings_file.hpp>

#include "settings/enum_names.hpp"

namespace navgraph::baker {
namespace {

/// `add` is overloaded for each value type. Absent and empty values produce no entry.
struct SettingsFlattener {
    std::vector<std::pair<std::string, std::string>> entries;

    void add(const std::string& key, std::string_view text) {
        if (!text.empty()) entries.emplace_back(key, text);
    }
    template <class Number>
        requires std::is_arithmetic_v<Number>
    void add(const std::string& key, Number value) {
        add(key, fmt::format("{}", value));
    }
    void add(const std::string& key, Vec2 value) { add(key, fmt::format("[{}, {}]", value.x, value.z)); }
    void add(const std::string& key, Vec3 value) { add(key, fmt::format("[{}, {}, {}]", value.x, value.y, value.z)); }
    void add(const std::string& key, RuleRole role) { add(key, role_names.at(std::to_underlying(role))); }
    void add(const std::string& key, const Place& location) {
        location.object.empty() ? add(key, location.position) : add(key, "'" + location.object + "'");
    }
    template <class Value>
    void add(const std::string& key, const std::optional<Value>& value) {
        if (value) add(key, *value);
    }
    template <class Item>
    void add(const std::string& key, const std::vector<Item>& items) {
        for (std::size_t i = 0; i < items.size(); ++i) add(fmt::format("{}.{}", key, i), items[i]);
    }

    void add(const std::string& key, const Agent& agent) {
        add(key + ".radius", agent.radius);
        add(key + ".height", agent.height);
        add(key + ".max_step", agent.max_step);
        add(key + ".max_slope", agent.max_slope);
        add(key + ".jump_distance", agent.jump_distance);
        add(key + ".drop_height", agent.drop_height);
    }
    void add(const std::string& key, const ImportSettings& import) {
        add(key + ".scale", import.scale);
        add(key + ".up", up_axis_names.at(static_cast<std::size_t>(import.up)));
        if (import.offset != ImportSettings{}.offset)
            add(key + ".offset", fmt::format("[{}]", fmt::join(import.offset, ", ")));
    }
    void add(const std::string& key, const FloorSetting& floor) {
        add(key + ".name", floor.name);
        add(key + ".height", floor.height);
    }
    void add(const std::string& key, const Rule& rule) {
        add(key + ".object", rule.object);
        add(key + ".material", rule.material);
        add(key + ".property", rule.property);
        add(key + ".role", rule.role);
        add(key + ".area", rule.area);
        if (rule.optional) add(key + ".optional", true);
    }
    void add(const std::string& key, const VolumeSetting& volume) {
        add(key + ".polygon", volume.outline);
        add(key + ".bottom", volume.bottom);
        add(key + ".top", volume.top);
        add(key + ".area", volume.area);
    }
    void add(const std::string& key, const LinkSetting& link) {
        add(key + ".name", link.name);
        add(key + ".from", link.from);
        add(key + ".to", link.to);
        add(key + ".cost", link.cost);
        add(key + ".two_way", link.two_way);
    }
    void add(const std::string& key, const PaintColor& color) {
        add(key, fmt::format("{}: #{:02x}", color.area, fmt::join(color.rgb, "")));
    }
    void add(const std::string& key, const Paint& paint) {
        add(key + ".colors", paint.colors);
        add(key + ".tolerance", paint.tolerance);
    }
    void add(const std::string& key, const MaskSetting& mask) {
        add(key + ".file", mask.file);
        add(key + ".min", mask.min);
        add(key + ".max", mask.max);
        add(key + ".bottom", mask.bottom);
        add(key + ".top", mask.top);
        add(key, mask.paint);
    }
    void add(const std::string& key, const ImageSettings& image) {
        add(key + ".pixels_per_node", image.pixels_per_node);
        add(key + ".coverage", coverage_names.at(static_cast<std::size_t>(image.coverage)));
        add(key, image.paint);
    }
    void add(const std::string& key, const AcceptedWarning& accepted) {
        add(key + ".code", accepted.code);
        add(key + ".object", accepted.object);
    }
    void add(const std::string& key, const PlacedFile& placed) {
        add(key + ".file", placed.file);
        add(key + ".position", placed.position);
        add(key + ".rotation", placed.rotation);
        add(key + ".scale", placed.scale);
        add(key + ".import", placed.import);
    }
};

}  // namespace

std::vector<std::pair<std::string, std::string>> describe(const Settings& settings) {
    SettingsFlattener flattener;
    flattener.add("tile_size", settings.tile_size);
    flattener.add("nodes_per_tile", settings.nodes_per_tile);
    flattener.add("grid_origin", settings.grid_origin);
    flattener.add("agent", settings.agent);
    flattener.add("import", settings.import);
    flattener.add("min_island_area", settings.min_island_area);
    flattener.add("collision_only", settings.collision_only);
    flattener.add("check_units", settings.check_units);
    flattener.add("image", settings.image);
    for (const AreaSetting& area : settings.areas) flattener.add("areas." + area.name, area.cost);
    flattener.add("floors", settings.floors);
    flattener.add("rules", settings.rules);
    flattener.add("volumes", settings.volumes);
    flattener.add("links", settings.links);
    flattener.add("seeds", settings.seeds);
    flattener.add("masks", settings.masks);
    flattener.add("files", settings.files);
    flattener.add("accepted_warnings", settings.accepted_warnings);
    return std::move(flattener.entries);
}

}  // namespace navgraph::baker
