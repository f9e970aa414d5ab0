#include "game.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace sample {
namespace {

std::vector<char> read_file(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error("cannot open " + file.string());
    return {std::istreambuf_iterator<char>(stream), {}};
}

template <class T>
T get_value_or_throw(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message());
    return *std::move(result);
}

bool has_changed(const std::filesystem::path& file, std::filesystem::file_time_type& time) {
    std::error_code error;
    const auto now = std::filesystem::last_write_time(file, error);
    return !error && std::exchange(time, now) != now;
}

}  // namespace

Navigation::Navigation(const std::filesystem::path& file)
    : graph(get_value_or_throw(Graph::load(std::as_bytes(std::span<const char>(read_file(file)))))),
      nodes(get_value_or_throw(NodeGraph::load(graph, {.landmarks = false}))),
      obstacles(get_value_or_throw(Obstacles::create(nodes))),
      influence(get_value_or_throw(InfluenceMap::create(nodes))),
      query(graph),
      node_query(nodes) {
    query.set_obstacles(&obstacles);
    node_query.set_obstacles(&obstacles);
}

Game::Game(const std::filesystem::path& level)
    : level_file_(level), graph_file_(std::filesystem::path(level).replace_extension(".navgraph")) {
    has_changed(graph_file_, graph_time_);
    navigation = std::make_unique<Navigation>(graph_file_);
    poll_files();

    // Start in the largest connected component, which is where most random points fall.
    std::vector<SurfacePoint> points(50);
    for (SurfacePoint& point : points) (void)navigation->query.random_point(seed_, point);
    hero = std::ranges::max(points, {}, [&](const SurfacePoint& point) {
        return std::pair(std::ranges::count(points, point.component, &SurfacePoint::component), -point.position.y);
    });
    send_hero(hero.position);
    scatter_crowd();
    send_crowd(pick_random_point().position);
}

void Game::poll_files() {
    try {
        const bool rebaked = has_changed(graph_file_, graph_time_);
        if (rebaked) {
            navigation = std::make_unique<Navigation>(graph_file_);
            for (Building& building : buildings) (void)navigation->obstacles.add(building.box, building.id);
            send_crowd(crowd_goal.position);
        }
        if (!has_changed(level_file_, level_time_) && !rebaked) return;
        const std::vector<char> level = read_file(level_file_);
        const bool fresh = check_source(navigation->graph, std::as_bytes(std::span(level))).fresh();
        warning = fresh ? "" : "Stale bake: the level has changed. Run navgraph bake or navgraph watch.";
    } catch (const std::runtime_error& error) {
        warning = error.what();
    }
}

SurfacePoint Game::pick_random_point() {
    SurfacePoint point;
    if (navigation->query.random_reachable_point(hero.position, seed_, point) != Status::found)
        (void)navigation->query.random_point(seed_, point);
    return point;
}

Vec3 Game::find_floor_point(Vec2 position, std::uint32_t floor) {
    const Vec3 storey_point = at_height(position, navigation->graph.floors()[floor].height);
    SurfacePoint point;
    return navigation->query.snap(storey_point, point, {.up = 2}) == Status::found ? point.position : storey_point;
}

void Game::send_hero(Vec3 target) { follower.set_target(target); }

// If `target` is off the graph, the crowd keeps its previous goal.
void Game::send_crowd(Vec3 target) {
    if (SurfacePoint point; navigation->query.snap(target, point) == Status::found) crowd_goal = point;
    snap_to_floor(crowd_goal);
    (void)navigation->node_query.build_field({&crowd_goal.position, 1}, navigation->field);
}

void Game::scatter_crowd() {
    crowd.clear();
    for (int i = 0; i < crowd_size; ++i) crowd.push_back({pick_random_point(), 2 + static_cast<float>(i % 16) / 8});
}

void Game::toggle_building(Vec2 position, std::uint32_t floor) {
    constexpr float half_size = 1;
    const auto existing = std::ranges::find_if(buildings, [&](const Building& building) {
        const Vec2 offset = plan(building.box.centre) - position;
        return building.floor == floor && std::max(std::abs(offset.x), std::abs(offset.z)) <= half_size;
    });
    if (existing == buildings.end()) {
        Building building{
            {find_floor_point(position, floor) + Vec3{0, half_size, 0}, {half_size, half_size, half_size}}, floor};
        building.box.centre = at_height(position, building.box.centre.y);
        if (navigation->obstacles.add(building.box, building.id) == Status::found) buildings.push_back(building);
    } else if (navigation->obstacles.remove(existing->id) == Status::found) {
        buildings.erase(existing);
    }
    if (navigation->node_query.update_field(navigation->field) == Status::off_graph) send_crowd(crowd_goal.position);
}

// A new building or a new bake may have removed the floor under `point`.
void Game::snap_to_floor(SurfacePoint& point) {
    if (navigation->query.snap(point.position, point, {.sideways = 4}) != Status::found) point = pick_random_point();
}

void Game::move_unit(Unit& unit, float seconds) {
    FlowSample flow;
    const Status status = navigation->node_query.sample_field(navigation->field, unit.point.position, flow);
    if (status == Status::off_graph) snap_to_floor(unit.point);
    if (status != Status::found) return;
    if (is_off_mesh(flow.kind)) {
        (void)navigation->query.snap(flow.target, unit.point);
        return;
    }
    const float step_length = std::min(unit.speed * seconds, distance(plan(unit.point.position), plan(flow.target)));
    // After a reload, the point's polygon belongs to the previous graph.
    if (navigation->query.move_point(unit.point, flow.direction * step_length) != Status::found)
        snap_to_floor(unit.point);
}

void Game::update(float seconds) {
    FollowStep step;
    (void)follower.step(navigation->query, hero.position, 5, seconds, step);
    hero.position = step.position;
    if (!is_off_mesh(step.kind)) snap_to_floor(hero);
    (void)navigation->node_query.find_range(hero.position, range_budget, navigation->range);
    for (Unit& unit : crowd) move_unit(unit, seconds);

    // Each unit adds influence once every `update_period` frames, and the hero adds negative influence.
    constexpr std::size_t update_period = 20;
    navigation->influence.decay(seconds, 1);
    for (std::size_t i = frame_++ % update_period; i < crowd.size(); i += update_period)
        (void)navigation->node_query.add_influence({crowd[i].point.position, seconds, 3}, navigation->influence);
    (void)navigation->node_query.add_influence({hero.position, -2 * seconds, 8}, navigation->influence);
}

}  // namespace sample
