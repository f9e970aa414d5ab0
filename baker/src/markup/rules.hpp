#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "markup/tags.hpp"

namespace navgraph::baker {

/// The combined effect of all tags and rules on one part.
struct ResolvedRule {
    /// Never `collision`.
    RuleRole role = RuleRole::solid;
    /// The object that the role was assigned to: the part's object or one of its ancestors.
    std::uint32_t owner = no_index;
    /// A view into the scene or the settings. It is empty for the default area.
    std::string_view area;
    bool collision = false;
    /// False if `role` is the default.
    bool has_assigned_role = false;
};

/// Returns one entry for each part. An assignment to an object takes precedence over one to its ancestors, which takes
/// precedence over one to its material. On the same target, a rule takes precedence over a tag, and a later rule over
/// an earlier one.
[[nodiscard]] std::vector<ResolvedRule> apply_rules(const Scene& scene, std::span<const Tags> object_tags,
                                                    std::span<const Rule> rules, std::vector<Warning>& warnings);

/// Returns `no_index` also if the parent index is not less than `object`.
[[nodiscard]] inline std::uint32_t get_parent(const Scene& scene, std::size_t object) {
    return scene.objects[object].parent < object ? scene.objects[object].parent : no_index;
}

}  // namespace navgraph::baker
