#include <memory>
#include <mutex>
#include <thread>

#include <navgraph/navgraph.hpp>

#include "integration/pipeline/pipeline_test.hpp"

namespace navgraph::baker {
namespace {

using InGame = PipelineTest;

TEST_F(InGame, DetectsWhetherTheGraphCameFromTheLoadedBytes) {
    project.write_square("square", 10);
    const Graph graph = load_or_bake({project / "square.gltf"}, options);
    const auto check_source_file = [&](const char* name) {
        return check_source(graph, read_whole_file(project / name));
    };
    EXPECT_TRUE(check_source_file("square.gltf").fresh());
    EXPECT_STREQ(check_source_file("square.bin").warning(), "");
    project.write_square("square", 11);
    const Freshness freshness = check_source_file("square.bin");
    EXPECT_EQ(freshness.state, Freshness::State::stale);
    EXPECT_THAT(freshness.warning(), testing::AllOf(HasSubstr("stale"), HasSubstr("square.gltf")));
}

TEST_F(InGame, CookedLevelsCompareTheGeometryHash) {
    const Graph graph = load_graph(bake(make_hall()).bytes, "hall");
    EXPECT_EQ(navgraph::geometry_hash(graph), geometry_hash(make_hall()));
    EXPECT_TRUE(check_geometry_hash(graph, geometry_hash(make_hall())).fresh());
    EXPECT_THAT(check_geometry_hash(graph, geometry_hash(make_hall({20, 0, 6}))).warning(), HasSubstr("stale"));
    EXPECT_EQ(check_source(graph, {}).state, Freshness::State::unknown);
}

// These two classes are the example in docs/asset-pipeline.md.
class CurrentGraph {
public:
    void replace(Graph graph) {
        auto next = std::make_shared<const Graph>(std::move(graph));
        const std::lock_guard lock(mutex_);
        graph_.swap(next);
    }
    std::shared_ptr<const Graph> get() {
        const std::lock_guard lock(mutex_);
        return graph_;
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const Graph> graph_;
};

class Pathfinder {
public:
    Query& query(CurrentGraph& current) {
        if (auto latest = current.get(); latest != graph_) {
            query_.emplace(*latest);
            graph_ = std::move(latest);
        }
        return *query_;
    }

private:
    std::shared_ptr<const Graph> graph_;
    std::optional<Query> query_;
};

TEST_F(InGame, AGraphIsSwappedWhileOtherThreadsQueryTheOld) {
    const std::array versions{bake(make_hall()).bytes, bake(make_hall({20, 0, 6})).bytes};
    CurrentGraph current;
    current.replace(load_graph(versions[0], "hall"));
    const std::weak_ptr<const Graph> first = current.get();
    std::atomic<int> straight_count = 0, detour_count = 0, failure_count = 0;
    std::vector<std::jthread> workers;
    workers.reserve(3);
    for (int i = 0; i < 3; ++i)
        workers.emplace_back([&](const std::stop_token& stop) {
            Pathfinder pathfinder;
            Path path;
            while (!stop.stop_requested()) {
                if (pathfinder.query(current).find_path({18, 0, 6}, {22, 0, 6}, path) != Status::found) ++failure_count;
                ++(path.length() < 4.05F ? straight_count : detour_count);
                std::this_thread::yield();
            }
        });
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    for (std::size_t swap_count = 0; std::min<int>(straight_count, detour_count) < 300 || !first.expired();
         ++swap_count) {
        ASSERT_LT(std::chrono::steady_clock::now(), deadline);
        current.replace(load_graph(versions[swap_count % 2], "hall"));
    }
    workers.clear();
    EXPECT_EQ(failure_count, 0);
}

}  // namespace
}  // namespace navgraph::baker
