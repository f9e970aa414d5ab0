#pragma once

#include <navgraph/formats/world_section.hpp>
#include <navgraph/memory.hpp>
#include <navgraph/status.hpp>

namespace navgraph::detail {

/// The decoded world section: a level's metadata and its off-mesh links.
struct WorldData : formats::WorldHeader {
    explicit WorldData(const Allocator& allocator) noexcept : section(allocator) {}

    /// The serialized section, into which the names point.
    Array<std::byte> section;
    Array<Area> areas{section.allocator()};
    Array<Floor> floors{section.allocator()};
    Array<Stairs> stairs{section.allocator()};
    /// These two have the same size.
    Array<OffMeshLink> links{section.allocator()};
    Array<formats::LinkPolygons> link_polygons{section.allocator()};
};

/// Validates and decodes `section`, which is not needed afterwards.
[[nodiscard]] Result<WorldData> load_world(std::span<const std::byte> section, const Allocator& allocator) noexcept;

}  // namespace navgraph::detail
