#include "settings/validate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <navgraph/baker/settings_file.hpp>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "settings/warning_codes.hpp"

namespace navgraph::baker {
namespace {

constexpr std::size_t max_volume_vertex_count = 1000, max_floor_setting_count = 1000;

bool is_self_intersecting(const std::vector<Vec2>& outline) {
    const auto separates_points = [](Vec2 a, Vec2 b, Vec2 p, Vec2 q) {
        return cross(b - a, p - a) * cross(b - a, q - a) < 0;
    };
    for (std::size_t i = 0; i < outline.size(); ++i)
        for (std::size_t j = 0; j + 1 < i; ++j) {
            const Vec2 a = outline[i], b = outline[(i + 1) % outline.size()], c = outline[j], d = outline[j + 1];
            if (separates_points(a, b, c, d) && separates_points(c, d, a, b)) return true;
        }
    return false;
}

class SettingsValidator {
public:
    std::optional<InvalidSetting> find_first_invalid(const Settings& settings) {
        check_range("tile_size", settings.tile_size, 0.001F, 10'000);
        check_range("nodes_per_tile", static_cast<float>(settings.nodes_per_tile), 1, 256);
        check_position("grid_origin", settings.grid_origin);
        check_range("min_island_area", settings.min_island_area, 0, 1e9F);
        check_item(settings.agent);
        check_item(settings.import);
        check_areas(settings.areas);
        check_floors(settings.floors);
        check_range("image.pixels_per_node", static_cast<float>(settings.image.pixels_per_node), 1, 8192);
        prefix_ = "image.";
        check_item(settings.image.paint);
        check_items("rules", settings.rules);
        check_items("volumes", settings.volumes);
        check_items("links", settings.links);
        check_items("seeds", settings.seeds);
        check_items("masks", settings.masks);
        check_items("files", settings.files);
        check_items("accepted_warnings", settings.accepted_warnings);
        return invalid_;
    }

private:
    void require(bool condition, std::string_view key, std::string_view problem) {
        if (condition || invalid_) return;
        invalid_ = {prefix_ + std::string(key), std::string(problem)};
        if (key.empty()) invalid_->key.pop_back();
    }
    void check_range(std::string_view key, std::optional<float> value, float min_value, float max_value) {
        if (value && !(*value >= min_value && *value <= max_value))
            require(false, key, fmt::format("must be from {} to {}, not {}", min_value, max_value, *value));
    }
    void check_coordinate(std::string_view key, std::optional<float> value) {
        check_range(key, value, -limits::max_coordinate, limits::max_coordinate);
    }
    void check_position(std::string_view key, Vec2 point) { check_position(key, at_height(point, 0)); }
    void check_position(std::string_view key, Vec3 point) {
        for (const float value : {point.x, point.y, point.z}) check_coordinate(key, value);
    }
    void check_height_range(std::optional<float> bottom, std::optional<float> top) {
        check_coordinate("bottom", bottom);
        check_coordinate("top", top);
        require(!bottom || !top || *bottom <= *top, "top", "must not be below bottom");
    }

    template <class Item>
    void check_items(std::string_view key, const std::vector<Item>& items) {
        for (std::size_t i = 0; i < items.size() && !invalid_; ++i) {
            prefix_ = fmt::format("{}.{}.", key, i);
            check_item(items[i]);
        }
    }

    void check_item(const Agent& agent) {
        check_range("agent.radius", agent.radius, 0, 1000);
        check_range("agent.height", agent.height, 0.001F, 1000);
        check_range("agent.max_step", agent.max_step, 0, 1000);
        require(agent.max_step < agent.height, "agent.max_step",
                fmt::format("({}) must be less than agent.height ({})", agent.max_step, agent.height));
        check_range("agent.max_slope", agent.max_slope, 0, 89);
        check_range("agent.jump_distance", agent.jump_distance, 0, 1000);
        check_range("agent.drop_height", agent.drop_height, 0, 1000);
    }

    void check_item(const ImportSettings& import) {
        check_range("import.scale", import.scale, 1e-6F, 1e6F);
        for (const double component : import.offset)
            require(std::abs(component) <= 1e9, "import.offset", "must be from -1e9 to 1e9 on each axis");
    }

    void check_areas(const std::vector<AreaSetting>& areas) {
        require(areas.size() < max_area_count, "areas",
                fmt::format("has more entries than the limit of {}", max_area_count - 1));
        for (auto area = areas.begin(); area != areas.end() && !invalid_; ++area) {
            const std::string key = "areas." + area->name, lowercase_name = to_lower(area->name);
            require(!lowercase_name.empty(), "areas", "has an area without a name");
            require(lowercase_name != blocked_area && lowercase_name != walkable_area, key,
                    "is a reserved word; choose another name");
            require(std::none_of(areas.begin(), area,
                                 [&](const AreaSetting& other) { return to_lower(other.name) == lowercase_name; }),
                    key, "is declared twice");
            check_range(key, area->cost, 0.01F, 10'000);
        }
    }

    void check_floors(const std::vector<FloorSetting>& floors) {
        require(floors.size() <= max_floor_setting_count, "floors",
                fmt::format("has more entries than the limit of {}", max_floor_setting_count));
        for (std::size_t i = 0; i < floors.size() && !invalid_; ++i) {
            const std::string key = fmt::format("floors.{}", i);
            check_coordinate(key, floors[i].height);
            require(floors[i].height.has_value() == floors[0].height.has_value(), key,
                    "differs from the first floor: give every floor a height, or none");
            require(i == 0 || !floors[i].height || floors[i].height > floors[i - 1].height, key,
                    "must be higher than the floor before it: list floors from the bottom, with decimal points");
        }
    }

    void check_item(const Paint& paint) {
        check_range("tolerance", paint.tolerance, 0, 442);
        require(paint.colors.size() < max_area_count, "colors",
                fmt::format("has more entries than the limit of {}", max_area_count - 1));
        for (auto color = paint.colors.begin(); color != paint.colors.end() && !invalid_; ++color) {
            require(!color->area.empty(), "colors", "has a colour without an area");
            require(std::ranges::find(paint.colors.begin(), color, color->rgb, &PaintColor::rgb) == color, "colors",
                    "assigns one colour twice");
        }
    }

    void check_item(const Rule& rule) {
        require(!rule.object.empty() || !rule.material.empty() || !rule.property.empty(), "",
                "needs a condition: object, material or property");
        require(rule.role || !rule.area.empty(), "", "needs an action: role or area");
    }

    void check_item(const VolumeSetting& volume) {
        require(volume.outline.size() >= 3 && volume.outline.size() <= max_volume_vertex_count, "polygon",
                fmt::format("must have from 3 to {} vertices", max_volume_vertex_count));
        for (const Vec2 vertex : volume.outline) check_position("polygon", vertex);
        require(invalid_ || !is_self_intersecting(volume.outline), "polygon",
                "intersects itself; list its vertices in order");
        check_height_range(volume.bottom, volume.top);
        require(!volume.area.empty(), "area", "must name an area, or be 'blocked'");
    }

    void check_item(const LinkSetting& link) {
        check_position("from", link.from.position);
        check_position("to", link.to.position);
        check_range("cost", link.cost, 0, 1e6F);
    }

    void check_item(const Place& seed) { check_position("", seed.position); }

    void check_item(const MaskSetting& mask) {
        check_position("min", mask.min);
        check_position("max", mask.max);
        require(mask.min.x < mask.max.x && mask.min.z < mask.max.z, "max", "must be greater than min in x and in z");
        check_height_range(mask.bottom, mask.top);
        check_item(mask.paint);
    }

    void check_item(const PlacedFile& placed) {
        require(!placed.file.empty(), "file", "is empty");
        check_position("position", placed.position);
        check_range("rotation", placed.rotation, -3600, 3600);
        for (const float scale : {placed.scale.x, placed.scale.y, placed.scale.z})
            check_range("scale", std::abs(scale), 1e-6F, 1e6F);
        if (placed.import) check_item(*placed.import);
    }

    void check_item(const AcceptedWarning& accepted) {
        require(std::ranges::contains(warning_codes, accepted.code), "code",
                fmt::format("is '{}', which is not a warning code{}", accepted.code,
                            format_suggestion(accepted.code, warning_codes)));
    }

    std::string prefix_;
    std::optional<InvalidSetting> invalid_;
};

}  // namespace

std::optional<InvalidSetting> find_invalid_setting(const Settings& settings) {
    return SettingsValidator().find_first_invalid(settings);
}

void validate(const Settings& settings) {
    if (const std::optional<InvalidSetting> invalid = find_invalid_setting(settings))
        throw BakeError(fmt::format("the setting {} {}", invalid->key, invalid->problem));
}

}  // namespace navgraph::baker
