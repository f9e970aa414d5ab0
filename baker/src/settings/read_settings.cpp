#include "settings/read_settings.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "io/source_reader.hpp"
#include "io/text.hpp"
#include "settings/enum_names.hpp"
#include "settings/validate.hpp"

namespace navgraph::baker {
namespace {

using Kind = SettingNode::Kind;

// `read_value` is overloaded for each value type.
void read_value(const SettingNode& node, float& value) { value = node.as_float(); }
void read_value(const SettingNode& node, std::uint32_t& value) { value = node.as_unsigned(); }
void read_value(const SettingNode& node, bool& value) { value = node.as_bool(); }
void read_value(const SettingNode& node, std::string& value) { value = node.as_string(); }
void read_value(const SettingNode& node, UpAxis& value) {
    value = static_cast<UpAxis>(node.as_enum_index(up_axis_names));
}
void read_value(const SettingNode& node, Coverage& value) {
    value = static_cast<Coverage>(node.as_enum_index(coverage_names));
}
void read_value(const SettingNode& node, RuleRole& value) {
    value = static_cast<RuleRole>(node.as_enum_index(role_names));
}
void read_value(const SettingNode& node, Vec2& value) {
    const std::vector<double> numbers = node.as_doubles("[x, z]");
    value = {static_cast<float>(numbers[0]), static_cast<float>(numbers[1])};
}
void read_value(const SettingNode& node, Vec3& value) {
    const std::vector<double> numbers = node.as_doubles("[x, y, z]");
    value = {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])};
}
void read_value(const SettingNode& node, Place& location) {
    if (node.kind == Kind::scalar && node.scalar.contains(',') && !is_letter(node.scalar[0]))
        node.throw_error("must be [x, y, z] with its brackets, or the name of an object");
    node.kind == Kind::scalar ? read_value(node, location.object) : read_value(node, location.position);
}
template <class Value>
void read_value(const SettingNode& node, std::optional<Value>& value) {
    read_value(node, value.emplace());
}

template <class Value>
void read_key(const SettingNode& map, std::string_view key, Value& value) {
    if (const SettingNode* const node = map.find(key)) read_value(*node, value);
}

std::span<const SettingNode> get_list_items(const SettingNode& map, std::string_view key) {
    const SettingNode* const node = map.find(key);
    return node == nullptr ? std::span<const SettingNode>() : node->get_items();
}

void read_agent(const SettingNode& node, Agent& agent) {
    node.check_keys({"radius", "height", "max_step", "max_slope", "jump_distance", "drop_height"});
    read_key(node, "radius", agent.radius);
    read_key(node, "height", agent.height);
    read_key(node, "max_step", agent.max_step);
    read_key(node, "max_slope", agent.max_slope);
    read_key(node, "jump_distance", agent.jump_distance);
    read_key(node, "drop_height", agent.drop_height);
}

ImportSettings read_import(const SettingNode& node) {
    ImportSettings import;
    node.check_keys({"scale", "up", "offset"});
    read_key(node, "scale", import.scale);
    read_key(node, "up", import.up);
    if (const SettingNode* const offset = node.find("offset"))
        std::ranges::copy(offset->as_doubles("[x, y, z]"), import.offset.begin());
    return import;
}

std::string read_path(const SettingNode& node) {
    const std::string& text = node.as_string();
    try {
        return path_text(resolve_file_reference(node.origin->directory, text).lexically_normal());
    } catch (const BakeError& error) {
        node.throw_error(error.what());
    }
}

std::array<std::uint8_t, 3> read_color(const SettingNode& node) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> named_colors{{{"black", "000000"},
                                                                                         {"white", "ffffff"},
                                                                                         {"red", "ff0000"},
                                                                                         {"green", "00ff00"},
                                                                                         {"blue", "0000ff"},
                                                                                         {"yellow", "ffff00"},
                                                                                         {"cyan", "00ffff"},
                                                                                         {"magenta", "ff00ff"}}};
    std::string_view digits = node.as_string();
    if (digits.starts_with('#')) digits.remove_prefix(1);
    for (const auto& [name, code] : named_colors)
        if (equals_ignore_case(name, digits)) digits = code;
    std::uint32_t rgb = 0;
    if (digits.size() != 6 || std::from_chars(digits.data(), digits.data() + 6, rgb, 16).ptr != digits.data() + 6)
        node.throw_error(fmt::format("must be a colour such as '#8b4513' or blue, not '{}'", node.scalar));
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb)};
}

std::string normalize_area_name(const std::string& area) {
    const std::string lowercase_name = to_lower(area);
    return lowercase_name == blocked_area || lowercase_name == walkable_area ? lowercase_name : area;
}

Paint read_paint_settings(const SettingNode& node) {
    Paint paint;
    read_key(node, "tolerance", paint.tolerance);
    if (const SettingNode* const colors = node.find("colors")) {
        if (colors->get_entries().empty())
            colors->throw_error("is empty; write it as {walkable: '#0000ff'}, with the quotes");
        for (const SettingNode& area : colors->get_entries())
            for (const SettingNode& color : area.kind == Kind::empty ? std::span(&area, 1) : area.get_items())
                paint.colors.push_back({read_color(color), normalize_area_name(area.key)});
    }
    return paint;
}

std::vector<FloorSetting> read_floors(std::span<const SettingNode> items) {
    const bool are_heights =
        std::ranges::all_of(items, [](const SettingNode& item) { return parse_number(item.scalar).has_value(); });
    std::vector<FloorSetting> floors;
    for (const SettingNode& item : items) {
        FloorSetting& floor = floors.emplace_back();
        if (item.kind == Kind::map) {
            item.check_keys({"name", "height"});
            read_key(item, "name", floor.name);
            read_key(item, "height", floor.height);
        } else {
            are_heights ? read_value(item, floor.height) : read_value(item, floor.name);
        }
    }
    return floors;
}

Rule read_rule(const SettingNode& node) {
    Rule rule;
    node.check_keys({"object", "material", "property", "role", "area", "optional", "agents"});
    read_key(node, "optional", rule.optional);
    read_key(node, "object", rule.object);
    read_key(node, "material", rule.material);
    read_key(node, "property", rule.property);
    read_key(node, "role", rule.role);
    read_key(node, "area", rule.area);
    return rule;
}

VolumeSetting read_volume(const SettingNode& node) {
    VolumeSetting volume;
    if (node.find("polygon") != nullptr) {
        node.check_keys({"polygon", "bottom", "top", "area", "agents"});
        for (const SettingNode& vertex : get_list_items(node, "polygon"))
            read_value(vertex, volume.outline.emplace_back());
        read_key(node, "bottom", volume.bottom);
        read_key(node, "top", volume.top);
    } else {
        node.check_keys({"min", "max", "polygon", "area", "agents"});
        Vec3 min_corner, max_corner;
        read_value(node.get_required("min"), min_corner);
        read_value(node.get_required("max"), max_corner);
        if (min_corner.x >= max_corner.x || min_corner.y > max_corner.y || min_corner.z >= max_corner.z)
            node.get_required("max").throw_error("must be greater than min on every axis");
        volume = {{{min_corner.x, min_corner.z},
                   {max_corner.x, min_corner.z},
                   {max_corner.x, max_corner.z},
                   {min_corner.x, max_corner.z}},
                  min_corner.y,
                  max_corner.y};
    }
    read_value(node.get_required("area"), volume.area);
    return volume;
}

LinkSetting read_link(const SettingNode& node) {
    LinkSetting link;
    node.check_keys({"name", "from", "to", "cost", "two_way", "agents"});
    read_key(node, "name", link.name);
    read_value(node.get_required("from"), link.from);
    read_value(node.get_required("to"), link.to);
    read_key(node, "cost", link.cost);
    read_key(node, "two_way", link.two_way);
    return link;
}

MaskSetting read_mask(const SettingNode& node) {
    node.check_keys({"file", "min", "max", "bottom", "top", "colors", "tolerance"});
    MaskSetting mask{.file = read_path(node.get_required("file")), .paint = read_paint_settings(node)};
    read_value(node.get_required("min"), mask.min);
    read_value(node.get_required("max"), mask.max);
    read_key(node, "bottom", mask.bottom);
    read_key(node, "top", mask.top);
    return mask;
}

ImageSettings read_image(const SettingNode& node) {
    node.check_keys({"pixels_per_node", "coverage", "colors", "tolerance"});
    ImageSettings image{.paint = read_paint_settings(node)};
    read_key(node, "pixels_per_node", image.pixels_per_node);
    read_key(node, "coverage", image.coverage);
    return image;
}

PlacedFile read_placed_file(const SettingNode& node) {
    if (node.kind == Kind::scalar) return {.file = read_path(node)};
    node.check_keys({"file", "position", "rotation", "scale", "import"});
    PlacedFile placed{.file = read_path(node.get_required("file"))};
    read_key(node, "position", placed.position);
    read_key(node, "rotation", placed.rotation);
    if (const SettingNode* const scale = node.find("scale"); scale != nullptr && scale->kind == Kind::scalar)
        placed.scale = placed.scale * scale->as_float();
    else
        read_key(node, "scale", placed.scale);
    if (const SettingNode* const import = node.find("import")) placed.import = read_import(*import);
    return placed;
}

AcceptedWarning read_accepted_warning(const SettingNode& node) {
    if (node.kind == Kind::scalar) return {node.as_string()};
    node.check_keys({"code", "object", "agents"});
    AcceptedWarning accepted{node.get_required("code").as_string()};
    read_key(node, "object", accepted.object);
    return accepted;
}

bool applies_to_agent(const SettingNode& item, const SettingNode& root, std::string_view agent) {
    if (item.find("agents") == nullptr) return true;
    std::vector<std::string_view> agent_names;
    if (const SettingNode* const agents = root.find("agents"))
        for (const SettingNode& entry : agents->children) agent_names.emplace_back(entry.key);
    bool applies = false;
    for (const SettingNode& name : get_list_items(item, "agents")) {
        if (!std::ranges::contains(agent_names, name.as_string()))
            name.throw_error(fmt::format("is '{}', which is not one of `agents`{}", name.scalar,
                                         format_suggestion(name.scalar, agent_names)));
        applies |= name.scalar == agent;
    }
    return applies;
}

}  // namespace

Settings read_settings(const SettingNode& root, std::string_view agent) {
    root.check_keys({"tile_size",   "nodes_per_tile", "grid_origin", "agent",           "agents",
                     "import",      "areas",          "floors",      "min_island_area", "collision_only",
                     "check_units", "rules",          "volumes",     "links",           "seeds",
                     "masks",       "image",          "files",       "levels",          "accepted_warnings"});
    Settings settings;
    read_key(root, "tile_size", settings.tile_size);
    read_key(root, "nodes_per_tile", settings.nodes_per_tile);
    read_key(root, "grid_origin", settings.grid_origin);
    read_key(root, "min_island_area", settings.min_island_area);
    read_key(root, "collision_only", settings.collision_only);
    read_key(root, "check_units", settings.check_units);
    if (const SettingNode* const node = root.find("agent")) read_agent(*node, settings.agent);
    if (const SettingNode* const node = root.find("import")) settings.import = read_import(*node);
    if (const SettingNode* const node = root.find("image")) settings.image = read_image(*node);
    if (const SettingNode* const node = root.find("areas"))
        for (const SettingNode& area : node->get_entries()) settings.areas.push_back({area.key, area.as_float()});
    settings.floors = read_floors(get_list_items(root, "floors"));
    for (const SettingNode& seed : get_list_items(root, "seeds")) {
        if (parse_number(seed.scalar))
            root.get_required("seeds").throw_error(
                "must be a list of positions or object names, as in [[1, 0, 2], Spawn]");
        read_value(seed, settings.seeds.emplace_back());
    }

    // `effective` has the same structure as `settings`, so that the key of an invalid value maps to its source line.
    SettingNode effective = root;
    const auto read_list = [&](std::string_view key, auto& values, auto read_item) {
        const auto list = std::ranges::find(effective.children, key, &SettingNode::key);
        if (list == effective.children.end()) return;
        list->children.clear();
        for (const SettingNode& item : get_list_items(root, key)) {
            auto value = read_item(item);
            if (!applies_to_agent(item, root, agent)) continue;
            list->children.emplace_back(item).key = fmt::format("{}", values.size());
            values.push_back(std::move(value));
        }
    };
    read_list("rules", settings.rules, read_rule);
    read_list("volumes", settings.volumes, read_volume);
    read_list("links", settings.links, read_link);
    read_list("masks", settings.masks, read_mask);
    read_list("files", settings.files, read_placed_file);
    read_list("accepted_warnings", settings.accepted_warnings, read_accepted_warning);

    if (const std::optional<InvalidSetting> invalid = find_invalid_setting(settings)) {
        const SettingNode& node = effective.find_deepest(invalid->key);
        throw BakeError(fmt::format("{}: {} {}", node.format_location(), invalid->key, invalid->problem));
    }
    return settings;
}

}  // namespace navgraph::baker
