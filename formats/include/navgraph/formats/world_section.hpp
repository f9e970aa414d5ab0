#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/world.hpp>

// The "WRLD" section: the level's metadata. Each list is a count followed by that many records.
namespace navgraph::formats {

struct WorldHeader {
    Agent agent;
    Lattice lattice;
    /// The size in metres of one fixed-point unit. Other sections store x and z in these units, relative to the
    /// lattice's origin.
    double unit = 1;
    std::uint32_t component_count = 0;

    [[nodiscard]] Vec2 to_world_position(std::int32_t x, std::int32_t z) const {
        return {static_cast<float>(lattice.origin.x + x * unit), static_cast<float>(lattice.origin.z + z * unit)};
    }
};

/// The polygons that contain the ends of an OffMeshLink.
struct LinkPolygons {
    std::uint32_t from = 0, to = 0;
};

struct World {
    WorldHeader header;
    std::span<const Area> areas;
    std::span<const Floor> floors;
    std::span<const Stairs> stairs;
    std::span<const OffMeshLink> links;
    std::span<const LinkPolygons> link_polygons;
};

/// Upper limit on a stored cost, which keeps sums of costs finite.
inline constexpr float max_cost = 1e9F;

[[nodiscard]] std::vector<std::byte> write_world(const World& world);

// Names point into the reader's bytes.
void read_record(ByteReader& reader, WorldHeader& header) noexcept;
void read_record(ByteReader& reader, Area& area) noexcept;
void read_record(ByteReader& reader, Floor& floor) noexcept;
void read_record(ByteReader& reader, Stairs& stairs) noexcept;
void read_record(ByteReader& reader, OffMeshLink& link) noexcept;
void read_record(ByteReader& reader, LinkPolygons& polygons) noexcept;

}  // namespace navgraph::formats
