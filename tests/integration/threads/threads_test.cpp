// Threads share every object that the manual allows them to, and must get the same results with no data race.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <thread>
#include <vector>

#include <navgraph/navgraph.hpp>

using namespace navgraph;

int main(int argc, char** argv) {
    std::ifstream file(argc > 1 ? argv[1] : "", std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const auto graph = Graph::load(std::as_bytes(std::span(bytes)));
    if (!graph) return std::puts(graph.error().message()), 1;
    const NodeGraph nodes = *NodeGraph::load(*graph);
    Filter filter = *Filter::create(*graph);
    Obstacles obstacles = *Obstacles::create(nodes);
    InfluenceMap influence_map = *InfluenceMap::create(nodes);
    FlowField field;
    const Vec3 goal{26, 10.8F, 10};
    ObstacleId id{};
    NodeQuery setup_query(nodes);
    for (const Status status :
         {filter.set_travel_factor(Travel::stairs, 2), obstacles.add(Cylinder{{10, 0, 10}, 1, 2}, id),
          setup_query.set_filter(&filter), setup_query.set_obstacles(&obstacles),
          setup_query.add_influence({goal}, influence_map), setup_query.build_field({&goal, 1}, field)})
        if (status != Status::found) return std::puts(to_string(status)), 1;

    const auto run_queries = [&](double& total) {
        Query query(*graph);
        NodeQuery node_query(nodes);
        query.set_filter(&filter);
        query.set_obstacles(&obstacles);
        node_query.set_filter(&filter);
        node_query.set_obstacles(&obstacles);
        Path path;
        MovementRange range;
        FlowSample sample;
        FollowStep step;
        PathFollower follower;
        follower.set_target(goal);
        SurfacePoint point;
        std::uint64_t seed = 1;
        for (int i = 0; i < 100 && query.random_point(seed, point) == Status::found; ++i) {
            if (query.find_path(point.position, goal, path) == Status::found) total += path.cost();
            if (node_query.find_path(point.position, goal, path, {.influence = &influence_map}) == Status::found)
                total += path.cost();
            if (node_query.find_range(point.position, 5, range) == Status::found) total += range.nodes().back().cost;
            if (node_query.sample_field(field, point.position, sample) == Status::found) total += sample.cost;
            if (follower.step(query, point.position, 3, 1, step) == Status::found) total += step.position.x;
        }
    };
    double single_threaded_total = 0;
    run_queries(single_threaded_total);
    std::vector<double> totals(4);
    std::vector<std::thread> threads;
    threads.reserve(totals.size());
    for (double& total : totals) threads.emplace_back(run_queries, std::ref(total));
    for (std::thread& thread : threads) thread.join();
    std::printf("single-threaded total %f, multi-threaded total %f\n", single_threaded_total, totals[0]);
    return single_threaded_total > 1000 && totals == std::vector(totals.size(), single_threaded_total) ? 0 : 1;
}
