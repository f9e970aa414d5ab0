#include "settings/setting_node.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/locale/utf.hpp>
#include <navgraph/baker/diagnostics.hpp>

#include "io/text.hpp"

namespace navgraph::baker {
namespace {

constexpr std::string_view decimal_comma_hint = "decimal commas are not supported, so write 0.5 for 0,5";

bool is_utf8(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (auto cursor = text.begin(); cursor != text.end();)
        if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(cursor, text.end()))) return false;
    return true;
}

void check_text(const SettingNode& node, std::string_view text) {
    if (!is_utf8(text)) node.throw_error("is not UTF-8; save the file as UTF-8");
    if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; }))
        node.throw_error(
            "has a control character; a backslash in double quotes starts an escape sequence, so use single quotes");
    if (text.starts_with("\xC2\xA0")) node.throw_error("begins with a no-break space; retype the spaces");
    if (text.ends_with(' ')) node.throw_error("ends in a space; is a closing quote missing?");
}

}  // namespace

std::string SettingNode::format_location() const {
    if (!origin) return "settings";
    return origin->has_lines ? fmt::format("{}:{}", origin->name, line) : origin->name;
}

void SettingNode::throw_error(std::string_view problem) const {
    throw BakeError(fmt::format("{}: {} {}", format_location(), path.empty() ? "the file" : path, problem));
}

const SettingNode* SettingNode::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &SettingNode::key);
    return found == children.end() ? nullptr : &*found;
}

const SettingNode& SettingNode::get_required(std::string_view name) const {
    const SettingNode* const child = find(name);
    if (child == nullptr) throw_error(fmt::format("needs '{}'", name));
    return *child;
}

const SettingNode& SettingNode::find_deepest(std::string_view dotted_path) const {
    const std::size_t dot = dotted_path.find('.');
    const SettingNode* const child = find(dotted_path.substr(0, dot));
    if (child == nullptr) return *this;
    return dot == std::string_view::npos ? *child : child->find_deepest(dotted_path.substr(dot + 1));
}

std::span<const SettingNode> SettingNode::get_entries() const {
    if (kind != Kind::map && kind != Kind::empty)
        throw_error("must be a map of keys and values, as in 'key: value' with the space");
    for (const SettingNode& child : children) {
        // YAML parses the 5 in {radius: 0,5} as a separate key.
        if (child.kind == Kind::empty && parse_number(child.key))
            throw_error(fmt::format("has a stray '{}'; {}", child.key, decimal_comma_hint));
        check_text(child, child.key);
    }
    return children;
}

void SettingNode::check_keys(std::initializer_list<std::string_view> keys) const {
    for (const SettingNode& child : get_entries()) {
        if (std::ranges::contains(keys, child.key)) continue;
        std::string hint =
            child.key.contains(':') ? "; put a space after the colon" : format_suggestion(child.key, keys);
        if (hint.empty()) hint = fmt::format("; the valid keys are {}", fmt::join(keys.begin(), keys.end(), ", "));
        throw BakeError(fmt::format("{}: unknown key '{}'{}", child.format_location(), child.path, hint));
    }
}

std::span<const SettingNode> SettingNode::get_items() const {
    return kind == Kind::list || kind == Kind::empty ? std::span(children) : std::span(this, 1);
}

const std::string& SettingNode::as_string() const {
    if (kind == Kind::empty) throw_error("has no value; one that begins with # needs single quotes");
    if (kind != Kind::scalar) throw_error("must be one value, not a list or a map");
    if (scalar.empty()) throw_error("is empty");
    check_text(*this, scalar);
    return scalar;
}

double SettingNode::as_double() const {
    const std::optional<double> value = parse_number(kind == Kind::scalar ? scalar : as_string());
    if (!value)
        throw_error(fmt::format("must be a number, not '{}'; {}", scalar.substr(0, 60),
                                scalar.contains(',') ? decimal_comma_hint : "write it like 0.5, without a unit"));
    if (std::abs(*value) > FLT_MAX) throw_error("is too large");
    return *value + 0.0;
}

std::uint32_t SettingNode::as_unsigned() const {
    const float value = as_float();
    if (value < 0 || value > 1e7F || value != std::floor(value))
        throw_error(fmt::format("must be an integer from 0 to 10000000, not {}", scalar));
    return static_cast<std::uint32_t>(value);
}

bool SettingNode::as_bool() const {
    const std::optional<bool> value = parse_bool(as_string());
    if (!value) throw_error(fmt::format("must be true or false, not '{}'", scalar));
    return *value;
}

std::vector<double> SettingNode::as_doubles(std::string_view shape) const {
    const auto count = static_cast<std::size_t>(std::ranges::count(shape, ',')) + 1;
    if (kind == Kind::list && children.size() > count)
        throw_error(fmt::format("must be {}, but has {} numbers; {}", shape, children.size(), decimal_comma_hint));
    if (kind != Kind::list || children.size() != count) throw_error(fmt::format("must be {}", shape));
    std::vector<double> values(count);
    std::ranges::transform(children, values.begin(), &SettingNode::as_double);
    return values;
}

std::size_t SettingNode::as_enum_index(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, to_lower(as_string()));
    if (found == names.end())
        throw_error(fmt::format("must be one of {}, not '{}'{}", fmt::join(names, ", "), scalar,
                                format_suggestion(scalar, names)));
    return static_cast<std::size_t>(found - names.begin());
}

void SettingNode::merge(const SettingNode& overriding) {
    const bool has_children = kind == Kind::map || kind == Kind::list;
    if (has_children && overriding.kind == Kind::empty) return;

    if ((path == "rules" || path == "accepted_warnings") && kind == Kind::list && overriding.kind == Kind::list &&
        !overriding.children.empty()) {
        children.append_range(overriding.children);
        return;
    }
    // An override such as --set links.0.cost=2 edits list items by index.
    const bool edits_items =
        kind == Kind::list &&
        std::ranges::all_of(overriding.children, [&](const SettingNode& child) { return find(child.key) != nullptr; });
    if (overriding.kind != Kind::map || (kind != Kind::map && !edits_items)) {
        *this = overriding;
        return;
    }
    for (const SettingNode& child : overriding.children) {
        const auto existing = std::ranges::find(children, child.key, &SettingNode::key);
        if (existing == children.end())
            children.push_back(child);
        else
            existing->merge(child);
    }
}

}  // namespace navgraph::baker
