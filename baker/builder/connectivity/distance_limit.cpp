#include "builder/connectivity/distance_limit.hpp"

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/input/offset_advice.hpp"
#include "core/geometry.hpp"

namespace navgraph::baker {
namespace {

std::vector<Bounds> compute_component_bounds(const BakeConfig& config, const BuildMesh& build_mesh) {
    const WalkableSurface& surface = build_mesh.surface;
    std::vector<Bounds> boxes(build_mesh.components.count, empty_bounds);
    for (std::size_t index = 0; index < surface.polygons.size(); ++index) {
        const SurfacePolygon& polygon = surface.polygons[index];
        const auto y = static_cast<float>(surface.detail_meshes[polygon.detail_mesh].record.low * formats::height_unit);
        Bounds& box = boxes[build_mesh.components.labels[index]];
        for (const formats::EdgeRecord& edge : std::span(surface.edges).subspan(polygon.first_edge, polygon.edge_count))
            box = including(box, {static_cast<float>(config.origin.x + edge.x * config.quantum), y,
                                  static_cast<float>(config.origin.z + edge.z * config.quantum)});
    }
    return boxes;
}

std::string format_distance_remedy(const BakeContext& context) {
    const std::string advice =
        format_offset_advice(context.level, context.settings.import, 2 * max_walkable_coordinate);
    return advice.empty() ? "centre the level with import.offset, split it, or correct import.scale" : advice;
}

}  // namespace

void check_distance_limit(const BakeContext& context, const BuildMesh& build_mesh, std::vector<Warning>& warnings) {
    const Bounds allowed = detail::inflate({}, max_walkable_coordinate);
    const auto unite = [](const Bounds& a, const Bounds& b) { return including(including(a, b.min), b.max); };
    Bounds near_bounds = empty_bounds, all_bounds = empty_bounds;
    std::optional<Vec3> distant_point;
    for (const Bounds& box : compute_component_bounds(context.config, build_mesh)) {
        all_bounds = unite(all_bounds, box);
        if (detail::intersects(box, allowed))
            near_bounds = unite(near_bounds, box);
        else
            distant_point = (box.min + box.max) * 0.5F;
    }
    const Bounds& level_bounds = near_bounds.min.x <= near_bounds.max.x ? near_bounds : all_bounds;
    if (const Bounds total = unite(allowed, level_bounds); total.min != allowed.min || total.max != allowed.max)
        throw BakeError(
            fmt::format("the walkable surface, from {} to {}, extends beyond the limit of {} m from the origin; {}",
                        format_position(level_bounds.min), format_position(level_bounds.max), max_walkable_coordinate,
                        format_distance_remedy(context)));
    if (distant_point)
        warnings.push_back({"floor_too_far",
                            fmt::format("the walkable surface near {} is more than {} m from the origin, where "
                                        "queries are unreliable; move, delete or ignore that geometry",
                                        format_position(*distant_point), max_walkable_coordinate),
                            distant_point});
}

}  // namespace navgraph::baker
