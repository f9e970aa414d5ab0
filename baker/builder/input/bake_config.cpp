#include "builder/input/bake_config.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace navgraph::baker {
namespace {

// Smaller agents are baked with this radius, so that thin walls still block them.
constexpr double min_radius = 0.036;

// Uses a Taylor series, because standard libraries differ in the last bits of std::cos.
double compute_cosine(double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    double term = 1;
    double sum = 1;
    for (int n = 2; n <= 20; n += 2) sum += term *= -angle * angle / (n * (n - 1));
    return sum;
}

// The spacing must be less than the depth of a stair tread, and of the steepest walkable ramp of half the agent's
// height. It divides `radius`, so that no floor is lost beside an edge parallel to the scanlines. If possible it also
// divides half a tile, so that scanlines pass through tile centres.
double compute_scanline_spacing(const Settings& settings, double radius) {
    const double ramp_depth = settings.agent.height / 2.0 * compute_cosine(settings.agent.max_slope);
    const double max_spacing =
        std::max({min_radius, std::min({0.1, settings.agent.height / 16.0, radius / 2, ramp_depth}), radius / 12}) *
        1.0001;
    const double half_tile = settings.tile_size / 2.0;
    const double min_scanline_count = std::ceil(half_tile / max_spacing);
    for (double scanline_count = min_scanline_count;
         scanline_count <= std::min(2 * half_tile / max_spacing + 0.01, min_scanline_count + 64); ++scanline_count) {
        const double spacing = half_tile / scanline_count;
        const double radius_in_scanlines = radius / spacing;
        if (std::ceil(radius_in_scanlines - 0.03) - radius_in_scanlines <= 0.08) return spacing;
    }
    return radius / std::ceil(radius / max_spacing);
}

}  // namespace

BakeConfig::BakeConfig(const Settings& settings) : agent(settings.agent), origin(settings.grid_origin) {
    const double radius = std::max<double>(agent.radius, min_radius);
    quantum = compute_scanline_spacing(settings, radius) / quanta_per_scanline;
    const auto radius_quanta = static_cast<float>(radius / quantum);
    wall_radius = radius_quanta - 1.5F;
    ledge_radius =
        std::min(radius_quanta, std::round(radius_quanta / quanta_per_scanline) * quanta_per_scanline) - 0.25F;
    dilation = std::min(to_quanta(0.016F), 0.45F * radius_quanta);
    max_bevel_width = std::min(to_quanta(1.2F * agent.max_step), 5.0F * quanta_per_scanline);
    margin_scanline_count = static_cast<int>(std::ceil((radius_quanta + max_ledge_chord) / quanta_per_scanline)) + 1;

    const float tolerance = std::min(0.01F, agent.height / 100);
    max_step = agent.max_step + tolerance;
    min_headroom = agent.height - tolerance;
    min_normal_y = static_cast<float>(compute_cosine(agent.max_slope + 0.5));
}

}  // namespace navgraph::baker
