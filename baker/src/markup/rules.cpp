#include "markup/rules.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"

namespace navgraph::baker {
namespace {

/// The precedence of an assignment: 0 for the material, otherwise 1 + the object index. Parents precede their children,
/// so a nearer ancestor has a higher rank.
using Rank = std::uint32_t;
constexpr Rank no_match = no_index;

struct RuleAccumulator {
    ResolvedRule resolved;
    Rank role_rank = 0, area_rank = 0;

    void apply_tags(const Tags& tags, Rank rank) {
        resolved.collision |= tags.collision;
        if (tags.role && rank >= role_rank) {
            resolved.role = *tags.role;
            resolved.has_assigned_role = true;
            role_rank = rank;
        }
        if (!tags.area.empty() && rank >= area_rank) {
            resolved.area = tags.area;
            area_rank = rank;
        }
    }
};

bool matches_property(std::string_view condition, const Properties& properties) {
    return std::ranges::any_of(properties, [&](const auto& property) {
        const std::size_t equals_offset = condition.find('=');
        if (!matches_pattern(trim_whitespace(condition.substr(0, equals_offset)), property.first)) return false;
        const std::optional<bool> flag = parse_bool(property.second);
        if (equals_offset == std::string_view::npos) return flag.value_or(true);
        // Exporters write a boolean as true or as 1.
        const std::string_view expected = trim_whitespace(condition.substr(equals_offset + 1));
        return matches_pattern(expected, property.second) || (flag && flag == parse_bool(expected));
    });
}

/// Returns, for each object, the rank of the nearest ancestor-or-self that satisfies `predicate`.
template <class Predicate>
std::vector<Rank> find_nearest_matches(const Scene& scene, Predicate predicate) {
    std::vector<Rank> ranks(scene.objects.size(), no_match);
    for (std::uint32_t i = 0; i < ranks.size(); ++i)
        if (predicate(scene.objects[i]))
            ranks[i] = i + 1;
        else if (get_parent(scene, i) != no_index)
            ranks[i] = ranks[get_parent(scene, i)];
    return ranks;
}

/// Returns whether `rule` matched any part.
bool apply_rule(const Rule& rule, const Scene& scene, std::span<RuleAccumulator> accumulators) {
    std::vector<Rank> by_name, by_property;
    if (!rule.object.empty())
        by_name = find_nearest_matches(
            scene, [&](const SceneObject& object) { return matches_name(rule.object, object.name); });
    if (!rule.property.empty())
        by_property = find_nearest_matches(
            scene, [&](const SceneObject& object) { return matches_property(rule.property, object.properties); });
    Tags tags{.area = rule.area, .collision = rule.role == RuleRole::collision};
    if (!tags.collision) tags.role = rule.role;

    bool matched = false;
    for (std::size_t i = 0; i < scene.parts.size(); ++i) {
        const ScenePart& part = scene.parts[i];
        const auto get_rank = [&](const std::vector<Rank>& ranks) {
            return part.object < ranks.size() ? ranks[part.object] : no_match;
        };
        Rank rank = rule.object.empty() ? 0 : get_rank(by_name);
        if (!rule.property.empty() &&
            (get_rank(by_property) != no_match || !matches_property(rule.property, part.properties)))
            rank = std::max(rank, get_rank(by_property));
        if (rank == no_match || (!rule.material.empty() && !matches_name(rule.material, part.material))) continue;
        accumulators[i].apply_tags(tags, rank);
        matched = true;
    }
    return matched;
}

Warning make_unmatched_rule_warning(const Rule& rule, const Scene& scene) {
    std::vector<std::string> conditions;
    std::vector<std::string_view> names;
    if (!rule.object.empty()) conditions.push_back(fmt::format("object '{}'", rule.object));
    if (!rule.material.empty()) conditions.push_back(fmt::format("material '{}'", rule.material));
    if (!rule.property.empty()) conditions.push_back(fmt::format("property '{}'", rule.property));
    for (const ScenePart& part : scene.parts)
        if (rule.object.empty())
            names.emplace_back(part.material);
        else if (part.object < scene.objects.size())
            names.emplace_back(scene.objects[part.object].name);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());

    std::string hint = conditions.size() > 1 ? ""
                       : !rule.property.empty()
                           ? "; was the level exported with custom properties?"
                           : format_suggestion(rule.object.empty() ? rule.material : rule.object, names);
    if (hint.empty()) hint = "; correct it in `rules`, or give it `optional: true`";
    return {"rule_matches_nothing",
            fmt::format("the rule for {} matches nothing{}", fmt::join(conditions, " and "), hint), std::nullopt,
            rule.object};
}

}  // namespace

std::vector<ResolvedRule> apply_rules(const Scene& scene, std::span<const Tags> object_tags,
                                      std::span<const Rule> rules, std::vector<Warning>& warnings) {
    std::vector<RuleAccumulator> inherited(scene.objects.size());
    for (std::uint32_t i = 0; i < inherited.size(); ++i) {
        if (get_parent(scene, i) != no_index) inherited[i] = inherited[get_parent(scene, i)];
        inherited[i].apply_tags(object_tags[i], i + 1);
    }

    std::vector<RuleAccumulator> accumulators(std::max<std::size_t>(scene.parts.size(), 1));
    for (std::size_t i = 0; i < scene.parts.size(); ++i) {
        const ScenePart& part = scene.parts[i];
        RuleAccumulator& accumulator = accumulators[i];
        accumulator.apply_tags(read_tags(part.material, part.properties, warnings, TagTarget::material), 0);
        if (part.object >= inherited.size()) continue;
        const RuleAccumulator& object = inherited[part.object];
        if (object.role_rank > 0) accumulator.apply_tags({.role = object.resolved.role}, object.role_rank);
        if (const Tags& tags = object_tags[part.object]; tags.is_helper_mesh && !tags.role)
            accumulator.apply_tags({.role = RuleRole::ignore}, part.object + 1);
        accumulator.apply_tags({.area = object.resolved.area, .collision = object.resolved.collision},
                               object.area_rank);
    }
    for (const Rule& rule : rules)
        if (!apply_rule(rule, scene, accumulators) && !rule.optional)
            warnings.push_back(make_unmatched_rule_warning(rule, scene));

    std::vector<ResolvedRule> resolved_rules;
    resolved_rules.reserve(accumulators.size());
    for (std::size_t i = 0; i < accumulators.size(); ++i) {
        const std::uint32_t part_object = i < scene.parts.size() ? scene.parts[i].object : no_index;
        resolved_rules.emplace_back(accumulators[i].resolved).owner =
            accumulators[i].role_rank > 0 ? accumulators[i].role_rank - 1 : part_object;
    }
    return resolved_rules;
}

}  // namespace navgraph::baker
