#include <map>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/common/parallel.hpp"
#include "builder/probe/blocked_connections.hpp"
#include "builder/storeys/disconnected_stairs.hpp"
#include "builder/storeys/storeys.hpp"

namespace navgraph::baker {
namespace {

/// The severity of a near miss: an obstacle up to about 1.6 times the agent's limit was probably meant to be passable.
constexpr float max_near_miss_severity = 2.1F;
constexpr std::size_t max_unreachable_warning_count = 5;

/// Groups components that off-mesh links connect in either direction, because the agent may start at the top of a drop.
Partition find_weak_components(const BuildMesh& build_mesh) {
    DisjointSets sets(build_mesh.components.count);
    for (const auto [from, to] : build_mesh.off_mesh.polygons)
        sets.unite(build_mesh.components.labels[from], build_mesh.components.labels[to]);
    return sets.make_partition();
}

class UnreachableFloorReporter {
public:
    UnreachableFloorReporter(const BakeContext& context, const BuildMesh& build_mesh, const detail::NavMeshView& view,
                             const StoreyAnalysis& analysis, std::vector<Warning>& warnings)
        : context_(context),
          build_mesh_(build_mesh),
          view_(view),
          layout_(analysis.layout),
          segmentation_(analysis.segmentation),
          storeys_(analysis.storeys),
          warnings_(warnings),
          agent_height_(context.config.agent.height),
          regions_(find_weak_components(build_mesh)),
          largest_segments_(layout_.floors.size()) {}

    void report() {
        const Partition sets = group_connected_storeys();
        if (sets.count < 2) return;
        // Agents are assumed to start on the lowest storey that has at least a quarter of the area of the largest
        // storey that is not a roof.
        float max_area = 0;
        for (std::size_t storey = 0; storey < layout_.floors.size(); ++storey)
            if (!storeys_.is_roof[storey]) max_area = std::max(max_area, layout_.floors[storey].area);
        std::size_t main_storey = 0;
        while (layout_.floors[main_storey].area < max_area / 4) ++main_storey;
        if (largest_segments_[main_storey] == nullptr) return;

        std::vector<bool> handled(sets.count);
        reached_.assign(regions_.count, false);
        const auto mark_reached = [&](std::size_t storey) {
            handled[sets.labels[storey]] = true;
            for (std::size_t other = 0; other < largest_segments_.size(); ++other)
                if (sets.labels[other] == sets.labels[storey] && largest_segments_[other] != nullptr)
                    reached_[get_region(largest_segments_[other]->centre.polygon)] = true;
        };
        mark_reached(main_storey);
        // Accepted warnings are removed later, and must not use up the limit.
        const std::size_t max_count =
            context_.settings.accepted_warnings.empty() ? max_unreachable_warning_count : SIZE_MAX;
        std::size_t warning_count = 0;
        for (std::size_t storey = 0; storey < largest_segments_.size() && warning_count < max_count; ++storey) {
            if (handled[sets.labels[storey]] || largest_segments_[storey] == nullptr || !report_storey(storey))
                continue;
            mark_reached(storey);
            ++warning_count;
        }
    }

private:
    [[nodiscard]] std::uint32_t get_region(std::uint32_t polygon) const {
        return regions_.labels[build_mesh_.components.labels[polygon]];
    }

    /// Storeys are connected by a region that has a substantial flat segment on both. The top steps of broken stairs do
    /// not count.
    Partition group_connected_storeys() {
        DisjointSets sets(layout_.floors.size());
        std::vector<std::uint32_t> first_storeys(regions_.count, no_index);
        for (const Segment& segment : segmentation_.segments) {
            const std::uint32_t storey = layout_.polygon_attributes[segment.centre.polygon].floor;
            const float height_difference = segment.elevation - storeys_.elevations[storey];
            if (!segment.is_terrain &&
                (segment.surface_type != SurfaceType::flat || std::abs(height_difference) > 0.3F * agent_height_ ||
                 segment.area < 0.3F * agent_height_ * agent_height_))
                continue;
            std::uint32_t& first = first_storeys[get_region(segment.centre.polygon)];
            if (first == no_index) first = storey;
            sets.unite(first, storey);
            if (largest_segments_[storey] == nullptr || segment.area > largest_segments_[storey]->area)
                largest_segments_[storey] = &segment;
        }
        return sets.make_partition();
    }

    bool report_storey(std::size_t storey) {
        if (!index_) {
            index_.emplace(context_.level, context_.config,
                           inflate(view_.surface->bounds, 2 * (agent_height_ + context_.config.agent.radius)));
            region_polygons_.resize(regions_.count);
            for (std::uint32_t polygon = 0; polygon < layout_.polygon_attributes.size(); ++polygon)
                region_polygons_[get_region(polygon)].push_back(polygon);
        }
        const detail::NavLocation& centre = largest_segments_[storey]->centre;
        const std::optional<Violation> violation = find_near_miss(get_region(centre.polygon));
        // Without a near miss to suggest that a connection was intended, a small part of the level is scenery.
        const bool is_small =
            largest_segments_[storey]->area < std::ranges::max(layout_.floors, {}, &Floor::area).area / 25;
        if (!violation && (is_small || is_roof(*largest_segments_[storey]))) return false;

        const Vec3 position = view_.project_to_surface(centre.polygon, plan(centre.position));
        const std::string subject = fmt::format("no path reaches floor {} at {}{}", storey, format_position(position),
                                                SourceFloorQuery(context_).format_object_name(position));
        warnings_.push_back(
            {"floor_cut_off",
             violation ? fmt::format("{}; most likely cause: {}", subject,
                                     format_violation(*violation, context_.level, context_.settings.agent))
                       : fmt::format("{}; run `navgraph why` to find the obstacle, connect it with an entry in "
                                     "`links`, or prune it with `seeds`",
                                     subject),
             violation ? violation->position : position, SourceFloorQuery(context_).find_object_name(position)});
        return true;
    }

    [[nodiscard]] ProfileProbe& get_probe() { return probes_.get_or_create(*index_, context_.config); }

    /// The connections are cached, with their measured widths, for later searches.
    std::span<BlockedConnection> get_blocked_connections(std::uint32_t region) {
        const auto [entry, is_new] = blocked_connections_.try_emplace(region);
        if (!is_new) return entry->second;
        std::vector<BoundarySample> boundary;
        for (const std::uint32_t polygon : region_polygons_[region]) sample_boundary(view_, polygon, boundary);
        std::vector<std::vector<BlockedConnection>> found(boundary.size());
        parallel_for(boundary.size(),
                     [&](std::size_t i) { probe_walkable_from_boundary(boundary[i], view_, get_probe(), found[i]); });
        for (std::vector<BlockedConnection>& connections : found)
            std::ranges::move(connections, std::back_inserter(entry->second));
        return entry->second;
    }

    /// Searches best-first through near misses, across a few landings if necessary. Returns the chain starting at the
    /// reachable end, or an empty list.
    std::vector<BlockedConnection*> find_chain(std::uint32_t start) {
        // A region with few polygons is quick to search, so it uses less of the budget.
        constexpr std::size_t max_cost = 80, max_region_cost = 20, min_region_cost = 5;
        std::vector<BlockedConnection*> open;
        std::map<std::uint32_t, BlockedConnection*> predecessors{{start, nullptr}};
        std::uint32_t region = start;
        for (std::size_t cost = 0; cost < max_cost && (region == start || !reached_[region]);) {
            cost += std::clamp(region_polygons_[region].size(), min_region_cost, max_region_cost);
            for (BlockedConnection& connection : get_blocked_connections(region)) open.push_back(&connection);
            std::erase_if(open, [&](const BlockedConnection* connection) {
                return connection->severity > max_near_miss_severity ||
                       predecessors.contains(get_region(connection->to.polygon));
            });
            if (open.empty()) return {};
            BlockedConnection* const best = std::ranges::min(open, {}, [&](const BlockedConnection* connection) {
                return std::pair(!reached_[get_region(connection->to.polygon)], connection->severity);
            });
            region = get_region(best->to.polygon);
            predecessors[region] = best;
        }
        std::vector<BlockedConnection*> chain;
        if (!reached_[region]) return chain;
        for (; region != start; region = get_region(chain.back()->from.polygon)) chain.push_back(predecessors[region]);
        return chain;
    }

    /// Returns the first near miss that the agent would meet. Widths are slow to measure, so they are measured only
    /// along a candidate chain.
    std::optional<Violation> find_near_miss(std::uint32_t start) {
        constexpr std::size_t max_measurement_count = 12;
        for (std::size_t measurement_count = 0; measurement_count <= max_measurement_count; ++measurement_count) {
            const std::vector<BlockedConnection*> chain = find_chain(start);
            if (chain.empty()) break;
            const auto unmeasured = std::ranges::find(chain, false, &BlockedConnection::width_measured);
            if (unmeasured == chain.end()) return chain.front()->violations.back();
            measure_width(**unmeasured, get_probe());
        }
        return std::nullopt;
    }

    /// A roof or the top of a wall is open to the sky, and ends where the walls under it do.
    [[nodiscard]] bool is_roof(const Segment& segment) const {
        const Agent& agent = context_.config.agent;
        std::vector<BoundarySample> boundary;
        for (const std::uint32_t polygon : region_polygons_[get_region(segment.centre.polygon)])
            if (&segmentation_.get_segment(polygon) == &segment) sample_boundary(view_, polygon, boundary);
        std::size_t sample_count = 0, covered_count = 0, on_wall_count = 0;
        for (std::size_t i = 0; i < boundary.size(); i += 1 + boundary.size() / 32, ++sample_count) {
            const Vec3 point = boundary[i].location.position;
            const Vec2 inner = plan(point) - boundary[i].outward * (agent_height_ / 2);
            const Vec2 outer = plan(point) + boundary[i].outward * (2 * agent.radius + agent_height_ / 2);
            covered_count += intersects_geometry(plan(point), plan(point),
                                                 {point.y + agent_height_ / 2, point.y + 3 * agent_height_})
                                 ? 1
                                 : 0;
            const float below = point.y - agent_height_ / 2;
            on_wall_count += intersects_geometry(inner, outer, {below, below + 0.01F}) ? 1 : 0;
        }
        return 2 * covered_count < sample_count && 2 * on_wall_count > sample_count;
    }

    [[nodiscard]] bool intersects_geometry(Vec2 a, Vec2 b, Interval heights) const {
        return index_->has_matching_triangle(
            compute_segment_bounds(a, b, 0.01F, heights), [&](const Triangle& triangle) {
                return context_.level.get_tags(triangle).role != Role::ignored &&
                       ClippedTriangle(triangle).clip(&Vec3::y, heights).compute_distance(a, b) < 0.01F;
            });
    }

    const BakeContext& context_;
    const BuildMesh& build_mesh_;
    const detail::NavMeshView& view_;
    const StoreyLayout& layout_;
    const SurfaceSegmentation& segmentation_;
    const Storeys& storeys_;
    std::vector<Warning>& warnings_;
    float agent_height_;
    Partition regions_;
    /// For each storey; null if it has no substantial segment.
    std::vector<const Segment*> largest_segments_;
    /// For each region.
    std::vector<bool> reached_;
    std::vector<std::vector<std::uint32_t>> region_polygons_;
    std::map<std::uint32_t, std::vector<BlockedConnection>> blocked_connections_;
    std::optional<LevelIndex> index_;
    PerThread<ProfileProbe> probes_;
};

}  // namespace

void report_unreachable_floors(const BakeContext& context, const BuildMesh& build_mesh, const detail::NavMeshView& view,
                               const StoreyAnalysis& analysis, BakeDiagnostics& diagnostics) {
    report_disconnected_stairs(context, view, analysis.segmentation, diagnostics);
    // With seeds, pruning has left only floor that is reachable from one.
    if (analysis.layout.floors.size() > 1 && context.level.seeds.empty())
        UnreachableFloorReporter(context, build_mesh, view, analysis, diagnostics.warnings).report();
}

}  // namespace navgraph::baker
