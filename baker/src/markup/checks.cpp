#include "markup/checks.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/common/plan_geometry.hpp"
#include "builder/input/offset_advice.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace navgraph::baker {
namespace {

/// Taller than any real storey. Every wall exceeds it if the level is in centimetres or inches.
constexpr float oversized_wall_height = 72;

// The bounds cannot distinguish a house in centimetres from a terrain or a sky box, but the number of oversized walls
// can.
std::optional<float> estimate_unit_scale(std::span<const TriangleBatch> batches, const Level& level,
                                         const Agent& agent) {
    const float agent_scale = std::max(agent.height / 1.8F, 1.0F);
    const auto may_have_oversized_wall = [&](const TriangleBatch& batch) {
        return batch.bounds.max.y - batch.bounds.min.y > oversized_wall_height * agent_scale;
    };
    std::vector<float> oversized_heights;
    std::size_t triangle_count = 0, wall_count = 0, normal_wall_count = 0;
    // The first pass reads only batches tall enough for an oversized wall. The second runs only if there are more such
    // walls than a sky box has.
    for (const bool oversized_pass : {true, false}) {
        for (const TriangleBatch& batch : batches) {
            if (may_have_oversized_wall(batch) != oversized_pass || level.parts[batch.part].role == Role::ignored)
                continue;
            triangle_count += batch.triangles.size();
            for (const Triangle& triangle : batch.triangles) {
                const Vec3 normal = compute_normal(triangle);
                if (!(normal.y * normal.y < 1e-4F * dot(normal, normal))) continue;
                const Bounds bounds = expand_bounds(empty_bounds, triangle);
                const float height = (bounds.max.y - bounds.min.y) / agent_scale;
                ++wall_count;
                normal_wall_count += height < 6 ? 1 : 0;
                if (height > oversized_wall_height) oversized_heights.push_back(height);
            }
        }
        if (oversized_heights.size() <= 16) return std::nullopt;
    }
    const bool mostly_oversized = normal_wall_count * 4 < wall_count ||
                                  (oversized_heights.size() > 256 && oversized_heights.size() * 20 > wall_count);
    if (wall_count * 5 < triangle_count || !mostly_oversized) return std::nullopt;
    std::ranges::sort(oversized_heights);
    return oversized_heights[oversized_heights.size() * 9 / 10] < 200 ? 0.0254F
           : oversized_heights[oversized_heights.size() / 2] < 1200   ? 0.01F
                                                                      : 0.001F;
}

/// The triangle count thresholds keep a small test floor from being reported.
bool is_undersized(Vec3 size, std::size_t triangle_count, const Agent& agent) {
    const float width = std::max(size.x, size.z);
    return size.y > 0 && size.y < agent.height &&
           ((width < agent.height && triangle_count > 48) || (width < 4 * agent.height && triangle_count > 5000));
}

[[noreturn]] void throw_distance_error(const std::string& name, const Settings& settings, const Level& level) {
    const std::string advice = format_offset_advice(level, settings.import, limits::max_coordinate);
    throw BakeError(fmt::format("'{}' extends beyond the limit of {} km from the origin; {}", name,
                                limits::max_coordinate / 1000,
                                advice.empty() ? "check import.scale, or delete or ignore that object" : advice));
}

}  // namespace

void check_level_size(std::span<const TriangleBatch> batches, const Settings& settings, Level& level) {
    Bounds bounds = empty_bounds;
    std::size_t triangle_count = 0;
    for (const TriangleBatch& batch : batches) {
        if (level.parts[batch.part].role == Role::ignored) continue;
        bounds = including(including(bounds, batch.bounds.min), batch.bounds.max);
        triangle_count += batch.triangles.size();
        if (std::max({-bounds.min.x, -bounds.min.y, -bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z}) >
            limits::max_coordinate)
            throw_distance_error(level.parts[batch.part].name, settings, level);
    }
    if (triangle_count == 0 || !settings.check_units) return;

    const Vec3 size = bounds.max - bounds.min;
    const std::optional<float> unit_scale = estimate_unit_scale(batches, level, settings.agent);
    if (!unit_scale && !is_undersized(size, triangle_count, settings.agent)) return;
    const float scale = settings.import.scale;
    const std::string message = fmt::format(
        "the level measures {:.5g} x {:.5g} x {:.5g} m, from {} to {}, which suggests wrong units; try import.scale: "
        "{}, or "
        "check_units: false if that size is right",
        size.x, size.y, size.z, format_position(bounds.min), format_position(bounds.max),
        unit_scale ? fmt::format("{:.4g}", *unit_scale * scale)
                   : fmt::format("{:.4g} (or {:.4g} for inches)", 100 * scale, 39.37F * scale));
    const bool is_fatal = unit_scale ? size.x * size.z > 250'000 : std::min(size.x, size.z) < 2 * settings.agent.radius;
    if (is_fatal) throw BakeError(message);
    level.warnings.push_back({"wrong_units", message});
}

}  // namespace navgraph::baker
