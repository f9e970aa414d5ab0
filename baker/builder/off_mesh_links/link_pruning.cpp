#include <map>
#include <tuple>

#include "builder/off_mesh_links/jump_links.hpp"

namespace navgraph::baker {
namespace {

// In agent heights.
constexpr float link_spacing = 2.5F;
constexpr float min_saving = 2;

/// A bounded A* search that tests whether a short walk connects two locations. It may overestimate the length slightly,
/// but never underestimates it.
class BoundedWalkSearch {
public:
    BoundedWalkSearch(const detail::NavMesh& mesh, const Partition& islands)
        : mesh_(mesh), islands_(islands), visited_(mesh.polygons.size()) {}

    bool is_within_distance(const detail::NavLocation& from, const detail::NavLocation& to, float max_distance) {
        if (islands_.labels[from.polygon] != islands_.labels[to.polygon] ||
            distance(from.position, to.position) > max_distance)
            return false;
        const Vec2 goal = plan(to.position);
        ++generation_;
        open_.assign(1, {0, from.polygon, 0, plan(from.position)});
        while (!open_.empty()) {
            std::ranges::pop_heap(open_, has_lower_priority);
            const OpenEntry entry = open_.back();
            open_.pop_back();
            if (entry.polygon == to.polygon) return true;
            if (std::exchange(visited_[entry.polygon], generation_) == generation_) continue;
            const std::span<const detail::Edge> edges = mesh_.get_edges(entry.polygon);
            for (std::size_t i = 0, previous = edges.size() - 1; i < edges.size(); previous = i++) {
                const auto [a, neighbour] = edges[previous];
                if (neighbour == no_index || visited_[neighbour] == generation_) continue;
                const Vec2 point = detail::find_shortest_crossing(entry.point, goal, a, edges[i].from);
                const float path_length = entry.path_length + distance(entry.point, point);
                if (const float estimate = path_length + distance(point, goal); estimate <= max_distance) {
                    open_.push_back({estimate, neighbour, path_length, point});
                    std::ranges::push_heap(open_, has_lower_priority);
                }
            }
        }
        return false;
    }

private:
    struct OpenEntry {
        float estimate;
        std::uint32_t polygon;
        float path_length;
        Vec2 point;
    };

    // A total order, so that every standard library's heap gives the same result.
    static bool has_lower_priority(const OpenEntry& a, const OpenEntry& b) {
        return std::tie(a.estimate, a.polygon, a.path_length, a.point.x, a.point.z) >
               std::tie(b.estimate, b.polygon, b.path_length, b.point.x, b.point.z);
    }

    const detail::NavMesh& mesh_;
    const Partition& islands_;
    std::vector<std::uint32_t> visited_;
    std::uint32_t generation_ = 0;
    std::vector<OpenEntry> open_;
};

class LinkPruner {
public:
    LinkPruner(const detail::NavMeshView& view, const Partition& islands)
        : walk_search_(*view.mesh, islands),
          agent_height_(view.surface->world.agent.height),
          spacing_(link_spacing * agent_height_) {}

    /// Accepts `candidate` unless walking, or an accepted link, is nearly as short.
    bool try_add(const JumpLinkCandidate& candidate) {
        if (has_equivalent_link(candidate.from, candidate.to) &&
            (!candidate.two_way || has_equivalent_link(candidate.to, candidate.from)))
            return false;
        if (walk_search_.is_within_distance(candidate.from, candidate.to,
                                            1.5F * candidate.length() + min_saving * agent_height_))
            return false;
        accepted_[get_cell(candidate.from.position)].push_back({candidate.from, candidate.to});
        if (candidate.two_way) accepted_[get_cell(candidate.to.position)].push_back({candidate.to, candidate.from});
        return true;
    }

private:
    using GridCell = std::pair<std::int32_t, std::int32_t>;

    [[nodiscard]] GridCell get_cell(Vec3 point) const {
        return {detail::floor_to_int(point.x / spacing_), detail::floor_to_int(point.z / spacing_)};
    }

    bool has_equivalent_link(const detail::NavLocation& from, const detail::NavLocation& to) {
        const auto [x, z] = get_cell(from.position);
        for (std::int32_t column = x - 1; column <= x + 1; ++column)
            for (auto cell = accepted_.lower_bound({column, z - 1});
                 cell != accepted_.end() && cell->first <= GridCell{column, z + 1}; ++cell)
                for (const auto& [start, end] : cell->second)
                    if (distance(from.position, start.position) <= spacing_ &&
                        walk_search_.is_within_distance(end, to, 2 * spacing_) &&
                        walk_search_.is_within_distance(from, start, spacing_))
                        return true;
        return false;
    }

    BoundedWalkSearch walk_search_;
    float agent_height_, spacing_;
    /// The start and end of each accepted link direction, by the grid cell of its start.
    std::map<GridCell, std::vector<std::array<detail::NavLocation, 2>>> accepted_;
};

}  // namespace

std::vector<JumpLinkCandidate> prune_redundant_links(std::vector<JumpLinkCandidate> candidates,
                                                     const detail::NavMeshView& view, const Partition& islands) {
    // Shortest first. Among links of similar length, the one nearest the centre of its ledge is first.
    const float length_bucket = view.surface->world.agent.height / 4;
    std::ranges::stable_sort(candidates, {}, [&](const JumpLinkCandidate& candidate) {
        return std::tuple(!candidate.two_way, detail::floor_to_int(candidate.length() / length_bucket),
                          candidate.centre_distance);
    });
    LinkPruner pruner(view, islands);
    std::vector<JumpLinkCandidate> accepted;
    for (const JumpLinkCandidate& candidate : candidates)
        if (pruner.try_add(candidate)) accepted.push_back(candidate);
    return accepted;
}

}  // namespace navgraph::baker
