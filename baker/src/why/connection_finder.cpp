#include "why/connection_finder.hpp"

#include "builder/build_navmesh.hpp"
#include "builder/common/disjoint_sets.hpp"
#include "builder/common/parallel.hpp"

namespace navgraph::baker {
namespace {

// Size and climb limits are relaxed separately. Relaxing both would let a path enter narrow stairs from the side and
// report that step too.
Agent relax_size_limits(const Agent& agent) {
    return {agent.radius / 3, std::min(agent.height, std::max(0.55F * agent.height, 1.25F * agent.max_step)),
            agent.max_step, agent.max_slope};
}

Agent relax_climb_limits(const Agent& agent) {
    const float step = std::min(std::max(1.7F * agent.max_step, agent.height / 4), (agent.max_step + agent.height) / 2);
    return {agent.radius, agent.height, step, std::max(agent.max_slope, 70.0F)};
}

/// Returns `level` without obstacle roles, volumes, off-mesh links or seeds.
Level remove_restrictions(const Level& level) {
    Level unrestricted{level.imported, level.added, level.parts, level.areas};
    for (PartTags& tags : unrestricted.parts)
        if (tags.role == Role::obstacle) tags.role = Role::solid;
    return unrestricted;
}

Settings replace_agent(Settings settings, const Agent& agent) {
    settings.agent = agent;
    return settings;
}

float compute_search_margin(const Settings& settings) {
    const double quantum = std::max(BakeConfig(settings).quantum,
                                    BakeConfig(replace_agent(settings, relax_size_limits(settings.agent))).quantum);
    return std::max(static_cast<float>(quanta_per_chunk * quantum), get_probe_length(settings.agent));
}

float compute_plan_area(const SimdAabb& box) {
    const Float4::Floats size = (box.high - box.low).to_floats();
    return size[0] * size[2];
}

}  // namespace

ConnectionFinder::ConnectionFinder(const detail::NavSurface& surface, const LevelIndex& index, const Settings& settings)
    : view_(surface),
      index_(index),
      settings_(settings),
      margin_(compute_search_margin(settings)),
      component_bounds_(surface.world.component_count) {
    for (std::uint32_t polygon = 0; polygon < surface.mesh.polygons.size(); ++polygon) {
        SimdAabb& aabb = component_bounds_[view_.get_attributes(polygon).component];
        aabb = aabb.merged_with(SimdAabb(surface.mesh.compute_xz_bounds(polygon)));
    }
}

// A route visits each component once, so it lies within what is connected to the smaller component without passing
// through the larger one.
std::span<BlockedConnection> ConnectionFinder::find_connections(std::uint32_t first, std::uint32_t second) {
    if (first == second) return {};
    const auto get_size_key = [&](std::uint32_t component) {
        return std::pair(compute_plan_area(component_bounds_[component]), component);
    };
    const auto [island, mainland] = std::ranges::minmax(first, second, {}, get_size_key);
    auto cached = local_connections_.find({island, mainland});
    if (cached == local_connections_.end())
        cached = local_connections_.emplace(std::pair(island, mainland), search_locally(island, mainland)).first;
    if (cached->second) return *cached->second;
    if (!global_connections_) global_connections_ = search_within(std::nullopt).connections;
    return *global_connections_;
}

std::optional<std::vector<BlockedConnection>> ConnectionFinder::search_locally(std::uint32_t smaller_component,
                                                                               std::uint32_t larger_component) const {
    SimdAabb connected_bounds = compute_connected_bounds(smaller_component, larger_component, {});
    while (const std::optional<Bounds> search_bounds = compute_search_bounds(connected_bounds.to_bounds())) {
        SearchResult result = search_within(search_bounds);
        connected_bounds =
            connected_bounds.merged_with(compute_connected_bounds(smaller_component, larger_component, result));
        if (SimdAabb(*search_bounds).contains(SimdAabb(inflate(connected_bounds.to_bounds(), margin_))))
            return std::move(result.connections);
    }
    return std::nullopt;
}

// Growing in proportion to the size of `box` follows a long chain of components in few iterations.
std::optional<Bounds> ConnectionFinder::compute_search_bounds(const Bounds& box) const {
    const Bounds search_bounds = inflate(box, 1.5F * margin_ + distance(plan(box.min), plan(box.max)) / 4);
    const SimdAabb search_aabb(search_bounds), level_aabb(view_.surface->bounds);
    const bool is_small =
        compute_plan_area({max(search_aabb.low, level_aabb.low), min(search_aabb.high, level_aabb.high)}) <
        compute_plan_area(level_aabb) / 4;
    return is_small ? std::optional(search_bounds) : std::nullopt;
}

SimdAabb ConnectionFinder::compute_connected_bounds(std::uint32_t smaller_component, std::uint32_t larger_component,
                                                    const SearchResult& result) const {
    DisjointSets groups(component_bounds_.size());
    const auto unite_components = [&](std::uint32_t from_polygon, std::uint32_t to_polygon) {
        const std::uint32_t from = view_.get_attributes(from_polygon).component,
                            to = view_.get_attributes(to_polygon).component;
        if (from != larger_component && to != larger_component) groups.unite(from, to);
    };
    for (const auto [from, to] : view_.surface->world.link_polygons) unite_components(from, to);
    for (const BlockedConnection& connection : result.connections)
        unite_components(connection.from.polygon, connection.to.polygon);
    SimdAabb connected_bounds;
    for (std::uint32_t component = 0; component < component_bounds_.size(); ++component) {
        if (groups.find(component) != groups.find(smaller_component)) continue;
        connected_bounds = connected_bounds.merged_with(component_bounds_[component]);
        if (!result.region_bounds.empty())
            connected_bounds = connected_bounds.merged_with(result.region_bounds[component]);
    }
    return connected_bounds;
}

ConnectionFinder::SearchResult ConnectionFinder::search_within(const std::optional<Bounds>& search_bounds) const {
    std::vector<BoundarySample> boundary;
    for (std::uint32_t polygon = 0; polygon < view_.mesh->polygons.size(); ++polygon)
        if (!search_bounds || SimdAabb(*search_bounds).intersects(SimdAabb(view_.mesh->compute_xz_bounds(polygon))))
            sample_boundary(view_, polygon, boundary);
    const ProfileProbe probe(index_, BakeConfig(settings_));
    const Level& level = index_.get_level();

    const auto find_connections_for_agent = [&](const Agent& agent, const Level& relaxed_level) -> SearchResult {
        std::unique_ptr<detail::NavSurface> relaxed;
        try {
            relaxed = build_navmesh(relaxed_level, replace_agent(settings_, agent), search_bounds);
        } catch (const BakeError&) {
            // A smaller agent has smaller chunks, so a very large level may exceed the chunk limits. The straight
            // probes still apply.
            return {};
        }
        if (!relaxed) return {};
        SearchResult result = find_relaxed_connections(view_, boundary, detail::NavMeshView(*relaxed));
        ProfileProbe local_probe = probe;
        for (BlockedConnection& connection : std::exchange(result.connections, {}))
            if (trace_connection(connection, local_probe)) result.connections.push_back(std::move(connection));
        return result;
    };
    constexpr std::size_t batch_size = 256;
    const std::size_t batch_count = (boundary.size() + batch_size - 1) / batch_size;
    std::vector<SearchResult> partial_results(batch_count + 2);
    const auto search_with_smaller_agent = [&] {
        const Level unlinked{level.imported, level.added, level.parts, level.areas, level.volumes};
        partial_results[batch_count] = find_connections_for_agent(relax_size_limits(settings_.agent), unlinked);
    };
    const auto search_with_higher_climb_limits = [&] {
        partial_results[batch_count + 1] =
            find_connections_for_agent(relax_climb_limits(settings_.agent), remove_restrictions(level));
    };
    const auto probe_batch = [&](std::size_t batch) {
        ProfileProbe local_probe = probe;
        for (std::size_t i = batch * batch_size; i < std::min(boundary.size(), (batch + 1) * batch_size); ++i)
            probe_from_boundary(boundary[i], view_, local_probe, partial_results[batch].connections);
    };
    parallel_invoke([&] { parallel_invoke(search_with_smaller_agent, search_with_higher_climb_limits); },
                    [&] { parallel_for(batch_count, probe_batch); });
    SearchResult merged{.region_bounds = std::vector<SimdAabb>(component_bounds_.size())};
    for (SearchResult& partial : partial_results) {
        std::ranges::move(partial.connections, std::back_inserter(merged.connections));
        for (std::size_t i = 0; i < partial.region_bounds.size(); ++i)
            merged.region_bounds[i] = merged.region_bounds[i].merged_with(partial.region_bounds[i]);
    }
    return merged;
}

}  // namespace navgraph::baker
