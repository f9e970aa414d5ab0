#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/baked_level.hpp"
#include "support/level_variants.hpp"
#include "support/traversal_cases.hpp"

namespace navgraph::support {

/// A path in the level's local coordinates.
struct LocalPath {
    std::vector<Waypoint> waypoints;
    float length = 0, cost = 0;

    [[nodiscard]] bool uses_travel_kind(Travel kind) const;
};

/// One level, baked in one variant. Its functions take and return local coordinates, so a test is written once for all
/// variants. The first failed expectation throws, which ends the test of that variant.
class LevelFixture {
public:
    LevelFixture(const baker::Scene& level, const baker::Settings& settings, const LevelVariant& level_variant);

    /// Expects a path with the correct endpoints that the triangle checker accepts, and a node path too.
    LocalPath expect_path(Vec3 start, Vec3 goal);
    /// Expects both points to be on the graph, with neither a navmesh path nor a node path between them.
    void expect_no_path(Vec3 start, Vec3 goal);
    /// Expects every node to be on the input geometry, where the agent can stand.
    void expect_valid_nodes();
    void expect_no_node(const std::string& description, const std::function<bool(Vec3)>& is_forbidden);
    void expect_warning(const std::string& description,
                        const std::function<bool(const baker::Warning&)>& matches) const;
    void expect_floors_and_stairs(std::size_t floor_count, std::size_t stairs_count) const;
    [[nodiscard]] Vec3 snap_point(Vec3 point, SnapOptions options);

    [[nodiscard]] Vec3 to_world(Vec3 point) const { return variant.transform.apply(point); }
    [[nodiscard]] Vec3 to_local(Vec3 point) const { return variant.transform.apply_inverse(point); }

    LevelVariant variant;
    /// In world coordinates, as are `baked` and `checker`.
    baker::Scene scene;
    BakedLevel baked;
    TriangleChecker checker;
};

/// These functions throw on failure, which ends the test of the current variant.
void require(bool condition, const std::string& message);
void require_near(const std::string& description, double value, double expected, double tolerance);
void require_near(const std::string& description, Vec3 value, Vec3 expected, float tolerance);

/// Runs `test` on each variant. On failure, reports the failing variants and a command that reproduces the first.
void for_each_variant(const baker::Scene& scene, const baker::Settings& settings,
                      const std::function<void(LevelFixture&)>& test, VariantCoverage coverage = VariantCoverage::full);
/// The same, with `test_agent` and default settings.
void for_each_variant(const LevelBuilder& level, const std::function<void(LevelFixture&)>& test,
                      VariantCoverage coverage = VariantCoverage::full);

}  // namespace navgraph::support
