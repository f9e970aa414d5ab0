#include "markup/volumes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "builder/common/plan_geometry.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "markup/paint.hpp"

namespace navgraph::baker {
namespace {

Volume to_volume(const VolumeSetting& setting, std::string_view referrer, AreaTable& areas) {
    // A volume whose bottom is at floor height must contain that floor despite rounding.
    constexpr float height_tolerance = 0.05F;
    const bool blocked = equals_ignore_case(setting.area, blocked_area);
    return {setting.outline, setting.bottom.value_or(-limits::max_coordinate) - height_tolerance,
            setting.top.value_or(limits::max_coordinate) + height_tolerance,
            blocked ? std::uint8_t{0} : areas.find_or_add(setting.area, referrer), blocked};
}

void add_mask(const MaskSetting& mask, const Image& image, AreaTable& areas, Level& level) {
    const LabelGrid grid = classify_pixels(image, mask.paint);
    // A mask with a walkable colour blocks its unpainted pixels, which have label 0.
    std::vector<std::optional<Volume>> volume_by_label(grid.areas.size() + 1);
    for (std::size_t i = 0; i < grid.areas.size(); ++i) {
        const bool walkable = grid.areas[i] == walkable_area;
        volume_by_label[walkable ? 0 : i + 1] =
            to_volume({{}, mask.bottom, mask.top, walkable ? blocked_area : grid.areas[i]}, mask.file, areas);
    }

    const auto get_corner_position = [&](double column, double row) {
        return Vec2{static_cast<float>(mask.min.x + (double{mask.max.x} - mask.min.x) * column / grid.width),
                    static_cast<float>(mask.min.z + (double{mask.max.z} - mask.min.z) * row / grid.height)};
    };
    const std::vector<LabelRectangle> rectangles = merge_rectangles(grid);
    if (rectangles.size() > limits::max_mask_rectangle_count)
        throw BakeError(
            fmt::format("it decomposes into more rectangles than the limit of {}; paint solid shapes, without "
                        "dithering, or scale it down",
                        limits::max_mask_rectangle_count));
    for (const auto& [left, top, right, bottom, label] : rectangles)
        if (volume_by_label[label])
            level.volumes.emplace_back(*volume_by_label[label]).outline = {
                get_corner_position(left, top), get_corner_position(right, top), get_corner_position(right, bottom),
                get_corner_position(left, bottom)};
    if (std::ranges::all_of(rectangles, [](const LabelRectangle& rectangle) { return rectangle.label == 0; }))
        level.warnings.push_back(
            {"mask_matches_nothing",
             fmt::format("no pixel of {} has one of the mask's colours; check its `colors` and `tolerance`", mask.file),
             std::nullopt, mask.file});
}

void add_mesh_volumes(std::span<const TriangleBatch> batches, std::span<const ResolvedRule> resolved_rules,
                      const Scene& scene, AreaTable& areas, Level& level) {
    std::map<std::pair<std::uint32_t, std::string>, std::vector<Triangle>> meshes;
    for (const TriangleBatch& batch : batches) {
        const ResolvedRule& resolved = resolved_rules[batch.part];
        if (resolved.role != RuleRole::volume) continue;
        auto& mesh =
            meshes[{scene.parts[batch.part].object, resolved.area.empty() ? blocked_area : to_lower(resolved.area)}];
        mesh.append_range(batch.triangles);
    }

    std::vector<std::pair<VolumeSetting, std::string_view>> mesh_volumes;
    for (const auto& [key, mesh] : meshes) {
        const Bounds bounds = compute_bounds(mesh);
        VolumeSetting volume{compute_convex_hull(mesh), bounds.min.y, bounds.max.y, key.second};
        if (volume.outline.size() >= 3) mesh_volumes.emplace_back(std::move(volume), level.get_tags(mesh[0]).name);
    }
    // Meshes are unordered, so precedence is defined here: a blocked volume wins, and otherwise the area whose name
    // sorts last.
    std::ranges::stable_sort(mesh_volumes, {}, [](const auto& entry) {
        const VolumeSetting& volume = entry.first;
        return std::tuple(volume.area == blocked_area, volume.area, volume.bottom, volume.top, volume.outline[0].x,
                          volume.outline[0].z, volume.outline[1].x, volume.outline[1].z, volume.outline[2].x,
                          volume.outline[2].z);
    });
    for (const auto& [volume, name] : mesh_volumes) level.volumes.push_back(to_volume(volume, name, areas));
}

}  // namespace

void add_volumes(const Scene& scene, std::span<const TriangleBatch> batches,
                 std::span<const ResolvedRule> resolved_rules, const Settings& settings, AreaTable& areas,
                 Level& level) {
    if (scene.masks.size() != settings.masks.size())
        throw BakeError("the scene must have one image for each mask of the settings; import_level reads them");
    for (std::size_t i = 0; i < settings.masks.size(); ++i) {
        try {
            add_mask(settings.masks[i], scene.masks[i], areas, level);
        } catch (const BakeError& error) {
            throw BakeError(fmt::format("the mask {}: {}", settings.masks[i].file, error.what()));
        }
    }
    add_mesh_volumes(batches, resolved_rules, scene, areas, level);
    for (const VolumeSetting& volume : settings.volumes) level.volumes.push_back(to_volume(volume, "volumes", areas));
}

}  // namespace navgraph::baker
