#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include "support/baked_level.hpp"
#include "support/level_builder.hpp"
#include "support/random.hpp"

namespace navgraph {
inline std::ostream& operator<<(std::ostream& out, Status status) { return out << to_string(status); }
}  // namespace navgraph

namespace navgraph::support {

/// A baked level with a filter, obstacles, and queries that use the obstacles.
struct TestWorld : BakedLevel {
    explicit TestWorld(const baker::Scene& level, const baker::Settings& settings = {},
                       const NodeGraphOptions& node_options = {});

    void enable_filter();
    [[nodiscard]] Vec3 pick_random_point(Random& random);
    /// Adds an axis-aligned box, a rotated box or a cylinder on the floor. If `solids` is not null, the shape's
    /// triangles are added to it.
    ObstacleId add_random_obstacle(Random& random, float cost = banned, LevelBuilder* solids = nullptr);
    ObstacleId add_box_obstacle(const Bounds& box, float cost = banned);
    /// Builds `field` for random goals until it covers at least `min_coverage` of the nodes, and returns that goal.
    /// If obstacles split the world so that no goal does, it builds the largest field that it found.
    Vec3 build_large_field(Random& random, double min_coverage, FlowField& field, const NodeOptions& options = {});
    /// Returns whether `field` has a finite cost at the node of `position`, so that a sample there must succeed.
    [[nodiscard]] bool is_covered_by(const FlowField& field, Vec3 position);
    /// Returns the position of a unit that moves up to `step_length` from `position`, as `sample` directs it.
    [[nodiscard]] Vec3 apply_flow_sample(Vec3 position, const FlowSample& sample, float step_length);

    baker::Scene scene;
    Filter filter;
    Obstacles obstacles;
    NodeQuery node_query;
    Path path;
};

/// Builds a random building with high-cost and low-cost areas and, for some seeds, drops and a teleporter.
[[nodiscard]] TestWorld make_random_world(std::uint32_t seed, const NodeGraphOptions& node_options = {});

/// Builds a flat floor from 0 to `size` along x and z.
[[nodiscard]] baker::Scene make_open_floor(float size);

/// Returns the graph of a 100 m floor with `link_count` random off-mesh links, each of which costs half its length.
[[nodiscard]] std::vector<std::byte> bake_floor_with_links(std::size_t link_count);

/// Builds a ground floor of 30 by 20 m and a deck from x = 16 onwards, with stairs at z = 3 and a ramp at z = 17.
[[nodiscard]] baker::Scene make_deck_level();
/// Adds an off-mesh link "lift" at (28, 10), and an area "mud" of cost 3 from x = 2 to 4, up to z = 16.
[[nodiscard]] baker::Settings make_deck_settings();
inline constexpr float deck_height = 3.06F;

[[nodiscard]] bool uses_travel_kind(const Path& path, Travel kind);
[[nodiscard]] std::vector<Vec3> get_waypoint_positions(const Path& path);

}  // namespace navgraph::support
