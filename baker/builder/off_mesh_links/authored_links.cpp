#include "builder/off_mesh_links/authored_links.hpp"

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "navmesh/snap.hpp"

namespace navgraph::baker {
namespace {

// Designers put markers on the edge of a ledge or at head height, where the agent's centre cannot be.
std::optional<detail::NavLocation> snap_marker(const detail::NavMeshView& view, Vec3 position,
                                               bool searches_sideways = true) {
    const Agent& agent = view.surface->world.agent;
    detail::ReachableComponents unused(Allocator{});
    detail::NavLocation location;
    const SnapOptions options{.sideways = searches_sideways ? 1 + agent.radius : 0, .down = 1.5F * agent.height};
    if (detail::snap_to_mesh(view, position, options, unused, location) != Status::found) return std::nullopt;
    return location;
}

}  // namespace

OffMeshLinkSet snap_authored_links(const Level& level, const detail::NavMeshView& view,
                                   std::vector<Warning>& warnings) {
    OffMeshLinkSet off_mesh;
    for (const LinkRequest& link : level.links) {
        const auto snap_end = [&](Vec3 end, const char* verb) {
            const auto location = snap_marker(view, end);
            if (!location)
                warnings.push_back(
                    {"link_off_floor",
                     fmt::format("link \"{}\" {} at {}, where the agent has no floor to stand on, so it is left "
                                 "out; move that end, or lower agent.radius if the floor is narrow",
                                 link.name, verb, format_position(end)),
                     end, link.name});
            return location;
        };
        const auto from = snap_end(link.from, "starts");
        const auto to = snap_end(link.to, "ends");
        if (!from || !to) continue;
        const float cost = std::min(link.cost.value_or(distance(from->position, to->position)), formats::max_cost);
        off_mesh.add({link.name, from->position, to->position, cost, Travel::link, link.two_way},
                     {from->polygon, to->polygon});
    }
    return off_mesh;
}

std::vector<std::uint32_t> snap_seeds(const Level& level, const detail::NavMeshView& view,
                                      std::vector<Warning>& warnings) {
    std::vector<std::uint32_t> polygons;
    for (const Seed& seed : level.seeds) {
        if (const auto location = snap_marker(view, seed.position)) {
            polygons.push_back(location->polygon);
            continue;
        }
        warnings.push_back(
            {"seed_off_floor",
             fmt::format(
                 "seed {}at {} is not on a walkable surface, so it has no effect; move it, or correct it under seeds",
                 seed.name.empty() ? "" : fmt::format("\"{}\" ", seed.name), format_position(seed.position)),
             seed.position, seed.name});
    }
    return polygons;
}

std::vector<std::uint32_t> find_polygons_under_seeds(const Level& level, const detail::NavMeshView& view) {
    std::vector<std::uint32_t> polygons;
    for (const Seed& seed : level.seeds)
        if (const auto location = snap_marker(view, seed.position, false)) polygons.push_back(location->polygon);
    return polygons;
}

}  // namespace navgraph::baker
