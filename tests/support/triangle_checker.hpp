#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <navgraph/baker/scene.hpp>
#include <navgraph/path.hpp>

namespace navgraph::support {

/// The reason why the agent cannot occupy a position.
struct WalkError {
    enum class Cause : std::uint8_t { no_floor, step, slope, headroom, wall, wrong_storey };
    Cause cause = Cause::no_floor;
    Vec3 position;
    /// States the cause, the position and the measurement that failed.
    std::string message;
};

/// Validates paths against the level's triangles alone, so it shares no defect with the baker. It is thread-safe.
class TriangleChecker {
public:
    /// How far the agent's radius may overlap a wall.
    static constexpr float wall_tolerance = 0.05F;

    TriangleChecker(std::span<const baker::Triangle> triangles, const Agent& agent);
    ~TriangleChecker();

    /// Simulates a walk along `path` in small increments, following the floor height. It requires continuous floor
    /// (gaps of up to 3 cm count as floor), no rise or fall above `max_step`, no slope above `max_slope`, headroom,
    /// each waypoint on the storey where the walk arrives, and clearance from walls. A wall is any geometry within the
    /// agent's height that it cannot step or walk up onto. Jumps, drops and other off-mesh links are not checked.
    [[nodiscard]] std::optional<WalkError> check_path(std::span<const Waypoint> path) const;
    /// Applies the same checks to a single position.
    [[nodiscard]] std::optional<WalkError> check_position(Vec3 position) const;

    /// Returns whether there is floor within `tolerance` of `position`, both vertically and horizontally.
    [[nodiscard]] bool is_on_floor(Vec3 position, float tolerance) const;
    /// Returns whether an agent at `position` has back faces above it and beside it. A walk cannot enter a solid, but
    /// it can start inside one, which `check_path` does not detect.
    [[nodiscard]] bool is_inside_solid(Vec3 position) const;
    /// Returns the distance to the first triangle along the unit vector `direction`.
    [[nodiscard]] std::optional<float> cast_ray(Vec3 origin, Vec3 direction, float max_distance) const;

    [[nodiscard]] const Agent& get_agent() const;
    [[nodiscard]] std::span<const baker::Triangle> get_triangles() const;

private:
    class WalkSimulator;
    std::unique_ptr<WalkSimulator> simulator_;
};

}  // namespace navgraph::support
