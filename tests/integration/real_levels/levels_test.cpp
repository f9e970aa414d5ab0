// Validates third-party and generated levels with the triangle checker and against Detour.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "support/baked_level.hpp"
#include "support/detour_mesh.hpp"
#include "support/formatting.hpp"
#include "support/generated_levels.hpp"
#include "support/glb_writer.hpp"
#include "support/height_errors.hpp"
#include "support/level_builder.hpp"
#include "support/random.hpp"
#include "support/sample_points.hpp"
#include "support/shared_levels.hpp"
#include "support/sweep.hpp"
#include "support/threaded_bake.hpp"

namespace navgraph::support {
namespace {

const std::size_t query_pair_count = select_sweep_count(2000UZ, 300UZ);

struct TestLevel {
    std::string name;
    std::function<baker::Scene()> make_scene;
    /// Null for a generated level.
    const SharedLevel* shared = nullptr;

    friend std::ostream& operator<<(std::ostream& stream, const TestLevel& level) { return stream << level.name; }
};

std::vector<TestLevel> make_test_levels() {
    std::vector<TestLevel> levels{
        {"village", [] { return make_landscape({.size = 120}); }},
        {"rotated_building",
         [] { return LevelTransform{.degrees = 27}.apply(make_building({.storey_count = 4, .rooms_per_side = 5})); }},
    };
    for (const std::uint32_t seed : {1, 2, 3})
        levels.push_back({"random_building_" + std::to_string(seed), [seed] { return make_random_building(seed); }});
    for (const SharedLevel& shared : get_shared_levels())
        levels.push_back({shared.get_name(), [&shared] { return shared.load_scene(); }, &shared});
    return levels;
}

/// Pairs each point with another of its group, so that most pairs are connected even in a level with many components.
std::vector<std::pair<Vec3, Vec3>> make_pairs_within_groups(
    std::span<const Vec3> points, const std::function<std::optional<std::uint32_t>(Vec3)>& find_group) {
    std::map<std::uint32_t, std::vector<Vec3>> groups;
    for (const Vec3 point : points)
        if (const std::optional<std::uint32_t> group = find_group(point)) groups[*group].push_back(point);
    Random random(1);
    std::vector<std::pair<Vec3, Vec3>> pairs;
    for (const auto& [group, members] : groups)
        for (const Vec3 start : members) pairs.emplace_back(start, members[random.next_index(members.size())]);
    return pairs;
}

/// Returns the connected component of each node. These levels have no one-way links.
std::vector<NodeId> label_node_components(const NodeGraph& nodes) {
    std::vector<NodeId> components(nodes.nodes().size(), no_index), stack;
    for (NodeId first = 0; first < components.size(); ++first)
        for (stack = {first}; !stack.empty();) {
            const NodeId node = stack.back();
            stack.pop_back();
            if (components[node] != no_index) continue;
            components[node] = first;
            for (const NodeLink& link : nodes.links(node)) stack.push_back(link.to);
        }
    return components;
}

class WholeLevel : public testing::TestWithParam<TestLevel> {
protected:
    void SetUp() override {
        const TestLevel& level = GetParam();
        if (level.shared != nullptr && !find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
        if (level.shared != nullptr) settings = level.shared->get_settings();
        scene = level.make_scene();
        checker.emplace(scene.triangles, settings.agent);
    }

    /// About half of the points are next to walls, if the level has walls.
    [[nodiscard]] std::vector<Vec3> sample_endpoints() const {
        std::vector<Vec3> points =
            sample_points_near_walls(*checker, sample_standing_points(*checker, query_pair_count, 2), 3);
        points.resize(std::min(points.size(), query_pair_count / 2));
        for (const Vec3 point : sample_standing_points(*checker, query_pair_count - points.size(), 1))
            points.push_back(point);
        return points;
    }

    void expect_no_errors(const std::vector<std::string>& errors, std::size_t total_count) const {
        if (errors.empty()) return;
        std::filesystem::path file =
            std::filesystem::temp_directory_path() / "navgraph-failures" / (GetParam().name + ".glb");
        if (GetParam().shared != nullptr) {
            file = GetParam().shared->get_path();
        } else {
            std::filesystem::create_directories(file.parent_path());
            write_glb(scene, file);
        }
        std::string examples;
        for (std::size_t i = 0; i < errors.size(); i += errors.size() / 6 + 1) examples += "\n  " + errors[i];
        ADD_FAILURE() << errors.size() << " of " << total_count << " fail after " << format_bake_command(file, settings)
                      << examples;
    }

    baker::Settings settings;
    baker::Scene scene;
    std::optional<TriangleChecker> checker;
};

TEST_P(WholeLevel, EveryPathCanBeWalked) {
    BakedLevel baked(scene, settings);
    const auto pairs = make_pairs_within_groups(sample_endpoints(), [&](Vec3 point) {
        SurfacePoint snapped;
        return baked.query.snap(point, snapped) == Status::found ? std::optional(snapped.component) : std::nullopt;
    });
    EXPECT_GT(pairs.size(), query_pair_count / 2) << "most points that the agent can stand on are off the graph";

    std::vector<std::string> errors;
    Path path;
    for (const auto& [start, goal] : pairs) {
        if (const Status status = baked.query.find_path(start, goal, path); status != Status::found)
            errors.push_back(format_query_options(start, goal) + " is " + to_string(status) + " within one component");
        else if (const std::optional<WalkError> error = checker->check_path(path.waypoints()))
            errors.push_back(format_query_options(start, goal) + " fails with " + error->message);
    }
    expect_no_errors(errors, pairs.size());
}

TEST_P(WholeLevel, ConnectsWhatDetourConnectsAndIsNoLonger) {
    const RecastInput input(scene.triangles);
    RecastOptions options{.cell_size = settings.agent.radius / 2,
                          .cell_height = std::min(0.1F, settings.agent.radius / 4)};
    DetourMesh detour(bake_with_recast(input, settings.agent, options).value(), settings.agent);
    BakedLevel baked(scene, settings);

    std::vector<std::string> errors;
    std::size_t walkable_count = 0;
    double navgraph_total = 0, detour_total = 0, max_excess = 0;
    std::string worst_query;
    Path path;
    for (const auto& [start, goal] :
         make_pairs_within_groups(sample_endpoints(), [&](Vec3 point) { return detour.find_component(point); })) {
        if (start == goal || !detour.find_path(start, goal)) continue;
        const std::vector<Waypoint> detour_path = detour.get_waypoints();
        if (checker->check_path(detour_path)) continue;

        // Uses Detour's own endpoints, so that snapping makes no difference.
        const Vec3 from = detour_path.front().position, to = detour_path.back().position;
        const Status status = baked.query.find_path(from, to, path);
        // Recast leaves walkable surface inside boxes and pillars.
        if (status != Status::found && (checker->is_inside_solid(from) || checker->is_inside_solid(to))) continue;
        ++walkable_count;
        if (status != Status::found) {
            errors.push_back(format_query_options(from, to) + " is " + to_string(status) + ", but Detour walks " +
                             format_waypoints(detour_path));
            continue;
        }
        const double navgraph_length = compute_path_length(path.waypoints()),
                     detour_length = compute_path_length(detour_path);
        navgraph_total += navgraph_length;
        detour_total += detour_length;
        if (navgraph_length - detour_length > max_excess) {
            max_excess = navgraph_length - detour_length;
            worst_query = fmt::format("{} is {:.2f} m against {:.2f} m", format_query_options(from, to),
                                      navgraph_length, detour_length);
        }
    }
    ASSERT_GT(walkable_count, 20) << "too few of Detour's paths can be walked for a comparison";
    expect_no_errors(errors, walkable_count);
    EXPECT_LE(navgraph_total / detour_total, 1.01) << "over " << walkable_count << " pairs; at worst " << worst_query;
}

TEST_P(WholeLevel, NodesAreOnTheInputGeometry) {
    BakedLevel baked(scene, settings);
    ASSERT_GT(baked.graph.node_count(), 0);
    expect_no_errors(baked.find_misplaced_nodes(*checker), baked.graph.node_count());
}

TEST_P(WholeLevel, HeightsMatchTheInputGeometry) {
    BakedLevel baked(scene, settings);
    const std::size_t sample_count = 50 * query_pair_count;
    expect_no_errors(find_height_errors(baked, *checker, sample_count), sample_count);
}

TEST_P(WholeLevel, NodesAndNavMeshAgreeOnReachability) {
    const std::vector<Vec3> points = sample_endpoints();
    for (const std::uint32_t density : {1, 2, 5}) {
        settings.nodes_per_tile = density;
        BakedLevel baked(scene, settings);
        const std::vector<NodeId> components = label_node_components(baked.get_node_graph());
        std::vector<std::string> errors;
        Path path;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3 start = points[i], goal = points[points.size() - 1 - i];
            NodeId start_node = 0, goal_node = 0;
            Status node_status = Status::off_graph;
            if (baked.get_node_graph().node_at(start, start_node) == Status::found &&
                baked.get_node_graph().node_at(goal, goal_node) == Status::found)
                node_status = components[start_node] == components[goal_node] ? Status::found : Status::unreachable;
            if (const Status status = baked.query.find_path(start, goal, path); status != node_status)
                errors.push_back(format_query_options(start, goal) + " is " + to_string(status) + ", but by nodes " +
                                 to_string(node_status));
        }
        expect_no_errors(errors, points.size());
    }
}

TEST_P(WholeLevel, BytesDoNotDependOnThreads) {
    const std::vector<std::byte> single_threaded = baker::bake(scene, settings, {.threads = 1}).bytes;
    for (const int thread_count : {2, 7})
        EXPECT_TRUE(bake_on_threads(scene, settings, thread_count) == single_threaded) << thread_count << " threads";
}

INSTANTIATE_TEST_SUITE_P(Real, WholeLevel, testing::ValuesIn(make_test_levels()), testing::PrintToStringParamName());

TEST(Spawns, ConnectInTheArenaMaps) {
    if (!find_shared_directory()) GTEST_SKIP() << no_shared_directory_message;
    for (const SharedLevel& level : get_shared_levels()) {
        if (!level.has_connected_spawns) continue;
        SCOPED_TRACE(format_bake_command(level.get_path(), level.get_settings()));
        BakedLevel baked(level.load_scene(), level.get_settings());
        const std::vector<Vec3> spawns = level.load_spawns();
        ASSERT_GT(spawns.size(), 1);
        Path path;
        for (const Vec3 spawn : spawns)
            EXPECT_STREQ(to_string(baked.query.find_path(spawns[0], spawn, path)), "found")
                << format_query_options(spawns[0], spawn);
    }
}

}  // namespace
}  // namespace navgraph::support
