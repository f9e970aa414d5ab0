#include "navmesh/snap.hpp"
#include "queries/query_state.hpp"

namespace navgraph {
namespace {

using namespace detail;

// SplitMix64 (Steele, Lea and Flood, 2014), which accepts any seed.
double generate_unit_random(std::uint64_t& seed) {
    std::uint64_t bits = seed += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/// Returns twice the area of the triangle between a polygon's first vertex and the edge that ends at vertex `i`.
double compute_fan_triangle_area(std::span<const Edge> edges, std::size_t i) {
    return std::max(0.0F, cross(edges[i - 1].from - edges[0].from, edges[i].from - edges[0].from));
}

Status sample_random_point(QueryState* state, const QueryContext& context, std::uint32_t origin, std::uint64_t& seed,
                           SurfacePoint& result) {
    if (state == nullptr || !state->flood_fill.compute_from(context, origin)) return Status::out_of_memory;
    const QueryView view(context);
    NavLocation location;
    const Status status = state->flood_fill.sample_location(
        view, {generate_unit_random(seed), generate_unit_random(seed), generate_unit_random(seed)}, location);
    if (status == Status::found) result = to_surface_point(context, location);
    return status;
}

}  // namespace

Status detail::FloodFill::sample_location(const NavMeshView& view, std::array<double, 3> random_values,
                                          NavLocation& location) noexcept {
    if (polygons_.empty()) return Status::off_graph;
    if (cumulative_areas_.empty()) {
        if (!cumulative_areas_.resize(polygons_.size())) return Status::out_of_memory;
        // Sorted so that a seed gives the same point regardless of the origin of the cached flood fill.
        std::ranges::sort(polygons_);
        double sum = 0;
        for (std::size_t i = 0; i < polygons_.size(); ++i) {
            const std::span<const Edge> edges = view.mesh->get_edges(polygons_[i]);
            for (std::size_t corner = 2; corner < edges.size(); ++corner)
                sum += compute_fan_triangle_area(edges, corner);
            cumulative_areas_[i] = sum;
        }
    }
    const double target_area = random_values[0] * cumulative_areas_.back();
    const auto index =
        static_cast<std::size_t>(std::upper_bound(cumulative_areas_.begin(), cumulative_areas_.end() - 1, target_area) -
                                 cumulative_areas_.begin());
    const std::span<const Edge> edges = view.mesh->get_edges(polygons_[index]);
    double sum = index > 0 ? cumulative_areas_[index - 1] : 0;
    std::size_t corner = 2;
    for (; corner + 1 < edges.size(); ++corner)
        if (sum += compute_fan_triangle_area(edges, corner); sum > target_area) break;

    const bool is_reflected = random_values[1] + random_values[2] > 1;
    const auto scale_edge = [&](std::size_t to, double random_value) {
        return (edges[to % edges.size()].from - edges[0].from) *
               static_cast<float>(is_reflected ? 1 - random_value : random_value);
    };
    location = {view.project_to_surface(polygons_[index], edges[0].from + scale_edge(corner - 1, random_values[1]) +
                                                              scale_edge(corner, random_values[2])),
                polygons_[index]};
    return Status::found;
}

Status Query::random_point(std::uint64_t& seed, SurfacePoint& result) noexcept {
    return sample_random_point(get_or_create_state(), context_, no_index, seed, result);
}

Status Query::random_reachable_point(Vec3 start, std::uint64_t& seed, SurfacePoint& result,
                                     const SnapOptions& options) noexcept {
    NavLocation from;
    const Status status = snap_location(start, make_start_snap_options(options), from);
    return status == Status::found ? sample_random_point(get_or_create_state(), context_, from.polygon, seed, result)
                                   : status;
}

}  // namespace navgraph
