#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// The exception that the baker throws for invalid input. The message gives the file, the cause and a remedy.
class BakeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A condition that does not stop the bake but that the designer probably did not intend.
struct Warning {
    /// A stable identifier for scripts, such as "link_off_floor".
    std::string code;
    /// Names the object, its position and the setting that would help.
    std::string message;
    std::optional<Vec3> position;
    /// The name of the object, off-mesh link or seed that `accepted_warnings` matches, if there is one. Graph files do
    /// not store it.
    std::string object{};
};

/// A walkable region that was removed because no seed reaches it or because it is smaller than `min_island_area`.
struct PrunedRegion {
    /// A point in the region.
    Vec3 position;
    /// The area in square metres.
    float area = 0;
};

/// A summary of the regions that a bake pruned. The settings request pruning, so it is not a warning.
struct Pruned {
    static constexpr std::size_t most_listed = 20;
    std::uint32_t count = 0;
    /// The total area in square metres.
    float area = 0;
    /// The largest regions, in descending order of area.
    std::vector<PrunedRegion> largest;
};

/// Geometry that the baker left out on its own judgement.
struct DroppedItem {
    enum class Kind : std::uint8_t { sky_box, enclosed_floor };
    Kind kind = Kind::sky_box;
    /// The name of the sky box, or of the solid that encloses the floor.
    std::string object;
    /// A point on the sky box or on the floor.
    Vec3 position;
    /// The area in square metres.
    float area = 0;
};

/// A summary of what a bake dropped. Dropping is expected, so it is not a warning.
struct Dropped {
    static constexpr std::size_t most_listed = 20;
    std::uint32_t count = 0;
    /// The objects of the sky box, followed by the largest enclosed floors in descending order of area.
    std::vector<DroppedItem> largest;
};

}  // namespace navgraph::baker
