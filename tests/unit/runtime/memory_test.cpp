#include <xxhash.h>

#include <navgraph/formats/container.hpp>
#include <navgraph/formats/hash.hpp>

#include "unit/runtime/test_world.hpp"

namespace navgraph::support {
namespace {

struct AllocationTracker {
    Allocator make_allocator() {
        return {[](void* user, std::size_t size) -> void* {
                    AllocationTracker& tracker = *static_cast<AllocationTracker*>(user);
                    if (tracker.allocation_count++ == tracker.failing_index) return nullptr;
                    tracker.allocated_bytes += size;
                    return std::malloc(size);
                },
                [](void* user, void* memory, std::size_t size) {
                    static_cast<AllocationTracker*>(user)->allocated_bytes -= size;
                    std::free(memory);
                },
                this};
    }
    std::size_t allocation_count = 0, failing_index = SIZE_MAX, allocated_bytes = 0;
};

template <class Factory>
auto retry_on_out_of_memory(Factory create) {
    auto first = create();
    if (first) return *std::move(first);
    EXPECT_EQ(first.error().code, Error::Code::out_of_memory);
    return *create();
}

/// Uses every part of the runtime, and retries a call whose allocation failed.
struct RuntimeScenario {
    RuntimeScenario(std::span<const std::byte> bytes, AllocationTracker& tracker)
        : graph(retry_on_out_of_memory([&] { return Graph::load(bytes, tracker.make_allocator()); })) {
        query.set_filter(&filter);
        query.set_obstacles(&obstacles);
        node_query.set_filter(&filter);
        node_query.set_obstacles(&obstacles);
    }

    std::vector<float> run_queries() {
        std::vector<float> result;
        const auto run_query = [&](auto call) {
            Status status = call();
            if (status == Status::out_of_memory) status = call();
            EXPECT_LE(status, Status::partial) << "call " << result.size() / 2;
            result.insert(result.end(), {static_cast<float>(status), path.cost()});
        };
        const Vec3 start{1, 0, 9};
        const std::array<Vec3, 2> goals{{{25, deck_height, 9}, {20, deck_height, 18}}};
        std::array<ObstacleId, 3> ids{};
        std::uint32_t index = 0;
        std::uint64_t seed = 1;
        SurfacePoint point;
        FlowSample sample;
        FollowStep step;
        run_query([&] { return query.find_path(start, goals[0], path); });
        run_query([&] { return node_query.build_field(goals, field); });
        run_query([&] { return obstacles.add(Cylinder{{9, 0, 6}, 2, 1}, ids[0]); });
        run_query([&] { return obstacles.add(Box{{10, 0, 5}, {1, 1, 4}, {1, 2}}, ids[1], 2); });
        run_query([&] { return obstacles.add(Bounds{{26, 0, 8}, {27.3F, 5, 12}}, ids[2]); });
        run_query([&] { return node_query.update_field(field); });
        run_query([&] { return node_query.sample_field(field, start, sample); });
        run_query([&] { return query.find_path(start, goals[0], path); });
        run_query([&] { return query.find_path(start, {50, 0, 9}, path, {.allow_partial = true}); });
        run_query([&] { return query.find_nearest(start, goals, path, index); });
        run_query([&] { return query.random_reachable_point(start, seed = 1, point); });
        run_query([&] { return node_query.add_influence({start}, influence_map); });
        run_query([&] { return node_query.find_path(start, goals[0], path); });
        run_query([&] { return node_query.find_range(start, 30, range); });
        run_query([&] { return range.path_to(range.nodes().back().node, path); });
        follower.set_target(goals[0]);
        run_query([&] { return follower.step(query, start, 1, 100, step); });
        for (const ObstacleId id : ids) run_query([&] { return obstacles.remove(id); });
        result.insert(result.end(), {sample.cost, step.position.x});
        return result;
    }

    Graph graph;
    NodeGraph nodes = retry_on_out_of_memory([&] { return NodeGraph::load(graph); });
    Filter filter = retry_on_out_of_memory([&] { return Filter::create(graph); });
    Obstacles obstacles = retry_on_out_of_memory([&] { return Obstacles::create(nodes); });
    InfluenceMap influence_map = retry_on_out_of_memory([&] { return InfluenceMap::create(nodes); });
    Query query{graph};
    NodeQuery node_query{nodes};
    Path path;
    MovementRange range;
    FlowField field;
    PathFollower follower;
};

std::vector<std::byte> bake_deck_level() { return BakedLevel(make_deck_level(), make_deck_settings()).result.bytes; }

TEST(Memory, NothingIsAllocatedOnceWarm) {
    AllocationTracker tracker;
    RuntimeScenario scenario(bake_deck_level(), tracker);
    for (int round = 0; round < 3; ++round) scenario.run_queries();
    const std::size_t allocation_count = tracker.allocation_count;
    for (int round = 0; round < 30; ++round) scenario.run_queries();
    EXPECT_EQ(tracker.allocation_count, allocation_count);
}

TEST(Memory, AnyAllocationMayFailWithoutALeakOrAWrongResultAfterwards) {
    const std::vector<std::byte> bytes = bake_deck_level();
    AllocationTracker baseline;
    const std::vector<float> expected = RuntimeScenario(bytes, baseline).run_queries();
    ASSERT_GT(baseline.allocation_count, 100U);
    for (std::size_t failing_index = 0; failing_index < baseline.allocation_count; ++failing_index) {
        AllocationTracker tracker{.failing_index = failing_index};
        ASSERT_EQ(RuntimeScenario(bytes, tracker).run_queries(), expected) << "allocation " << failing_index;
        ASSERT_EQ(tracker.allocated_bytes, 0U);
    }
}

TEST(Memory, UsageAfterForgetNodesIsIndependentOfNodeDensity) {
    const auto measure_allocated_bytes = [](std::uint32_t nodes_per_tile) {
        AllocationTracker tracker;
        const std::vector<std::byte> bytes = baker::bake(make_deck_level(), {.nodes_per_tile = nodes_per_tile}).bytes;
        Graph graph = *Graph::load(bytes, tracker.make_allocator());
        graph.forget_nodes();
        EXPECT_EQ(NodeGraph::load(graph).error().code, Error::Code::nodes_forgotten);
        Path path;
        EXPECT_EQ(Query(graph).find_path({2, 0, 2}, {28, deck_height, 10}, path), Status::found);
        return tracker.allocated_bytes - graph.provenance().size();
    };
    EXPECT_EQ(measure_allocated_bytes(1), measure_allocated_bytes(16));
}

TEST(Loading, EveryTruncationIsRejected) {
    const std::vector<std::byte> bytes = bake_deck_level();
    for (auto end = bytes.begin(); end != bytes.end(); ++end)
        ASSERT_FALSE(Graph::load(std::vector(bytes.begin(), end)));
    EXPECT_EQ(Graph::load(std::span(bytes).first(bytes.size() / 2)).error().code, Error::Code::truncated);
}

TEST(Loading, OnlyOptionalSectionsMayBeUnknown) {
    std::vector<formats::Section> sections = formats::read_sections(bake_deck_level());
    sections.insert(sections.begin(), {formats::make_section_tag("xtra"), std::vector<std::byte>(13)});
    EXPECT_TRUE(Graph::load(formats::write_container(sections)));
    sections[0].tag = formats::make_section_tag("Xtra");
    EXPECT_EQ(Graph::load(formats::write_container(sections)).error().code, Error::Code::newer_version);
}

TEST(Loading, ANewerMajorVersionIsRejected) {
    std::vector<std::byte> bytes = bake_deck_level();
    constexpr std::size_t major_version_offset = 4;
    ASSERT_EQ(bytes[major_version_offset], std::byte{formats::major_version});
    bytes[major_version_offset] = std::byte{formats::major_version + 1};
    EXPECT_EQ(Graph::load(bytes).error().code, Error::Code::newer_version);
}

TEST(Loading, TheHashIsXxh64) {
    Random random(1);
    for (std::vector<std::byte> bytes; bytes.size() < 300;
         bytes.push_back(static_cast<std::byte>(random.next_index(256))))
        ASSERT_EQ(formats::hash_bytes(bytes), XXH64(bytes.data(), bytes.size(), 0)) << bytes.size();
}

}  // namespace
}  // namespace navgraph::support
