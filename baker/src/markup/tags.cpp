#include "markup/tags.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/text.hpp"
#include "settings/enum_names.hpp"

namespace navgraph::baker {
namespace {

constexpr std::string_view tag_prefix = "nav_";
constexpr std::array<std::string_view, 13> tag_keys{
    "nav_solid",   "nav_obstacle", "nav_stairs", "nav_ignore", "nav_collision", "nav_volume", "nav_seed",
    "nav_one_way", "nav_area",     "nav_role",   "nav_from",   "nav_to",        "nav_cost"};
/// The keys before this index are boolean flags. The first of them are the roles, in the order of RuleRole.
constexpr std::size_t first_key_with_value = 8;

bool starts_with_ignore_case(std::string_view text, std::string_view prefix) {
    return !text.empty() && to_lower(text[0]) == prefix[0] && equals_ignore_case(text.substr(0, prefix.size()), prefix);
}

bool ends_with_ignore_case(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && starts_with_ignore_case(text.substr(text.size() - suffix.size()), suffix);
}

void set_role(std::size_t index, Tags& tags) {
    if (static_cast<RuleRole>(index) == RuleRole::collision)
        tags.collision = true;
    else
        tags.role = static_cast<RuleRole>(index);
}

/// Returns false if `value` is invalid for the tag.
bool apply_tag(std::size_t index, std::string_view value, Tags& tags) {
    const std::string_view key = tag_keys.at(index);
    if (index < first_key_with_value) {
        const std::optional<bool> enabled = value.empty() ? true : parse_bool(value);
        if (enabled.value_or(false) && index < role_names.size()) set_role(index, tags);
        if (key == "nav_seed") tags.seed = enabled.value_or(false);
        if (key == "nav_one_way") tags.one_way = enabled.value_or(false);
        return enabled.has_value();
    }
    if (key == "nav_area") tags.area = value;
    if (key == "nav_from") tags.from = value;
    if (key == "nav_to") tags.to = value;
    if (key == "nav_cost") {
        const double cost = parse_number(value).value_or(-1);
        if (cost < 0 || cost > 1e6) return false;
        tags.cost = static_cast<float>(cost);
    }
    if (key == "nav_role" && !value.empty()) {
        const auto* const role_name = std::ranges::find(role_names, to_lower(value));
        if (role_name == role_names.end()) return false;
        set_role(static_cast<std::size_t>(role_name - role_names.begin()), tags);
    }
    return true;
}

std::size_t find_tag(std::string_view name, std::size_t from) {
    for (std::size_t offset = from; offset < name.size(); ++offset)
        if (starts_with_ignore_case(name.substr(offset), tag_prefix) && (offset == 0 || !is_letter(name[offset - 1])))
            return offset;
    return std::string_view::npos;
}

/// Parses names such as "Pond nav_area=water", or "Pond_nav_area_water" where only underscores are allowed.
void apply_name_tags(std::string_view name, Tags& tags) {
    for (std::size_t offset = find_tag(name, 0), next = 0; offset != std::string_view::npos; offset = next) {
        next = find_tag(name, offset + 1);
        const std::string_view tag = name.substr(offset, next == std::string_view::npos ? next : next - offset - 1);
        for (std::size_t i = 0; i < tag_keys.size(); ++i) {
            const std::size_t key_length = tag_keys.at(i).size();
            if (!starts_with_ignore_case(tag, tag_keys.at(i)) ||
                (tag.size() > key_length && is_letter(tag[key_length])))
                continue;
            const std::string_view remainder = tag.substr(std::min(key_length + 1, tag.size()));
            apply_tag(i, i < first_key_with_value ? "" : remainder.substr(0, remainder.find_first_of(" ,;)]")), tags);
        }
    }
}

/// Matches "Rock_LOD2" and "LOD_1", but not "Rock_LOD0".
bool is_coarser_lod(std::string_view name) {
    const std::size_t digits_offset = name.find_last_not_of("0123456789") + 1;
    if (name.find_first_not_of('0', digits_offset) == std::string_view::npos) return false;
    name = name.substr(0, digits_offset);
    if (name.ends_with('_')) name.remove_suffix(1);
    return ends_with_ignore_case(name, "lod") &&
           (name.size() == 3 || !is_letter(name[name.size() - 4]) || name.ends_with("LOD"));
}

/// Matches a Godot import hint as Godot does: anywhere after a `$`, or at the end of the name after one of
/// `separators`, ignoring trailing digits, spaces and underscores.
bool has_godot_hint(std::string_view name, std::string_view hint, std::string_view separators = "-_") {
    for (std::size_t offset = 0; (offset = name.find('$', offset)) != std::string_view::npos;)
        if (starts_with_ignore_case(name.substr(++offset), hint)) return true;
    name = name.substr(0, name.find_last_not_of("0123456789 _") + 1);
    return name.size() > hint.size() && ends_with_ignore_case(name, hint) &&
           separators.contains(name[name.size() - hint.size() - 1]);
}

/// Follows the naming conventions of Unreal, which strips Maya namespaces, and of Godot.
bool is_collision_mesh(std::string_view name) {
    const std::string_view local_name = name.substr(name.rfind(':') + 1);
    for (const std::string_view prefix : {"ucx_", "ubx_", "usp_", "ucp_"})
        if (starts_with_ignore_case(local_name, prefix) || starts_with_ignore_case(name, prefix)) return true;
    return std::ranges::any_of(std::array{"col", "colonly", "convcol", "convcolonly"},
                               [&](const char* hint) { return has_godot_hint(name, hint); });
}

}  // namespace

std::string_view get_duplicate_suffix(std::string_view name) {
    const std::size_t dot = name.find_last_not_of("0123456789");
    return dot != std::string_view::npos && name[dot] == '.' && name.size() - dot > 3 ? name.substr(dot) : "";
}

bool matches_name(std::string_view pattern, std::string_view name) {
    if (matches_pattern(pattern, name)) return true;
    const std::size_t suffix_length = get_duplicate_suffix(name).size();
    return suffix_length > 0 && matches_pattern(pattern, name.substr(0, name.size() - suffix_length));
}

Tags read_tags(std::string_view name, const Properties& properties, std::vector<Warning>& warnings, TagTarget target) {
    Tags tags;
    const std::string_view base_name = name.substr(0, name.size() - get_duplicate_suffix(name).size());
    if (target == TagTarget::object) {
        tags.collision = is_collision_mesh(base_name);
        if ((!tags.collision && is_coarser_lod(base_name)) || has_godot_hint(base_name, "noimp"))
            tags.role = RuleRole::ignore;
        // Outside Godot, "Level_navmesh" usually names the geometry to bake, so that spelling is kept.
        tags.is_helper_mesh = has_godot_hint(base_name, "occonly") || has_godot_hint(base_name, "navmesh", "-");
    }
    apply_name_tags(base_name, tags);

    for (const auto& [key, value] : properties) {
        if (!starts_with_ignore_case(key, tag_prefix)) continue;
        const auto* const known_key = std::ranges::find(tag_keys, to_lower(key));
        std::string problem;
        if (known_key == tag_keys.end()) {
            // Other tools also use `nav_` properties, so only a likely misspelling produces a warning.
            std::array<std::string_view, tag_keys.size()> unprefixed_keys;
            std::ranges::transform(tag_keys, unprefixed_keys.begin(),
                                   [](std::string_view tag_key) { return tag_key.substr(tag_prefix.size()); });
            if (const std::string hint = format_suggestion(key.substr(tag_prefix.size()), unprefixed_keys);
                !hint.empty())
                problem = "is not a tag" + hint;
        } else if (!apply_tag(static_cast<std::size_t>(known_key - tag_keys.begin()), trim_whitespace(value), tags)) {
            problem = fmt::format("cannot be '{}'{}", value, format_suggestion(value, role_names));
        }
        if (!problem.empty())
            warnings.push_back({"invalid_tag", fmt::format("the property {} of '{}' {}", key, name, problem),
                                std::nullopt, std::string(name)});
    }
    return tags;
}

}  // namespace navgraph::baker
