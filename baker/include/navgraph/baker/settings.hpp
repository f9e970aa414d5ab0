#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <navgraph/formats/world.hpp>

namespace navgraph::baker {

struct AreaSetting {
    std::string name;
    float cost = 1;
};

/// Names a storey, counting from the bottom. If every entry has a height, those heights replace the detected ones.
struct FloorSetting {
    std::string name;
    std::optional<float> height;
};

enum class UpAxis : std::uint8_t { automatic, y, z };

struct ImportSettings {
    float scale = 1;
    UpAxis up = UpAxis::automatic;
    /// Metres along x, y and z that are added to every imported position, in double precision and after all other
    /// transforms.
    std::array<double, 3> offset{};
};

/// The role that a rule assigns to the triangles that it matches.
enum class RuleRole : std::uint8_t { solid, obstacle, stairs, ignore, collision, volume };

/// A rule matches the parts that satisfy all of its conditions. Patterns accept `*` and `?` and ignore case. An empty
/// pattern matches everything.
struct Rule {
    /// A pattern for the name of the object or of one of its ancestors.
    std::string object;
    std::string material;
    /// A condition of the form "key" or "key=pattern".
    std::string property;
    std::optional<RuleRole> role;
    /// An empty name leaves the area unchanged.
    std::string area;
    /// Suppresses the warning for a rule that matches nothing.
    bool optional = false;
};

/// These names are reserved wherever an area is named.
inline constexpr const char* blocked_area = "blocked";
inline constexpr const char* walkable_area = "walkable";

/// A vertical prism that assigns an area, or "blocked", to the walkable surface inside it.
struct VolumeSetting {
    std::vector<Vec2> outline;
    /// An absent limit is unbounded.
    std::optional<float> bottom, top;
    std::string area;
};

/// A position, given as coordinates or as the name of an object.
struct Place {
    Vec3 position;
    /// Takes precedence over `position` unless it is empty.
    std::string object;
};

struct LinkSetting {
    std::string name;
    Place from, to;
    /// Defaults to the length of the link.
    std::optional<float> cost;
    bool two_way = true;
};

struct PaintColor {
    std::array<std::uint8_t, 3> rgb{};
    /// An area name, "walkable" or "blocked".
    std::string area;
};

/// Maps the colours of an image to areas.
struct Paint {
    /// If empty, blue pixels are walkable. If there are none, opaque pixels are, or light pixels in an opaque greyscale
    /// image.
    std::vector<PaintColor> colors;
    /// The maximum Euclidean RGB distance between a pixel and its colour.
    float tolerance = 180;
};

/// An image projected onto the walkable surface, with its top left corner at `min` and its bottom right corner at
/// `max`.
struct MaskSetting {
    /// A UTF-8 path relative to the level's directory.
    std::string file;
    Vec2 min, max;
    /// The height range in which the mask applies. An absent limit is unbounded.
    std::optional<float> bottom, top;
    Paint paint;
};

enum class Coverage : std::uint8_t { any, full };

/// Settings for a PNG that is baked as a level.
struct ImageSettings {
    std::uint32_t pixels_per_node = 16;
    /// Determines how much of a grid cell must be painted for it to be walkable.
    Coverage coverage = Coverage::any;
    Paint paint;
};

/// An additional file of the level. It is scaled, then rotated, then translated.
struct PlacedFile {
    /// A UTF-8 path relative to the level's directory.
    std::string file;
    Vec3 position;
    /// The angle about Y in degrees, counter-clockwise when seen from above.
    float rotation = 0;
    Vec3 scale{1, 1, 1};
    /// Defaults to the import settings of the level.
    std::optional<ImportSettings> import;
};

/// Suppresses the warnings with this code, so that they are neither reported nor fail a strict bake.
struct AcceptedWarning {
    std::string code;
    /// A pattern for Warning::object. If empty, every warning with the code is accepted.
    std::string object;
};

/// Every input of one graph other than the level. docs/settings.md describes each key.
struct Settings {
    float tile_size = 4;
    std::uint32_t nodes_per_tile = 5;
    Vec2 grid_origin;
    Agent agent;
    ImportSettings import;
    std::vector<AreaSetting> areas;
    std::vector<FloorSetting> floors;
    /// An area in square metres. A smaller region is pruned unless it contains a seed or an end of an off-mesh link.
    float min_island_area = 0;
    /// Bakes only the meshes with the role `collision`.
    bool collision_only = false;
    /// Reports an error or a warning for a level whose size suggests that its unit is not the metre.
    bool check_units = true;
    /// Later rules take precedence.
    std::vector<Rule> rules;
    std::vector<VolumeSetting> volumes;
    std::vector<LinkSetting> links;
    /// The object name of a seed may be a pattern.
    std::vector<Place> seeds;
    std::vector<MaskSetting> masks;
    ImageSettings image;
    std::vector<PlacedFile> files;
    std::vector<AcceptedWarning> accepted_warnings;
};

}  // namespace navgraph::baker
