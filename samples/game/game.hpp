#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <navgraph/navgraph.hpp>

namespace sample {

using namespace navgraph;

/// The objects that depend on one baked graph and are replaced with it.
struct Navigation {
    /// Throws std::runtime_error for a file that does not load.
    explicit Navigation(const std::filesystem::path& file);

    Graph graph;
    NodeGraph nodes;
    Obstacles obstacles;
    InfluenceMap influence;
    Query query;
    NodeQuery node_query;
    FlowField field;
    MovementRange range;
};

struct Building {
    Box box;
    std::uint32_t floor = 0;
    ObstacleId id{};
};

struct Unit {
    SurfacePoint point;
    float speed = 0;
};

/// A hero who follows paths, a crowd on a flow field, and buildings as obstacles. It does not depend on SDL.
class Game {
public:
    static constexpr int crowd_size = 1000;
    static constexpr float range_budget = 6;

    /// The graph is the .navgraph beside `level`.
    explicit Game(const std::filesystem::path& level);

    void update(float seconds);
    /// Detects a changed level, and reloads a changed graph.
    void poll_files();

    void send_hero(Vec3 target);
    void send_crowd(Vec3 target);
    void scatter_crowd();
    /// Removes the building at `position`, or adds one if there is none.
    void toggle_building(Vec2 position, std::uint32_t floor);
    /// Returns the walkable point of storey `floor` at `position`, including stairs.
    [[nodiscard]] Vec3 find_floor_point(Vec2 position, std::uint32_t floor);

    std::unique_ptr<Navigation> navigation;
    SurfacePoint hero;
    PathFollower follower{{.path = {.allow_partial = true}}};
    std::vector<Unit> crowd;
    SurfacePoint crowd_goal;
    std::vector<Building> buildings;
    /// Empty while the graph is fresh.
    std::string warning;

private:
    void move_unit(Unit& unit, float seconds);
    void snap_to_floor(SurfacePoint& point);
    SurfacePoint pick_random_point();

    std::filesystem::path level_file_, graph_file_;
    std::filesystem::file_time_type level_time_, graph_time_;
    std::uint64_t seed_ = 1;
    std::size_t frame_ = 0;
};

}  // namespace sample
