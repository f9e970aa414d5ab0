#include "pathfinding/landmarks.hpp"

#include "pathfinding/corridor_search.hpp"
#include "pathfinding/landmark_distances.hpp"

namespace navgraph::detail {
namespace {

// A region with fewer sites is searched quickly with any heuristic.
constexpr std::size_t min_region_site_count = 24;

/// Selects ALT landmarks by farthest-point sampling, and is the policy of the searches from them. Off-mesh links count
/// as two-way, which can only lower costs, so the distances remain lower bounds.
class LandmarkBuilder {
public:
    static constexpr bool is_weighted = true;

    LandmarkBuilder(const NavSurface& surface, SearchData& data) : surface_(surface), data_(data) {
        view_.is_for_landmarks = true;
    }

    /// Returns `out_of_budget` if the searches take more than linear time, as with thousands of links in one polygon.
    Status build() {
        if (!create_sites() || !costs_.resize(sites_.size(), infinity) || !selector_.reset(sites_.size()) ||
            !order_.reserve(sites_.size()) || !data_.landmark_distances.resize(sites_.size()))
            return Status::out_of_memory;
        // Each region's first landmark is its first site.
        Array<std::uint32_t> region_ends(surface_.allocator);
        grant_budget();
        for (std::uint32_t site = 0; site < sites_.size(); ++site) {
            if (costs_[site] != infinity) continue;
            if (const Status status = search_from(site); status != Status::found) return status;
            if (!region_ends.push(static_cast<std::uint32_t>(order_.size()))) return Status::out_of_memory;
        }
        // By the triangle inequality, no two sites are further apart than twice the maximum cost from any one.
        const float max_cost = costs_.empty() ? 0 : std::ranges::max(costs_);
        data_.landmark_quantum = std::max(max_cost * (2.01F / INT16_MAX), 1e-6F);
        records_order_ = false;

        for (std::size_t landmark = 0; landmark < LandmarkDistances{}.size(); ++landmark) {
            grant_budget();
            for (std::uint32_t first = 0; const std::uint32_t end : region_ends) {
                const std::span region(order_.data() + std::exchange(first, end), order_.data() + end);
                if (region.size() < min_region_site_count) continue;
                const std::uint32_t farthest = store_distances(region, landmark);
                if (landmark + 1 == LandmarkDistances{}.size()) continue;
                if (const Status status = search_from(farthest); status != Status::found) return status;
            }
        }
        return Status::found;
    }

    [[nodiscard]] static float get_priority_limit() { return infinity; }
    [[nodiscard]] static std::optional<Vec2> get_goal() { return {}; }
    [[nodiscard]] float get_link_cost(std::uint32_t link_end) const { return view_.link_costs[link_end / 2]; }
    [[nodiscard]] bool accept_edge(std::uint32_t /*polygon*/, std::uint32_t neighbour, Vec2 /*left*/,
                                   Vec2 /*right*/) const {
        return view_.get_polygon_cost(neighbour) < infinity;
    }
    [[nodiscard]] float compute_priority(std::uint32_t index) const {
        const FunnelTree::Funnel& funnel = tree_.funnels[index];
        return std::min(tree_.vertices[funnel.left].cost, tree_.vertices[funnel.right].cost);
    }

    /// Prunes a funnel if another corridor is cheaper to its whole edge, via one of the ends.
    bool visit_funnel(std::uint32_t index) {
        record_new_vertices();
        const FunnelTree::Funnel& funnel = tree_.funnels[index];
        if (funnel.is_source()) return true;
        const FunnelTree::Vertex& left = tree_.vertices[funnel.left];
        const FunnelTree::Vertex& right = tree_.vertices[funnel.right];
        const float edge_cost =
            funnel.cost_per_metre * view_.get_slope(funnel.polygon).compute_walked_length(right.point - left.point);
        const auto is_bypassed = [&](const FunnelTree::Vertex& end, const FunnelTree::Vertex& other_end) {
            const float cost = costs_[data_.edge_sites[end.edge]] * 1.0001F;
            return cost < end.cost && cost + edge_cost < other_end.cost;
        };
        return !is_bypassed(left, right) && !is_bypassed(right, left);
    }

private:
    bool create_sites() {
        const NavMesh& mesh = surface_.mesh;
        for (std::uint32_t link_end = 0; link_end < 2 * surface_.world.links.size(); ++link_end)
            if (!sites_.push(surface_.get_link_end_location(link_end))) return false;
        if (!data_.edge_sites.resize(mesh.edges.size(), no_index)) return false;
        // The first pass starts each fan of edges at its boundary edge. The second finds the interior vertices.
        for (const bool is_boundary_pass : {true, false}) {
            for (std::uint32_t polygon = 0, edge = 0; polygon < mesh.polygons.size(); ++polygon) {
                for (const std::uint32_t end = edge + mesh.polygons[polygon].edge_count; edge < end; ++edge) {
                    if (data_.edge_sites[edge] != no_index ||
                        (mesh.edges[edge].neighbour == no_index) != is_boundary_pass ||
                        (is_boundary_pass && mesh.edges[mesh.get_previous_edge(polygon, edge)].neighbour == no_index))
                        continue;
                    label_vertex(polygon, edge);
                    if (!sites_.push({at_height(mesh.edges[edge].from, 0), polygon})) return false;
                }
            }
        }
        return true;
    }

    /// Gives the next site to the edges that start at the same vertex as `edge`.
    void label_vertex(std::uint32_t polygon, std::uint32_t edge) {
        const NavMesh& mesh = surface_.mesh;
        while (data_.edge_sites[edge] == no_index) {
            data_.edge_sites[edge] = static_cast<std::uint32_t>(sites_.size());
            const std::uint32_t previous = mesh.get_previous_edge(polygon, edge);
            if (mesh.edges[previous].neighbour == no_index) return;
            edge = mesh.find_twin_edge(polygon, previous);
            polygon = mesh.edges[previous].neighbour;
        }
    }

    void grant_budget() { remaining_work_ = 100'000 + 64 * (surface_.mesh.edges.size() + sites_.size()); }

    void lower_cost(std::uint32_t site, float cost) {
        cost = std::min(cost, 1e30F);
        if (records_order_ && costs_[site] == infinity && !order_.push(site)) return;
        costs_[site] = std::min(costs_[site], cost);
    }

    void record_new_vertices() {
        for (; recorded_vertex_count_ < tree_.vertices.size(); ++recorded_vertex_count_)
            if (const FunnelTree::Vertex& vertex = tree_.vertices[recorded_vertex_count_]; vertex.edge != no_index)
                lower_cost(data_.edge_sites[vertex.edge], vertex.cost);
    }

    Status search_from(std::uint32_t site) {
        recorded_vertex_count_ = 0;
        lower_cost(site, 0);
        if (!search_.start_search(view_, sites_[site], true)) return Status::out_of_memory;
        Status status = Status::out_of_budget;
        std::size_t work = 0;
        while (status == Status::out_of_budget && work <= remaining_work_) {
            status = search_.run_search(view_, *this, 16);
            work = search_.get_step_count() + search_.get_point_count();
        }
        remaining_work_ -= std::min(work, remaining_work_);
        record_new_vertices();
        for (const std::uint32_t link_end : search_.get_reached_link_ends())
            lower_cost(link_end, search_.get_link_end_cost(link_end));
        return status;
    }

    /// Moves the costs of `region` to the distances of `landmark`, and returns the next landmark.
    std::uint32_t store_distances(std::span<const std::uint32_t> region, std::size_t landmark) {
        std::uint32_t farthest = region[0];
        for (const std::uint32_t site : region) {
            const float cost = std::exchange(costs_[site], infinity);
            data_.landmark_distances[site][landmark] = to_landmark_distance(cost / data_.landmark_quantum);
            selector_.record_cost(site, cost, farthest);
        }
        return farthest;
    }

    const NavSurface& surface_;
    SearchData& data_;
    SearchView view_{NavMeshView(surface_), data_};
    CorridorSearch search_{surface_.allocator};
    const FunnelTree& tree_ = search_.get_tree();
    Array<NavLocation> sites_{surface_.allocator};
    Array<float> costs_{surface_.allocator};
    FarthestPointSelector selector_{surface_.allocator};
    /// The sites, grouped by region.
    Array<std::uint32_t> order_{surface_.allocator};
    bool records_order_ = true;
    std::size_t recorded_vertex_count_ = 0, remaining_work_ = 0;
};

}  // namespace

bool build_landmarks(const NavSurface& surface, SearchData& data) noexcept {
    const Status status = LandmarkBuilder(surface, data).build();
    if (status == Status::out_of_budget) data.landmark_distances = Array<LandmarkDistances>(surface.allocator);
    return status != Status::out_of_memory;
}

}  // namespace navgraph::detail
