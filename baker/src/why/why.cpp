#include <navgraph/baker/why.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <navgraph/baker/check.hpp>
#include <navgraph/baker/files.hpp>

#include "builder/build_navmesh.hpp"
#include "builder/common/format_position.hpp"
#include "graph/graph_data.hpp"
#include "io/text.hpp"
#include "navmesh/snap.hpp"
#include "pipeline/bake_prepared.hpp"
#include "why/connection_finder.hpp"
#include "why/off_graph.hpp"
#include "why/remedy.hpp"
#include "why/route.hpp"

namespace navgraph::baker {
namespace {

float get_agent_limit(ViolationCause cause, const Agent& agent) {
    switch (cause) {
        case ViolationCause::narrow:
        case ViolationCause::wall:
            return 2 * agent.radius;
        case ViolationCause::low:
            return agent.height;
        case ViolationCause::step:
            return agent.max_step;
        case ViolationCause::slope:
            return agent.max_slope;
        case ViolationCause::gap:
            return agent.jump_distance;
        default:
            return 0;
    }
}

Obstacle make_obstacle(const BlockedConnection& connection, Barrier rule, Vec3 position) {
    return {.rule = rule, .position = position, .from = connection.from.position, .to = connection.to.position};
}

Obstacle make_one_way_obstacle(const BlockedConnection& connection, const OffMeshLink& link) {
    Obstacle obstacle = make_obstacle(connection, Barrier::one_way, link.to);
    const std::string ends = fmt::format("from {} to {}", format_position(link.from), format_position(link.to));
    if (link.kind == Travel::link) {
        obstacle.message = fmt::format("link \"{}\" is one-way, {}", link.name, ends);
        obstacle.remedy = "give it two_way: true, or remove its nav_one_way";
        obstacle.objects.emplace_back(link.name);
    } else {
        obstacle.measured = link.from.y - link.to.y;
        obstacle.message = fmt::format("{} of {:.2f} m is one-way, {}", link.kind == Travel::drop ? "drop" : "jump",
                                       obstacle.measured, ends);
        obstacle.remedy = "build stairs or a ramp; or " + format_link_remedy(link.to, link.from);
    }
    return obstacle;
}

Obstacle make_gap_obstacle(const BlockedConnection& connection) {
    const Vec3 from = connection.from.position, to = connection.to.position;
    Obstacle obstacle = make_obstacle(connection, Barrier::gap, (from + to) * 0.5F);
    obstacle.measured = distance(from, to);
    obstacle.message =
        fmt::format("no connection from the floor at {} to the floor at {}, {:.1f} m away and {:.1f} m {}",
                    format_position(from), format_position(to), distance(plan(from), plan(to)), std::abs(to.y - from.y),
                    to.y < from.y ? "lower" : "higher");
    obstacle.remedy = "connect them with walkable geometry; or " + format_link_remedy(from, to);
    return obstacle;
}

std::optional<detail::NavLocation> snap_point(const detail::NavMeshView& view, Vec3 point, const SnapOptions& options) {
    detail::ReachableComponents scratch(Allocator{});
    detail::NavLocation location;
    const Status status = detail::snap_to_mesh(view, point, options, scratch, location);
    if (status == Status::out_of_memory) throw std::bad_alloc();
    return status == Status::found ? std::optional(location) : std::nullopt;
}

/// The analysis state for the current version of the level, with pruning disabled.
class ReachabilityAnalysis {
public:
    ReachabilityAnalysis(const Graph& graph, const LevelSource& source)
        : settings_(source.settings), prepared_(source.scene, source.settings), surface_(&graph.data().surface) {
        Level& level = prepared_.level;
        const std::optional<BakeRecord> record = read_record(graph.provenance());
        is_fresh_ = record && record->algorithm_version == algorithm_version &&
                    record->geometry_hash == prepared_.digest.hash &&
                    record->settings == get_non_default_settings(settings_);
        has_seeds_ = !level.seeds.empty();
        level.prunes_by_seeds = false;
        settings_.min_island_area = 0;
        if (!is_fresh_ || record->pruned.count > 0) {
            rebaked_ = build_navmesh(level, settings_);
            if (!rebaked_) throw BakeError("the current level has no walkable surface for the agent");
            surface_ = rebaked_.get();
        }
        // The margin includes surfaces that the agent cannot use but excludes distant stray triangles.
        const float margin =
            std::max(distance(surface_->bounds.min, surface_->bounds.max), 32 * settings_.agent.height);
        index_.emplace(level, BakeConfig(settings_), inflate(surface_->bounds, margin));
        probe_.emplace(*index_, BakeConfig(settings_));
        connection_finder_.emplace(*surface_, *index_, settings_);
    }

    /// `endpoints` are the start and the goal, already snapped to the graph where `on_graph` is set.
    void explain(const std::array<Vec3, 2>& endpoints, std::array<bool, 2> on_graph, const SnapOptions& snap,
                 Explanation& explanation) {
        const detail::NavMeshView view(*surface_);
        const std::array locations{snap_point(view, endpoints[0], snap), snap_point(view, endpoints[1], snap)};
        const auto explain_endpoint = [&](std::size_t end, const char* endpoint_name) {
            if (!locations[end])
                explanation.obstacles.push_back(explain_off_graph(endpoint_name, endpoints[end], view, *probe_));
            else if (!on_graph[end] && is_fresh_)
                explanation.obstacles.push_back(make_pruned_obstacle(endpoint_name, locations[end]->position));
        };
        explain_endpoint(0, "start");
        if (locations[0] && locations[1]) add_route(view, *locations[0], *locations[1], explanation);
        explain_endpoint(1, "goal");
        if (explanation.obstacles.empty())
            explanation.obstacles.push_back({.rule = Barrier::off_graph,
                                             .position = endpoints[on_graph[0] ? 1 : 0],
                                             .message = "the graph is stale: the current level has a path",
                                             .remedy = "bake it again",
                                             .from = endpoints[0],
                                             .to = endpoints[1]});
    }

private:
    [[nodiscard]] Obstacle make_pruned_obstacle(const char* endpoint_name, Vec3 position) const {
        return {.rule = Barrier::excluded,
                .position = position,
                .message =
                    fmt::format("the floor under the {} {} was pruned by {}", endpoint_name, format_position(position),
                                has_seeds_ ? "seeds or min_island_area" : "min_island_area"),
                .remedy = has_seeds_ ? "connect it to the rest of the level, or put a seed on it"
                                     : "connect it to the rest of the level, or lower that setting",
                .from = position,
                .to = position};
    }

    struct VerifiedStep {
        RouteStep step;
        std::optional<Agent> passing_agent;
    };

    /// If no agent passes a marginal barrier, its severity was underestimated, so it is penalized and the search is
    /// repeated.
    std::vector<VerifiedStep> find_route(const detail::NavMeshView& view, const detail::NavLocation& start,
                                         const detail::NavLocation& goal) {
        constexpr int max_attempt_count = 6;
        constexpr float max_marginal_severity = 4;
        const std::span<BlockedConnection> connections = connection_finder_->find_connections(
            view.get_attributes(start.polygon).component, view.get_attributes(goal.polygon).component);
        std::vector<std::pair<BlockedConnection*, float>> penalized;
        std::vector<VerifiedStep> route;
        for (int attempt = 0; attempt < max_attempt_count; ++attempt) {
            const std::size_t penalized_count = penalized.size();
            route.clear();
            // The changes accumulate, so that the last agent passes every step.
            Agent agent = settings_.agent;
            for (const RouteStep& step : find_least_blocked_route(view, connections, start, goal, *probe_)) {
                route.push_back({step, find_passing_agent(step.connection, agent, *index_, settings_)});
                agent = route.back().passing_agent.value_or(agent);
                if (route.back().passing_agent || step.source_connection == nullptr ||
                    step.source_connection->severity > max_marginal_severity ||
                    !std::ranges::all_of(step.connection.violations, is_agent_limit_violation))
                    continue;
                penalized.emplace_back(step.source_connection, step.source_connection->severity);
                step.source_connection->severity += max_marginal_severity;
            }
            if (penalized.size() == penalized_count) break;
        }
        // Restores the severities so that results do not depend on the order of queries.
        for (const auto& [connection, severity] : penalized) connection->severity = severity;
        return route;
    }

    /// If there would be a path with the level's inverted surfaces corrected, adds those that it needs and returns
    /// true.
    bool add_inverted_surfaces(Vec3 start, Vec3 goal, Explanation& explanation) const {
        constexpr std::size_t max_elimination_count = 8;
        const Level& level = prepared_.level;
        const auto is_reachable_with = [&](std::span<const InvertedSurface> corrected) {
            Level corrected_level = level;
            for (const InvertedSurface& surface : corrected)
                for (const std::uint32_t part : surface.parts) corrected_level.parts[part].double_sided = true;
            return is_reachable_after_rebake(corrected_level, settings_, start, goal);
        };
        std::vector<InvertedSurface> needed = level.inverted_surfaces;
        if (needed.empty() || !is_reachable_with(needed)) return false;
        std::ranges::stable_sort(needed, {},
                                 [&](const InvertedSurface& surface) { return distance(start, surface.position); });
        for (std::size_t i = needed.size(), count = 0; i-- > 0 && needed.size() > 1 && count < max_elimination_count;
             ++count) {
            std::vector<InvertedSurface> others = needed;
            others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
            if (is_reachable_with(others)) needed = std::move(others);
        }
        for (const InvertedSurface& surface : needed) {
            Obstacle obstacle{.rule = Barrier::gap,
                              .position = surface.position,
                              .message = surface.description,
                              .remedy = "flip the normals, or make the material double-sided",
                              .from = start,
                              .to = goal};
            if (const std::string& name = level.parts[surface.parts[0]].name; !name.empty()) obstacle.objects = {name};
            explanation.obstacles.push_back(std::move(obstacle));
        }
        return true;
    }

    void add_route(const detail::NavMeshView& view, const detail::NavLocation& start, const detail::NavLocation& goal,
                   Explanation& explanation) {
        std::vector<VerifiedStep> route = find_route(view, start, goal);
        if (!route.empty() && add_inverted_surfaces(start.position, goal.position, explanation)) return;
        if (!route.empty() && std::ranges::all_of(route, [](const VerifiedStep& verified) {
                return verified.passing_agent.has_value();
            })) {
            Agent& final_agent = *route.back().passing_agent;
            Bounds route_bounds = including({start.position, start.position}, goal.position);
            for (const VerifiedStep& verified : route)
                route_bounds = including(including(route_bounds, verified.step.connection.from.position),
                                         verified.step.connection.to.position);
            final_agent = fit_agent_to_route(final_agent, prepared_.level, settings_, start.position, goal.position,
                                             connection_finder_->compute_search_bounds(route_bounds));
            explanation.changes = format_agent_changes(settings_.agent, final_agent);
        }
        for (const auto& [step, passing_agent] : route) {
            if (step.connection.violations.empty())
                explanation.obstacles.push_back(step.reversed_link != nullptr
                                                    ? make_one_way_obstacle(step.connection, *step.reversed_link)
                                                    : make_gap_obstacle(step.connection));
            for (const Violation& violation : step.connection.violations)
                explanation.obstacles.push_back(make_violation_obstacle(step.connection, violation, passing_agent));
        }
    }

    [[nodiscard]] Obstacle make_violation_obstacle(const BlockedConnection& connection, const Violation& violation,
                                                   const std::optional<Agent>& passing_agent) const {
        const Agent& agent = settings_.agent;
        Obstacle obstacle = make_obstacle(connection, to_barrier(violation.cause), violation.position);
        obstacle.message = format_violation(violation, prepared_.level, agent);
        obstacle.objects = get_object_names(violation, prepared_.level);
        obstacle.limit = get_agent_limit(violation.cause, agent);
        if (violation.cause != ViolationCause::wall && obstacle.rule != Barrier::excluded)
            obstacle.measured = violation.measured;
        obstacle.passable_by = passing_agent;
        obstacle.remedy =
            format_level_remedy(violation, prepared_.level, agent) + "; or " +
            (passing_agent ? fmt::format("set {}", fmt::join(format_agent_changes(agent, *passing_agent), " and "))
                           : format_link_remedy(obstacle.from, obstacle.to));
        return obstacle;
    }

    Settings settings_;
    PreparedLevel prepared_;
    bool is_fresh_ = false, has_seeds_ = false;
    const detail::NavSurface* surface_;
    std::unique_ptr<detail::NavSurface> rebaked_;
    std::optional<LevelIndex> index_;
    std::optional<ProfileProbe> probe_;
    std::optional<ConnectionFinder> connection_finder_;
};

}  // namespace

const char* to_string(Barrier rule) {
    constexpr std::array names{"narrow", "low", "step", "slope", "gap", "one_way", "excluded", "off_graph"};
    return names[static_cast<std::size_t>(rule)];
}

LevelSource load_source(const Graph& graph, const std::filesystem::path& file, const Importer& importer) {
    const std::optional<BakeRecord> record = read_record(graph.provenance());
    if (!record || record->origin.level.empty())
        throw BakeError(fmt::format("{} was baked from memory, and records no level to analyse", path_text(file)));
    const BakeJob job = recorded_job(file, record->origin);
    if (std::error_code error; !std::filesystem::exists(job.level, error))
        throw BakeError(fmt::format("{} was baked from {}, which does not exist; the explanation needs the level file",
                                    path_text(file), path_text(job.level)));
    ResolvedSettings resolved = resolve_settings(job.level, job.settings);
    const auto agent = std::ranges::find(resolved.agents, record->origin.agent, &AgentSettings::name);
    if (agent == resolved.agents.end())
        throw BakeError(fmt::format("the settings no longer have the agent that {} was baked for", path_text(file)));
    return {importer(job.level, agent->settings).scene, std::move(agent->settings)};
}

class Explainer::State {
public:
    const Graph& graph;
    LevelSource source;
    std::unique_ptr<ReachabilityAnalysis> analysis;
};

Explainer::Explainer(const Graph& graph, LevelSource source) : state_(new State{graph, std::move(source)}) {
    validate(state_->source.settings);
}
Explainer::~Explainer() = default;
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer& Explainer::operator=(Explainer&&) noexcept = default;

Explanation Explainer::explain(Vec3 start, Vec3 goal, const SnapOptions& snap) {
    Path path;
    Explanation explanation{Query(state_->graph).find_path(start, goal, path, {.snap = snap})};
    if (explanation.status == Status::out_of_memory) throw std::bad_alloc();
    if (explanation.status == Status::invalid_argument)
        throw BakeError("a position or a snap distance is out of range");
    if (explanation.status == Status::found) return explanation;

    // If no reachable surface is near the goal, the explanation uses the nearest surface.
    SnapOptions nearest_snap = snap;
    if (nearest_snap.mode == SnapMode::reachable) nearest_snap.mode = SnapMode::nearest;
    std::array endpoints{start, goal};
    std::array<bool, 2> on_graph{};
    for (std::size_t end = 0; end < 2; ++end) {
        const auto location =
            snap_point(detail::NavMeshView(state_->graph.data().surface), endpoints[end], nearest_snap);
        on_graph[end] = location.has_value();
        if (location) endpoints[end] = location->position;
    }
    if (!state_->analysis) state_->analysis = std::make_unique<ReachabilityAnalysis>(state_->graph, state_->source);
    state_->analysis->explain(endpoints, on_graph, nearest_snap, explanation);
    return explanation;
}

}  // namespace navgraph::baker
