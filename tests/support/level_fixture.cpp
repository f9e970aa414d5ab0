#include "support/level_fixture.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "support/formatting.hpp"
#include "support/glb_writer.hpp"

namespace navgraph::support {
namespace {

baker::Settings apply_variant(baker::Settings settings, const LevelVariant& variant) {
    settings.nodes_per_tile = variant.nodes_per_tile;
    return settings;
}

/// Saves the transformed level, and returns the command that bakes it.
std::string save_failure_artifact(const baker::Scene& scene, const baker::Settings& settings,
                                  const LevelVariant& variant) {
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::replace(name.begin(), name.end(), '/', '_');
    const std::filesystem::path directory = std::filesystem::temp_directory_path() / "navgraph-failures";
    std::filesystem::create_directories(directory);
    write_glb(variant.transform.apply(scene), directory / (name + ".glb"));
    return format_bake_command(directory / (name + ".glb"), apply_variant(settings, variant));
}

}  // namespace

bool LocalPath::uses_travel_kind(Travel kind) const {
    return std::any_of(waypoints.begin(), waypoints.end(),
                       [&](const Waypoint& waypoint) { return waypoint.kind == kind; });
}

void require(bool condition, const std::string& message) {
    if (!condition) throw std::runtime_error(message);
}

void require_near(const std::string& description, double value, double expected, double tolerance) {
    require(std::abs(value - expected) <= tolerance,
            fmt::format("{} is {:.6g}, not within {:.3g} of {:.6g}", description, value, tolerance, expected));
}

void require_near(const std::string& description, Vec3 value, Vec3 expected, float tolerance) {
    require(distance(value, expected) <= tolerance,
            fmt::format("{} is {}, not within {} of {}", description, format_point(value), tolerance,
                        format_point(expected)));
}

LevelFixture::LevelFixture(const baker::Scene& level, const baker::Settings& settings,
                           const LevelVariant& level_variant)
    : variant(level_variant),
      scene(variant.transform.apply(level)),
      baked(scene, apply_variant(settings, variant)),
      checker(scene.triangles, settings.agent) {}

LocalPath LevelFixture::expect_path(Vec3 start, Vec3 goal) {
    const Vec3 from = to_world(start), to = to_world(goal);
    const std::string query_text = format_query_options(from, to);
    Path path;
    const Status status = baked.query.find_path(from, to, path);
    require(status == Status::found, query_text + " is " + to_string(status));
    if (const std::optional<WalkError> error = checker.check_path(path.waypoints()))
        require(false, query_text + " fails with " + error->message + ", which is " +
                           format_point(to_local(error->position)) + " in local coordinates");
    require_near(query_text + ": the first waypoint", path.waypoints().front().position, from, 0.05F);
    require_near(query_text + ": the last waypoint", path.waypoints().back().position, to, 0.05F);
    require(baked.are_nodes_connected(from, to), query_text + " has a path, but no node path");

    LocalPath local_path{{path.waypoints().begin(), path.waypoints().end()}, path.length(), path.cost()};
    for (Waypoint& waypoint : local_path.waypoints) waypoint.position = to_local(waypoint.position);
    return local_path;
}

void LevelFixture::expect_no_path(Vec3 start, Vec3 goal) {
    const Vec3 from = to_world(start), to = to_world(goal);
    const std::string query_text = format_query_options(from, to);
    Path path;
    const Status status = baked.query.find_path(from, to, path);
    require(status == Status::unreachable,
            query_text + " is " + to_string(status) + ", not unreachable " + format_waypoints(path.waypoints()));
    require(!baked.are_nodes_connected(from, to), query_text + " has no path, but has a node path");
}

void LevelFixture::expect_valid_nodes() {
    const std::vector<std::string> errors = baked.find_misplaced_nodes(checker);
    if (!errors.empty()) require(false, fmt::format("{} ({} such nodes)", errors[0], errors.size()));
}

void LevelFixture::expect_no_node(const std::string& description, const std::function<bool(Vec3)>& is_forbidden) {
    for (const Node& node : baked.get_node_graph().nodes())
        if (is_forbidden(to_local(node.position)))
            require(false, "a node is " + description + " at " + format_point(node.position));
}

void LevelFixture::expect_warning(const std::string& description,
                                  const std::function<bool(const baker::Warning&)>& matches) const {
    std::string actual_warnings;
    for (baker::Warning warning : baked.result.warnings) {
        actual_warnings += "\n    " + warning.code + ": " + warning.message;
        if (warning.position) warning.position = to_local(*warning.position);
        if (matches(warning)) return;
    }
    require(false, "no warning " + description + actual_warnings);
}

void LevelFixture::expect_floors_and_stairs(std::size_t floor_count, std::size_t stairs_count) const {
    const Graph& graph = baked.graph;
    require(graph.floors().size() == floor_count && graph.stairs().size() == stairs_count,
            fmt::format("{} floors and {} stairs, not {} and {}", graph.floors().size(), graph.stairs().size(),
                        floor_count, stairs_count));
}

Vec3 LevelFixture::snap_point(Vec3 point, SnapOptions options) {
    options.from = to_world(options.from);
    SurfacePoint result;
    const Status status = baked.query.snap(to_world(point), result, options);
    require(status == Status::found, "snapping " + format_exact_point(to_world(point)) + " gives " + to_string(status));
    return to_local(result.position);
}

void for_each_variant(const baker::Scene& scene, const baker::Settings& settings,
                      const std::function<void(LevelFixture&)>& test, VariantCoverage coverage) {
    constexpr int max_reported_failure_count = 3;
    const std::vector<LevelVariant> variants = select_level_variants(coverage);
    int failure_count = 0;
    std::string failed_indices, details;
    for (const LevelVariant& variant : variants) {
        try {
            LevelFixture fixture(scene, settings, variant);
            test(fixture);
        } catch (const std::exception& error) {
            failed_indices += " " + std::to_string(variant.index);
            if (++failure_count <= max_reported_failure_count)
                details += fmt::format("\nNAVGRAPH_VARIANT={} (rotation {}, offset {}, {} nodes per tile): {}",
                                       variant.index, variant.transform.degrees, format_point(variant.transform.offset),
                                       variant.nodes_per_tile, error.what());
            if (failure_count == 1) details += "\n    " + save_failure_artifact(scene, settings, variant);
        }
    }
    if (failure_count > 0)
        ADD_FAILURE() << "fails in " << failure_count << " of " << variants.size() << " variants:" << failed_indices
                      << details;
}

void for_each_variant(const LevelBuilder& level, const std::function<void(LevelFixture&)>& test,
                      VariantCoverage coverage) {
    for_each_variant(level.get_scene(), {.agent = test_agent}, test, coverage);
}

}  // namespace navgraph::support
