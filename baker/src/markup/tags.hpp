#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

/// The tags of one object or material. The views point into its name and properties.
struct Tags {
    std::optional<RuleRole> role;
    std::string_view area;
    /// Separate from `role` because a collision mesh may also be stairs.
    bool collision = false;
    bool seed = false;
    /// The names of the off-mesh links that start and end at this object.
    std::string_view from, to;
    std::optional<float> cost;
    bool one_way = false;
    /// The object's own mesh is ignored unless `role` is set. Unlike a role, this does not apply to its children.
    bool is_helper_mesh = false;
};

enum class TagTarget : std::uint8_t { object, material };

/// Reads `nav_` tags from `name` and from `properties`, which take precedence. Also recognizes the conventional object
/// names of LODs, collision meshes and helper meshes.
[[nodiscard]] Tags read_tags(std::string_view name, const Properties& properties, std::vector<Warning>& warnings,
                             TagTarget target);

/// Returns the suffix, such as ".001", that Blender appends to a duplicate's name, or "".
[[nodiscard]] std::string_view get_duplicate_suffix(std::string_view name);

/// Returns whether `pattern` matches `name`, with or without its duplicate suffix.
[[nodiscard]] bool matches_name(std::string_view pattern, std::string_view name);

}  // namespace navgraph::baker
