#include "unit/runtime/test_world.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/generated_levels.hpp"

namespace navgraph::support {

TestWorld::TestWorld(const baker::Scene& level, const baker::Settings& settings, const NodeGraphOptions& node_options)
    : BakedLevel(level, settings),
      scene(level),
      filter(*Filter::create(graph)),
      obstacles(*Obstacles::create(get_node_graph(node_options))),
      node_query(get_node_graph()) {
    query.set_obstacles(&obstacles);
    node_query.set_obstacles(&obstacles);
}

void TestWorld::enable_filter() {
    query.set_filter(&filter);
    node_query.set_filter(&filter);
}

Vec3 TestWorld::pick_random_point(Random& random) {
    std::uint64_t seed = random.next_index(1U << 30);
    SurfacePoint point;
    EXPECT_EQ(query.random_point(seed, point), Status::found);
    return point.position;
}

ObstacleId TestWorld::add_box_obstacle(const Bounds& box, float cost) {
    ObstacleId id{};
    EXPECT_EQ(obstacles.add(box, id, cost), Status::found);
    return id;
}

ObstacleId TestWorld::add_random_obstacle(Random& random, float cost, LevelBuilder* solids) {
    Vec3 base = get_node_graph().nodes()[random.next_index(get_node_graph().nodes().size())].position;
    const float height = 1.5F;
    ObstacleId id{};
    if (random.next_bool(0.3)) {
        const float radius = random.next_float(0.1F, 1.2F);
        EXPECT_EQ(obstacles.add(Cylinder{base, radius, height}, id, cost), Status::found);
        if (solids != nullptr) solids->add_column(plan(base), {base.y, base.y + height}, radius, radius);
        return id;
    }
    // Boxes on the lattice are collinear with the walls and with each other, which is the degenerate case for polygon
    // clipping.
    const bool is_aligned = random.next_bool(0.5);
    const double degrees = is_aligned ? 0 : random.next_float(0, 360);
    const auto pick_half_size = [&] {
        return is_aligned ? 0.4F * static_cast<float>(1 + random.next_index(3)) : random.next_float(0.05F, 1.5F);
    };
    const Vec3 half_size{pick_half_size(), height / 2, pick_half_size()};
    EXPECT_EQ(obstacles.add(Box{base + Vec3{0, height / 2, 0}, half_size, make_direction(degrees)}, id, cost),
              Status::found);
    if (solids != nullptr)
        solids->with_transform({degrees, base}, [&] {
            solids->add_box({-half_size.x, half_size.x}, {0, height}, {-half_size.z, half_size.z});
        });
    return id;
}

Vec3 TestWorld::build_large_field(Random& random, double min_coverage, FlowField& field, const NodeOptions& options) {
    Vec3 best_goal;
    std::ptrdiff_t max_covered_count = 0;
    for (int attempt = 0; attempt < 1000; ++attempt) {
        const Vec3 goal = pick_random_point(random);
        if (node_query.build_field({&goal, 1}, field, options) != Status::found) continue;
        const auto covered_count = std::ssize(field.costs()) - std::ranges::count(field.costs(), banned);
        if (static_cast<double>(covered_count) >= min_coverage * static_cast<double>(field.costs().size())) return goal;
        if (covered_count <= max_covered_count) continue;
        max_covered_count = covered_count;
        best_goal = goal;
    }
    if (max_covered_count == 0 || node_query.build_field({&best_goal, 1}, field, options) != Status::found)
        throw std::runtime_error("build_field fails for every goal in this world");
    return best_goal;
}

bool TestWorld::is_covered_by(const FlowField& field, Vec3 position) {
    NodeId node = 0;
    return node_query.node_at(position, node) == Status::found && field.costs()[node] != banned;
}

Vec3 TestWorld::apply_flow_sample(Vec3 position, const FlowSample& sample, float step_length) {
    if (is_off_mesh(sample.kind)) return sample.target;
    const Vec2 movement = sample.direction * std::min(step_length, distance(plan(position), plan(sample.target)));
    SurfacePoint next{sample.target};
    EXPECT_EQ(query.move_along(position, movement, next), Status::found);
    return next.position;
}

TestWorld make_random_world(std::uint32_t seed, const NodeGraphOptions& node_options) {
    Random random(seed);
    const baker::Scene scene = make_random_building(seed);
    baker::Settings settings{.nodes_per_tile = std::array<std::uint32_t, 3>{5, 2, 1}[seed % 3],
                             .agent = {.drop_height = seed % 2 == 0 ? 4.0F : 0.0F},
                             .areas = {{"mud", 3}, {"road", 0.5F}}};
    if (seed % 4 == 1) {
        BakedLevel unmodified(scene, settings);
        const auto pick_link_end = [&] {
            std::uint64_t point_seed = random.next_index(1000);
            SurfacePoint point;
            EXPECT_EQ(unmodified.query.random_point(point_seed, point), Status::found);
            return baker::Place{point.position};
        };
        settings.links.push_back({"portal", pick_link_end(), pick_link_end(), 1.0F});
    }
    const Bounds bounds = compute_scene_bounds(scene);
    for (const char* area : {"mud", "road", "mud"}) {
        const Vec2 corner{random.next_float(bounds.min.x, bounds.max.x), random.next_float(bounds.min.z, bounds.max.z)};
        settings.volumes.push_back({.outline = {corner, corner + Vec2{12, 1}, corner + Vec2{3, 9}}, .area = area});
    }
    return TestWorld(scene, settings, node_options);
}

baker::Scene make_open_floor(float size) {
    LevelBuilder level;
    level.add_slab({0, size}, {0, size}, 0);
    return std::move(level).get_scene();
}

std::vector<std::byte> bake_floor_with_links(std::size_t link_count) {
    Random random(1);
    baker::Settings settings;
    for (std::size_t i = 0; i < link_count; ++i) {
        const Vec3 from{random.next_float(6, 94), 0, random.next_float(6, 94)};
        const Vec3 to = from + at_height(make_direction(random.next_float(0, 360)) * random.next_float(2, 5), 0);
        settings.links.push_back({"link_" + std::to_string(i), {from}, {to}, distance(from, to) / 2});
    }
    return baker::bake(make_open_floor(100), settings, {.threads = 1}).bytes;
}

baker::Scene make_deck_level() {
    LevelBuilder level;
    level.add_slab({0, 30}, {0, 20}, 0);
    level.add_slab({16, 30}, {0, 20}, deck_height);
    level.add_stairs({.foot = {16 - 17 * 0.28F, 0, 3}, .width = 2});
    level.add_ramp({7, 16}, {0, deck_height}, {16, 18});
    return std::move(level).get_scene();
}

baker::Settings make_deck_settings() {
    return {.areas = {{"mud", 3}},
            .volumes = {{.outline = {{2, -1}, {4, -1}, {4, 16}, {2, 16}}, .area = "mud"}},
            .links = {{"lift", {{28, 0, 10}}, {{28, deck_height, 10}}, 6.0F}}};
}

bool uses_travel_kind(const Path& path, Travel kind) {
    return std::ranges::contains(path.waypoints(), kind, &Waypoint::kind);
}

std::vector<Vec3> get_waypoint_positions(const Path& path) {
    std::vector<Vec3> result;
    for (const Waypoint& waypoint : path.waypoints()) result.push_back(waypoint.position);
    return result;
}

}  // namespace navgraph::support
