#include <algorithm>

#include <fmt/format.h>

#include "io/text.hpp"
#include "markup/checks.hpp"
#include "markup/inverted_faces.hpp"
#include "markup/markers.hpp"
#include "markup/prepare_level.hpp"
#include "markup/stairs_prefabs.hpp"
#include "markup/volumes.hpp"
#include "markup/warning_filter.hpp"

namespace navgraph::baker {
namespace {

void keep_collision_meshes(std::span<ResolvedRule> resolved_rules) {
    if (std::ranges::none_of(resolved_rules, &ResolvedRule::collision))
        throw BakeError(
            "collision_only is set, but the level has no collision meshes; name them UCX_* or *-colonly, or "
            "give them `role: collision` in `rules`");
    for (ResolvedRule& resolved : resolved_rules)
        if (!resolved.collision && resolved.role != RuleRole::volume) resolved.role = RuleRole::ignore;
}

void add_parts(const Scene& scene, std::span<ResolvedRule> resolved_rules, AreaTable& areas, Level& level) {
    level.parts.resize(resolved_rules.size());
    for (std::size_t i = 0; i < scene.parts.size(); ++i) {
        const ScenePart& part = scene.parts[i];
        ResolvedRule& resolved = resolved_rules[i];
        PartTags& tags = level.parts[i];
        if (part.object < scene.objects.size()) tags.name = scene.objects[part.object].name;
        tags.double_sided = part.double_sided;

        const bool is_walkable_role = resolved.role == RuleRole::solid || resolved.role == RuleRole::stairs;
        if (is_walkable_role && equals_ignore_case(resolved.area, blocked_area))
            resolved.role = RuleRole::obstacle;
        else if (is_walkable_role)
            tags.area = areas.find_or_add(resolved.area, tags.name);
        // Stairs and volumes are ignored here because later steps convert them to ramps and prisms.
        tags.role = resolved.role == RuleRole::solid      ? Role::solid
                    : resolved.role == RuleRole::obstacle ? Role::obstacle
                                                          : Role::ignored;
        tags.is_explicitly_solid = tags.role == Role::solid && resolved.has_assigned_role;
    }
}

/// The importers discard non-finite triangles, but a scene built in memory may contain them.
std::vector<TriangleBatch> batch_finite_triangles(const Scene& scene, Level& level) {
    if (auto batches = make_triangle_batches(scene.triangles, level.parts.size())) {
        level.imported = scene.triangles;
        return std::move(*batches);
    }
    std::ranges::copy_if(scene.triangles, std::back_inserter(level.added), [](const Triangle& triangle) {
        return is_finite(triangle.a) && is_finite(triangle.b) && is_finite(triangle.c);
    });
    level.warnings.push_back(
        {"invalid_vertices", fmt::format("triangles discarded for a NaN or infinite vertex: {}; repair the mesh",
                                         scene.triangles.size() - level.added.size())});
    return *make_triangle_batches(level.added, level.parts.size());
}

}  // namespace

Level prepare_level(const Scene& scene, const Settings& settings) {
    Level level;
    level.warnings = scene.warnings;
    std::vector<Tags> object_tags;
    object_tags.reserve(scene.objects.size());
    for (const SceneObject& object : scene.objects)
        object_tags.push_back(read_tags(object.name, object.properties, level.warnings, TagTarget::object));
    std::vector<ResolvedRule> resolved_rules = apply_rules(scene, object_tags, settings.rules, level.warnings);
    if (settings.collision_only) keep_collision_meshes(resolved_rules);

    AreaTable areas(settings, level);
    add_parts(scene, resolved_rules, areas, level);
    const std::vector<TriangleBatch> batches = batch_finite_triangles(scene, level);
    check_level_size(batches, settings, level);
    check_inverted_faces(batches, settings.agent, level);
    add_volumes(scene, batches, resolved_rules, settings, areas, level);
    add_links_and_seeds(scene, object_tags, settings, level);
    // This must come last because `batches` may point into `level.added`.
    const std::vector<Triangle> stairs = replace_stairs(batches, resolved_rules, settings.agent, level);
    level.added.append_range(stairs);
    areas.sort_undeclared();
    filter_warnings(level.warnings, settings.accepted_warnings);
    return level;
}

}  // namespace navgraph::baker
