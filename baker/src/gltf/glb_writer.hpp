#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// Builds a binary glTF file. Each `add_` function returns the index of the item that it added.
class GlbWriter {
public:
    using Color = std::array<double, 4>;
    enum class Mode : std::uint8_t { points = 0, lines = 1, triangles = 4 };

    struct Primitive {
        Mode mode = Mode::triangles;
        /// The results of `add_positions` and `add_material`.
        std::size_t positions = 0, material = 0;
        /// If empty, the primitive is not indexed.
        std::span<const std::uint32_t> indices;
    };

    /// A member of a node's `extras`.
    struct Property {
        const char* key = nullptr;
        std::variant<std::uint32_t, float, bool, std::string_view> value;
    };

    GlbWriter();
    ~GlbWriter();

    std::size_t add_material(std::string_view name, const Color& color);
    std::size_t add_positions(std::span<const Vec3> points);
    /// Adds a mesh and a node that translates it up by `height_offset`. Returns the index of the node.
    std::size_t add_mesh(std::string_view name, std::span<const Primitive> primitives, float height_offset,
                         std::span<const Property> properties = {});
    std::size_t add_group(std::string_view name, std::span<const std::size_t> children);

    /// Returns the file, whose scene is the node `root`. Throws BakeError if it exceeds the format's 4 GB limit.
    [[nodiscard]] std::vector<std::byte> finish(std::size_t root);

private:
    struct Document;
    std::unique_ptr<Document> document_;
};

}  // namespace navgraph::baker
