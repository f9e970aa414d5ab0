#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <navgraph/baker/diagnostics.hpp>
#include <navgraph/formats/world.hpp>

namespace navgraph::baker {

using Properties = std::map<std::string, std::string>;

/// A triangle in world space. Its vertices are counter-clockwise when seen from the front.
struct Triangle {
    Vec3 a, b, c;
    /// An index into Scene::parts. It is ignored if the scene has no parts.
    std::uint32_t part = 0;
};

/// A node of the level's hierarchy, with or without triangles.
struct SceneObject {
    std::string name;
    /// The index of an earlier object, or `no_index`.
    std::uint32_t parent = no_index;
    Vec3 position;
    Properties properties;
};

/// The triangles of one object that share a material.
struct ScenePart {
    std::uint32_t object = no_index;
    std::string material;
    /// The properties of the material and the mesh. The object's properties take precedence.
    Properties properties;
    bool double_sided = false;
};

struct Image {
    std::uint32_t width = 0, height = 0;
    /// Four bytes per pixel, in row-major order from the top.
    std::vector<std::uint8_t> rgba;
};

/// An imported level, in metres with Y up. To bake from memory, it is enough to fill `triangles`.
struct Scene {
    std::vector<Triangle> triangles;
    std::vector<ScenePart> parts;
    std::vector<SceneObject> objects;
    /// One image for each entry of Settings::masks.
    std::vector<Image> masks;
    std::vector<Warning> warnings;
};

}  // namespace navgraph::baker
