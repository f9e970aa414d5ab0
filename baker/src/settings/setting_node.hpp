#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace navgraph::baker {

/// The file or command-line option that a setting came from.
struct SettingsOrigin {
    /// A file path, or "--set KEY=VALUE".
    std::string name;
    /// The base directory of its paths, relative to the level's directory.
    std::filesystem::path directory;
    bool has_lines = true;
};

/// An unparsed value with its source location. The accessors throw BakeError with that location.
struct SettingNode {
    enum class Kind : std::uint8_t { empty, scalar, list, map };

    Kind kind = Kind::empty;
    /// The key in the parent node. List items are numbered from 0.
    std::string key;
    /// The dotted key path from the root, such as "agent.radius".
    std::string path;
    std::string scalar;
    std::vector<SettingNode> children;
    std::shared_ptr<const SettingsOrigin> origin;
    int line = 0;

    [[noreturn]] void throw_error(std::string_view problem) const;
    /// Returns a string such as "navgraph.yaml:3".
    [[nodiscard]] std::string format_location() const;

    [[nodiscard]] const SettingNode* find(std::string_view name) const;
    [[nodiscard]] const SettingNode& get_required(std::string_view name) const;
    /// Returns the node at `dotted_path`, or its deepest existing ancestor.
    [[nodiscard]] const SettingNode& find_deepest(std::string_view dotted_path) const;
    /// Throws unless this is a map whose keys are all in `keys`.
    void check_keys(std::initializer_list<std::string_view> keys) const;
    [[nodiscard]] std::span<const SettingNode> get_entries() const;
    /// Returns the items of a list. Any other value is treated as a list of one item.
    [[nodiscard]] std::span<const SettingNode> get_items() const;

    [[nodiscard]] const std::string& as_string() const;
    /// Throws unless the value is within the range of float.
    [[nodiscard]] double as_double() const;
    [[nodiscard]] float as_float() const { return static_cast<float>(as_double()) + 0.0F; }
    [[nodiscard]] std::uint32_t as_unsigned() const;
    [[nodiscard]] bool as_bool() const;
    /// Reads a list with as many numbers as `shape`, such as "[x, z]", has components.
    [[nodiscard]] std::vector<double> as_doubles(std::string_view shape) const;
    /// Returns the index of the value in `names`.
    [[nodiscard]] std::size_t as_enum_index(std::span<const std::string_view> names) const;

    /// Merges `overriding` into this node. Maps merge by key, `rules` and `accepted_warnings` lists are concatenated,
    /// and other values are replaced.
    void merge(const SettingNode& overriding);
};

[[nodiscard]] SettingNode parse_settings_yaml(const std::string& text, SettingsOrigin origin);
/// Parses an assignment such as "agent.radius=0.4" into nested maps.
[[nodiscard]] SettingNode parse_override(const std::string& assignment);

}  // namespace navgraph::baker
