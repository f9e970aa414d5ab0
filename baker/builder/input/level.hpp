#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <navgraph/baker/scene.hpp>
#include <navgraph/baker/settings.hpp>

namespace navgraph::baker {

enum class Role : std::uint8_t {
    solid,     ///< Walkable where the slope allows, otherwise a wall.
    obstacle,  ///< Blocks movement and is never walkable.
    stairs,    ///< Walkable at any slope.
    ignored,
};

/// The attributes that the rules assigned to the triangles of one part.
struct PartTags {
    /// Used only in messages.
    std::string name;
    Role role = Role::solid;
    /// An index into Level::areas.
    std::uint8_t area = 0;
    bool double_sided = false;
    /// Used only in messages. It is set for both the ramps and the solid remainder of a stairs prefab.
    bool is_marked_stairs = false;
    /// A rule or a tag assigned the role `solid`, so the part is never dropped as a sky box.
    bool is_explicitly_solid = false;
};

/// A vertical prism that sets the area of the walkable surface inside it, or removes it. Later volumes take precedence.
struct Volume {
    /// A simple polygon with either winding.
    std::vector<Vec2> outline;
    float bottom = 0, top = 0;
    std::uint8_t area = 0;
    bool blocked = false;
};

/// An authored off-mesh link, before its ends are snapped to the navmesh.
struct LinkRequest {
    std::string name;
    Vec3 from, to;
    /// Defaults to the length of the link.
    std::optional<float> cost;
    bool two_way = true;
};

struct Seed {
    std::string name;
    Vec3 position;
};

/// A surface that appears to be meant for walking, but faces down.
struct InvertedSurface {
    /// Indices into Level::parts.
    std::vector<std::uint32_t> parts;
    Vec3 position;
    /// The start of a message, such as "the treads of 'Flight' at (5.1, 0.2, 1.0) face down".
    std::string description;
};

/// A scene with all rules applied. Together with the numeric settings, it is the complete input of the builder.
struct Level {
    /// The triangles of the scene, which must outlive the level.
    std::span<const Triangle> imported;
    /// Generated triangles, such as the ramp that replaces a stairs prefab.
    std::vector<Triangle> added;
    /// Never empty. A triangle whose `part` is out of range uses the first entry.
    std::vector<PartTags> parts;
    /// At most 256 entries. The first is "default".
    std::vector<AreaSetting> areas;
    std::vector<Volume> volumes;
    std::vector<LinkRequest> links;
    std::vector<Seed> seeds;
    /// If false, seeds only retain the floor that they are on, and floor that they do not reach is not pruned.
    bool prunes_by_seeds = true;
    std::vector<Warning> warnings;
    /// Used only for diagnostics.
    std::vector<InvertedSurface> inverted_surfaces;

    [[nodiscard]] std::size_t get_triangle_count() const { return imported.size() + added.size(); }
    [[nodiscard]] const Triangle& get_triangle(std::size_t i) const {
        return i < imported.size() ? imported[i] : added[i - imported.size()];
    }
    [[nodiscard]] const PartTags& get_tags(const Triangle& triangle) const {
        return parts[triangle.part < parts.size() ? triangle.part : 0];
    }
};

}  // namespace navgraph::baker
