#include <algorithm>
#include <chrono>
#include <memory>
#include <numeric>
#include <stdexcept>

#include <navgraph/baker/bake.hpp>
#include <navgraph/navgraph.hpp>

#include "compare_recast.hpp"
#include "support/detour_mesh.hpp"
#include "support/random.hpp"
#include "support/sample_points.hpp"

namespace navgraph::benchmark {
namespace {

using support::DetourMesh;
using EndpointPairs = std::vector<std::pair<Vec3, Vec3>>;

const baker::Settings benchmark_settings{.tile_size = 4, .nodes_per_tile = 5, .agent = {.radius = 0.4F}};
constexpr int recast_tile_cell_count = 128;
/// The node pool size of Detour's demo. It is doubled until no search exhausts the pool.
constexpr int min_search_node_count = 2048;

/// Runs `work`, and lowers `best` to its duration in seconds.
template <class Work>
void update_best_time(double& best, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = best == 0 ? seconds : std::min(best, seconds);
}

/// Recast's solo or tiled mesh.
struct RecastVariant {
    support::RecastOptions options;
    std::optional<support::RecastTiles> tiles;
    std::unique_ptr<DetourMesh> mesh;
    Metrics metrics;
    std::vector<double> query_times;
};

Allocator make_counting_allocator(std::size_t& allocated_bytes) {
    return {[](void* counter, std::size_t size) {
                *static_cast<std::size_t*>(counter) += size;
                return std::malloc(size);
            },
            [](void* counter, void* memory, std::size_t size) {
                *static_cast<std::size_t*>(counter) -= size;
                std::free(memory);
            },
            &allocated_bytes};
}

std::vector<std::byte> time_bakes(const baker::Scene& scene, const SampleCounts& counts,
                                  std::vector<RecastVariant>& recast_variants, ComparisonResult& result) {
    const support::RecastInput input(scene.triangles);
    std::vector<std::byte> bytes;
    for (int round = 0; round < counts.round_count; ++round) {
        update_best_time(result.navgraph_metrics.bake_seconds,
                         [&] { bytes = baker::bake(scene, benchmark_settings, {.threads = 1}).bytes; });
        for (RecastVariant& recast : recast_variants)
            update_best_time(recast.metrics.bake_seconds, [&] {
                recast.tiles = support::bake_with_recast(input, benchmark_settings.agent, recast.options);
            });
        update_best_time(result.two_thread_bake_seconds,
                         [&] { bytes = baker::bake(scene, benchmark_settings, {.threads = 2}).bytes; });
        std::erase_if(recast_variants, [](const RecastVariant& recast) { return !recast.tiles; });
    }
    if (recast_variants.empty()) throw std::runtime_error("Recast cannot bake this level");
    return bytes;
}

/// Samples uniformly from the pairs of points that every mesh connects.
EndpointPairs choose_pairs(const baker::Scene& scene, std::size_t count, Query& query,
                           std::vector<RecastVariant>& recast_variants) {
    const std::vector<Vec3> points =
        support::sample_standing_points({scene.triangles, benchmark_settings.agent}, 4 * count, 1);
    support::Random random(2);
    EndpointPairs pairs;
    Path path;
    for (std::size_t attempt_count = 0; !points.empty() && attempt_count < 200 * count && pairs.size() < count;
         ++attempt_count) {
        const Vec3 start = points[random.next_index(points.size())], goal = points[random.next_index(points.size())];
        const auto is_connected = [&](RecastVariant& recast) {
            return recast.mesh->find_component(start) == recast.mesh->find_component(goal) &&
                   recast.mesh->find_path(start, goal);
        };
        if (query.find_path(start, goal, path) == Status::found &&
            std::all_of(recast_variants.begin(), recast_variants.end(), is_connected))
            pairs.emplace_back(start, goal);
    }
    if (pairs.empty()) throw std::runtime_error("no pair of points is connected by both libraries");
    return pairs;
}

/// Gives Detour the smallest node pool that `pairs` need, and measures everything except the query time.
void prepare_detour(RecastVariant& recast, const EndpointPairs& pairs, const SampleCounts& counts) {
    int search_node_count = min_search_node_count;
    for (;; search_node_count = std::min(2 * search_node_count, DetourMesh::max_search_node_count)) {
        recast.mesh = std::make_unique<DetourMesh>(*recast.tiles, benchmark_settings.agent, search_node_count);
        recast.metrics.path_length = 0;
        for (const auto& [start, goal] : pairs)
            if (recast.mesh->find_path(start, goal))
                recast.metrics.path_length += support::compute_path_length(recast.mesh->get_waypoints());
        if (!recast.mesh->has_run_out_of_nodes() || search_node_count == DetourMesh::max_search_node_count) break;
    }
    recast.metrics.path_length /= static_cast<double>(pairs.size());
    recast.metrics.file_bytes = static_cast<double>(recast.tiles->get_size_bytes());
    recast.metrics.memory_bytes = static_cast<double>(recast.mesh->get_memory_bytes());
    for (int round = 0; round < counts.round_count; ++round)
        update_best_time(recast.metrics.load_seconds,
                         [&] { const DetourMesh loaded(*recast.tiles, benchmark_settings.agent, search_node_count); });
}

/// One pass over all the pairs, so that no query finds its own data still in the cache from its last run.
template <class FindPath>
void time_queries(const EndpointPairs& pairs, std::vector<double>& times, const FindPath& find_path) {
    times.resize(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        bool found = false;
        update_best_time(times[i], [&] { found = find_path(pairs[i].first, pairs[i].second); });
        if (!found) throw std::runtime_error("a path that was found once is not found again");
    }
}

void summarise_query_times(std::vector<double> times, Metrics& metrics) {
    std::sort(times.begin(), times.end());
    metrics.query_mean_seconds = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    metrics.query_p99_seconds = times[times.size() * 99 / 100];
}

Metrics select_best_metrics(const Metrics& a, const Metrics& b) {
    Metrics best;
    for (const auto metric :
         {&Metrics::bake_seconds, &Metrics::load_seconds, &Metrics::query_mean_seconds, &Metrics::query_p99_seconds,
          &Metrics::file_bytes, &Metrics::memory_bytes, &Metrics::path_length})
        best.*metric = std::min(a.*metric, b.*metric);
    return best;
}

}  // namespace

ComparisonResult run_comparison(const BenchmarkLevel& level, const SampleCounts& counts) {
    const baker::Scene scene = level.make_scene();
    ComparisonResult result{.level = &level, .triangle_count = scene.triangles.size()};
    std::vector<RecastVariant> recast_variants(2);
    recast_variants[1].options.tile_cell_count = recast_tile_cell_count;
    const std::vector<std::byte> bytes = time_bakes(scene, counts, recast_variants, result);
    result.navgraph_metrics.file_bytes = static_cast<double>(bytes.size());

    std::size_t allocated_bytes = 0;
    const Result<Graph> graph = Graph::load(bytes, make_counting_allocator(allocated_bytes));
    if (!graph) throw std::runtime_error(graph.error().message());
    for (int round = 0; round < counts.round_count; ++round)
        update_best_time(result.navgraph_metrics.load_seconds, [&] { static_cast<void>(Graph::load(bytes)); });
    Query query(*graph);

    for (RecastVariant& recast : recast_variants)
        recast.mesh = std::make_unique<DetourMesh>(*recast.tiles, benchmark_settings.agent);
    const EndpointPairs pairs = choose_pairs(scene, counts.pair_count, query, recast_variants);
    result.pair_count = pairs.size();
    result.navgraph_metrics.memory_bytes = static_cast<double>(allocated_bytes);
    for (RecastVariant& recast : recast_variants) prepare_detour(recast, pairs, counts);

    Path path;
    const auto find_navgraph_path = [&](Vec3 start, Vec3 goal) {
        return query.find_path(start, goal, path) == Status::found;
    };
    for (const auto& [start, goal] : pairs)
        if (find_navgraph_path(start, goal))
            result.navgraph_metrics.path_length +=
                support::compute_path_length(path.waypoints()) / static_cast<double>(pairs.size());

    std::vector<double> navgraph_times;
    for (int round = 0; round < counts.round_count; ++round) {
        time_queries(pairs, navgraph_times, find_navgraph_path);
        for (RecastVariant& recast : recast_variants)
            time_queries(pairs, recast.query_times,
                         [&](Vec3 start, Vec3 goal) { return recast.mesh->find_path(start, goal); });
    }
    summarise_query_times(navgraph_times, result.navgraph_metrics);
    for (RecastVariant& recast : recast_variants) summarise_query_times(recast.query_times, recast.metrics);
    result.recast_metrics = select_best_metrics(recast_variants.front().metrics, recast_variants.back().metrics);
    return result;
}

}  // namespace navgraph::benchmark
